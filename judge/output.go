package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/report"
)

// outputOptions are the flags of every command that prints a report.
type outputOptions struct {
	format string
	file   string
}

var outputFormats = []string{"table", "json"}

func (o *outputOptions) register(command *cobra.Command) {
	command.Flags().StringVar(&o.format, "format", "", "print a `table` (the default) or json")
	command.Flags().StringVarP(&o.file, "output", "o", "", "write the report to `FILE`; a name in .json implies --format json")
	command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(outputFormats, cobra.ShellCompDirectiveNoFileComp))
}

// check finds before the work what would otherwise fail after it.
func (o *outputOptions) check() error {
	if o.file == "-" {
		o.file = ""
	}
	if extension := strings.ToLower(filepath.Ext(o.file)); o.format == "" && extension == ".json" {
		o.format = "json"
	} else if o.format == "" && slices.Contains([]string{".csv", ".html", ".md", ".xml", ".xlsx"}, extension) {
		return fmt.Errorf("-o %s: there is no such format; use a name in .json or .txt, or give --format", o.file)
	}
	if o.format = cmp.Or(o.format, "table"); !slices.Contains(outputFormats, o.format) {
		return fmt.Errorf("unknown --format %q: use %s", o.format, strings.Join(outputFormats, " or "))
	}
	if o.file == "" {
		return nil
	}
	info, err := os.Stat(o.file)
	switch {
	case err == nil && info.IsDir():
		err = errors.New("it is a folder")
	case err == nil:
		err = unix.Access(o.file, unix.W_OK)
	case errors.Is(err, fs.ErrNotExist):
		err = unix.Access(filepath.Dir(o.file), unix.W_OK)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s (%v): give -o a file in a folder that exists and that you can write to", o.file, err)
	}
	return nil
}

// spare refuses to put the report in place of a file that the command reads.
func (o *outputOptions) spare(w *workspace, problems []*problem.Problem, sources ...string) error {
	target, err := os.Stat(o.file)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	read := append(sources, w.join("config.toml"))
	for _, p := range problems {
		read = append(read, filepath.Join(p.Dir, "problem.toml"), filepath.Join(p.Dir, "statement.md"))
		read = append(read, p.Files()...)
	}
	for _, path := range read {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
			return fmt.Errorf("-o %s would overwrite a file that this command reads: choose another name for the report", o.file)
		}
	}
	return nil
}

// write prints a report, as JSON or as layout draws it.
func (o *outputOptions) write(value any, layout func(report.Style) []byte) (err error) {
	style := report.Style{Width: defaultWidth}
	if o.file == "" && isTerminal(os.Stdout) {
		style = report.Style{Width: terminalWidth(os.Stdout), Colour: os.Getenv("NO_COLOR") == ""}
	}
	var data []byte
	if o.format != "json" {
		data = layout(style)
	} else if data, err = report.JSON(value); err != nil {
		return err
	}
	if o.file == "" {
		_, err = os.Stdout.Write(data)
		return err
	}
	if err := replaceFile(o.file, data); err != nil {
		return fmt.Errorf("write %s: %w", o.file, err)
	}
	return nil
}

// replaceFile writes a file whole or not at all. Devices, pipes and files in a
// folder that cannot be written to are written in place.
func replaceFile(path string, data []byte) error {
	old, err := os.Stat(path)
	if strings.HasPrefix(path, "/dev/") && filepath.Dir(path) != "/dev/shm" || err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".judge-%d.tmp", os.Getpid()))
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrPermission) {
		return os.WriteFile(path, data, 0o666)
	} else if err != nil {
		return err
	}
	defer os.Remove(temp)
	if old != nil {
		file.Chmod(old.Mode().Perm())
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

const (
	defaultWidth   = 80
	narrowestWidth = 60
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminalWidth(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		return defaultWidth
	}
	return max(width, narrowestWidth)
}

// newProgressBar returns nil where a bar does not belong.
func newProgressBar() *progress.Bar {
	if !isTerminal(os.Stderr) || os.Getenv("NO_COLOR") != "" {
		return nil
	}
	return progress.New(os.Stderr, terminalWidth(os.Stderr))
}
