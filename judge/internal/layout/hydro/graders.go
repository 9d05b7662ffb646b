package hydro

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
)

// This file reads what goes with every solution, and the languages that it may be in.

// languageIDs has those of Hydro's languages whose names are not Cairn's.
var languageIDs = map[string]string{
	"cc": "cpp", "pas": "pascal", "kt": "kotlin", "py": "python", "py.py2": "python2", "rs": "rust",
	"js": "javascript", "cs": "csharp",
}

func (l *loader) readLanguages() error {
	var ids []string
	for _, name := range l.settings.Langs {
		family, _, _ := strings.Cut(name, ".")
		if id := cmp.Or(languageIDs[name], languageIDs[family], family); l.languages[id] != nil {
			ids = append(ids, loading.Varieties(id)...)
		}
	}
	if ids == nil && l.settings.Langs != nil && !l.OutputOnly {
		return l.errorf("langs has no language that Cairn has, so no submission could pass: " +
			"add one, or add the language to config.toml")
	}
	slices.Sort(ids)
	l.Conditions.Languages = slices.Compact(ids)
	return nil
}

// addUserFiles takes headers, data to read, and the sources that compile.sh names.
func (l *loader) addUserFiles() error {
	files := map[string]string{}
	for _, name := range l.settings.UserFiles {
		path, err := l.need(name)
		if err != nil {
			return err
		}
		files[filepath.Base(path)] = path
	}
	if script := files["compile.sh"]; script != "" {
		if err := l.readCompileScript(script, files); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch path := files[name]; {
		case lang.IsHeader(name):
			l.Include("c", path)
			l.Include("cpp", path)
		case name == "execute.sh" || filepath.Ext(name) != "" && l.languages.ForFile(name) != nil:
			return l.errorf("%s in user_extra_files is not supported: only headers, data, "+
				"and a compile.sh with the sources that it names are", name)
		default:
			l.files[name] = path
		}
	}
	return nil
}

// compileCommand is one call of g++, with no option that changes what a program means.
var compileCommand = memo.Regexp(`^(/usr/bin/)?g\+\+( ([\w.]+\.(cc|cpp)|-o foo|-O\d|-W[\w-]+|-w|--?std=\S+|-lm|` +
	`-static|-pipe|-I/include|-DONLINE_JUDGE|-fdiagnostics-color\S*))+$`)

// readCompileScript includes the sources that are built with the solution's foo.cc. It
// takes them and the script out of files.
func (l *loader) readCompileScript(script string, files map[string]string) error {
	source, err := l.ReadSettings(script)
	if err != nil {
		return err
	}
	var commands []string
	for line := range strings.Lines(source) {
		if command := strings.Join(strings.Fields(line), " "); command != "" && command[0] != '#' {
			commands = append(commands, command)
		}
	}
	command := strings.Join(commands, "\n")
	words := strings.Fields(command)
	if !compileCommand().MatchString(command) || !slices.Contains(words, "foo.cc") {
		return fault.Of(script, "is not supported, as scripts are not run").
			WithFix("make it one command like g++ foo.cc grader.cpp -o foo")
	}
	for _, name := range words {
		if extension := filepath.Ext(name); name == "foo.cc" || extension != ".cc" && extension != ".cpp" {
			continue
		} else if files[name] == "" {
			return l.Incomplete(script, "%s needs %s; list it in user_extra_files", script, name)
		}
		l.Include("cpp", files[name])
		delete(files, name)
	}
	delete(files, "compile.sh")
	l.Conditions.Languages = []string{"cpp"}
	return nil
}
