// Package scaffold writes a small, working problem for a setter to edit.
//
// A problem is some folders of templates/ laid over one another. In any file, the
// lines between "//if groups !checker" and "//end" are kept only if each option
// named is on, or with "!" off. A file that is left empty is not written, nor is a
// program in another language. Go programs build both with all of their lines and with
// any choice of options. A solution in C++ or Python is a function: main.cpp or main.py
// is added to each, or else is the driver.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/memo"
	"cairn/runner"
)

//go:embed templates
var templates embed.FS

// Options choose the kind of problem.
type Options struct {
	Checker, Interactor, Validator bool
	// Convention is that of the three, or "" for testlib.
	Convention    runner.Convention
	Groups, Files bool
	// Function asks contestants for a function, which a driver calls.
	Function bool
	// Language is one of [Languages], or "" for Go.
	Language string
}

// Languages are those that have templates.
var Languages = []string{"go", "cpp", "python"}

var extensions = map[string]string{"go": ".go", "cpp": ".cpp", "python": ".py"}

func (o Options) language() string {
	name := strings.ToLower(o.Language)
	return cmp.Or(map[string]string{"c++": "cpp", "py": "python", "python3": "python"}[name], name, "go")
}

func (o Options) check() error {
	switch {
	case !slices.Contains(Languages, o.language()):
		return fmt.Errorf("there are no templates for --language %q: use go, cpp or python", o.Language)
	case o.Function && (o.Checker || o.Interactor || o.Files):
		return errors.New("--function has no template with --checker, --interactor or --files: drop one")
	case o.Convention != "" && o.Convention != runner.Testlib && o.Convention != runner.ICPC:
		return fmt.Errorf("unknown --convention %q: use testlib or icpc", o.Convention)
	case o.Convention != "" && !o.Checker && !o.Interactor && !o.Validator:
		return errors.New("--convention has nothing to apply to: add --checker, --interactor or --validator")
	case o.Interactor && o.Files:
		return errors.New("an interactive problem uses standard input and output: drop --files or --interactor")
	case o.Interactor && o.Checker && o.Convention == runner.ICPC:
		return errors.New("an interactor in the ICPC convention decides alone: " +
			"drop --checker, or use --convention testlib")
	}
	return nil
}

var goodID = memo.Regexp(`^[\pL\pN][\pL\pN\pM_-]{0,63}$`)

// Write makes the problem's folder in dir, whole or not at all, and returns the
// names of its files. It never touches what exists.
func Write(dir, id string, o Options) (names []string, err error) {
	if !goodID().MatchString(id) {
		return nil, fmt.Errorf("%q cannot be a problem's id, which names its folder and its submissions: "+
			"use up to 64 letters, digits, - and _, starting with a letter or digit, like two-sum", id)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	files, err := o.files()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// Some file systems take the two for one name, and a folder would hide a zip.
		if strings.EqualFold(layout.ZipID(entry.Name()), id) {
			return nil, fault.Of(filepath.Join(dir, entry.Name()), "already exists, and is left as it is").
				WithFix("choose another id")
		}
	}
	staging, err := os.MkdirTemp(dir, ".new-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	for name, content := range files {
		path := filepath.Join(staging, id, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names, os.Rename(filepath.Join(staging, id), filepath.Join(dir, id))
}

func (o Options) layers() []string {
	convention := "testlib"
	if o.Convention == runner.ICPC {
		convention = "icpc"
	}
	switch {
	case o.Interactor:
		return []string{"guess", "guess-" + convention}
	case o.Checker:
		return []string{"stretch", "stretch-ends", "stretch-ends-" + convention}
	}
	return []string{"stretch", "stretch-sum"}
}

// files returns the problem's files by name.
func (o Options) files() (map[string]string, error) {
	on := map[string]bool{
		"checker": o.Checker, "validator": o.Validator, "icpc": o.Convention == runner.ICPC,
		"groups": o.Groups, "files": o.Files, "function": o.Function, o.language(): true,
	}
	labels := strings.NewReplacer()
	if o.Groups { // the solution that passes only the small tests
		labels = strings.NewReplacer("TLE/quadratic", "30/quadratic", "WA/one_by_one", "30/one_by_one")
	}
	files, extension := map[string]string{}, extensions[o.language()]
	for _, layer := range o.layers() {
		root := "templates/" + layer
		err := fs.WalkDir(templates, root, func(path string, entry fs.DirEntry, err error) error {
			isProgram := slices.Contains(slices.Collect(maps.Values(extensions)), filepath.Ext(path))
			if err != nil || entry.IsDir() || isProgram && filepath.Ext(path) != extension {
				return err
			}
			data, err := templates.ReadFile(path)
			if content := choose(string(data), on); content != "" {
				files[labels.Replace(path[len(root)+1:])] = content
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	main := files["main"+extension]
	delete(files, "main"+extension)
	if main != "" && o.Function {
		files["include/"+o.language()+"/main"+extension] = main
	} else if main != "" {
		for name := range files {
			if name == "reference"+extension || name == "brute"+extension || strings.HasPrefix(name, "solutions/") {
				files[name] += "\n" + main
			}
		}
	}
	return files, nil
}

// choose keeps the lines of a template whose conditions hold.
func choose(template string, on map[string]bool) string {
	var kept []string
	var holds []bool // for each open "//if"
	for line := range strings.Lines(template) {
		switch words := strings.Fields(line); {
		case len(words) > 1 && words[0] == "//if":
			holds = append(holds, !slices.ContainsFunc(words[1:], func(word string) bool {
				option, negated := strings.CutPrefix(word, "!")
				return on[option] == negated
			}))
		case len(words) == 1 && words[0] == "//end":
			holds = holds[:len(holds)-1]
		case slices.Contains(holds, false):
		case len(words) > 0 || len(kept) > 0 && kept[len(kept)-1] != "\n":
			kept = append(kept, line)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return strings.TrimRight(strings.Join(kept, ""), "\n") + "\n"
}
