package intake

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file looks into files. What a source's text means is package lang's to say.

// longestScan is how much of a source is looked at.
const longestScan = 256 << 10

func (f *file) syntax() *lang.Syntax { return lang.SyntaxOf(f.language) }

// hasHeaders reports whether a file is a header, or in a language that has them.
func (f *file) hasHeaders() bool { return f.syntax().Linking == lang.ByDeclaration }

// hasPackages reports whether a source sees all others in its folder, and no more.
func (f *file) hasPackages() bool { return f.syntax().Linking == lang.ByFolder }

// together reports whether a file is a source that is compiled with the others.
func (f *file) together() bool { return f.language != nil && f.language.Together }

// outline is empty for a file that cannot be read. That shows when it is unpacked or built.
func (f *file) outline() *lang.Outline {
	if f.scanned == nil {
		var source []byte
		if f.fault == "" && !lang.IsExecutable(f.language) {
			source, _ = f.read(longestScan)
		}
		f.scanned = lang.Scan(f.language, text.Decode(source))
	}
	return f.scanned
}

// canStart reports whether a file has an entry point, or needs none.
func (f *file) canStart() bool { return !f.together() || f.outline().Main || f.driven }

// lacksMain reports whether a file surely has no entry point, in a language that needs one.
func (f *file) lacksMain() bool {
	return f.together() && !f.outline().Main && !f.outline().MayHaveMain && f.fault == "" && f.size() < longestScan
}

// includesCode reports whether any of some problems adds code to each program.
func (w *work) includesCode(ids ...string) bool {
	return slices.ContainsFunc(w.Problems, func(p Problem) bool { return p.Included && slices.Contains(ids, p.ID) })
}

func (f *file) isBlank() bool {
	const longest = 64
	if f.fault != "" {
		return false
	}
	start, err := f.read(longest)
	return err == nil && len(start) < longest && len(bytes.TrimSpace(text.Decode(start))) == 0
}

// isBuilt reports whether a program is an executable, and not a script.
func (f *file) isBuilt() bool {
	if !lang.IsExecutable(f.language) || f.fault != "" || f.isBlank() {
		return false
	}
	start, _ := f.read(16)
	return !lang.StartsScript(start)
}

// codeSign matches what sets code, or a link to some, apart from prose and figures.
var codeSign = memo.Regexp(`\w\(|\(\)|\)\s*\{|://|^#!`)

// isIdle reports whether what starts from a file has no work of the student's in it.
func (w *work) isIdle(entry *file) bool {
	if entry.handed == nil && w.mayHoldWork(entry) {
		return false
	}
	own := slices.DeleteFunc(w.members(entry), func(m member) bool { return m.handed != nil })
	return len(own) > 0 && !slices.ContainsFunc(own, func(m member) bool { return w.mayHoldWork(m.file) })
}

// mayHoldWork is false only for a file that evidently holds no program.
func (w *work) mayHoldWork(f *file) bool {
	const longestRead = 64 << 10
	if f.fault != "" || f.size() > longestRead {
		return true
	}
	data, err := f.read(longestRead)
	if err != nil {
		return true
	}
	code := string(text.Decode(data))
	if f.language != nil {
		code = f.syntax().WithoutComments([]byte(code))
	}
	code = strings.TrimSpace(code)
	switch extension := strings.ToLower(path.Ext(f.name)); {
	case code == "", f.syntax().IsTemplate(code):
		return false
	case extension == ".txt":
		return codeSign().MatchString(code)
	case extension == ".ipynb":
		return !isEmptyNotebook([]byte(code))
	case f.match.ids == nil && !f.used && f.syntax().OnlyDefines(code):
		// A problem's own code may call what the file defines.
		return f.driven
	}
	return true
}

func isEmptyNotebook(data []byte) bool {
	type cell struct{ Source []string }
	var notebook struct{ Cells []cell }
	isFilled := func(c cell) bool { return strings.TrimSpace(strings.Join(c.Source, "")) != "" }
	return json.Unmarshal(data, &notebook) == nil && notebook.Cells != nil &&
		!slices.ContainsFunc(notebook.Cells, isFilled)
}
