//go:build linux

package lang

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"cairn/judge/internal/config"
)

var slowProgram = regexp.MustCompile(`^(slow/|java-|Stated|globals|new.*\.(rs|cpp)|old\.rs)`)

// Each archive in testdata/folders holds programs, a folder each. Its comment has
// a line for each: the path, any settings of its Code, a colon, and what it gets.
func TestFolders(t *testing.T) {
	paths, _ := filepath.Glob("testdata/folders/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		for _, f := range archive.Files {
			write(t, dir, f.Name, string(f.Data))
		}
		for line := range strings.Lines(strings.TrimSpace(string(archive.Comment))) {
			terms, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+terms, func(t *testing.T) {
				if slowProgram.MatchString(terms) {
					onlyInCI(t)
				}
				t.Parallel()
				check := func(t *testing.T, b *Builder) {
					expect(t, grade(t, b, buildCode(t, b, parseCode(dir, terms)), usualLimits), want)
				}
				if strings.HasSuffix(path, "scripts.txtar") {
					atConfinedLevels(t, check)
				} else {
					check(t, shared(t))
				}
			})
		}
	}
}

func parseCode(dir, terms string) Code {
	words := strings.Fields(terms)
	code := Code{Path: filepath.Join(dir, words[0]), Included: Included{}}
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "language":
			code.Language = value
		case "standard":
			code.Standard = value
		case "entry":
			code.Entry = value
		case "beside":
			code.Beside = append(code.Beside, filepath.Join(dir, value))
		case "only-overlay":
			code.OnlyOverlay = true
		case "no-scripts":
			code.NoScripts = true
		default:
			code.Included[strings.TrimPrefix(key, "include.")] = []string{filepath.Join(dir, value)}
		}
	}
	return code
}

func TestFoldersAreBounded(t *testing.T) {
	t.Parallel()
	b, big := shared(t), strings.Repeat("#", largestSource-1)
	many := func(n int, name, content string) func(string) {
		return func(dir string) {
			for i := range n {
				write(t, dir, fmt.Sprintf(name, i), content)
			}
		}
	}
	for _, c := range []struct {
		add  func(dir string)
		want string
	}{
		{many(1, "big%d.py", big+"##"), "CE big0.py is larger than 4MB"},
		{many(5, "big%d.py", big), "CE the program is larger than 16MB"},
		{many(5, "output%d.txt", big), "AC"},
		{many(MostFiles, "%d.py", ""), "CE more than 500 files"},
		{many(mostEntries, "%d.txt", ""), "CE more than 5000 entries"},
		{many(1, strings.Repeat("d/", 20)+"%d.py", ""), "CE nested too deeply"},
		{func(dir string) {
			outside := write(t, t.TempDir(), "main.py", "print(42)")
			err := errors.Join(syscall.Mkfifo(dir+"/pipe.py", 0o644), os.Symlink("pipe.py", dir+"/to-pipe.py"), os.Symlink(".", dir+"/loop"),
				os.Symlink("nowhere", dir+"/broken.py"), os.Remove(dir+"/main.py"), os.Symlink(outside, dir+"/main.py"))
			if err != nil {
				t.Fatal(err)
			}
		}, "AC"},
	} {
		dir := t.TempDir()
		write(t, dir, "main.py", "print(42)")
		c.add(dir)
		expect(t, grade(t, b, buildCode(t, b, Code{Path: dir}), usualLimits), c.want)
	}
}

func TestHashAndKeyFollowEveryFile(t *testing.T) {
	t.Parallel()
	b, dir := shared(t), t.TempDir()
	code := Code{Path: dir + "/p", Beside: []string{write(t, dir, "lib.h", "")}}
	write(t, dir, "p/main.c", "int main() {}")
	last := readCode(t, b, code)
	for _, c := range []struct {
		name      string
		hash, key bool
	}{{"p/sub/a.h", true, true}, {"p/data.txt", true, true}, {"p/a.out", false, false}, {"lib.h", false, true}} {
		write(t, dir, c.name, "changed")
		next := readCode(t, b, code)
		if hash, key := next.Hash != last.Hash, next.Key != last.Key; hash != c.hash || key != c.key {
			t.Errorf("%s: the hash changed: %v; the key changed: %v", c.name, hash, key)
		}
		last = next
	}
}

func TestBuildTimeOnlyLengthensTheLimit(t *testing.T) {
	t.Parallel()
	b, dir := configured(t, shared(t), "build.time = '20ms'"), t.TempDir()
	write(t, dir, "build", "while :; do :; done")
	for given, want := range map[config.Duration]string{1e6: "CE more than 20ms", 50e6: "CE more than 50ms"} {
		expect(t, grade(t, b, buildCode(t, b, Code{Path: dir, BuildTime: given}), usualLimits), want)
	}
}

func TestLanguagesThatAreLacking(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "folder/notes.txt", "")
	for want, code := range map[string]Code{
		`extension ".hs"`:  {Path: write(t, dir, "a.hs", "")},
		`extension ".ctd"`: {Path: filepath.Dir(write(t, dir, "folder/a.ctd", ""))},
		`id "ocaml"`:       {Path: write(t, dir, "a.c", ""), Language: "ocaml"},
	} {
		_, err := shared(t).Read(t.Context(), code)
		if _, missing := errors.AsType[*MissingError](err); !missing || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
