package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// This file turns the problem's own programs into ones that the format can build.

// A program is one of the problem's, read.
type program struct {
	*lang.Unpacked
	path     string
	isFolder bool
}

// read returns a program with those of the files beside it that it uses, or nil
// after a fault.
func (j *job) read(code lang.Code) *program {
	beside := code.Beside
	for code.Beside = nil; ; {
		unpacked, err := code.Unpack(j.Builder.Config.Languages)
		if j.fault(err); err != nil {
			return nil
		}
		info, err := os.Stat(code.Path)
		p := &program{unpacked, code.Path, err == nil && info.IsDir()}
		at := slices.IndexFunc(beside, func(other string) bool { return !slices.Contains(code.Beside, other) && p.uses(filepath.Base(other)) })
		if at >= 0 {
			code.Beside = append(code.Beside, beside[at])
			continue
		}
		if p.Files["testlib.h"] == nil && p.mentions(includesTestlib) != "" && !p.isFolder {
			j.faultf("%s includes testlib.h, which other systems may lack: put a copy in %s", code.Path, filepath.Dir(code.Path))
		}
		if p.Language.Kind == config.ExecutableKind && !p.Scripted && !bytes.HasPrefix(p.Files[p.Units[0]], []byte("#!")) {
			j.faultf("%s is a built executable, and a package holds sources: put its source in its place", code.Path)
			return nil
		}
		return p
	}
}

var includesTestlib = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]testlib\.h`)

// uses reports whether the program names a file, or imports it as a module.
func (p *program) uses(name string) bool {
	if extension := path.Ext(name); extension != "" && extension == path.Ext(p.Language.Source) {
		name = strings.TrimSuffix(name, extension)
	}
	return p.mentions(regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`)) != ""
}

// mentions returns a file that matches, other than those excepted, or "".
func (p *program) mentions(pattern *regexp.Regexp, except ...string) string {
	for _, name := range p.names() {
		if !slices.Contains(except, path.Base(name)) && pattern.Match(p.Files[name]) {
			return name
		}
	}
	return ""
}

func (p *program) names() []string { return slices.Sorted(maps.Keys(p.Files)) }

// ownName returns what the setter calls a file. A lone source has another name
// for its compiler.
func (p *program) ownName(name string) string {
	if !p.isFolder && name == p.Units[0] {
		return filepath.Base(p.path)
	}
	return name
}

// content returns a file as the format wants text. What may be data stays as it is.
func (p *program) content(name string) []byte {
	if slices.Contains(p.Units, name) || slices.Contains([]string{".h", ".hpp"}, path.Ext(name)) {
		return endLine(p.Files[name])
	}
	return p.Files[name]
}

// interpreter returns the command on a script's first line.
func interpreter(script []byte) []string {
	line, _, _ := strings.Cut(string(script), "\n")
	if command, ok := strings.CutPrefix(line, "#!"); ok && strings.TrimSpace(command) != "" {
		return strings.Fields(command)
	}
	return []string{"sh"}
}

// needsNoScripts reports whether the format, and DOMjudge, can build it unaided.
func (p *program) needsNoScripts() bool {
	usual := map[string]string{"c": ".c", "cpp": ".cpp", "python": ".py"}[p.Language.ID]
	return usual != "" && !slices.ContainsFunc(p.names(), func(name string) bool {
		isHeader := usual != ".py" && slices.Contains([]string{".h", ".hpp"}, path.Ext(name))
		return name != p.Units[0] && !isHeader || strings.Contains(name, "/")
	})
}

// addPlain adds a program that needs no scripts, or brings its own.
func (j *job) addPlain(dir string, p *program) {
	for _, name := range p.names() {
		switch {
		case p.Scripted && (name == "build" || name == "run"):
			j.addScript(dir+"/"+name, string(p.Files[name]))
		case name == p.Units[0]:
			own := path.Base(p.ownName(name))
			j.add(dir+"/"+allowedName(strings.TrimSuffix(own, path.Ext(own)), "main")+path.Ext(p.Language.Source), p.content(name))
		default:
			j.add(dir+"/"+name, p.content(name))
		}
	}
}

// A kit is a folder of programs with a build script and a run script. DOMjudge
// keeps no subfolders, so the sources lie side by side, and the build script puts
// each program together in a folder of its own.
type kit struct {
	*job
	dir   string
	build []string
	tools []string
}

const (
	scriptStart = "#!/bin/sh\n# Written by judge export.\n"
	findHere    = "here=$(dirname \"$0\")\n"
)

func (j *job) newKit(dir string) *kit {
	for _, name := range []string{"build", "run", "README"} {
		j.add(dir+"/"+name, nil) // the names are taken
	}
	return &kit{job: j, dir: dir}
}

// include adds a program, and returns the command that starts it from $here.
func (k *kit) include(role string, p *program) (command string) {
	home := role + ".d"
	made := map[string]bool{}
	k.build = append(k.build, "", "rm -rf "+home)
	for _, name := range p.names() {
		own := path.Base(p.ownName(name))
		if twin, ok := k.files[k.dir+"/"+own]; !ok || twin.data == nil || !bytes.Equal(twin.data, p.content(name)) {
			if own = strings.TrimLeft(own, "."); ok || !allowedPath.MatchString(own) || path.Ext(own) == "" {
				own = k.freeName(k.dir, role+"-"+own, role)
			}
			k.add(k.dir+"/"+own, p.content(name))
		}
		target := path.Join(home, name)
		if folder := path.Dir(target); !made[folder] {
			made[folder], k.build = true, append(k.build, "mkdir -p "+quote(folder))
		}
		k.build = append(k.build, fmt.Sprintf("cp %s %s", own, quote(target)))
	}
	steps, command, err := recipe(p, home)
	if k.fault(err); len(steps) > 0 {
		k.build = append(k.build, "(", "\tcd "+home, "\t"+strings.Join(steps, "\n\t"), ")")
	}
	if p.Language.Kind != config.ExecutableKind && !slices.Contains(k.tools, p.Language.Name) {
		k.tools = append(k.tools, p.Language.Name)
	}
	return command
}

