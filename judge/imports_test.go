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

// layers lists the module's packages. Each may import only those in later rows.
var layers = [][]string{
	{"judge"},
	{"judge/internal/report/web", "judge/internal/marks"},
	{"judge/internal/report", "judge/internal/cluster"},
	{"judge/internal/verify", "judge/internal/export", "judge/internal/scaffold"},
	{"judge/internal/grade", "judge/internal/stress", "judge/internal/doctor"},
	{"judge/internal/search"},
	{"judge/internal/workspace"},
	{"judge/internal/testset", "judge/internal/score", "judge/internal/layout"},
	{"judge/internal/layout/icpc", "judge/internal/layout/polygon", "judge/internal/layout/plain"},
	{"judge/internal/evaluate"},
	{"judge/internal/problem", "judge/internal/intake"},
	{"judge/internal/lang", "judge/internal/archive", "judge/internal/intake/roster"},
	{"judge/internal/config", "judge/internal/cache", "judge/internal/inputspec", "judge/internal/progress", "judge/internal/mutate"},
	{"judge/internal/userfile"},
	{"judge/internal/text", "judge/internal/fault", "judge/internal/memo", "judge/internal/inorder", "problems", "solutions"},
	{"runner"},
	{"runner/sandbox", "runner/compare"},
}

func TestImportsFlowOneWay(t *testing.T) {
	layerOf := func(dir string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, dir) })
	}
	seen := 0
	for _, top := range []string{"judge", "runner"} {
		err := fs.WalkDir(os.DirFS(".."), top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") || strings.Contains(name, "/scaffold/templates/") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			own := layerOf(path.Dir(name))
			if own < 0 {
				t.Errorf("%s: add its package to layers", name)
			}
			for _, spec := range file.Imports {
				if imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "cairn/"); ok {
					if seen++; layerOf(imported) <= own {
						t.Errorf("%s imports %s, which is not in a lower layer", name, imported)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if seen == 0 {
		t.Error("no import of the module's own packages was found")
	}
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
