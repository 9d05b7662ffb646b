package intake

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/intake/roster"
)

// A fixture is files written as "path", "path=content" or "path>target". A path
// that goes through a name in .zip makes that zip.
type fixture []string

// pack returns the files with those in zips put into them.
func (f fixture) pack(t testing.TB) (packed fixture) {
	inside := map[string]fixture{}
	var zips []string
	for _, file := range f {
		if name, rest, ok := strings.Cut(file, ".zip/"); ok && !strings.ContainsAny(name, "=>") {
			if inside[name] = append(inside[name], rest); len(inside[name]) == 1 {
				zips = append(zips, name)
			}
		} else {
			packed = append(packed, file)
		}
	}
	for _, name := range zips {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		for _, file := range inside[name].pack(t) {
			path, content, isLink := parseFile(file)
			header := &zip.FileHeader{Name: path}
			if isLink {
				header.SetMode(fs.ModeSymlink)
			}
			to, err := w.CreateHeader(header)
			if err != nil {
				t.Fatal(err)
			}
			to.Write([]byte(content))
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		packed = append(packed, name+".zip="+strings.ReplaceAll(b.String(), "CORRUPT", "corrupt")) // after the checksum is taken
	}
	return packed
}

func parseFile(file string) (path, content string, isLink bool) {
	if i := strings.IndexAny(file, "=>"); i >= 0 {
		return file[:i], file[i+1:], file[i] == '>'
	}
	return file, "", false
}

func (f fixture) write(t testing.TB) {
	t.Chdir(t.TempDir())
	for _, file := range f.pack(t) {
		path, content, isLink := parseFile(file)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if isLink {
			err = errors.Join(err, os.Symlink(content, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// finder reads roster.csv, if there is one.
func finder(t testing.TB, pick string) Finder {
	f := Finder{
		Solutions: "s", Languages: config.Default().Languages, TempDir: func() (string, error) { return t.TempDir(), nil },
		Problems: []Problem{
			{ID: "1"}, {ID: "1.2"}, {ID: "nim", Aliases: []string{"A"}, Starter: "starter"},
			{ID: "bash-game", Aliases: []string{"B", "巴什"}}, {ID: "misere-nim"}, {ID: "other"},
		},
		Selected: []string{"1", "1.2", "nim", "bash-game", "misere-nim"},
	}
	if pick != "" {
		f.Selected, f.Picked = []string{pick}, true
	}
	if _, err := os.Stat("roster.csv"); err == nil {
		if f.Roster, err = roster.Load("roster.csv", ""); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// A findTest's lists are joined by " | ". A submission is "contestant: problem
// name", with the staged files after it if there are several, and " or name" for
// each rival. A skipped file is "path", or "path: part of the reason".
type findTest struct {
	files                           fixture
	paths, pick                     string
	found, skipped, people, warning string
}

func split(list string) []string {
	return slices.DeleteFunc(strings.Split(list, " | "), func(s string) bool { return s == "" })
}

func files(list string) fixture { return strings.Fields(list) }

func runFindTests(t *testing.T, tests map[string]findTest) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.files.write(t)
			batch, err := finder(t, test.pick).Find(t.Context(), strings.Fields(test.paths))
			if err != nil {
				t.Fatal(err)
			}
			var found, people []string
			for _, s := range batch.Submissions {
				if s.Path == "" {
					continue
				}
				found = append(found, fmt.Sprintf("%s: %s %s%s", s.Contestant, s.Problem, s.Name, staged(t, s)))
				for _, rival := range s.Rivals {
					found[len(found)-1] += " or " + rival.Name + staged(t, rival)
				}
			}
			if got := strings.Join(found, " | "); got != test.found {
				t.Errorf("found %s\n want %s", got, test.found)
			}
			want := split(test.skipped)
			if !slices.EqualFunc(batch.Skipped, want, func(got Skipped, want string) bool {
				path, reason, _ := strings.Cut(want, ": ")
				return got.Path == path && got.Reason != "" && strings.Contains(got.Reason, reason)
			}) {
				t.Errorf("skipped %q\n   want %q", batch.Skipped, want)
			}
			for _, c := range batch.Contestants {
				people = append(people, strings.TrimRight(c.Key+"="+c.ID, "=")+map[bool]string{true: " late"}[c.Late]+map[bool]string{true: " unlisted"}[c.Unlisted])
			}
			if got := strings.Join(people, " | "); test.people != "" && got != test.people {
				t.Errorf("people %s\n  want %s", got, test.people)
			}
			if got := strings.Join(batch.Warnings, "\n"); !strings.Contains(got, test.warning) || test.warning == "" && got != "" {
				t.Errorf("warned %q, want %q", got, test.warning)
			}
		})
	}
}

func filesIn(dir string) (names []string) {
	fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// staged lists a folder submission's files, and checks that any is there.
func staged(t *testing.T, s Submission) (list string) {
	info, err := os.Stat(s.Path)
	if err != nil || info.IsDir() != (s.Files != nil) {
		t.Fatalf("%+v: %v", s, err)
	} else if !info.IsDir() {
		return ""
	}
	names := filesIn(s.Path)
	if len(names) != len(s.Files) || !slices.Contains(names, s.Entry) {
		t.Errorf("%q are staged for %+v", names, s)
	}
	return fmt.Sprint(" ", names)
}
