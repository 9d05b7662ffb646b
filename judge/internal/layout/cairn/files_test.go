package cairn

import (
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
)

// loadNames loads a problem of empty files, whose names are apart by spaces.
func loadNames(t *testing.T, names string) *problem.Problem {
	t.Helper()
	return mustLoad(t, strings.Fields(names)...)
}

// faultOf is like loadNames, and returns the text of the error.
func faultOf(t *testing.T, names string) string {
	t.Helper()
	write(t, strings.Fields(names)...)
	_, err := load("p", config.Default())
	if place, _ := fault.PlaceOf(err); place.File == "" || !strings.HasPrefix(err.Error(), place.File) {
		t.Errorf("%s: got %v, with the place %q", names, err, place)
	}
	return fmt.Sprint(err)
}

func TestEveryUsualNameIsReadInEveryUsualFolder(t *testing.T) {
	for _, folder := range []string{"", "tests/", "samples/", "data/", "testdata/", "tests/big/"} {
		for _, pair := range [][2]string{
			{"01", "01.a"}, {"1", "1.ans"}, {"1.inp", "1.out"}, {"SUM1.INP", "SUM1.OUT"}, {"input1.txt", "output1.txt"},
			{"1.in.txt", "1.out.txt"}, {"1.dat", "1.ans"}, {"1.in", "1.ok"}, {"1.input", "1.output"}, {"p.i1", "p.o1"},
			{"input/input0.txt", "output/output0.txt"}, {"in/1", "out/1"}, {"inputs/big.txt", "outputs/big.txt"},
			{"input1", "output1"}, {"input_a.txt", "expected_a.txt"}, {"test1", "test1.a"}, {"big", "big.a"},
			{"input1.txt", "expected1.txt"},
		} {
			input, answer := folder+pair[0], folder+pair[1]
			p := loadNames(t, "problem.toml "+input+" "+answer)
			if len(p.Tests) != 1 || p.Tests[0].Input != "p/"+input || p.Tests[0].Answer != "p/"+answer ||
				p.Tests[0].Sample != (folder == "samples/") || len(p.Warnings) > 0 {
				t.Errorf("%s: got %q, %q", input, describe(p), p.Warnings)
			}
		}
	}
}

