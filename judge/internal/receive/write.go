package receive

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"cairn/judge/internal/layout/beside"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A Problem is one that has come. Its texts are unescaped.
type Problem struct {
	beside.Received
	// Name is that of its folder, which its source must have too.
	Name, Dir string
	Samples   int
	// Kept says that it was there already, and nothing was written.
	Kept bool
	// Notes are about what a solution must know, or what could not be honoured.
	Notes []string
}

// write gives a problem a new folder, which appears whole or not at all.
func write(dir string, t task) (Problem, error) {
	p, files := describe(t)
	home := filepath.Join(dir, beside.Home)
	short, long := namesOf(t.Name)
	for n := 0; ; n++ {
		p.Name = []string{short, long, fmt.Sprintf("%s_%d", long, n)}[min(n, 2)]
		p.Dir = filepath.Join(home, p.Name)
		if !userfile.Exists(p.Dir) {
			break
		}
		there, err := beside.ReadReceived(filepath.Join(p.Dir, beside.ReceivedName), "")
		if err == nil && there.Title == p.Title && there.URL == p.URL {
			return Problem{Received: there, Name: p.Name, Dir: p.Dir, Kept: true}, nil
		}
	}
	if p.Name != short {
		taken := filepath.Join(home, short)
		p.Notes = append(p.Notes, fmt.Sprintf("%s was taken, so name the source for %s", taken, p.Name))
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return p, err
	}
	staging, err := os.MkdirTemp(home, ".receive-")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(staging)
	folder := filepath.Join(staging, p.Name)
	err = os.Mkdir(folder, 0o777)
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	if err != nil {
		return p, err
	}
	return p, os.Rename(folder, p.Dir)
}

// describe returns a problem with no place yet, and the contents of its files.
func describe(t task) (p Problem, files map[string]string) {
	p.Title = cmp.Or(fmt.Sprintf("%.200s", t.Name), "untitled")
	p.URL = fmt.Sprintf("%.2000s", t.URL)
	p.Interactive, p.Limits = t.Interactive, beside.SiteLimits(t.TimeLimit, t.MemoryLimit)
	named := func(side, kind, name string) string {
		switch {
		case kind == "" || kind == "std"+strings.TrimSuffix(side, "put"):
		case kind == "file" && listing.IsFileName(name) && !t.Interactive && name != p.Files.Input:
			p.Notes = append(p.Notes, fmt.Sprintf("its %s is the file %s", side, name))
			return name
		default:
			p.Notes = append(p.Notes, fmt.Sprintf("the site has its %s in a file, but here it is standard %[1]s", side))
		}
		return ""
	}
	p.Files.Input = named("input", t.Input.Type, t.Input.FileName)
	p.Files.Output = named("output", t.Output.Type, t.Output.FileName)
	if t.Interactive {
		t.Tests = nil
		p.Notes = append(p.Notes, "it is interactive, so its samples are no tests: "+
			"write an interactor and an input for it, and give --interactor FILE")
	}
	files = map[string]string{beside.ReceivedName: p.TOML()}
	for i, test := range t.Tests {
		files[fmt.Sprint(i+1, ".in")], files[fmt.Sprint(i+1, ".ans")] = test.Input, test.Output
	}
	p.Samples = len(t.Tests)
	return p, files
}

// label is the start of "A. Title", "C1 - Title" or "P1000 Title", and not of "A Simple Task".
var label = memo.Regexp(`^(?:Problem )?(?:([A-Za-z]\d*|Ex)(?:[.:)]| -|$)|([A-Za-z]{1,2}\d+) )`)

// namesOf returns a problem's label if it has one, and its whole title, in nothing but
// letters, digits and underscores.
func namesOf(title string) (short, long string) {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	long = cmp.Or(strings.TrimSuffix(fmt.Sprintf("%.40s", strings.Join(words, "_")), "_"), "problem")
	if match := label().FindStringSubmatch(title); match != nil && len(match[0]) < 20 {
		return strings.ToLower(slices.Max(match[1:])), long
	}
	return long, long
}

// Summary says what was written, with a further line for each note.
func (p Problem) Summary() string {
	dir, title := text.Safe(p.Dir), text.Safe(p.Title)
	if p.Kept {
		return fmt.Sprintf("Kept %s/, which has %s already", dir, title)
	}
	summary := fmt.Sprintf("Wrote %s/: %s (%s, %s, %s)", dir, title, text.Count(p.Samples, "sample"),
		cmp.Or(p.Limits.Time.String(), "no time limit"), cmp.Or(p.Limits.Memory.String(), "no memory limit"))
	for _, note := range p.Notes {
		summary += "\n  Note: " + text.Safe(note)
	}
	return summary
}
