package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the module's packages, those in judge/internal by the rest of their
// path. Each may import only those in later rows.
var layers = [][]string{
	{"judge", "packaging"},
	// Showing and writing results.
	{"output"},
	{"feedback", "terminal", "report/web"},
	{"report", "marks", "adjust", "upload"},
	// The commands' jobs.
	{"verify", "stress", "export", "cluster", "scaffold", "doctor", "receive", "watch"},
	{"grade", "search", "statement"},
	{"testset", "score"},
	// Reading what users bring.
	{"workspace"},
	{"layout", "intake", "similar"},
	{"layout/cairn", "layout/beside", "layout/icpc", "layout/polygon", "layout/hydro", "layout/tps"},
	{"layout/lemon", "layout/librarychecker"},
	{"layout/cms"},
	{"layout/loading", "intake/roster"},
	{"layout/listing", "archive"},
	// The model, and what runs it.
	{"evaluate"},
	{"problem", "mutate"},
	{"lang", "inputspec/infer"},
	{"config", "inputspec", "self", "explain"},
	// Plumbing.
	{"cache", "progress", "samefile", "inputspec/internal/num"},
	{"userfile", "atomicfile", "display", "sheet"},
	{"text", "fault", "memo", "inorder", "problems", "solutions"},
	// The public API.
	{"runner"},
	{"runner/sandbox", "runner/compare"},
}

// knowsLayouts lists the only packages outside layout that may import one of its own.
var knowsLayouts = []string{"workspace", "scaffold", "export", "receive"}

func TestImportsFlowOneWay(t *testing.T) {
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	imports := ownImports(t)
	for name, imported := range imports {
		if layerOf(name) < 0 {
			t.Errorf("add %s to layers", name)
		}
		for _, other := range imported {
			if layerOf(other) <= layerOf(name) {
				t.Errorf("%s imports %s, which is not in a lower layer", name, other)
			}
			isOutsider := !strings.HasPrefix(name, "layout") && !slices.Contains(knowsLayouts, name)
			if strings.HasPrefix(other, "layout") && isOutsider {
				t.Errorf("%s imports %s, but a format ends at its loader", name, other)
			}
		}
	}
	if !slices.Contains(imports["grade"], "score") {
		t.Errorf("the imports were not found: %v", imports)
	}
}

// ownImports returns each package's imports from this module, on any platform.
func ownImports(t *testing.T) map[string][]string {
	short := func(dir string) string { return strings.TrimPrefix(dir, "judge/internal/") }
	imports := map[string][]string{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "templates":
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := short(path.Dir(name))
		imported := imports[own]
		for _, spec := range file.Imports {
			if dir, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "cairn/"); ok {
				imported = append(imported, short(dir))
			}
		}
		slices.Sort(imported)
		imports[own] = slices.Compact(imported)
		return nil
	}
	for _, top := range []string{"judge", "runner"} {
		if err := fs.WalkDir(os.DirFS(".."), top, visit); err != nil {
			t.Fatal(err)
		}
	}
	return imports
}

func TestLittleIsDoneBeforeMain(t *testing.T) {
	command := judgeCommand(t, ".", "--version")
	command.Env = append(command.Env, "GODEBUG=inittrace=1")
	traced := regexp.MustCompile(`init (cairn/\S+) .* (\d+) bytes`).FindAllStringSubmatch(finish(t, command).stderr, -1)
	for _, match := range traced {
		if size, _ := strconv.Atoi(match[2]); size > 64<<10 {
			t.Errorf("%s allocates %d bytes at every start: use memo.Regexp or sync.OnceValue", match[1], size)
		}
	}
	if len(traced) == 0 {
		t.Error("no package's start was traced")
	}
}
