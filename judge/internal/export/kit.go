package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// This file writes build and run scripts for programs that the format cannot build itself.

// A kit is a folder of programs with a build script and a run script. DOMjudge
// keeps no subfolders, so the sources lie side by side, and the build script puts
// each program together in a folder of its own.
type kit struct {
	*draft
	dir   string
	build []string
	tools []string
}

const (
	scriptStart = "#!/bin/sh\n# Written by judge export.\n"
	findHere    = "here=$(dirname \"$0\")\n"
)

// reserved names are a kit's own, which no source may take.
var reserved = []string{"build", "run", "README", "checker.start", "interactor.start"}

func (d *draft) newKit(dir string) *kit {
	for _, name := range reserved {
		d.add(dir+"/"+name, nil)
	}
	return &kit{draft: d, dir: dir}
}

// include adds a program, and returns the command that starts it from $here.
func (k *kit) include(role string, p *program) (command string) {
	home := role + ".d"
	made := map[string]bool{}
	k.build = append(k.build, "", "rm -rf "+home)
	for _, name := range p.names() {
		own := path.Base(p.ownName(name))
		if twin, ok := k.files[k.dir+"/"+own]; !ok || twin.data == nil || !bytes.Equal(twin.data, p.content(name)) {
			own = strings.TrimLeft(own, ".")
			if ok || !allowedPath().MatchString(own) || path.Ext(own) == "" {
				own = k.freeName(k.dir, role+"-"+own, role)
			}
			k.add(k.dir+"/"+own, p.content(name))
		}
		target := path.Join(home, name)
		if folder := path.Dir(target); !made[folder] {
			made[folder] = true
			k.build = append(k.build, "mkdir -p "+quote(folder))
		}
		k.build = append(k.build, fmt.Sprintf("cp %s %s", own, quote(target)))
	}
	steps, command, err := recipe(p, home)
	k.fail(err)
	if len(steps) > 0 {
		k.build = append(k.build, "(", "\tcd "+home, "\t"+strings.Join(steps, "\n\t"), ")")
	}
	if p.Language.Kind != config.ExecutableKind && !slices.Contains(k.tools, p.Language.Name) {
		k.tools = append(k.tools, p.Language.Name)
	}
	return command
}

func (k *kit) finish(run string) {
	for _, name := range reserved {
		if k.files[k.dir+"/"+name].data == nil {
			delete(k.files, k.dir+"/"+name)
		}
	}
	k.addScript(k.dir+"/build", scriptStart+"set -e\ncd \"$(dirname \"$0\")\"\n"+strings.Join(k.build, "\n")+"\n")
	k.addScript(k.dir+"/run", scriptStart+findHere+run+"\n")
	tools := strings.Join(append([]string{"a POSIX shell"}, k.tools...), ", ")
	k.add(k.dir+"/README", fmt.Appendf(nil, "The build and run scripts need these on the search path: %s.\n", tools))
}

// quote is for scripts, which unlike a terminal take any bytes between quotes.
func quote(word string) string {
	if text.ShellWord(word) == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func quoteEach(words []string) (quoted []string) {
	for _, word := range words {
		quoted = append(quoted, quote(word))
	}
	return quoted
}

func quoteAll(words []string) string { return strings.Join(quoteEach(words), " ") }

// goSteps suit a build with no home folder.
const goSteps = `at=$PWD
export GOCACHE="${GOCACHE:-$at/go-cache}" GOPATH="$at/go-path" GOTOOLCHAIN=local GOFLAGS= CGO_ENABLED=0
if [ -z "$%[1]s" ]; then
	go build -o program %[2]s
else # Cairn has the standard library compiled already
	cd "$%[1]s"
	go tool compile -p main -complete -importcfg importcfg -pack -o "$at/program.a" %[3]s
	go tool link -importcfg importcfg -o "$at/program" "$at/program.a"
fi
rm -rf "$at/go-cache" "$at/go-path" "$at/program.a"`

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
		absolute := `"$at"/` + strings.Join(quoteEach(p.Units), ` "$at"/`)
		script := fmt.Sprintf(goSteps, lang.GoLibraryVariable, quoteAll(units), absolute)
		return strings.Split(script, "\n"), from + "/program", nil
	case language.ID == "kotlin":
		steps = []string{"kotlinc -nowarn -include-runtime -d program.jar " + quoteAll(units)}
		return steps, "java -cp " + from + "/program.jar " + quote(p.Class), nil
	case language.Kind != config.PythonKind && language.Kind != config.NodeKind && len(language.Build) > 0:
		var attempts []string
		for _, command := range p.Builds {
			line, failed := expand(p, command, units, "out")
			attempts = append(attempts, line)
			err = cmp.Or(err, failed)
		}
		steps = []string{"mkdir -p out", strings.Join(attempts, " ||\n\t\t")}
	}
	// What is not compiled runs from its sources.
	if len(steps) > 0 && !strings.Contains(strings.Join(p.Language.Run, " "), "{source}") {
		from += "/out"
	}
	start, failed := expand(p, p.Language.Run, p.Units[:1], from)
	if env := slices.DeleteFunc(slices.Clone(p.Language.Env), config.Placeholder().MatchString); len(env) > 0 {
		start = "env " + quoteAll(env) + " " + start
	}
	return steps, start, cmp.Or(err, failed)
}

// expand writes one of a language's commands for a shell.
func expand(p *program, command, sources []string, built string) (line string, err error) {
	const builtMark = "\x00"
	values := map[string]string{"entry": p.Class, "program": builtMark}
	if len(p.Language.Tool) > 0 {
		promised := map[string]string{"c": "cc", "cpp": "c++"} // by the format
		values["tool"] = cmp.Or(promised[p.Language.ID], path.Base(p.Language.Tool[0]))
	}
	folders := map[string]bool{".": true}
	for name := range p.Files {
		folders[path.Dir(name)] = true
	}
	fill := func(placeholder string) string {
		match := config.Placeholder().FindStringSubmatch(placeholder)
		if size := map[string]int{"memory_mb": 1024, "stack_mb": 64}[match[1]]; size > 0 {
			offset, _ := strconv.Atoi(match[2])
			return strconv.Itoa(size + offset)
		}
		value, known := values[match[1]]
		if !known {
			err = fault.Of(p.path, "is in %s, whose commands use %s, and that has no meaning on another machine",
				p.Language.Name, placeholder).WithFix("make it a folder with its own build and run scripts")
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
			pieces := strings.Split(config.Placeholder().ReplaceAllStringFunc(word, fill), builtMark)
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
