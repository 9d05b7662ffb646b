package hydro

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
)

// Judging with such folders is tested through the command, in
// judge/testdata/script/plain.txtar.

// write makes the folder p in a new current folder. Each argument is names
// apart by spaces, or "NAME = CONTENT".
func write(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		names, content, _ := strings.Cut(file, " = ")
		for name := range strings.FieldsSeq(names) {
			path := filepath.Join("p", name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
				os.WriteFile(path, []byte(content), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func tryLoad(t *testing.T, files ...string) (*problem.Problem, error) {
	t.Helper()
	write(t, files...)
	if !resembles("p") {
		t.Fatalf("%q is not detected", files)
	}
	return load("p", config.Default())
}

func mustLoad(t *testing.T, files ...string) *problem.Problem {
	t.Helper()
	p, err := tryLoad(t, files...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// faultOf returns the text of the error, which must have a place in the problem.
func faultOf(t *testing.T, files ...string) string {
	t.Helper()
	_, err := tryLoad(t, files...)
	if place, _ := fault.PlaceOf(err); !strings.HasPrefix(place.File, "p") {
		t.Errorf("%v has the place %q", err, place)
	}
	return fmt.Sprint(err)
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestNamesArePaired(t *testing.T) {
	for files, want := range map[string]string{
		"10.in 10.out 2.in 2.ans a.out notes.txt .DS_Store":                                 "[2:2.ans 10:10.out]",
		"testdata/ab10.in testdata/ab10.out testdata/AB9.IN testdata/AB9.OUT":               "[AB9:testdata/AB9.OUT ab10:testdata/ab10.out]",
		"data/input1.txt data/output1.txt data/input_02.txt data/output_02.txt":             "[input1:data/output1.txt input_02:data/output_02.txt]",
		"in1.txt out1.txt 2_input.txt 2_output.txt input.txt output.txt":                    "[2_input:2_output.txt in1:out1.txt]",
		"input/input00.txt output/output00.txt input/1.txt output/1.txt":                    "[input/1:output/1.txt input/input00:output/output00.txt]",
		"gift.in1 gift.ou1 gift.in2 gift.out2":                                              "[gift.in1:gift.ou1 gift.in2:gift.out2]",
		"1.in.txt 1.out.txt 2.txt 2.ans input4.in output4.out":                              "[1:1.out.txt 2:2.ans input4:output4.out]",
		"1.in 1.out input2a.txt output2a.txt big_input.txt big_output.txt input_format.txt": "[1:1.out big_input:big_output.txt input2a:output2a.txt]",
		"input/1.txt output/1.txt input/big.txt output/big.txt input/notes.txt":             "[input/1:output/1.txt input/big:output/big.txt]",
		"a.in a.out":       "[a:a.out]",
		"1.in 1.out 1.ans": "[1:1.ans]",
	} {
		var tests []string
		for _, test := range mustLoad(t, files).Tests {
			tests = append(tests, test.Name+":"+strings.TrimPrefix(test.Answer, "p/"))
		}
		expect(t, want, tests)
	}
}

func TestSettings(t *testing.T) {
	p := mustLoad(t, "1.in 1.out sample1.in sample1.out")
	expect(t, "p true false true false true", p.Title, p.Limits == config.Limits{}, p.Unscaled, p.Groups == nil,
		p.Tests[0].Sample, p.Tests[1].Sample)

	p = mustLoad(t, "testdata/1.in testdata/1.out problem_zh.md", "problem.yaml = title: 快速幂\npid: 1001\ntag: [x]",
		"testdata/config.yaml = \ufefftype: default\r\nfilename: pow\r\n")
	expect(t, "快速幂 [1001] map[zh:p/problem_zh.md] 1s 256MB pow.in pow.out lines true []",
		p.Title, p.Aliases, p.Statements, p.Limits.Time, p.Limits.Memory, p.InputFile, p.OutputFile, p.Rule.Mode,
		p.Unscaled, p.Warnings)

	for written, want := range map[string]string{
		"time: 500ms\nmemory: 64MB": "500ms 64MB", "time: 2S\nmemory: 1g": "2s 1GB",
		"time: 1500\nmemory: 128": "1.5s 128MB",
		"":                        "1s 256MB", "time: 1.5\nmemory: 512m": "1.5s 512MB",
		"time: 300m\nmemory: 65536k": "300ms 64MB",
		"time: 1s\nsubtasks: [{time: 3s, cases: [{input: 1.in, output: 1.out, memory: 32m}]}]": "3s 32MB",
	} {
		p = mustLoad(t, "data/1.in data/1.out", "config.yaml = "+written)
		expect(t, want, p.Limits.Time, p.Limits.Memory)
	}
}

func TestLimitsByCase(t *testing.T) {
	p := mustLoad(t, "1.in 1.out 2.in 2.out", `config.yaml = subtasks: [{cases: [{input: 1.in, output: 1.out}]},
  {time: 3s, cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out, memory: 64m}]}]`)
	var tests []string
	for _, test := range p.Tests {
		limits := test.Limits.Over(p.Limits)
		tests = append(tests, fmt.Sprint(test.Name, " ", limits.Time, " ", limits.Memory))
	}
	expect(t, "3s [1 1s 256MB 1#2 3s 256MB 2 3s 64MB]", p.Limits.Time, tests)
}

func TestFilesForSolutions(t *testing.T) {
	const files, settings = "1.in 1.out lib.h grader.cpp words.txt", "config.yaml = user_extra_files: "
	p := mustLoad(t, files, "compile.sh = #!/bin/bash\r\ng++ -O2  grader.cpp foo.cc -o foo -std=c++17\r\n",
		settings+"[compile.sh, grader.cpp, lib.h, words.txt]")
	expect(t, "[p/grader.cpp p/lib.h] [cpp] map[words.txt:p/words.txt]",
		p.Included["cpp"], p.Conditions.Languages, p.Tests[0].Files)

	p = mustLoad(t, "1.in 1.out lib.h", settings+"[lib.h]\nlangs: [cc.cc14o2, cc, py.py3, hs]")
	expect(t, "map[c:[p/lib.h] cpp:[p/lib.h]] [cpp pypy python]", p.Included, p.Conditions.Languages)

	for script, want := range map[string]string{
		"g++ grader.cpp -o foo":                  "scripts are not run",
		"g++ foo.cc grader.cpp -DN=5 -o foo":     "scripts are not run",
		"cp foo.cc a.cc\ng++ foo.cc -o foo":      "scripts are not run",
		"g++ foo.cc other.cpp grader.cpp -o foo": "needs other.cpp",
		"g++ foo.cc -o foo":                      "grader.cpp in user_extra_files is not supported",
	} {
		if got := faultOf(t, files, "compile.sh = "+script, settings+"[compile.sh, grader.cpp]"); !strings.Contains(got, want) {
			t.Errorf("%q: the error is %s, want %s", script, got, want)
		}
	}
}

func TestSubmittedAnswers(t *testing.T) {
	const settings = "config.yaml = type: submit_answer\nsubType: multi\n"
	p := mustLoad(t, "a3.in a3.out a7.in a7.out", settings+"filename: ans#.txt")
	expect(t, "true [ans3.txt] [ans7.txt] true", p.OutputOnly, p.Tests[0].OutputNames, p.Tests[1].OutputNames,
		p.InputFile == "")
	p = mustLoad(t, "a3.in a3.out", settings+"filename: '#.out'\ncases: [{input: a3.in, output: a3.out}]")
	expect(t, "[1.out]", p.Tests[0].OutputNames)
	p = mustLoad(t, "1.out", "1.in = first.txt\r\n", settings)
	expect(t, "[first.txt]", p.Tests[0].OutputNames)
}

func TestScores(t *testing.T) {
	const files = "1.in 1.out 2.in 2.out 3.in 3.out"
	const one, two = "{input: 1.in, output: 1.out}", "{input: 2.in, output: 2.out}"
	for _, c := range [][3]string{
		{"0-1.in 0-1.out 1-1.in 1-1.out", "subtasks: [{id: 0, score: 10}, {id: 1, if: [0]}]",
			"100 [0:min,0=10 1:min,1=90,needs 0]"},
		{files, "time: 1s", "100 [:sum,0=33,1=33,2=34]"},
		{files, "cases: [{input: 3.in, output: 3.out, score: 70}, " + one + "]", "100 [:sum,0=70,1=30]"},
		{"1-1.in 1-1.out 1-2.in 1-2.out 2-1.in 2-1.out", "subtasks: [{id: 2, score: 70, if: [1]}]",
			"100 [1:min,0=30,1=30 2:min,2=70,needs 1]"},
		{files, "subtasks: [{id: 7, score: 10, if: [2], type: max, cases: [" + one + "]}, {score: 5, type: sum, cases: [" + one + ", " + two + "]}]",
			"15 [2:sum,0=2,1=3 7:max,0=10,needs 2]"},
	} {
		p := mustLoad(t, c[0], "config.yaml = "+c[1])
		var groups []string
		for _, member := range p.Groups.Members {
			g := member.Group
			text := g.Name + ":" + []string{problem.Sum: "sum", problem.Min: "min", problem.Max: "max"}[g.Combine]
			for _, test := range g.Members {
				text += fmt.Sprintf(",%d=%g", test.Test, test.Points)
			}
			for _, needed := range g.Needs {
				text += ",needs " + needed.Name
			}
			groups = append(groups, text)
		}
		expect(t, c[2], p.Groups.Points, groups)
	}
}

func TestPrograms(t *testing.T) {
	const files = "testdata/1.in testdata/1.out testlib.h"
	p := mustLoad(t, files, `testdata/spj.cc = #include "testlib.h"`+"\nregisterTestlibCmd(argc, argv);")
	expect(t, "p/testdata/spj.cc [p/testlib.h] 1 []", p.Checker.Path, p.Checker.Beside, p.Tests[0].OutOf, p.Warnings)

	p = mustLoad(t, files, "spj.cc = #ifndef _TESTLIB_H_\n#if A\n#endif\nvoid registerInteraction();\n#endif\nregisterTestlibCmd(argc, argv);")
	expect(t, "true true", p.Checker != nil, p.Interactor == nil)

	p = mustLoad(t, "1.in", "checker.cpp = registerInteraction(argc, argv);")
	expect(t, "p/checker.cpp true", p.Interactor.Path, p.Checker == nil)

	p = mustLoad(t, files, "testdata/c.py testdata/v.py",
		"testdata/config.yaml = checker_type: testlib\nchecker: {file: c.py, lang: auto}\nvalidator: v.py")
	expect(t, "p/testdata/c.py p/testdata/v.py []", p.Checker.Path, p.Validators[0].Path, p.Warnings)

	p = mustLoad(t, files, "config.yaml = checker_type: testlib\nchecker: rcmp6")
	expect(t, "floats 1e-06", p.Rule.Mode, p.Rule.Absolute)
}

func TestNothingIsDroppedSilently(t *testing.T) {
	for want, files := range map[string][]string{
		"p/chk.cpp is not used":            {"chk.cpp c.py", "config.yaml = checker_type: testlib\nchecker: c.py"},
		`the key "subtasks" is not used`:   {"config.yaml = cases: [{input: 1.in, output: 1.out}]\nsubtasks: [{score: 5}]"},
		`the key "theme" is not used`:      {"config.yaml = time: 1s\ntheme: dark\ndetail: false"},
		"p/1.out is not used":              {"1.ans"},
		"p/problem.yaml is not valid YAML": {"problem.yaml = title: a: b"},
		"the validator is not run: p is":   {"config.yaml = time: 1s\nvalidator: v.cpp"},
	} {
		if p := mustLoad(t, append(files, "1.in 1.out")...); len(p.Warnings) != 1 ||
			!strings.Contains(p.Warnings[0], want) {
			t.Errorf("%q: the warnings are %q, want %s", files, p.Warnings, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	expect(t, `p/testdata/config.yaml: problems of the type "objective" are not supported`,
		faultOf(t, "testdata/config.yaml = type: objective"))

	const one = "cases: [{input: 1.in, output: 1.out}]"
	for want, file := range map[string]string{
		"p is incomplete: p/2.in has no answer":        "2.in",
		"p is incomplete: p/output2.txt has no input":  "output2.txt",
		"p is incomplete: it lacks p/9.in":             "config.yaml = cases: [{input: 9.in, output: 1.out}]",
		"p is incomplete: it lacks p/c.cpp":            "config.yaml = checker_type: testlib\nchecker: c.cpp",
		`line 1: "5" must be a number, without quotes`: `config.yaml = subtasks: [{score: "5"}]`,
		"the subtask 2 of p/config.yaml has no tests":  "config.yaml = subtasks: [{" + one + "}, {score: 5}]",
		"are the same part of one test":                "1.in.txt",
		"p/spj_cpp.cpp looks like a checker":           "spj_cpp.cpp",
		"Hydro's score(n)":                             `chk.cpp = registerTestlibCmd(argc, argv); quitf(_ok, "score(%d)", n);`,
		`the type "objective" are not supported`:       "config.yaml = type: objective",
		"subType: multi are supported only together":   "config.yaml = type: submit_answer",
		"does not hold the name of a file":             "config.yaml = type: submit_answer\nsubType: multi",
		`the checker_type "lemon" is not supported`:    "config.yaml = checker_type: lemon",
		`the standard checker "uncmp"`:                 "config.yaml = checker_type: testlib\nchecker: uncmp",
		`the key "points" is not read`:                 "config.yaml = subtasks: [{points: 30}]",
		`the key "weight" is not read`:                 "config.yaml = cases: [{id: 1, input: 1.in, output: 1.out, weight: 3}]",
		`did you mean memory?`:                         "config.yaml = memroy: 64m",
		`the key "score" has no effect`:                "config.yaml = score: 10",
		`the key "manager" changes how Hydro judges`:   "config.yaml = time: 1s\nmanager: m.cc",
		"langs has no language":                        "config.yaml = time: 1s\nlangs: [hs]",
		"the checker mine.py would not be used":        "config.yaml = checker: mine.py",
		"the interactor i.cc would not be used":        "config.yaml = interactor: i.cc",
		`problem.yaml: the key "limits" is not read`:   "problem.yaml = limits: {memory: 64}",
		"p/more/2.in looks like a test":                "more/2.in more/2.out",
		"p/1.in looks like a test":                     "data/2.in data/2.out",
		"p/3.txt looks like part of a test":            "2.txt 2.ans 3.txt",
		"the interactor is not named":                  "config.yaml = type: interactive",
		"multi_pass is not supported":                  "config.yaml = time: 1s\nmulti_pass: 2",
		"judge_extra_files are not supported":          "config.yaml = time: 1s\njudge_extra_files: [words.txt]",
		"time_limit_rate":                              "config.yaml = time: 1s\ntime_limit_rate: {py: 3}",
		`the time "soon"`:                              "config.yaml = time: soon",
		"the group 1 depends on itself":                "config.yaml = subtasks: [{if: [1], " + one + "}]",
		"depends on 4":                                 "config.yaml = subtasks: [{if: [4], " + one + "}]",
		"a score that is not from 0":                   "config.yaml = subtasks: [{score: -1, " + one + "}]",
		`"../p/1.in" is not a path inside`:             "config.yaml = cases: [{input: ../p/1.in, output: 1.out}]",
		`"/c.cpp" is not a path inside`:                "config.yaml = checker_type: testlib\nchecker: /c.cpp",
		`the filename "../a"`:                          "config.yaml = filename: ../a",
		"p/config.yaml is not valid YAML (line 2":      "config.yaml = time: 1s\nmemory: a: b",
	} {
		if got := faultOf(t, "1.in 1.out", file); !strings.Contains(got, want) {
			t.Errorf("%q: the error is %v, want %s", file, got, want)
		}
	}
}
