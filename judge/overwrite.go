package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/report"
	"cairn/judge/internal/text"
)

// This file keeps reports from replacing marks and submissions, unless --force is given.

// earlierMarks returns the people in a file that a report is about to replace, and
// whether the file is a report.
func earlierMarks(path string, encoding text.Encoding) (rows []marks.Row, isReport bool, err error) {
	// /dev/stdout may lead to a file that the shell has opened.
	if !isFile(path) || isDevice(path) {
		return nil, false, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, false, fmt.Errorf("cannot tell whether %s holds marks (%w): choose another name, or add --force",
			path, err)
	}
	rows, isReport = marks.Read(data, encoding)
	if !isReport && isSpreadsheet(path, data) {
		return nil, false, fmt.Errorf("%s is a spreadsheet that is not laid out as the judge's, and may hold marks: "+
			"choose another name for the report, or add --force", path)
	}
	return rows, isReport, nil
}

// isSpreadsheet reports whether a file is named as one, and has figures below its first line.
func isSpreadsheet(path string, data []byte) bool {
	_, rest, _ := bytes.Cut(data, []byte("\n"))
	extension := strings.ToLower(filepath.Ext(path))
	return (extension == ".csv" || extension == ".xlsx") && bytes.ContainsAny(rest, "0123456789")
}

// spareSubmissions refuses to replace a file among submissions, but for an earlier report.
func (o *outputOptions) spareSubmissions(w *workspace, places ...string) error {
	for _, out := range o.outputs {
		if _, err := os.Lstat(out.file); err != nil || o.force || isDevice(out.file) {
			continue
		}
		// A link among the submissions is one of them, wherever it leads.
		for _, path := range []string{out.file, filepath.Dir(out.file)} {
			place := enclosing(path, places)
			if place == "" {
				continue
			}
			if _, isReport, _ := earlierMarks(out.file, w.encoding); !isReport {
				return fmt.Errorf("-o %s would overwrite a file among the submissions in %s: "+
					"choose another name for the report, or add --force", out.file, place)
			}
		}
	}
	return nil
}

// spareGradebooks keeps a command that grades no class from replacing a class's marks.
func (o *outputOptions) spareGradebooks() error {
	for _, out := range o.outputs {
		if o.force || o.gradesClass {
			break
		}
		rows, _, err := earlierMarks(out.file, "")
		if err != nil {
			return err
		}
		// One person on one problem is what run writes.
		if len(rows) > 1 || len(rows) == 1 && len(rows[0].Marked) > 1 {
			return fmt.Errorf("-o %s would replace the marks of %s: choose another name for the report, or add --force",
				out.file, text.Count(len(rows), "contestant"))
		}
	}
	return nil
}

// spareMarks refuses to write anything if a report or feedback would lose marks.
func (o *gradeOptions) spareMarks(r *grade.Report, aliases map[string][]string, encoding text.Encoding) error {
	if o.output.force {
		return nil
	}
	book := r.Gradebook()
	var files, losses []string
	note := func(file string, lost []string) {
		if len(lost) > 0 {
			files, losses = append(files, file), append(losses, lost...)
		}
	}
	for _, out := range o.output.outputs {
		rows, _, err := earlierMarks(out.file, encoding)
		if err != nil {
			return err
		}
		note(out.file, marks.Lost(rows, book, aliases))
	}
	if o.feedback != "" {
		note("the feedback in "+o.feedback, feedbackFolder(o.feedback).lost(book))
	}
	if len(files) == 0 {
		return nil
	}
	const mostNamed = 20
	slices.SortFunc(losses, text.NaturalCompare)
	losses = slices.Compact(losses)
	if more := len(losses) - mostNamed; more > 0 {
		losses = append(losses[:mostNamed], fmt.Sprintf("and %d more", more))
	}
	lines := []string{"nothing was written, as marks in " + strings.Join(files, ", ") + " would be lost:"}
	for _, loss := range losses {
		lines = append(lines, "  "+text.Safe(loss))
	}
	if slices.ContainsFunc(losses, text.HasStrayBytes) {
		lines = append(lines, fmt.Sprint("The earlier report ", text.EncodingError{Stated: encoding}, "."))
	}
	lines = append(lines,
		"To grade some work again, give the whole class first and that work after it: judge grade CLASS LATER.",
		"Otherwise choose other names for the reports, or add --force to replace them.")
	return errors.New(strings.Join(lines, "\n"))
}

// lost describes the marks in the files that write would replace, and that the new ones lack.
func (f feedbackFolder) lost(book grade.Gradebook) (losses []string) {
	for i, name := range report.FeedbackNames(book.Rows) {
		path := filepath.Join(string(f), name)
		if !isSealed(path) {
			continue
		}
		// The file's name has paired it with its row.
		rows, _, _ := earlierMarks(path, "")
		for _, row := range rows {
			row.Name, row.ID = book.Rows[i].Key, book.Rows[i].ID
			own := grade.Gradebook{Problems: book.Problems, Rows: book.Rows[i : i+1]}
			losses = append(losses, marks.Lost([]marks.Row{row}, own, nil)...)
		}
	}
	return losses
}
