package output

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/feedback"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/report"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/text"
	"cairn/judge/internal/upload"
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
	"cairn/runner/sandbox"
)

// A Class is all that is written about a batch of submissions.
type Class struct {
	Plan
	Feedback string   // a folder, a zip, or ""
	Earlier  *Earlier // if the reports are to list what has changed
	// Upload is the file for the roster with its marks, or "". Column names their place in it.
	Upload, Column string
	// Adjusting has those of --adjust and --late-penalty that were given.
	Adjusting []string

	form *upload.Form
	zip  *feedback.Zip
}

// An Earlier is a report to compare with.
type Earlier struct {
	file   string
	report *grade.Report
}

// ReadEarlier reads a JSON report. As for -o, which wrote it, the name is from the
// current folder first.
func ReadEarlier(w *workspace.Workspace, file string) (_ *Earlier, err error) {
	const fix = "give the file that an earlier 'judge grade -o FILE.json' wrote"
	if !userfile.Exists(file) {
		if file, err = w.Locate(file); err != nil {
			return nil, fmt.Errorf("--since: %w; %s", err, fix)
		}
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	r, err := grade.ParseReport(data)
	if err != nil {
		return nil, fault.About(file, "--since %s is not a report (%w): %s", file, err, fix)
	}
	return &Earlier{file, r}, nil
}

// Prepare finds before the batch is graded what would otherwise fail after it, or do harm.
func (c *Class) Prepare(w *workspace.Workspace, batch workspace.Batch) error {
	for _, t := range c.Targets {
		if c.Earlier != nil && t.Name != "json" && t.File != "" && samefile.Same(t.File, c.Earlier.file) {
			return fault.About(t.File, "-o %s would replace the report that --since reads "+
				"with one that is not JSON: choose another name", t.File)
		}
	}
	err := cmp.Or(c.ProtectInputs(w, batch.Problems, batch.Inputs...),
		c.protectSubmissions(w.Encoding, batch.Searched...))
	if err == nil {
		err = c.prepareForSite(w, batch)
	}
	if err != nil || c.Feedback == "" || c.zip != nil {
		return err
	}
	return feedback.Check(c.Feedback, batch.Problems, batch.Searched)
}

// ProtectMarks refuses a batch's report if it lacks marks that it would replace, or the
// adjustments that they had.
func (c *Class) ProtectMarks(w *workspace.Workspace, batch workspace.Batch, r *grade.Report) error {
	if c.force {
		return nil
	}
	book := r.Gradebook()
	var files, losses, adjusted, forgotten []string
	noteLosses := func(file string, lost []string) {
		if len(lost) > 0 {
			files, losses = append(files, file), append(losses, lost...)
		}
	}
	note := func(file string, earlier []marks.Row) {
		isGiven := func(flag string) bool { return slices.Contains(c.Adjusting, flag) }
		if flags := slices.DeleteFunc(marks.Flags(earlier), isGiven); len(flags) > 0 {
			adjusted, forgotten = append(adjusted, file), append(forgotten, flags...)
		}
		noteLosses(file, marks.Lost(earlier, book, batch.Aliases))
	}
	for _, t := range c.Targets {
		rows, _, err := earlierMarks(t.File, w.Config.Encoding)
		if err != nil {
			return err
		}
		note(t.File, rows)
	}
	if c.zip != nil {
		rows, isOwn := c.zip.Earlier()
		if !isOwn {
			return fault.About(c.Feedback, "nothing was written, as %s was edited, or is not the judge's feedback: "+
				"choose another name, or add --force", c.Feedback)
		}
		note(c.Feedback, rows)
	} else if c.Feedback != "" {
		note("the feedback in "+c.Feedback, feedback.Earlier(c.Feedback, book))
	}
	if c.form != nil {
		note(c.Upload, c.rememberedUpload(w))
		if filled, err := c.form.Fill(book); err == nil { // else Write says why not
			lost, _, err := c.earlierUpload(w, filled)
			if err != nil {
				return err
			}
			noteLosses(c.Upload, lost)
		}
	}
	if len(adjusted) > 0 {
		slices.Sort(forgotten)
		return fmt.Errorf("nothing was written, as marks in %s were given with %s, which this command lacks: "+
			"give that again, or add --force to go back to the judged scores",
			strings.Join(adjusted, ", "), strings.Join(slices.Compact(forgotten), " and "))
	}
	if len(files) > 0 {
		return lossError(slices.Compact(files), losses, w.Config.Encoding)
	}
	return nil
}

func lossError(files, losses []string, encoding text.Encoding) error {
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

// Write makes every report that it can, and says on standard error what standard
// output does not.
func (c *Class) Write(w *workspace.Workspace, r *grade.Report) error {
	if c.Earlier != nil {
		compared := *r
		compared.Since = r.Compare(c.Earlier.report, c.Earlier.file)
		r = &compared
	}
	err := Write(c.Plan, r, report.Batch)
	var files []string
	printed := false
	for _, t := range c.Targets {
		if t.File == "" || t.File == "/dev/stdout" {
			onlyMarks := t.Name == "csv" || t.Name == "xlsx" || t.Name == "junit"
			printed = !onlyMarks || r.Since == nil && r.Stress == nil
		} else if err == nil {
			files = append(files, t.File)
		}
		if id := report.FragileID(r); t.Name == "csv" && id != "" {
			w.Warn("a spreadsheet that opens the CSV will read ids like %s as numbers, and change them: "+
				"import that column as text, or open a gradebook from -o FILE.xlsx", id)
		}
	}
	if c.form != nil {
		written, failure := c.writeUpload(w, r)
		if err = errors.Join(err, failure); failure == nil {
			files = append(files, written)
		}
	}
	if c.Feedback != "" {
		written, failure := c.writeFeedback(w, r.Gradebook())
		err = errors.Join(err, failure)
		files = append(files, fmt.Sprintf("feedback for %d in %s", written, c.Feedback))
		if r.Isolation == sandbox.None {
			w.Warn("programs ran unconfined, so they could read hidden tests and print them where feedback shows it")
		}
	}
	if !printed {
		os.Stderr.Write(report.Summary(r, terminal.Style(os.Stderr)))
	}
	if len(files) > 0 {
		fmt.Fprintf(os.Stderr, "Wrote %s.\n", text.Safe(strings.Join(files, ", ")))
	}
	return err
}

func (c *Class) writeFeedback(w *workspace.Workspace, book grade.Gradebook) (int, error) {
	if c.zip != nil {
		return c.zip.Write(book, w.Warn)
	}
	return feedback.Write(c.Feedback, book, w.Warn)
}
