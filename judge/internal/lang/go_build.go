package lang

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// This file does the go command's work: it compiles a program's own packages, each
// after those that it imports, and links them.

const mostGoPackages = 100

// A goBuild is the state of one Go program's build. A fault of the source is a [refusal].
type goBuild struct {
	*Builder
	program       *Program
	sources, work string            // folders
	library       map[string]string // the standard packages' archives, by import path
	own           map[string]string // likewise; "" for one that is waiting for its imports
}

func (goRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	work, err := b.Cache.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	g := goBuild{
		Builder: b, program: p, sources: sources, work: work, library: map[string]string{}, own: map[string]string{},
	}
	for _, name := range p.units {
		if clause, place := packageOf(name, p.files[name]); clause != "" && clause != "main" {
			return fmt.Sprintf("%s: the package is %s; a program needs package main", place, text.Safe(clause)), nil
		}
	}
	err = g.executable(ctx, p.units, p.dir)
	if err == nil {
		err = g.allowForGlobals(ctx)
	}
	if failure, refused := errors.AsType[refusal](err); refused {
		return string(failure), nil
	}
	return "", err
}

// executable builds the program from the files of its main package. The options are the linker's.
func (g *goBuild) executable(ctx context.Context, names []string, keep string, options ...string) error {
	if err := g.compile(ctx, "main", names); err != nil {
		return err
	}
	link := slices.Insert(slices.Clone(g.program.Toolchain.Link), 1, options...)
	return g.run(ctx, g.program.Source, link, map[string]string{"main.a": g.own["main"]}, keep)
}

// compile builds one package, and first whatever it imports.
func (g *goBuild) compile(ctx context.Context, importPath string, names []string) error {
	p := g.program
	g.own[importPath] = ""
	if len(g.own) > mostGoPackages {
		return refuse("the program has more than %d packages", mostGoPackages)
	}
	standard, files := []string{"runtime"}, map[string]string{}
	for _, name := range names {
		files[name] = filepath.Join(g.sources, name)
		data, err := os.ReadFile(files[name])
		if err != nil {
			return err
		}
		for _, imported := range goImports(name, data) {
			archive, begun := g.own[imported.path]
			switch local := goPackageFiles(p.files, imported.path); {
			case begun && archive == "":
				return refuse("%s: importing %.100q makes a cycle", imported.place, imported.path)
			case begun:
			case isStandardGo(p.Toolchain, imported.path):
				standard = append(standard, imported.path)
			case local != nil:
				if err := g.compile(ctx, imported.path, local); err != nil {
					return err
				}
			case imported.sound:
				return refuse("%s: %s", imported.place, &noSuchPackage{imported.path})
			}
		}
	}
	archives, err := g.goArchives(ctx, p.Toolchain, standard)
	if missing, ok := errors.AsType[*noSuchPackage](err); ok {
		return refusal(missing.Error())
	} else if err != nil {
		return err
	}
	maps.Copy(g.library, archives)

	words := slices.Clone(p.Toolchain.Build)
	if at := slices.Index(words, "-p"); at >= 0 && at+1 < len(words) {
		words[at+1] = importPath
	}
	if words, err = g.embed(words, names, files); err != nil {
		return err
	}
	out, err := os.MkdirTemp(g.work, "")
	if err != nil {
		return err
	}
	part := *p.Source
	part.units = names
	err = g.run(ctx, &part, words, files, out)
	g.own[importPath] = filepath.Join(out, "main.a")
	return err
}

// run runs the compiler or the linker, with every package that is compiled so far.
func (g *goBuild) run(ctx context.Context, s *Source, words []string, files map[string]string, keep string) error {
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(g.library)) {
		fmt.Fprintf(&table, "packagefile %s=%s\n", name, g.library[name])
	}
	for i, name := range slices.Sorted(maps.Keys(g.own)) {
		if archive := fmt.Sprintf("package%d.a", i); g.own[name] != "" && name != "main" {
			files[archive] = g.own[name]
			fmt.Fprintf(&table, "packagefile %s=%s\n", name, archive)
		}
	}
	files["importcfg"] = filepath.Join(g.work, "importcfg")
	if err := os.WriteFile(files["importcfg"], []byte(table.String()), 0o644); err != nil {
		return err
	}
	command := sandbox.Command{Files: files, Keep: keep, Readable: []string{g.Cache.KindDir(goLibraryKind)}}
	failure, _, err := g.step(ctx, s, words, command)
	if failure != "" {
		return refusal(failure)
	}
	return err
}

var (
	embedLine = memo.Regexp(`(?m)^[ \t]*//go:embed[ \t].*`)
	embedWord = memo.Regexp("[ \t](?:\"([^\"]*)\"|`([^`]*)`|(\\S+))")
)

// embed gives the compiler the files that a package's //go:embed lines name.
func (g *goBuild) embed(words, names []string, files map[string]string) ([]string, error) {
	table := struct {
		Patterns map[string][]string
		Files    map[string]string
	}{map[string][]string{}, map[string]string{}}
	all := g.program.names()
	for _, name := range names {
		folder := strings.TrimSuffix(name, path.Base(name))
		lines := bytes.Join(embedLine().FindAll(g.program.files[name], MostFiles), []byte("\n"))
		for _, match := range embedWord().FindAllStringSubmatch(string(lines), MostFiles) {
			pattern := strings.Join(match[1:], "")
			var found []string
			for _, other := range all {
				if inside, ok := strings.CutPrefix(other, folder); ok && embeds(pattern, inside) {
					found = append(found, inside)
					table.Files[inside] = other
					files[other] = filepath.Join(g.sources, other)
				}
			}
			if found != nil { // otherwise the compiler names the pattern
				table.Patterns[pattern] = found
			}
		}
	}
	if g.library["embed"] == "" {
		return words, nil
	}
	data, err := json.Marshal(table)
	files["embedcfg"] = filepath.Join(g.work, "embedcfg")
	err = errors.Join(err, os.WriteFile(files["embedcfg"], data, 0o644))
	return slices.Insert(words, 1, "-embedcfg", "embedcfg"), err
}

// embeds reports whether a pattern matches a file, or a folder that brings it along.
func embeds(pattern, name string) bool {
	pattern, all := strings.CutPrefix(pattern, "all:")
	for ; name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
		if !all && strings.HasPrefix(path.Base(name), "_") {
			break
		}
	}
	return false
}

// ownImport matches the paths that can stand in a command and in the compiler's table.
var ownImport = memo.Regexp(`^\w[\w.~+/-]*$`)

// goPackageFiles returns the sources of one of a program's own packages, or nil. They
// are in a module that has a go.mod among the files, or in its vendor folder.
func goPackageFiles(files map[string][]byte, importPath string) (sources []string) {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if path.Base(name) != ModuleFile || !ownImport().MatchString(importPath) {
			continue
		}
		folder := path.Join(path.Dir(name), "vendor", importPath)
		if below, ok := strings.CutPrefix(importPath+"/", modfile.ModulePath(text.Decode(files[name]))+"/"); ok {
			folder = path.Join(path.Dir(name), below)
		}
		for _, other := range names {
			f := file{name: other, data: files[other]}
			if path.Dir(other) == folder && path.Ext(other) == ".go" && suitsThisSystem(f) {
				sources = append(sources, other)
			}
		}
		if sources != nil {
			break
		}
	}
	return sources
}
