package lang

import (
	"bytes"
	"context"
	"errors"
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

// A binary named run is more likely something that a compiler left.
func isScript(f file) bool { return (f.name == buildScript || f.name == runScript) && !isELF(f.path) }

func (b *Builder) readScripted(ctx context.Context, s *Source, files []file) (err error) {
	if err = s.setScripted(files); err == nil {
		s.Toolchain, err = b.scriptToolchain(ctx, s.Toolchain, where(files, func(f file) bool { return s.files[f.name] != nil }))
	}
	return err
}

func (s *Source) setScripted(files []file) error {
	files, err := load(files, func(f file) bool { return !leftoverFile().MatchString(filepath.Base(f.name)) && !isELF(f.path) })
	if err != nil {
		return err
	}
	s.Hash, s.files, s.units, s.scripted = hashOf(files), map[string][]byte{}, []string{runScript}, true
	for _, f := range files {
		if s.files[f.name] = f.data; isScript(f) {
			s.files[f.name] = s.decode(f.name, f.data)
		}
	}
	return nil
}

// scriptToolchain returns the toolchain of executables, joined by those that
// the format promises to scripts and by those of the files beside them.
func (b *Builder) scriptToolchain(ctx context.Context, executables *Toolchain, files []file) (*Toolchain, error) {
	t, language := *executables, *executables.Language
	t.Language, t.readable, language.Env = &language, slices.Clone(t.readable), slices.Clone(language.Env)
	language.Run = []string{"{program}/" + runScript}
	for _, other := range b.Config.Languages.Sorted() {
		used := slices.ContainsFunc(files, func(f file) bool { return slices.Contains(other.Extensions, f.extension()) })
		if len(other.Tool) == 0 || !used && !slices.Contains([]string{"c", "cpp", "python"}, other.ID) {
			continue
		}
		found, err := b.Toolchain(ctx, other)
		if _, missing := errors.AsType[*MissingError](err); missing && !used {
			continue
		} else if err != nil {
			return nil, err
		}
		t.readable, t.searched = append(t.readable, found.readable...), append(t.searched, found.searched...)
		t.identity, t.libraries = t.identity+found.identity, t.libraries.with(found.libraries)
		if other.Kind == config.GoKind { // go build compiles the library from its sources
			t.readable = append(t.readable, filepath.Join(found.home, "src"), filepath.Join(found.home, "pkg", "include"))
		}
		if other.Kind == config.PythonKind {
			language.Env = append(language.Env, other.Env...)
		}
	}
	return &t, nil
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
		words := slices.Concat([]string{"/bin/sh", "-c", nameGoLibrary + "cd " + sandbox.KeepDir + ` && exec "$@"`, "sh"}, interpreter(p.files[buildScript]), []string{"./" + buildScript})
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
	case bytes.HasPrefix(data, []byte("#!")) || isELF(run):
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
