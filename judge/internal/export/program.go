package export

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// This file reads the problem's own programs.

// A program is one of the problem's, read.
type program struct {
	*lang.Unpacked
	path     string
	isFolder bool
}

// read returns a program with those of the files beside it that it uses, or nil
// after a fault.
func (j *job) read(code lang.Code) *program {
	code.Encoding = cmp.Or(code.Encoding, j.p.Encoding)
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
		if p.Files["testlib.h"] == nil && p.mentions(includesTestlib()) != "" && !p.isFolder {
			j.faultf("%s includes testlib.h, which other systems may lack: put a copy in %s", code.Path, filepath.Dir(code.Path))
		}
		if p.Language.Kind == config.ExecutableKind && !p.Scripted && !bytes.HasPrefix(p.Files[p.Units[0]], []byte("#!")) {
			j.faultf("%s is a built executable, and a package holds sources: put its source in its place", code.Path)
			return nil
		}
		return p
	}
}

var includesTestlib = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]testlib\.h`)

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
		if !slices.Contains(except, path.Base(name)) && pattern.Match(problem.OwnText(p.Files[name])) {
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
