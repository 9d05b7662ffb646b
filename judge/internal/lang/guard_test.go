//go:build linux

package lang

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/runner/sandbox"
)

// showsCanary reports whether a build's message or files hold the text.
func showsCanary(t *testing.T, program Program, canary string) bool {
	t.Helper()
	found := strings.Contains(program.Failure, canary)
	err := filepath.WalkDir(program.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found = found || strings.Contains(string(data), canary)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestACompilerCannotReadOtherFiles(t *testing.T) {
	for _, c := range []struct {
		file, source string
		canLeak      bool
	}{
		{"include.c", `#include "%s"`, true},
		{"line.c", "#line 1 \"%s\"\n#error shows the line", true},
		{"incbin.cpp", `asm(".incbin \"%s\""); int main() {}`, true},
		{"str.rs", `fn main() { print!("{}", include_str!("%s")) }`, true},
		{"bytes.rs", `fn main() { print!("{:?}", include_bytes!("%s")) }`, true},
		// The compiler is given no files to embed, at any level.
		{"embed.go", "package main\nimport _ \"embed\"\n//go:embed %s\nvar s string\nfunc main() { print(s) }", false},
	} {
		t.Run(c.file, func(t *testing.T) {
			if filepath.Ext(c.file) != ".c" {
				onlyInCI(t)
			}
			t.Parallel()
			canary := "canary" + rand.Text()
			source := fmt.Sprintf(c.source, write(t, openDir(t), "answer", canary+" is the answer\n"))
			if got := showsCanary(t, build(t, builderAt(t, sandbox.None), c.file, source), canary); got != c.canLeak {
				t.Errorf("unconfined, leaked: %v", got)
			}
			atConfinedLevels(t, func(t *testing.T, b *Builder) {
				if program := build(t, b, c.file, source); program.Failure == "" || showsCanary(t, program, canary) {
					t.Errorf("it built or leaked: %q", program.Failure)
				}
			})
		})
	}
}

func TestACompilerGetsNoneOfTheUsersEnvironment(t *testing.T) {
	canary := "canary" + rand.Text()
	t.Setenv("CANARY", canary)
	const source = `compile_error!(concat!("set to ", env!("ONLINE_JUDGE"))); compile_error!(env!("CANARY"));`
	check := func(t *testing.T, b *Builder) {
		if program := build(t, b, "env.rs", source); !strings.Contains(program.Failure, "set to 1") || showsCanary(t, program, canary) {
			t.Errorf("got %q", program.Failure)
		}
	}
	atConfinedLevels(t, check)
	check(t, builderAt(t, sandbox.None))
}

// A shell stands in for a compiler that a source has taken over.
func TestABuildCannotAlterAnother(t *testing.T) {
	t.Parallel()
	const shell = "[languages.shell]\nextensions = ['.sh']\nbuild = ['sh', '{source}']\nrun = ['true']"
	alters := func(t *testing.T, b *Builder) bool {
		b = configured(t, b, shell)
		victim := filepath.Join(build(t, b, "victim.sh", "echo intact > out/file # "+rand.Text()).dir, "file")
		build(t, b, "vandal.sh", fmt.Sprintf("echo altered > '%s'; true", victim))
		data, err := os.ReadFile(victim)
		return err != nil || string(data) != "intact\n"
	}
	if !alters(t, builderAt(t, sandbox.None)) {
		t.Error("unconfined, nothing was altered")
	}
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		if alters(t, b) {
			t.Error("another build was altered")
		}
	})
}

func TestABuildCannotAlterGosLibrary(t *testing.T) {
	t.Parallel()
	const source = "package main\nimport _ \"unicode/utf16\"\nfunc main() {}"
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		archives, err := b.goArchives(t.Context(), read(t, b, "a.go", source).Toolchain, []string{"unicode/utf16", "runtime"})
		if err != nil {
			t.Fatal(err)
		}
		archive := archives["unicode/utf16"]
		before, _ := os.ReadFile(archive)
		other := filepath.Join(build(t, b, "a.go", source).dir, "main.go")
		b = configured(t, b, fmt.Sprintf(`languages.go.build = ["sh", "-c", "test -s '%s' && echo tried; echo > '%[1]s'; rm -f '%[1]s'; cat '%s'; false"]
languages.go.sample = ""`, archive, other))
		failure := build(t, b, "a.go", source).Failure
		if after, _ := os.ReadFile(archive); len(before) == 0 || string(after) != string(before) || !strings.Contains(failure, "tried") || strings.Contains(failure, "func main") {
			t.Errorf("the archive went from %d bytes to %d; the compiler said %q", len(before), len(after), failure)
		}
	})
}

func TestEndlessBuildsEndInACappedMessage(t *testing.T) {
	tenfold := "#define A0 x = ;\n"
	for i := range 6 {
		tenfold += fmt.Sprintf("#define A%d%s\n", i+1, strings.Repeat(fmt.Sprintf(" A%d", i), 10))
	}
	for _, c := range []trial{
		{"includes.c", "#if __INCLUDE_LEVEL__ < 100\n#include __FILE__\n#include __FILE__\n#endif", "CE the build "},
		{"urandom.c", `#include "/dev/urandom"`, "CE the build "},
		{"errors.c", tenfold + "int main() { A6 }", "CE "},
		{"long-errors.c", strings.Repeat("#error "+strings.Repeat("长", 500)+"\n", 100), "CE the rest of the message is cut"},
		{"array.c", "int a[100000000] = {1}; int main() { return a[5]; }", "CE the build "},
		{"templates.cpp", "template<int N, class T> struct B : B<N - 1, T *>, B<N - 1, T *const> {};\ntemplate<class T> struct B<0, T> {};\nB<60, int> b; int main() {}", "CE the build "},
	} {
		t.Run(c.file, func(t *testing.T) {
			if c.file != "includes.c" && c.file != "long-errors.c" {
				onlyInCI(t)
			}
			t.Parallel()
			atConfinedLevels(t, func(t *testing.T, b *Builder) {
				// Only the bomb has to fit these limits, so there is no sample.
				b = configured(t, b, "build = {time = '600ms', memory = '128MB'}\nlanguages.c.sample = ''\nlanguages.cpp.sample = ''")
				result := grade(t, b, build(t, b, c.file, c.source), usualLimits)
				expect(t, result, c.want)
				if lines := strings.Count(result.Message, "\n"); len(result.Message) > 5*messageBytes || lines > messageLines+1 {
					t.Errorf("the message has %d bytes in %d lines", len(result.Message), lines)
				}
			})
		})
	}
}