func TestNamesAndOrderOfTests(t *testing.T) {
	for names, want := range map[string]string{
		"tests/a.in tests/A.in tests/a-1.in tests/01.in tests/1.in":             "tests/01 tests/1 tests/A tests/a tests/a-1",
		"tests/z.in tests/in/1.in tests/out/1.in tests/big/1.in":                "tests/z tests/big/1 tests/in/1 tests/out/1",
		"tests/input1.in tests/output1.in tests/1/input.txt tests/1/output.txt": "tests/input1 tests/output1 tests/1/input",
		"data/2.in data/bad/9.in tests/1.in samples/0.in":                       "samples/0 tests/1 data/2",
		"3.in 3.out big.in samples/0.in requirements.in config.h.in":            "samples/0 3 big",
		"tests/01 tests/02": "tests/01 tests/02",
		"tests/1.in a.out sol.out input.txt output.txt 1000 1000.cpp data/words1.txt gen/1.in output/run1.txt": "tests/1",
	} {
		p := loadNames(t, "reference.go "+names)
		var got []string
		for _, test := range p.Tests {
			got = append(got, test.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", names, got, want)
		}
	}
}

func TestNoTestIsLeftUnread(t *testing.T) {
	for names, want := range map[string]string{
		"tests/2.txt":                      "p/tests/2.txt looks like part of a test",
		"tests/2.foo tests/2.bar":          "p/tests/2.bar looks like part of a test",
		"tests/2.in.gz":                    "p/tests/2.in.gz looks like part of a test",
		"tests/02.a":                       "p/tests/02.a has no input",
		"tests/02":                         "p/tests/02 has no answer",
		"tests/1 tests/1.a":                "are the same part of one test",
		"tests/1.inp":                      "are the same part of one test",
		"in1.txt out1.txt":                 "p/in1.txt may be a test",
		"tests/big.txt tests/big_ans.txt":  "p/tests/big.txt looks like part of a test",
		"tests/big.txt tests/big.sol.txt":  "looks like part of a test",
		"tests/e.stdin tests/e.stdout":     "p/tests/e.stdin looks like part of a test",
		"tests/e.txt tests/e.expected":     "looks like part of a test",
		"tests/q4.txt tests/a4.txt":        "looks like part of a test",
		"x/c4.txt x/c4_expected.txt":       "p/x/c4.txt looks like a test",
		"data/big.txt data/big_ans.txt":    "looks like part of a test",
		"build/1.in build/1.ans":           "p/build/1.in looks like a test",
		"nim.in nim.out":                   "p/nim.in may be a test",
		"tests/input.txt tests/output.txt": "p/tests/input.txt may be a test",
		"case2/input.txt case2/output.txt": "p/case2/input.txt looks like a test",
		"sample/1.in":                      "p/sample/1.in looks like a test",
		"Tests/01 Tests/01.a":              "p/Tests/01 looks like a test",
		"tests2/a/input1.txt":              "p/tests2/a/input1.txt looks like a test",
		"data/1.in data/1.out data/2.x":    "p/data/2.x looks like part of a test",
	} {
		if got := faultOf(t, "tests/1.in tests/1.ans "+names); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestAFileWithNoPartnerIsNoTest(t *testing.T) {
	for names, warnings := range map[string]int{
		"output1.txt out1.txt 2.out": 0, "requirements.in config.h.in": 0, "notes/a.aux notes/a.out notes/a.toc": 0,
		"2.in": 1, "scratch/big.in": 1, "cmake-build-debug/1.in": 1, "tests/SHA256SUMS tests/notes2.txt": 2,
	} {
		p := loadNames(t, "reference.go tests/1.in "+names)
		if len(p.Tests) != 1 || len(p.Warnings) != warnings {
			t.Errorf("%s: got %q, %q", names, describe(p), p.Warnings)
		}
	}
	p := mustLoad(t, "tests/1.in", "tests/1.ans", "s.in", "s.out",
		"problem.toml: [files]\ninput = 's.in'\noutput = 's.out'")
	if len(p.Tests) != 1 {
		t.Errorf("with the files of a run: got %q", describe(p))
	}
}

func TestTestsAtTheTopAreWholeAndGetNoRivals(t *testing.T) {
	if got := faultOf(t, "1.in 1.out 2.out"); !strings.Contains(got, "p/2.out has no input") {
		t.Errorf("got %s", got)
	}
	if p := loadNames(t, "1.in 1.out"); len(p.Tests) != 1 || p.SaveDir != "" {
		t.Errorf("got %q, with new tests in %q", describe(p), p.SaveDir)
	}
}

func TestAMisnamedGeneratorLeavesNoProblemOfSamples(t *testing.T) {
	got := faultOf(t, "samples/1.in gen.cpp reference.go")
	if !strings.Contains(got, "p/gen.cpp is not used, which leaves no tests but samples") {
		t.Errorf("got %s", got)
	}
}

func TestGroupsFindTheirTests(t *testing.T) {
	var tests []problem.Test
	for name := range strings.FieldsSeq("samples/1 tests/a tests/a-2 tests/a/1 tests/b-1/x generated/a-1 7") {
		tests = append(tests, problem.Test{TestRules: problem.TestRules{Name: name, Sample: name == "samples/1"}})
	}
	for pattern, want := range map[string]string{
		"a": "[1 2 3 5]", "tests/a/": "[1 2 3]", "a-2.in": "[2]", "*/1": "[3]", "samples*": "[0]", "b-1": "[4]",
		"b": "[]",
		"*": "[1 2 3 4 5 6]", "[ab]-?": "[2 4 5]", "*-[12]": "[2 4 5]", "7": "[6]", `\7`: "[6]",
	} {
		got, _ := newTestIndex(tests).selectTests(groupSettings{Name: "g", Tests: []string{pattern}})
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", pattern, got, want)
		}
	}
}
