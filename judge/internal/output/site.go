package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/cache"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/feedback"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/sheet"
	"cairn/judge/internal/upload"
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
)

// This file is about what goes back to the course site: the upload, and feedback in a zip.

// prepareForSite checks those files as [Class.Prepare] does the reports.
func (c *Class) prepareForSite(w *workspace.Workspace, batch workspace.Batch) (err error) {
	if c.Upload != "" {
		extension := strings.ToLower(filepath.Ext(c.Upload))
		if c.Upload == "-" || slices.Contains([]string{".xlsx", ".zip", ".json", ".html"}, extension) {
			return fault.About(c.Upload, "--upload %s: the sites import a text file, so use a name in .csv", c.Upload)
		}
		if err := c.checkFile(w, batch, "--upload", c.Upload, c.Feedback); err != nil {
			return err
		}
		if c.form, err = upload.NewForm(batch.Roster, c.Column); err != nil {
			return err
		}
	}
	if feedback.IsZip(c.Feedback) {
		if err := c.checkFile(w, batch, "--feedback", c.Feedback); err != nil {
			return err
		}
		// The next run would take it for a download.
		if place := samefile.Enclosing(c.Feedback, batch.Searched); place != "" {
			return fault.About(c.Feedback, "--feedback %s is in %s, which this command reads: "+
				"choose a place outside it", c.Feedback, place)
		}
		c.zip, err = feedback.NewZip(c.Feedback, batch)
	}
	return err
}

// checkFile refuses a file that cannot be written, or that has another use.
func (c *Class) checkFile(w *workspace.Workspace, batch workspace.Batch, flag, file string, others ...string) error {
	if err := checkWritable(file); err != nil {
		return fault.About(file, "cannot write %s (%v): "+
			"give %s a file in a folder that exists and that you can write to", file, err, flag)
	}
	for _, t := range c.Targets {
		others = append(others, t.File)
	}
	if c.Earlier != nil {
		others = append(others, c.Earlier.file)
	}
	if slices.ContainsFunc(others, func(other string) bool { return other != "" && samefile.Same(other, file) }) {
		return fault.About(file, "%s %s has another use in this command: choose another name", flag, file)
	}
	alone := Plan{Targets: []Target{{File: file}}, force: true}
	if alone.ProtectInputs(w, batch.Problems, batch.Inputs...) != nil {
		return fault.About(file, "%s %s would overwrite a file that this command reads: choose another name",
			flag, file)
	}
	return nil
}

// earlierUpload compares the upload with the file that it is about to replace.
func (c *Class) earlierUpload(w *workspace.Workspace, filled *upload.Filled) (lost, changed []string, err error) {
	if !userfile.Exists(c.Upload) || atomicfile.IsDevice(c.Upload) {
		return nil, nil, nil
	}
	if start, err := userfile.ReadStart(c.Upload, 1); err != nil || len(start) == 0 {
		return nil, nil, nil // a pipe or an empty file has no marks
	}
	same := false
	if earlier, err := roster.Load(c.Upload, w.Config.Encoding); err == nil {
		lost, changed, same = filled.Compare(earlier)
	}
	if !same && !c.force {
		return nil, nil, fault.About(c.Upload, "nothing was written, as %s is no upload for this assignment: "+
			"choose another name, or add --force", c.Upload)
	}
	return lost, changed, nil
}

// An upload has no room to say how its marks came about, so the cache remembers, by the
// file's content, which flags had a part in them and which are for later work.
const uploadKind = "uploads"

// rememberedUpload returns that record of the upload that is there, if there is one.
func (c *Class) rememberedUpload(w *workspace.Workspace) (rows []marks.Row) {
	data, err := userfile.ReadStart(c.Upload, 2*sheet.Largest)
	if store, noCache := w.Cache(); err == nil && noCache == nil {
		store.Load(uploadKind, cache.KeyOf(string(data)), &rows)
	}
	return rows
}

// writeUpload returns what it wrote, in words.
func (c *Class) writeUpload(w *workspace.Workspace, r *grade.Report) (string, error) {
	filled, err := c.form.Fill(r.Gradebook())
	if err != nil {
		return "", err
	}
	_, changed, err := c.earlierUpload(w, filled)
	if err != nil {
		return "", err
	}
	if err := atomicfile.Write(c.Upload, filled.Data); err != nil {
		return "", fmt.Errorf("write %s: %w", c.Upload, err)
	}
	if store, err := w.Cache(); err == nil {
		rows := marks.OnlyMended(marks.Of(r))
		store.Store(uploadKind, cache.KeyOf(string(filled.Data)), rows) // at worst, they are forgotten
	}
	for _, warning := range filled.Warnings {
		w.Warn("%s", warning)
	}
	if changed != nil {
		w.Warn("marks in %s have changed: %s", c.Upload, strings.Join(changed, "; "))
	}
	return fmt.Sprintf("%s (%s)", c.Upload, filled.Summary), nil
}
