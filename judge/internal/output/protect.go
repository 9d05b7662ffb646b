package output

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

// This file keeps reports from replacing what matters.

// ProtectInputs refuses to replace the settings, a problem's files or the other inputs,
// which may be folders, even by force. It also protects the workspace's submissions.
func (p Plan) ProtectInputs(w *workspace.Workspace, problems []problem.Entry, inputs ...string) error {
	read := append(slices.Clip(inputs), w.Join("config.toml"))
	for _, entry := range problems {
		read = append(read, filepath.Join(entry.Dir, "problem.toml"), filepath.Join(entry.Dir, "statement.md"))
		read = append(read, entry.Files()...)
	}
	for _, t := range p.Targets {
		if info, err := os.Stat(t.File); err == nil && info.Mode().IsRegular() &&
			samefile.Enclosing(t.File, read) != "" {
			return fault.About(t.File, "-o %s would overwrite a file that this command reads: "+
				"choose another name for the report", t.File)
		}
	}
	return p.protectSubmissions(w.Encoding, w.SolutionsDir())
}

// protectSubmissions refuses to replace a file in the places, but for an earlier report.
func (p Plan) protectSubmissions(encoding text.Encoding, places ...string) error {
	for _, t := range p.Targets {
		if _, err := os.Lstat(t.File); err != nil || p.force || atomicfile.IsDevice(t.File) {
			continue
		}
		// A link among the submissions is one of them, wherever it leads.
		place := cmp.Or(samefile.Enclosing(t.File, places), samefile.Enclosing(filepath.Dir(t.File), places))
		if place == "" {
			continue
		}
		if _, isReport, _ := earlierMarks(t.File, encoding); !isReport {
			return fault.About(t.File, "-o %s would overwrite a file among the submissions in %s: "+
				"choose another name for the report, or add --force", t.File, place)
		}
	}
	return nil
}

// ProtectGradebooks keeps a command that grades no class from replacing a class's marks.
func (p Plan) ProtectGradebooks() error {
	if p.force {
		return nil
	}
	for _, t := range p.Targets {
		rows, _, err := earlierMarks(t.File, "")
		if err != nil {
			return err
		}
		// One person on one problem is what run writes.
		if len(rows) > 1 || len(rows) == 1 && len(rows[0].Marked) > 1 {
			return fault.About(t.File, "-o %s would replace the marks of %s: "+
				"choose another name for the report, or add --force", t.File, text.Count(len(rows), "contestant"))
		}
	}
	return nil
}

// earlierMarks returns the people in a file that a report is about to replace, and
// whether the file is a report.
func earlierMarks(path string, encoding text.Encoding) (rows []marks.Row, isReport bool, err error) {
	// Reading a pipe would wait for a writer, and it holds no marks to lose.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || atomicfile.IsDevice(path) {
		return nil, false, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, false, fault.About(path, "cannot tell whether %s holds marks (%w): "+
			"choose another name, or add --force", path, err)
	}
	rows, isReport = marks.Read(data, encoding)
	if !isReport && isSpreadsheet(path, data) {
		return nil, false, fault.Of(path, "is a spreadsheet that is not laid out as the judge's, and may hold marks: "+
			"choose another name for the report, or add --force")
	}
	return rows, isReport, nil
}

// isSpreadsheet reports whether a file is named as one, and has figures below its first line.
func isSpreadsheet(path string, data []byte) bool {
	_, rest, _ := bytes.Cut(data, []byte("\n"))
	extension := strings.ToLower(filepath.Ext(path))
	return (extension == ".csv" || extension == ".xlsx") && bytes.ContainsAny(rest, "0123456789")
}
