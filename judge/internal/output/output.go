// Package output sends a command's report to the files that the user names, each in
// its format. It refuses to replace what the command reads, a submission, or marks.
//
// All that can be checked before the work is checked then, so that a long run does not
// end with nowhere to write.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/report"
	"cairn/judge/internal/report/web"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/terminal"
)

// A Format is a form that a report can take.
type Format struct {
	Name       string
	extensions []string // of the files that imply it
	render     func(*grade.Report) ([]byte, error)
}

// Formats are those that a command has.
type Formats []Format

var (
	// Common are every command's. The command itself lays out its table.
	Common = Formats{{"table", []string{".txt"}, nil}, {"json", []string{".json"}, nil}}
	// Graded are those of a [grade.Report].
	Graded = slices.Concat(Common, Formats{
		{"csv", []string{".csv"}, report.CSV},
		{"xlsx", []string{".xlsx"}, report.XLSX},
		{"markdown", []string{".md", ".markdown"}, report.Markdown},
		{"junit", []string{".xml"}, report.JUnit},
		{"html", []string{".html", ".htm"}, web.Page},
	})
)

// documentExtensions promise more than a table in plain text.
var documentExtensions = []string{
	".csv", ".tsv", ".html", ".htm", ".md", ".markdown", ".xml", ".xlsx", ".xls", ".ods", ".pdf",
}

// Names returns the formats' names.
func (f Formats) Names() (names []string) {
	for _, format := range f {
		names = append(names, format.Name)
	}
	return names
}

// Choices words the formats' names and their usual extensions, as in "table or json".
func (f Formats) Choices() (names, extensions string) {
	oneOf := func(words []string) string {
		return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
	}
	var usual []string
	for _, format := range f {
		usual = append(usual, format.extensions[0])
	}
	return oneOf(f.Names()), oneOf(usual)
}

// Options are what the user asked for. The file "-" is standard output, as is having none.
type Options struct {
	Format string
	Files  []string
	// Force allows replacing marks and submissions.
	Force bool
}

// A Plan is the reports to write.
type Plan struct {
	Targets []Target
	force   bool
}

// A Target is one report to write. Standard output has no file.
type Target struct {
	File string
	Format
}

// Plan gives each file one of the formats, and checks that it can be written. Among
// several files, the stated format serves only those whose names imply none.
func (o Options) Plan(formats Formats) (Plan, error) {
	names, extensions := formats.Choices()
	stated := slices.Index(formats.Names(), cmp.Or(o.Format, "table"))
	if stated < 0 {
		return Plan{}, fmt.Errorf("unknown --format %q: use %s", o.Format, names)
	}
	if len(o.Files) == 0 {
		o.Files = []string{""}
	}
	plan := Plan{force: o.Force}
	for _, file := range o.Files {
		if file == "-" {
			file = ""
		}
		extension := strings.ToLower(filepath.Ext(file))
		chosen := slices.IndexFunc(formats, func(f Format) bool { return slices.Contains(f.extensions, extension) })
		if chosen < 0 && o.Format == "" && slices.Contains(documentExtensions, extension) {
			return plan, fmt.Errorf("-o %s: there is no such format; use a name in %s, or give --format",
				file, extensions)
		}
		if chosen < 0 || o.Format != "" && len(o.Files) == 1 {
			chosen = stated
		}
		if err := plan.add(Target{file, formats[chosen]}); err != nil {
			return plan, err
		}
	}
	if o.Format != "" && !slices.ContainsFunc(plan.Targets, func(t Target) bool { return t.Name == o.Format }) {
		return plan, fmt.Errorf("--format %s has no effect, as each file's name implies another: "+
			"add -o - to print it, or leave it out", o.Format)
	}
	return plan, nil
}

func (p *Plan) add(t Target) error {
	if t.Name == "xlsx" && t.File == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("a workbook cannot be shown on a terminal: give -o FILE.xlsx")
	}
	if slices.ContainsFunc(p.Targets, func(earlier Target) bool { return samefile.Same(earlier.File, t.File) }) {
		return fmt.Errorf("-o %s is given twice: each report needs a file of its own", cmp.Or(t.File, "-"))
	}
	if err := checkWritable(t.File); err != nil {
		return fault.About(t.File, "cannot write %s (%v): "+
			"give -o a file in a folder that exists and that you can write to", t.File, err)
	}
	p.Targets = append(p.Targets, t)
	return nil
}

func checkWritable(file string) error {
	if file == "" {
		return nil
	}
	info, err := os.Stat(file)
	switch {
	case err == nil && info.IsDir():
		return errors.New("it is a folder")
	case err == nil:
		return unix.Access(file, unix.W_OK)
	case errors.Is(err, fs.ErrNotExist):
		return unix.Access(filepath.Dir(file), unix.W_OK)
	}
	return err
}

// Write gives a report to each target, and has table draw it for those that want one.
// A target that fails does not stop the others.
func Write[Report any](plan Plan, r *Report, table func(*Report, report.Style) []byte) error {
	var failures []error
	for _, t := range plan.Targets {
		failures = append(failures, t.write(r, func(style report.Style) []byte { return table(r, style) }))
	}
	return errors.Join(failures...)
}

func (t Target) write(r any, table func(report.Style) []byte) (err error) {
	var data []byte
	content := func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	}
	switch {
	case t.render != nil:
		data, err = t.render(r.(*grade.Report))
	case t.Name == "json":
		content = func(to io.Writer) error { return report.JSON(to, r) }
	case t.File == "":
		data = table(terminal.Style(os.Stdout))
	default:
		data = table(terminal.Plain)
	}
	if err == nil && t.File == "" {
		return content(os.Stdout)
	}
	if err == nil {
		err = atomicfile.WriteWith(t.File, content)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", cmp.Or(t.File, "the report"), err)
	}
	return nil
}
