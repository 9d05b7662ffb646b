package beside

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
)

// loadAmong loads the problem of the first file. A file is a name, or NAME=CONTENT.
func loadAmong(t *testing.T, files ...string) (*problem.Problem, error) {
	dir := t.TempDir()
	for _, file := range files {
		name, content, given := strings.Cut(file, "=")
		if !given {
			content = "1\n"
		}
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	store, err := cache.Open(t.TempDir(), 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return Load(t.Context(), filepath.Join(dir, files[0]), config.Default(), store)
}

// outline lists the tests, with a ? after one that has no answer, and a ! for each warning.
func outline(p *problem.Problem) string {
	var words []string
	for _, test := range p.Tests {
		if test.Unanswered {
			test.Name += "?"
		}
		words = append(words, test.Name)
	}
	return strings.Join(words, " ") + strings.Repeat("!", len(p.Warnings))
}

func TestWhoseTestsTheyAre(t *testing.T) {
	for files, want := range map[string]string{
		"main.cpp test/sample-1.in test/sample-1.out test/random-000.in":    "test/random-000? test/sample-1",
		"a.cpp b.cpp a_1.in a_1.ans a_2.in a_2.ans= b_1.in b_1.ans":         "a_1 a_2?",
		"a.cpp 1.in 1.out 10.in 10.ans 2.in big.in":                         "1 2? 10 big?",
		"a.cpp in1.txt out1.txt input2.txt output2.txt in3 ans3":            "in1 input2 in3",
		"a.cpp Samples/1.in Samples/1.ans tests/in/2.txt tests/out/2.txt":   "Samples/1 tests/in/2",
		"a.cpp input.txt output.txt":                                        "input?",
		"a.cpp in.txt expected.txt":                                         "in",
		"a.cpp a.in a.out=\x7fELF":                                          "a?",
		"A.cpp B.cpp a1.in a.in2 a.ans2 b1.in tests/a/1.in tests/b/1.in":    "a1? a.in2 tests/a/1?",
		"a.cpp b.cpp a/1.in b/1.in tests/a-1.in tests/b-1.in":               "a/1? tests/a-1?",
		"c.cpp c1.cpp c_1.in c1_1.in c1.in":                                 "c_1?",
		"c1.cpp c.cpp c_1.in c1_1.in c1.in":                                 "c1? c1_1?",
		"p1.cpp p10.cpp p1.in p10.in":                                       "p1?",
		"1.cpp 2.cpp 1.in 2.in":                                             "1?",
		"two.cpp two_sum.cpp two_1.in two_sum_1.in":                         "two_1?",
		"a.cpp main.cpp main.in a.in":                                       "a?",
		"a.cpp a.py a_slow.cpp brute.py gen.py test.cpp test1.in test/1.in": "test1? test/1?",
		"a.cpp notes.txt CMakeLists.txt Makefile.in src/1.in":               "",
		"a.cpp b.cpp input_a.txt output_a.txt sample-a-1.in sample-b-1.in":  "input_a sample-a-1?",
		"a_slow.py a.cpp a_fast.cpp a_1.in b_1.in b.cpp tests/a/1.in":       "a_1? tests/a/1?",
		"a_slow.py a_fast.cpp jury.py 1.in my.out":                          "1?",
		"a.cpp a_1.in test_big_1.in t1.in":                                  "a_1? t1? test_big_1?",
		"a_plus_b.py a.cpp a_1.in tests/a/1.in":                             "",
		"go_fast.py tests/go_fast/received.toml= tests/go/1.in":             "",

		"a.cpp 1.in 1.ans test2.txt ans2.txt":    "1!",
		"a.cpp sample-1.in sample-b-1.in":        "sample-1?!",
		"a.cpp b.cpp test/sample-1.in":           "test/sample-1?!",
		"a.cpp b.cpp a_1.in 1.in":                "a_1?!",
		"a.cpp b_1.in b_1.ans":                   "!",
		"sum.cpp sum_1.in product_1.in":          "sum_1?!",
		"a.cpp test/1.in test/1.ans test/1.inp":  "test/1!",
		"a.cpp test/1.in test/1.ans test/02.ans": "test/1!",
	} {
		p, err := loadAmong(t, strings.Fields(files)...)
		if err != nil {
			t.Errorf("%s: %v", files, err)
		} else if got := outline(p); got != want {
			t.Errorf("%q: got %q, want %q\n%q", files, got, want, p.Warnings)
		}
	}
}

func TestStatedLimits(t *testing.T) {
	cph := func(source, fields string) string {
		return ".cph/." + source + "_" + strings.Repeat("0", 32) + `.prob={"timeLimit": 1500, "memoryLimit": 64, ` + fields +
			`"tests": [{"input": "1", "output": "2"}, {"input": "", "output": ""}, {"input": "3", "output": ""}]}`
	}
	for file, want := range map[string]string{
		"1.in":                          "1? 2s 1GB assumed: true",
		cph("a.cpp", ""):                "cph/1 cph/3? 1.5s 64MB assumed: false",
		cph("a.cpp", `"local": true, `): "cph/1 cph/3? 2s 1GB assumed: true",
		cph("b.cpp", ""):                " 2s 1GB assumed: true",
		cph("a.cpp", "oops"):            "is not as CPH writes it",
		`tests/a/received.toml=limits = {time = "3s", memory = "8MB"}`: " 3s 8MB assumed: false",
		`tests/a/received.toml=limits.time = "3s"`:                     " 3s 1GB assumed: true",
		`tests/b/received.toml=limits.time = "3s"`:                     " 2s 1GB assumed: true",
		`tests/a/received.toml=limits.tme = "3s"`:                      `received.toml:1: limits.tme: unknown key`,
		`tests/a/received.toml=files.input = "../x"`:                   "is not a plain file name",
	} {
		p, err := loadAmong(t, "a.cpp", file)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %v %v assumed: %v", outline(p), p.Limits.Time, p.Limits.Memory,
				p.AssumesLimits(config.Limits{}))
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
