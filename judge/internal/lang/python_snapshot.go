package lang

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/runner/sandbox"
)

//go:embed sitecustomize.py
var pythonHook []byte

// earlyModules may be imported before the snapshot. Each only defines things, or as random
// does, keeps a state that the hook renews.
const earlyModules = `abc array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
	heapq io itertools json math operator queue random re statistics string struct time typing`

func (pythonRules) snapshot(ctx context.Context, b *Builder, s *Source) *sandbox.Snapshot {
	if s.Toolchain.ID != "python" {
		return nil
	}
	dir, err := b.Cache.Dir(ctx, hooksKind, cache.KeyOf(string(pythonHook)), func(dir string) error {
		return writeFiles(dir, map[string][]byte{"sitecustomize.py": pythonHook})
	})
	if err != nil {
		return nil
	}
	return &sandbox.Snapshot{
		Program: dir, MoreArgs: true,
		Env: []string{"PYTHONPATH=" + sandbox.ProgramDir, "CAIRN_IMPORTS=" + strings.Join(s.earlyImports(), " ")},
	}
}

// earlyImports returns those of the earlyModules that the program imports whatever its input is.
func (s *Source) earlyImports() (modules []string) {
	for name := range s.files {
		// The program's own module of that name would be found first.
		top, _, _ := strings.Cut(strings.ReplaceAll(name, "/", "."), ".")
		if slices.Contains(strings.Fields(pythonLibrary), top) || strings.HasPrefix(top, "_") {
			return nil
		}
	}
	code := SyntaxOf(s.Toolchain.Language).codeOf(string(s.files[s.units[0]]))
	for _, statement := range pythonImport().FindAllStringSubmatch(code, -1) {
		if !strings.HasPrefix(statement[0], "import") && !strings.HasPrefix(statement[0], "from") {
			continue
		}
		if from := statement[2]; from != "" {
			modules = append(modules, from)
			continue
		}
		for _, item := range importedAs().FindAllStringSubmatch(statement[3], -1) {
			modules = append(modules, item[1])
		}
	}
	return where(strings.Fields(earlyModules), func(name string) bool { return slices.Contains(modules, name) })
}
