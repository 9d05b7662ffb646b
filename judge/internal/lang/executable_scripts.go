package lang

import (
	"bytes"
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

// An ICPC package's program may bring a script that builds it, a script that
// runs it, or both.
const buildScript, runScript = "build", "run"

// isScript passes over a binary named run, which is more likely something that a compiler left.
func isScript(f file) bool {
	return (f.name == buildScript || f.name == runScript) && !isBinary(f.path)
}

func (s *Source) readScripted(files []file) error {
	files, err := load(files, func(f file) bool { return !IsLeftover(path.Base(f.name)) && !isBinary(f.path) })
	if err != nil {
		return err
	}
	s.Hash = hashOf(files)
	s.scripted = true
	s.units = []string{runScript}
	s.files = map[string][]byte{}
	for _, f := range files {
		if isScript(f) {
			f.data = s.decode(f.name, f.data)
		}
		s.files[f.name] = f.data
	}
	return nil
}

// promisedToScripts are the languages that the ICPC format lets any script use.
var promisedToScripts = []string{"c", "cpp", "python"}

// scriptToolchain returns the toolchain of executables, joined by those that scripts are
// promised and by those of the files beside them.
func (b *Builder) scriptToolchain(ctx context.Context, executables *Toolchain, files []file) (*Toolchain, error) {
	t := executables.variant()
	t.Run = []string{"{program}/" + runScript}
	for _, other := range b.Config.Languages.Sorted() {
		used := slices.ContainsFunc(files, func(f file) bool {
			return slices.Contains(other.Extensions, f.extension())
		})
		if len(other.Tool) == 0 || !used && !slices.Contains(promisedToScripts, other.ID) {
			continue
		}
		found, err := b.Toolchain(ctx, other)
		if isMissing(err) && !used {
			continue
		} else if err != nil {
			return nil, err
		}
		t.join(found)
		switch other.Kind {
		case config.GoKind: // go build compiles the library from its sources
			t.readable = append(t.readable, filepath.Join(found.home, "src"),
				filepath.Join(found.home, "pkg", "include"))
		case config.PythonKind:
			t.Env = slices.Concat(t.Env, other.Env)
		}
	}
	return t, nil
}

// compileScripted runs the build script, if there is one, in a copy of the
// folder. That copy becomes the program.
func (b *Builder) compileScripted(ctx context.Context, p *Program, sources string) (failure string, err error) {
	if p.files[buildScript] == nil {
		err = writeFiles(p.dir, p.files)
	} else {
		command := sandbox.Command{Files: map[string]string{}, Keep: p.dir}
		for name := range p.files {
			command.Files[path.Join(sandbox.KeepDir, name)] = filepath.Join(sources, name)
		}
		if err := b.lendGoLibrary(ctx, p, &command, sources); err != nil {
			return "", err
		}
		shell := []string{"/bin/sh", "-c", nameGoLibrary + "cd " + sandbox.KeepDir + ` && exec "$@"`, "sh"}
		words := slices.Concat(shell, interpreter(p.files[buildScript]), []string{"./" + buildScript})
		failure, _, err = b.step(ctx, p.Source, words, command)
	}
	if failure != "" || err != nil {
		return failure, err
	}
	run := filepath.Join(p.dir, runScript)
	data, err := readLimited(run, buildScratchLimit)
	switch {
	case err != nil:
		return "the build script left no file named " + runScript, nil
	case bytes.HasPrefix(data, []byte("#!")) || isBinary(run):
		return "", nil
	}
	return "", os.WriteFile(run, append([]byte("#!/bin/sh\n"), data...), 0o755)
}

// interpreter returns the command on a script's #! line. The kernel cannot be
// left to read it, as nothing in a scratch folder may be executed.
func interpreter(script []byte) []string {
	line, _, _ := strings.Cut(string(script), "\n")
	if command, ok := strings.CutPrefix(line, "#!"); ok && strings.TrimSpace(command) != "" {
		return strings.Fields(command)
	}
	return []string{"/bin/sh"}
}

// GoLibraryVariable names, for a build script with Go sources beside it, a folder
// with the standard packages that they import and an importcfg that lists them. A
// script that uses those saves the many seconds that go build needs with no cache.
const GoLibraryVariable = "JUDGE_GO_LIBRARY"

// nameGoLibrary is a shell's way to set the variable, if the folder is there.
const nameGoLibrary = `test -d go-library && export ` + GoLibraryVariable + `="$PWD/go-library"; `

// lendGoLibrary gives a build script's command that folder, whose list it keeps in dir.
func (b *Builder) lendGoLibrary(ctx context.Context, p *Program, command *sandbox.Command, dir string) error {
	language := b.Config.Languages.ForFile(".go")
	sources := slices.DeleteFunc(p.FileNames(), func(name string) bool { return path.Ext(name) != ".go" })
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