func (k *kit) finish(run string) {
	k.addScript(k.dir+"/build", scriptStart+"set -e\ncd \"$(dirname \"$0\")\"\n"+strings.Join(k.build, "\n")+"\n")
	k.addScript(k.dir+"/run", scriptStart+findHere+run+"\n")
	k.add(k.dir+"/README", fmt.Appendf(nil, "The build and run scripts need these on the search path: %s.\n", strings.Join(append([]string{"a POSIX shell"}, k.tools...), ", ")))
}

// quote is for scripts, which unlike a terminal take any bytes between quotes.
func quote(word string) string {
	if text.ShellWord(word) == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// recipe returns the commands that build a program inside its folder, and the one
// that starts it. Most are the language's own, so that it builds as it does here.
func recipe(p *program, home string) (steps []string, start string, err error) {
	from := `"$here"/` + home
	units := make([]string, len(p.Units))
	for i, unit := range p.Units {
		units[i] = "./" + unit
	}
	switch language := p.Language; {
	case p.Scripted:
		if p.Files["build"] != nil {
			steps = append(steps, quoteAll(interpreter(p.Files["build"]))+" ./build")
		}
		return append(steps, "chmod +x run"), from + "/run", nil
	case language.Kind == config.ExecutableKind:
		return nil, quoteAll(interpreter(p.Files[p.Units[0]])) + " " + from + "/" + p.Units[0], nil
	case language.Kind == config.GoKind:
		// Builds may run with no home folder.
		return []string{
			`export GOCACHE="$PWD/go-cache" GOPATH="$PWD/go-path" GOTOOLCHAIN=local GOFLAGS= CGO_ENABLED=0`,
			`go build -o program ` + quoteAll(units), `rm -rf "$GOCACHE" "$GOPATH"`,
		}, from + "/program", nil
	case language.ID == "kotlin":
		return []string{"kotlinc -nowarn -include-runtime -d program.jar " + quoteAll(units)}, "java -cp " + from + "/program.jar " + quote(p.Class), nil
	case language.Kind != config.PythonKind && language.Kind != config.NodeKind && len(language.Build) > 0:
		steps = []string{"mkdir -p out"}
		for _, command := range [][]string{language.Build, language.Link} {
			if line, failed := expand(p, command, units, "out"); len(command) > 0 {
				steps, err = append(steps, line), cmp.Or(err, failed)
			}
		}
	}
	// What is not compiled runs from its sources.
	if len(steps) > 0 && !strings.Contains(strings.Join(p.Language.Run, " "), "{source}") {
		from += "/out"
	}
	start, failed := expand(p, p.Language.Run, p.Units[:1], from)
	if env := slices.DeleteFunc(slices.Clone(p.Language.Env), config.Placeholder.MatchString); len(env) > 0 {
		start = "env " + quoteAll(env) + " " + start
	}
	return steps, start, cmp.Or(err, failed)
}

// expand writes one of a language's commands for a shell.
func expand(p *program, command, sources []string, built string) (line string, err error) {
	const builtMark = "\x00"
	values := map[string]string{"entry": p.Class, "program": builtMark}
	if len(p.Language.Tool) > 0 {
		// The format promises the first two.
		values["tool"] = cmp.Or(map[string]string{"c": "cc", "cpp": "c++"}[p.Language.ID], path.Base(p.Language.Tool[0]))
	}
	folders := map[string]bool{".": true}
	for name := range p.Files {
		folders[path.Dir(name)] = true
	}
	fill := func(placeholder string) string {
		match := config.Placeholder.FindStringSubmatch(placeholder)
		if size := map[string]int{"memory_mb": 1024, "stack_mb": 64}[match[1]]; size > 0 {
			offset, _ := strconv.Atoi(match[2])
			return strconv.Itoa(size + offset)
		}
		value, known := values[match[1]]
		if !known {
			err = fmt.Errorf("%s is in %s, whose commands use %s, and that has no meaning on another machine: make it a folder with its own build and run scripts", p.path, p.Language.Name, placeholder)
		}
		return value
	}
	var words []string
	for _, word := range command {
		name, each := "source", []string{""}
		if strings.Contains(word, "{folder}") {
			name, each = "folder", slices.Sorted(maps.Keys(folders))
		} else if strings.Contains(word, "{source}") {
			each = sources
		}
		word = strings.TrimPrefix(strings.TrimPrefix(word, "{home}/bin/"), "{runtime}/bin/")
		for _, values[name] = range each {
			pieces := strings.Split(config.Placeholder.ReplaceAllStringFunc(word, fill), builtMark)
			for i, piece := range pieces {
				if piece != "" || len(pieces) == 1 {
					pieces[i] = quote(piece)
				}
			}
			words = append(words, strings.Join(pieces, built))
		}
	}
	return strings.Join(words, " "), err
}
