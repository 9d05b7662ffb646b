package intake

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file tells the files that evidently hold no program.

var (
	// What sets code, or a link to some, apart from prose and figures.
	codeSign = memo.Regexp(`\w\(|\(\)|\)\s*\{|://|^#!`)
	// A line of Python that does nothing by itself.
	definition = memo.Regexp(`(?m)^(?:[ \t)\]}@].*|(?:def|class|import|from) [^;\n]*|\w+ *=[^(\n]*)$`)
	// What PyCharm puts in a new project's main.py.
	greeting = memo.Regexp(`^def print_hi\(name\):\s+print\(f'Hi, \{name\}'\)\s+if __name__ == '__main__':\s+` +
		`print_hi\('PyCharm'\)$`)
)

// isIdle reports whether what starts from a file has no work of the student's in it.
func (w *work) isIdle(entry *file) bool {
	if entry.handed == nil && w.mayHoldWork(entry) {
		return false
	}
	own := slices.DeleteFunc(w.members(entry), func(m member) bool { return m.handed != nil })
	return len(own) > 0 && !slices.ContainsFunc(own, func(m member) bool { return w.mayHoldWork(m.file) })
}

func (w *work) mayHoldWork(f *file) bool {
	const longestRead = 64 << 10
	if f.fault != "" || f.size() > longestRead {
		return true
	}
	data, err := f.read(longestRead)
	if data = text.Decode(data); f.language != nil {
		data = lang.WithoutComments(f.language, data)
	}
	code := strings.TrimSpace(string(data))
	switch extension := strings.ToLower(path.Ext(f.name)); {
	case err != nil:
		return true
	case code == "", greeting().MatchString(code):
		return false
	case extension == ".txt":
		return codeSign().MatchString(code)
	case extension == ".ipynb":
		return !isEmptyNotebook(data)
	case extension == ".py" && f.match.ids == nil && !f.used:
		// A problem's own code may call what the file defines.
		return strings.TrimSpace(definition().ReplaceAllString(code, "")) != "" ||
			slices.ContainsFunc(w.Problems, func(p Problem) bool { return p.Included })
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
