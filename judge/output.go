package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/report/web"
	"cairn/judge/internal/userfile"
)

// outputOptions are the flags of every command that prints a report.
type outputOptions struct {
	format string
	files  []string
	force  bool

	gradesClass bool           // so that it can tell which marks a report would lose
	formats     []outputFormat // that the command has
	outputs     []output       // set by check
}

// An outputFormat is a value of --format.
type outputFormat struct {
	name       string
	extensions []string // of the files that imply it
	render     func(*grade.Report) ([]byte, error)
}

// commonFormats are those of every command. The command itself lays out its table.
var commonFormats = []outputFormat{{name: "table", extensions: []string{".txt"}}, {name: "json", extensions: []string{".json"}}}

// reportFormats are the further formats of the commands that grade.
var reportFormats = []outputFormat{
	{"csv", []string{".csv"}, report.CSV},
	{"xlsx", []string{".xlsx"}, report.XLSX},
	{"markdown", []string{".md", ".markdown"}, report.Markdown},
	{"junit", []string{".xml"}, report.JUnit},
	{"html", []string{".html", ".htm"}, web.Page},
}

// documentExtensions promise more than a table in plain text.
var documentExtensions = []string{".csv", ".tsv", ".html", ".htm", ".md", ".markdown", ".xml", ".xlsx", ".xls", ".ods", ".pdf"}

// An output is one report to write. Standard output has no file.
type output struct {
	file string
	outputFormat
}

func (o *outputOptions) register(command *cobra.Command, more ...outputFormat) {
	o.formats = slices.Concat(commonFormats, more)
	names, extensions := o.choices()
	command.Flags().StringVar(&o.format, "format", "", "the report's `format`: "+oneOf(names)+" (default table)")
	command.Flags().StringArrayVarP(&o.files, "output", "o", nil, "write the report to `FILE`, in the format that "+oneOf(extensions)+" implies; may be repeated")
	command.Flags().BoolVar(&o.force, "force", false, "replace a file although that loses marks, or it is among the submissions")
	command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

func (o *outputOptions) choices() (names, extensions []string) {
	for _, format := range o.formats {
		names, extensions = append(names, format.name), append(extensions, format.extensions[0])
	}
	return names, extensions
}

func oneOf(words []string) string {
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// check finds before the work what would otherwise fail after it. Among several
// files, --format serves only those whose names imply none.
func (o *outputOptions) check() error {
	names, extensions := o.choices()
	stated := slices.Index(names, cmp.Or(o.format, "table"))
	if stated < 0 {
		return fmt.Errorf("unknown --format %q: use %s", o.format, oneOf(names))
	}
	if len(o.files) == 0 {
		o.files = []string{""}
	}
	used := o.format == ""
	for _, file := range o.files {
		if file == "-" {
			file = ""
		}
		extension := strings.ToLower(filepath.Ext(file))
		chosen := slices.IndexFunc(o.formats, func(f outputFormat) bool { return slices.Contains(f.extensions, extension) })
		if chosen < 0 && o.format == "" && slices.Contains(documentExtensions, extension) {
			return fmt.Errorf("-o %s: there is no such format; use a name in %s, or give --format", file, oneOf(extensions))
		}
		if chosen < 0 || o.format != "" && len(o.files) == 1 {
			chosen = stated
		}
		if used = used || chosen == stated; names[chosen] == "xlsx" && file == "" && term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a workbook cannot be shown on a terminal: give -o FILE.xlsx")
		}
		if slices.ContainsFunc(o.outputs, func(earlier output) bool { return samePlace(earlier.file, file) }) {
			return fmt.Errorf("-o %s is given twice: each report needs a file of its own", cmp.Or(file, "-"))
		}
		if err := checkWritable(file); err != nil {
			return fmt.Errorf("cannot write %s (%v): give -o a file in a folder that exists and that you can write to", file, err)
		}
		o.outputs = append(o.outputs, output{file, o.formats[chosen]})
	}
	if !used {
		return fmt.Errorf("--format %s has no effect, as each file's name implies another: add -o - to print it, or leave it out", o.format)
	}
	return o.spareGradebooks()
}

// samePlace reports whether two paths name one file, which need not exist.
func samePlace(a, b string) bool {
	if userfile.Exists(a) && userfile.Exists(b) {
		return !differ(a, b)
	}
	return filepath.Base(a) == filepath.Base(b) && !differ(filepath.Dir(a), filepath.Dir(b))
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

// spare refuses to put a report in place of a file that the command reads, or of
// one in a folder that it reads.
func (o *outputOptions) spare(w *workspace, problems []problem.Entry, sources ...string) error {
	read := append(slices.Clip(sources), w.join("config.toml"))
	for _, p := range problems {
		read = append(read, filepath.Join(p.Dir, "problem.toml"), filepath.Join(p.Dir, "statement.md"))
		read = append(read, p.Files()...)
	}
	for _, out := range o.outputs {
		if target, err := os.Stat(out.file); err == nil && target.Mode().IsRegular() && enclosing(out.file, read) != "" {
			return fmt.Errorf("-o %s would overwrite a file that this command reads: choose another name for the report", out.file)
		}
	}
	return o.spareSubmissions(w, w.join("solutions"))
}

// enclosing returns one of the places that is the path or a folder above it, or "".
func enclosing(path string, places []string) string {
	var chain []fs.FileInfo
	path, _ = filepath.Abs(path)
	for below := ""; path != below; below, path = path, filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
		}
		if info, err := os.Stat(path); err == nil {
			chain = append(chain, info)
		}
	}
	for _, place := range places {
		if info, err := os.Stat(place); err == nil && slices.ContainsFunc(chain, func(link fs.FileInfo) bool { return os.SameFile(link, info) }) {
			return place
		}
	}
	return ""
}

// write gives a report to each output: as JSON, as layout draws it, or in a format
// that the command registered. One that fails does not stop the others.
func (o *outputOptions) write(value any, layout func(report.Style) []byte) error {
	if len(unpacked) > 0 {
		showAll(reflect.ValueOf(value))
	}
	var failures []error
	for _, out := range o.outputs {
		failures = append(failures, out.write(value, layout))
	}
	return errors.Join(failures...)
}

func (out output) write(value any, layout func(report.Style) []byte) (err error) {
	var data []byte
	switch {
	case out.render != nil:
		data, err = out.render(value.(*grade.Report))
	case out.name == "json":
	case out.file == "":
		data = layout(styleOf(os.Stdout))
	default:
		data = layout(report.Style{Width: defaultWidth})
	}
	content := writing(data)
	if out.name == "json" {
		content = func(to io.Writer) error { return report.JSON(to, value) }
	}
	if err == nil && out.file == "" {
		return content(os.Stdout)
	}
	if err == nil {
		err = replaceFileWith(out.file, content)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", cmp.Or(out.file, "the report"), err)
	}
	return nil
}
