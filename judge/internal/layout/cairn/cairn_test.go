package cairn

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
)

// The ways that a problem can be broken are tested through the command, in
// judge/broken_test.go.

// write makes the problem p in a new current folder. A file is "NAME", or
// "NAME: CONTENT".
func write(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		name, content, _ := strings.Cut(file, ": ")
		path := filepath.Join("p", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func mustLoad(t *testing.T, files ...string) *problem.Problem {
	t.Helper()
	write(t, files...)
	p, err := load("p", config.Default())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func describe(p *problem.Problem) (tests []string) {
	for _, test := range p.Tests {
		words := slices.Concat([]string{test.Name}, test.GeneratorArgs, []string{test.Answer})
		tests = append(tests, strings.TrimSpace(strings.Join(words, " ")))
	}
	return tests
}

func TestTestsAreInJudgingOrder(t *testing.T) {
	p := mustLoad(t, "reference.go", "generator.py", "tests/10.in", "tests/10.out", "tests/2.IN", "tests/2.ANS",
		"tests/big/1.in", "samples/z.in",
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
	p := mustLoad(t, "generator.cpp", "generator", "generator.h", "Reference.py", "reference.md")
	if p.Generator.Path != "p/generator.cpp" || p.Reference.Path != "p/Reference.py" || p.Brute.Exists() ||
		p.Title != "p" {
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
		if p := mustLoad(t, "problem.toml", "tests/1.in", "tests/1.ans", "checker.md", file); len(p.Warnings) != 1 ||
			!strings.HasPrefix(p.Warnings[0], want) {
			t.Errorf("%s: got %q, want %q", file, p.Warnings, want)
		}
	}
}

func TestPlanThatRepeatsATestGetsAWarning(t *testing.T) {
	p := mustLoad(t, "generator.go", "reference.go",
		"problem.toml: [[tests]]\nname = 'small'\ncount = 3\n[[tests]]\nname = 'more'\nseed = 2\ncount = 5")
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0],
		"entry 2: it makes generated/small-2 again: give it another seed") {
		t.Errorf("got %q", p.Warnings)
	}
}

func TestTitle(t *testing.T) {
	if p := mustLoad(t, "tests/1.in", "tests/1.ans", "statement.md: # Heading",
		"problem.toml: title = 'Stated'"); p.Title != "Stated" {
		t.Errorf("got %q, want the one in problem.toml", p.Title)
	}
	write(t, "tests/1.in", "tests/1.ans")
	if err := syscall.Mkfifo("p/statement.md", 0o644); err != nil {
		t.Fatal(err)
	}
	if p, err := load("p", config.Default()); err != nil || p.Title != "p" {
		t.Errorf("got %+v and %v, want the ID where the statement is a pipe", p, err)
	}
}
