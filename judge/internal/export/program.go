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
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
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
func (d *draft) read(code lang.Code) *program {
	code.Encoding = cmp.Or(code.Encoding, d.problem.Encoding)
	beside := code.Beside
	code.Beside = nil
	for {
		unpacked, err := code.Unpack(d.Builder.Config.Languages)
		if err != nil {
			d.fail(err)
			return nil
		}
		info, err := os.Stat(code.Path)
		p := &program{unpacked, code.Path, err == nil && info.IsDir()}
		at := slices.IndexFunc(beside, func(other string) bool {
			return !slices.Contains(code.Beside, other) && p.uses(filepath.Base(other))
		})
		if at >= 0 {
			code.Beside = append(code.Beside, beside[at])
			continue
		}
		if p.Files["testlib.h"] == nil && p.mentions(includesTestlib()) != "" && !p.isFolder {
			d.fail(fault.Of(code.Path, "includes testlib.h, which other systems may lack").
				WithFix("put a copy in %s", filepath.Dir(code.Path)))
		}
		if p.Language.Kind == config.ExecutableKind && !p.Scripted &&
			!bytes.HasPrefix(p.Files[p.Units[0]], []byte("#!")) {
			d.fail(fault.Of(code.Path, "is a built executable, and a package holds sources").
				WithFix("put its source in its place"))
			return nil
		}
		return p
	}
}

var includesTestlib = memo.Regexp(loading.IncludesTestlib)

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
		if !slices.Contains(except, path.Base(name)) && pattern.Match(loading.OwnText(p.Files[name])) {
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
func (d *draft) addPlain(dir string, p *program) {
	for _, name := range p.names() {
		switch {
		case p.Scripted && (name == "build" || name == "run"):
			d.addScript(dir+"/"+name, string(p.Files[name]))
		case name == p.Units[0]:
			own := path.Base(p.ownName(name))
			stem := allowedName(strings.TrimSuffix(own, path.Ext(own)), "main")
			d.add(dir+"/"+stem+path.Ext(p.Language.Source), p.content(name))
		default:
			d.add(dir+"/"+name, p.content(name))
		}
	}
}
