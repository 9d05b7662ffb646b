package problem

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/config"
)

// The ways that a problem can be broken are tested through the command, in
// judge/broken_test.go.

// load writes the problem p in a new current folder. A file is "NAME", or
// "NAME: CONTENT".
func load(t *testing.T, files ...string) loaded {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		name, content, _ := strings.Cut(file, ": ")
		path := filepath.Join("p", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	p := tryLoad("p", config.Default())
	if p.Broken != nil {
		t.Fatal(p.Broken)
	}
	return p
}

func describe(p loaded) (tests []string) {
	for _, test := range p.Tests {
		tests = append(tests, strings.Join(strings.Fields(fmt.Sprint(test.Name, " ", strings.Join(test.GeneratorArgs, " "), " ", test.Answer)), " "))
	}
	return tests
}

func TestTestsAreInJudgingOrder(t *testing.T) {
	p := load(t, "reference.go", "generator.py", "tests/10.in", "tests/10.out", "tests/2.IN", "tests/2.ANS", "tests/big/1.in", "samples/z.in",
		"tests/.DS_Store", "tests/2.in~", "tests/README.md", `problem.toml: 
		[[tests]]
		count = 2
		[[tests]]
		name = "large"
		args = ["n", 1000]
		seed = 7
		count = 2
		[[tests]]
		seed = 0`)
	want := []string{
		"samples/z", "tests/2 p/tests/2.ANS", "tests/10 p/tests/10.out", "tests/big/1",
		"generated/1 1", "generated/2 2", "generated/large-1 7 n 1000", "generated/large-2 8 n 1000", "generated/3 0",
	}
	if got := describe(p); !slices.Equal(got, want) || len(p.Warnings) > 0 {
		t.Errorf("got %q with the warnings %q\nwant %q", got, p.Warnings, want)
	}
}

func TestGeneratorAndReferenceAreEnough(t *testing.T) {
	p := load(t, "generator.cpp", "generator", "generator.h", "Reference.py", "reference.md")
	if p.Generator.Path != "p/generator.cpp" || p.Reference.Path != "p/Reference.py" || p.Brute.Exists() || p.Title != "p" {
		t.Errorf("got %+v", p)
	}
	if tests := describe(p); len(tests) != 10 || tests[9] != "generated/10 10" {
		t.Errorf("got %q", tests)
	}
}

func TestWhatIsNotUsedGetsAWarning(t *testing.T) {
	for file, want := range map[string]string{
		"tests/notes.txt": "p/tests/notes.txt is not used: a test is NAME.in",
		"tests/1.out":     "p/tests/1.out is not used: 1.ans is the answer",
		"gen.cpp":         "p/gen.cpp is not used: a generator must be named generator.cpp",
		"config.toml":     "p/config.toml is not used: settings belong in problem.toml",
		"limits.toml":     "p/limits.toml is not used: settings belong in problem.toml",
	} {
		if p := load(t, "problem.toml", "tests/1.in", "tests/1.ans", "checker.md", file); len(p.Warnings) != 1 || !strings.HasPrefix(p.Warnings[0], want) {
			t.Errorf("%s: got %q, want %q", file, p.Warnings, want)
		}
	}
}

func TestPlanThatRepeatsATestGetsAWarning(t *testing.T) {
	p := load(t, "generator.go", "reference.go", "problem.toml: [[tests]]\nname = 'small'\ncount = 3\n[[tests]]\nname = 'more'\nseed = 2\ncount = 5")
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "entry 2: it makes generated/small-2 again: give it another seed") {
		t.Errorf("got %q", p.Warnings)
	}
}

func TestTitle(t *testing.T) {
	if p := load(t, "tests/1.in", "tests/1.ans", "statement.md: # Heading", "problem.toml: title = 'Stated'"); p.Title != "Stated" {
		t.Errorf("got %q, want the one in problem.toml", p.Title)
	}
	load(t, "tests/1.in", "tests/1.ans")
	if err := syscall.Mkfifo("p/statement.md", 0o644); err != nil {
		t.Fatal(err)
	}
	if p := tryLoad("p", config.Default()); p.Title != "p" {
		t.Errorf("got %q, want the ID where the statement is a pipe", p.Title)
	}
}

func TestIDs(t *testing.T) {
	load(t, "tests/1.in", "tests/1.ans", "../p10/x", "../p9/x", "../.git/x", "../__MACOSX/x", "../README.md")
	if ids, err := IDs("."); err != nil || !slices.Equal(ids, []string{"p", "p9", "p10"}) {
		t.Errorf("got %q, %v", ids, err)
	}
}

type loaded struct {
	*Problem
	Broken error
}

func tryLoad(dir string, settings config.Config) loaded {
	p, err := Load(dir, settings)
	return loaded{cmp.Or(p, new(Problem)), err}
}
