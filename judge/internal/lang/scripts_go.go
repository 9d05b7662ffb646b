package lang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

// GoLibraryVariable names, for a build script with Go sources beside it, a folder
// with the standard packages that they import and an importcfg that lists them. A
// script that uses those saves the many seconds that go build needs with no cache.
const GoLibraryVariable = "JUDGE_GO_LIBRARY"

// nameGoLibrary is a shell's way to set the variable, if the folder is there.
const nameGoLibrary = `test -d go-library && export ` + GoLibraryVariable + `="$PWD/go-library"; `

// lendGoLibrary gives a build script's command that folder, whose list it keeps in dir.
func (b *Builder) lendGoLibrary(ctx context.Context, p *Program, command *sandbox.Command, dir string) error {
	language := b.Config.Languages.ForFile(".go")
	sources := slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(name string) bool { return path.Ext(name) != ".go" })
	if len(sources) == 0 || language == nil || language.Kind != config.GoKind {
		return nil
	}
	t, err := b.Toolchain(ctx, language)
	if err != nil {
		return err
	}
	imports := []string{"runtime"}
	for _, name := range sources {
		for _, imported := range goImports(name, p.files[name]) {
			if !isStandardGo(t, imported.path) {
				return nil // the script may know better
			}
			imports = append(imports, imported.path)
		}
	}
	archives, err := b.goArchives(ctx, t, imports)
	if errors.As(err, new(*noSuchPackage)) {
		return nil
	} else if err != nil {
		return err
	}
	var table strings.Builder
	for i, name := range slices.Sorted(maps.Keys(archives)) {
		fmt.Fprintf(&table, "packagefile %s=%d.a\n", name, i)
		command.Files[fmt.Sprintf("go-library/%d.a", i)] = archives[name]
	}
	list := filepath.Join(dir, ".importcfg") // no source has a hidden name
	command.Files["go-library/importcfg"] = list
	return os.WriteFile(list, []byte(table.String()), 0o644)
}
