package icpc

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
	"cairn/runner/compare"
)

// files has contents by name. "-" leaves a file out, and "-> TARGET" makes a link.
type files map[string]string

const (
	modern  = "problem_format_version: 2025-09\n"
	scoring = "type: scoring\n"
	usual   = "submissions/accepted/usual.c"
)

// write makes the smallest package, with changes.
func write(t *testing.T, changes files) string {
	t.Helper()
	all := files{"problem.yaml": "", "data/secret/1.in": "1\n", "data/secret/1.ans": "1\n", usual: ""}
	maps.Copy(all, changes)
	dir := filepath.Join(t.TempDir(), "pkg")
	for name, content := range all {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = os.Symlink(target, path)
		} else if content != "-" {
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func mustLoad(t *testing.T, changes files) *problem.Problem {
	t.Helper()
	// Otherwise Python would depend on what is installed.
	settings := config.Default()
	delete(settings.Languages, "pypy")
	p, err := load(write(t, changes), settings)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func withTests(f files, names ...string) files {
	f["data/secret/1.in"], f["data/secret/1.ans"] = "-", "-"
	for _, name := range names {
		f["data/"+name+".in"], f["data/"+name+".ans"] = "1\n", "1\n"
	}
	return f
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func within(p *problem.Problem, path string) string { return strings.TrimPrefix(path, p.Dir+"/") }

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	group := func(settings string) files {
		return withTests(files{"problem.yaml": modern + scoring, "data/secret/a/test_group.yaml": settings},
			"secret/a/1")
	}
	for _, c := range []struct {
		want  string
		files files
	}{
		{"is incomplete: data/secret/1.in has no answer", files{"data/secret/1.ans": "-"}},
		{"is incomplete: data/secret/2.ans has no input", files{"data/secret/2.ans": ""}},
		{"is incomplete: data/secret/1.in is a link to nothing", files{"data/secret/1.in": "-> gone.in"}},
		{"is incomplete: data/secret/more is a link to nothing", files{"data/secret/more": "-> gone"}},
		{"is incomplete: data/secret/1.ans is a Git LFS pointer",
			files{"data/secret/1.ans": "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"}},
		{"is incomplete: data/secret/1.in holds the target of a link", files{"data/secret/1.in": "../sample/1.in"}},
		{"is incomplete: the tests that generators/generators.yaml",
			withTests(files{"generators/generators.yaml": ""}, "sample/1")},
		{"is incomplete: the tests that data/generator.sh", withTests(files{"data/generator.sh": ""}, "sample/1")},
		{"is incomplete: there are no tests", withTests(files{})},
		{"is incomplete: data/secret/g/testdata.yaml describes a group with no tests",
			files{"data/secret/g/testdata.yaml": ""}},

		{`problem.yaml:1: problem_format_version: the version "2031-01"`,
			files{"problem.yaml": "problem_format_version: 2031-01"}},
		{"needs an output validator", files{"problem.yaml": modern + "type: [scoring, multi-pass]"}},
		{"are both multi-pass validators", files{"problem.yaml": "validation: custom multi-pass",
			"output_validators/a.c": "", "output_validators/b.c": ""}},
		{"validation_passes: give a whole number",
			files{"problem.yaml": modern + "type: multi-pass\nlimits: {validation_passes: 1}"}},
		{"submit-answer problems are not supported", files{"problem.yaml": modern + "type: pass-fail submit-answer"}},
		{`"output-only" is not supported`, files{"problem.yaml": "type: output-only"}},
		{"static validators are not supported", files{"static_validator/v.py": ""}},
		{"static validators are not supported", group("static_validation_score: 5")},
		{"a lower score is better", files{"problem.yaml": scoring + "grading: {objective: min}"}},
		{"move it to data/testdata.yaml", files{"problem.yaml": scoring + "grading: {accept_score: 3}"}},
		{`has no flag "ignore_order"`, files{"problem.yaml": "validator_flags: ignore_order"}},
		{"float_tolerance must be followed by a number",
			files{"data/testdata.yaml": "output_validator_flags: float_tolerance"}},
		{`has no flag "median"`, files{"problem.yaml": scoring, "data/testdata.yaml": "grader_flags: median"}},
		{"needs a grader", files{"problem.yaml": scoring, "data/testdata.yaml": "grading: custom"}},
		{"needs an output validator", files{"problem.yaml": "validation: custom"}},
		{"needs an output validator",
			files{"problem.yaml": modern + "type: interactive", "output_validator/.gitkeep": ""}},
		{"are both interactive validators", files{"problem.yaml": "validation: custom interactive",
			"output_validators/a.c": "", "output_validators/b/b.c": ""}},
		{"uses {{most}}", files{"problem.yaml": modern + "constants: {most: 9}", "include/c/v.c": "n = {{most}}"}},
		{"special_compare names a program", files{"domjudge-problem.ini": "special_compare = 'float'"}},
		{`.timelimit: the time limit "fast"`, files{".timelimit": "fast"}},
		{"problem.yaml:2: memory: give a number from", files{"problem.yaml": "limits:\n  memory: -1"}},
		{"allow_file_writing: give true or false", files{"problem.yaml": modern + "allow_file_writing: maybe"}},
		{"the scoring keys of 2025-09", files{"problem.yaml": scoring, "data/secret/test_group.yaml": "max_score: 5"}},
		{"a group needs a max_score", group("")},
		{"data/secret/b/1.in is in no group", withTests(group("max_score: 100"), "secret/b/1")},
		{"worth more than its max_score of 100", group("max_score: 101")},
		{"secret/b is not an earlier group", group("max_score: 1\nrequire_pass: secret/b")},
		{"secret/a is not an earlier group", group("max_score: 1\nrequire_pass: secret/a")},
		{"needs an output validator to score",
			files{"problem.yaml": modern + scoring, "data/secret/test_group.yaml": "max_score: unbounded"}},
		{"the pattern is not supported", files{"submissions/submissions.yaml": "'**/a': {permitted: [AC]}"}},
		{`"MLE" is not a verdict`,
			files{"submissions/submissions.yaml": "x: {permitted: [MLE]}", "submissions/x/a.c": ""}},

		{"did you mean validator_flags?", files{"problem.yaml": "validator_flag: x"}},
		{"time_limit: the key is not read here", files{"problem.yaml": "time_limit: 2"}},
		{"memory_limit: the key is not read here", files{"problem.yaml": "limits: {memory_limit: 64}"}},
		{"did you mean accept_score?", files{"problem.yaml": scoring, "data/testdata.yaml": "acept_score: 5"}},
		{"does not say validation: custom", files{"output_validators/v/v.c": ""}},
		{"graders is not used", files{"problem.yaml": scoring, "graders/g.py": ""}},
		{"does not say type: scoring", files{"problem.yaml": modern, "data/secret/test_group.yaml": "max_score: 5"}},
		{"1 copy.in has a name that 2025-09 forbids", files{"problem.yaml": modern, "data/secret/1 copy.in": ""}},
		{"none of these is a language", files{"problem.yaml": modern + "languages: [cobol]"}},
		{"data/2.in looks like a test", files{"data/2.in": "", "data/2.ans": ""}},
		{"data/hidden/2.in looks like a test", files{"data/hidden/2.in": "", "data/hidden/2.ans": ""}},
		{"data/secret/02 looks like a test", files{"data/secret/02": "", "data/secret/02.a": ""}},
		{"secret/2.in looks like a test", withTests(files{"secret/2.in": ""}, "sample/1")},

		{"problem.yml is not read: rename it to problem.yaml", files{"problem.yaml": "-", "problem.yml": ""}},
		{"data/secret/testdata.yml is not read", files{"data/secret/testdata.yml": ""}},
		{"problem.yaml is not valid YAML", files{"problem.yaml": "name: [a"}},
		{"problem.yaml:1: give lines of the form key: value", files{"problem.yaml": "- a"}},
		{"problem.yaml is larger than 1MB", files{"problem.yaml": strings.Repeat("#\n", 1<<20)}},
		{"problem.yaml expands to more than", files{"problem.yaml": bomb}},
		{"problem.yaml expands to more than", files{"problem.yaml": "a: &a [*a]"}},
		{"too large with its constants", files{"problem.yaml": "constants: {a: " + strings.Repeat("x", 1<<16) + "}",
			"data/testdata.yaml": strings.Repeat("{{a}}", 1<<16)}},
	} {
		dir := write(t, c.files)
		_, err := load(dir, config.Default())
		if !strings.Contains(strings.ReplaceAll(fmt.Sprint(err), dir+"/", ""), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
		if place, _ := fault.PlaceOf(err); !strings.HasPrefix(place.File, dir) {
			t.Errorf("%v has the place %q", err, place)
		}
	}
}

func TestWarnings(t *testing.T) {
	equal(t, "none", mustLoad(t,
		files{"problem.yaml": "source: {name: x}\r\nlimits:\r\nlicense: a\r\nlicense: b\r\n"}).Warnings, nil)
	for want, f := range map[string]files{
		"did you mean license?":       {"problem.yaml": "licence: x"},
		"says validation: default":    {"problem.yaml": "validation: default", "output_validators/v/v.c": ""},
		"judged on the samples alone": withTests(files{}, "sample/1"),
		"no submission matches it":    {"submissions/submissions.yaml": "accepted/gone.c: {permitted: [AC]}"},
	} {
		if p := mustLoad(t, f); len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], want) || p.Checker != nil ||
			p.Validators != nil {
			t.Errorf("got %q, want %s", p.Warnings, want)
		}
	}
}

func TestConditions(t *testing.T) {
	conditions := func(settings string) problem.Conditions {
		return mustLoad(t, files{"problem.yaml": settings}).Conditions
	}
	always := problem.Conditions{Build: config.BuildLimits{Time: seconds(60)}, RefuseThreads: true, OwnFiles: true}
	equal(t, "legacy", conditions("languages: all"), always)
	always.Writing = problem.NoWriting
	equal(t, "2025-09", conditions(modern), always)
	equal(t, "words", conditions("languages: java C++").Languages, []string{"cpp", "java"})
	equal(t, "stated", conditions(modern+`allow_file_writing: True
languages: [python3, python3numpy, cppgmp, haskell]
limits: {code: 64, compilation_time: 90, compilation_memory: 3072, validation_time: 30, validation_memory: 2048, validation_output: 512}`),
		problem.Conditions{
			Languages: []string{"cpp", "haskell", "pypy", "python"}, LargestSource: 64 << 10,
			Build:         config.BuildLimits{Time: seconds(90), Memory: 3 << 30},
			Checking:      config.Limits{Time: seconds(30), Memory: 2 << 30, Output: 512 << 20},
			RefuseThreads: true, Writing: problem.WritingLikeOutput, OwnFiles: true,
		})
}

func TestLimits(t *testing.T) {
	p := mustLoad(t, nil)
	equal(t, "defaults", p.Limits, config.Limits{Memory: 2 << 30, Output: 8 << 20})
	equal(t, "legacy timing", *p.Timing, problem.Timing{Multiplier: 5, Margin: 2, Resolution: time.Second})
	equal(t, "timing", *mustLoad(t, files{"problem.yaml": modern}).Timing,
		problem.Timing{Multiplier: 2, Margin: 1.5, Resolution: time.Second})
	equal(t, "nothing to time", mustLoad(t, files{usual: "-"}).Limits.Time, 0)
	equal(t, "fraction", mustLoad(t, files{"problem.yaml": "limits: {time_multiplier: 3.5}"}).Timing.Multiplier, 3.5)
	p = mustLoad(t, files{"problem.yaml": modern + "limits: {memory: 64, output: 1, time_resolution: 0.25, time_multipliers: {ac_to_time_limit: 3}}"})
	equal(t, "stated", p.Limits, config.Limits{Memory: 64 << 20, Output: 1 << 20})
	equal(t, "stated timing", *p.Timing, problem.Timing{Multiplier: 3, Margin: 1.5, Resolution: time.Second / 4})
	equal(t, "a dialogue", mustLoad(t,
		files{"problem.yaml": modern + "type: interactive", "output_validator/v.c": ""}).Limits.Output, 256<<20)
	equal(t, "a large answer", mustLoad(t, files{"data/secret/1.ans": strings.Repeat("1", 9<<20)}).Limits.Output,
		20<<20)

	f := files{"domjudge-problem.ini": "name = \"Two\nlines\"\r\ntimelimit='3'\r\nshort-name = A ; a comment\r\n"}
	p = mustLoad(t, f)
	equal(t, "ini", fmt.Sprint(p.Limits.Time, p.Aliases, p.Title), "3s [A]Two\nlines")
	f[".timelimit"] = "2.5\r\n"
	equal(t, ".timelimit", mustLoad(t, f).Limits.Time, seconds(2.5))
	f["problem.yaml"] = "limits: {time_limit: 1.5}"
	equal(t, "time_limit", mustLoad(t, f).Limits.Time, seconds(1.5))
}

func TestTitleAndStatements(t *testing.T) {
	equal(t, "none", mustLoad(t, nil).Title, "pkg")
	equal(t, "English", mustLoad(t, files{"problem.yaml": "name: {de: Eins, en: One}"}).Title, "One")
	equal(t, "other", mustLoad(t, files{"problem.yaml": "name: {sv: Ett}"}).Title, "Ett")
	p := mustLoad(t, files{"problem_statement/problem.sv.tex": `\problemname{Ett}`, "problem.pdf": "",
		"problem_statement/problem.sv.pdf": ""})
	equal(t, "typeset", []string{p.Title, within(p, p.Statements["sv"]), within(p, p.Statements["en"])},
		[]string{"Ett", "problem_statement/problem.sv.tex", "problem.pdf"})
}

func TestTestsAndTheirSettings(t *testing.T) {
	p := mustLoad(t, withTests(files{
		"problem.yaml":                "validator_flags: float_absolute_tolerance 1e-3",
		"data/testdata.yaml":          "input_validator_flags: most=9",
		"data/secret/b/testdata.yaml": "output_validator_flags: case_sensitive float_relative_tolerance 0.5\ninput_validator_flags: {name: v, flags: x y}",
		"data/sample/2.interaction":   "", "data/secret/2.desc": "", "data/secret/.DS_Store": "",
	}, "secret/2", "secret/10", "secret/b/1", "secret/c", "secret/c-1", "sample/1", "bad/1"))
	var names []string
	for _, test := range p.Tests {
		names = append(names, test.Name)
		equal(t, "sample", test.Sample, test.Name == "sample/1")
	}
	equal(t, "order", strings.Join(names, " "), "sample/1 secret/10 secret/2 secret/b/1 secret/c secret/c-1")
	equal(t, "rule", p.Rule, compare.Rule{Mode: compare.Floats, Absolute: 1e-3, IgnoreCase: true})
	equal(t, "usual rule", p.Tests[1].Rule, nil)
	equal(t, "own rule", p.Tests[3].Rule, &compare.Rule{Mode: compare.Floats, Absolute: 1e-3, Relative: 0.5})
	equal(t, "inherited", p.Tests[1].Bounds[0].Args[""], []string{"most=9"})
	equal(t, "by name", fmt.Sprint(p.Tests[3].Bounds[0].Args), "map[:[] v:[x y]]")

	p = mustLoad(t, files{
		"problem.yaml": modern + "constants: {eps: 1e-4}", "output_validator/v.py": "", "data/secret/-2.in": "",
		"data/secret/test_group.yaml":   "output_validator_args: [near, '{{eps}}']\nargs: [a]",
		"data/secret/1.yaml":            "args: [b c]\ninput_validator_args: {v: [d]}",
		"data/secret/1.files/sub/x.txt": "",
	})
	test := p.Tests[0]
	equal(t, "arguments", [][]string{test.CheckerArgs, test.Args, test.Bounds[0].Args["v"]},
		[][]string{{"near", "1e-4"}, {"b c"}, {"d", "b c"}})
	equal(t, "files", within(p, test.Files["sub/x.txt"]), "data/secret/1.files/sub/x.txt")
}

func TestOutputValidatorIsFound(t *testing.T) {
	const custom = "validation: custom"
	for want, f := range map[string]files{
		"output_validators/v.cpp": {"problem.yaml": custom, "output_validators/v.cpp": "",
			"output_validators/validate.h": "",
			"output_validators/a.out":      "", "output_validators/v": "", "output_validators/v.ctd.template": "",
			"output_validators/x.odd": ""},
		"output_validators/v": {"problem.yaml": "problem_format_version: 2023-07-draft",
			"output_validators/v/v.c": ""},
		"output_validators": {"problem.yaml": custom, "output_validators/build": "", "output_validators/a.c": "",
			"output_validators/b.c": ""},
		"output_validator":      {"problem.yaml": modern, "output_validator/a.c": "", "output_validator/b.c": ""},
		"output_validator/deep": {"problem.yaml": modern, "output_validator/deep/a.c": ""},
	} {
		p := mustLoad(t, f)
		equal(t, "checker", within(p, p.Checker.Path), want)
	}
	p := mustLoad(t, files{"problem.yaml": "validation: interactive custom", "output_validators/v.c": "",
		"data/secret/1.ans": "-"})
	if p.Interactor == nil || p.Checker != nil || p.Tests[0].Answer != "" {
		t.Errorf("got %+v, want an interactor that needs no answers", p)
	}
}

func TestSubmissionsAndTheirLabels(t *testing.T) {
	f := files{
		usual:                       "-",
		"submissions/accepted/a.py": "print(1)", "submissions/accepted/old.py": "print raw_input()",
		"submissions/accepted/up.C":           "#include <cstdio>",
		"submissions/accepted/text.py":        "'''\nprint all of it\n'''\nprint(1)",
		"submissions/accepted/several/a.c":    "// @EXPECTED_RESULTS@: TIMELIMIT",
		"submissions/accepted/several/main.c": "", "submissions/accepted/several/try.py": "print 1",
		"submissions/mixed/a.c":              "/* @EXPECTED_RESULTS@: CORRECT, RUN-ERROR */",
		"submissions/mixed/b.c":              "// @expected_score@: NO-OUTPUT",
		"submissions/mixed/c.c":              "// @EXPECTED_RESULTS@: CHECK-MANUALLY",
		"submissions/compiler_error/a.c":     "",
		"submissions/slow_accepted/a.c":      "",
		"submissions/partially_accepted/a.c": "",
		"submissions/loose.c":                "",
	}
	for _, junk := range []string{"a.out", "a", "a.exe", "A.class", ".gitkeep", "__pycache__/a.pyc", "a.c.disabled",
		"old.disabled/a.c", "empty/.gitkeep", "README.md"} {
		f["submissions/accepted/"+junk] = ""
	}
	p := mustLoad(t, f)
	var got []string
	for _, s := range p.Solutions {
		got = append(got, strings.TrimSpace(fmt.Sprint(strings.TrimPrefix(within(p, s.Path), "submissions/"), " ",
			s.Label, " ", s.Language)))
		equal(t, s.Path+" sets the pace", s.SetsPace, strings.Contains(s.Path, "/accepted/"))
	}
	equal(t, "solutions", got, []string{"accepted/a.py AC", "accepted/old.py AC python2", "accepted/several AC",
		"accepted/text.py AC", "accepted/up.C AC",
		"compiler_error/a.c CE", "mixed/a.c AC or RE", "mixed/b.c WA"})
	equal(t, "unlabelled", len(p.Unlabelled), 4)
	equal(t, "reference", within(p, p.Reference.Path), "submissions/accepted/up.C")
}

func TestRulesForSubmissions(t *testing.T) {
	p := mustLoad(t, withTests(files{
		"problem.yaml": modern, usual: "-",
		"submissions/submissions.yaml": `
accepted/b*: {language: python3, entrypoint: go.py}
wrong_answer: {use_for_time_limit: false}
time_limit_exceeded: {permitted: [AC, TLE, WA]}
"*/{x, y}.c":
  secret/*-easy: {permitted: [AC]}
  secret/hard: {message: far}`,
		"submissions/accepted/both/go.py": "", "submissions/wrong_answer/a.c": "",
		"submissions/time_limit_exceeded/y.c": "",
	}, "secret/1-easy", "secret/hard/1-easy", "secret/hard/2"))
	both, tooSlow, bad := p.Solutions[0], p.Solutions[1], p.Solutions[2]
	equal(t, "program", both.Language+" "+both.Entry, "python go.py")
	equal(t, "pace", []bool{both.SetsPace, tooSlow.SetsPace, bad.SetsPace}, []bool{true, true, false})
	equal(t, "pace tests", [][]int{both.PaceTests, tooSlow.PaceTests}, [][]int{nil, {0}})
	equal(t, "promises", tooSlow.Expect, []problem.Expectation{
		{Permitted: slices.Concat(accepted, slow, wrong), Required: slow}, {Tests: []int{0}, Permitted: accepted},
		{Tests: []int{1, 2}, Remark: "far"}})
}

func TestReferenceOnlyWhereOutputsAreAnswers(t *testing.T) {
	for _, c := range []struct {
		want  bool
		files files
	}{
		{true, files{}},
		{false, files{"data/sample/1.ans": ""}},
		{false, files{"data/sample/1.out": "2"}},
		{false, files{"problem.yaml": modern + "type: interactive"}},
		{false, files{"problem.yaml": modern + scoring}},
		{false, files{"submissions/submissions.yaml": "accepted: {permitted: [WA]}"}},
	} {
		f := files{"problem.yaml": modern, "output_validator/v.c": "", "data/sample/1.in": "1",
			"data/sample/1.ans": "1"}
		maps.Copy(f, c.files)
		equal(t, fmt.Sprint(c.files), mustLoad(t, f).Reference.Exists(), c.want)
	}
}

func TestMostPoints(t *testing.T) {
	for _, c := range []struct {
		want  string
		files files
	}{
		{"3 secret/a=2 secret/b=1", files{"problem.yaml": scoring}},
		{"100 secret/a=30 secret/b=70", files{"problem.yaml": scoring, "data/testdata.yaml": "range: 0 100",
			"data/secret/a/testdata.yaml": "accept_score: 30\ngrader_flags: min",
			"data/secret/b/testdata.yaml": "accept_score: 70"}},
		{"+Inf secret/a=+Inf secret/b=+Inf",
			files{"problem.yaml": scoring + "validation: custom score", "output_validators/v.c": ""}},
		{"100 secret=100", files{"problem.yaml": modern + scoring}},
		{"100 secret/a=30 secret/b=70", files{"problem.yaml": "problem_format_version: 2023-07-draft\n" + scoring,
			"data/secret/a/testdata.yaml": "scoring: {score: 30, aggregation: min}"}},
		{"50 secret/a=20 secret/b=30", files{"problem.yaml": modern + scoring,
			"data/secret/a/testdata.yaml": "accept_score: 10", "data/secret/b/testdata.yaml": "accept_score: 30"}},
	} {
		p := mustLoad(t, withTests(c.files, "secret/a/1", "secret/a/2", "secret/b/1"))
		got := fmt.Sprint(p.Groups.Points)
		for g := range p.Groups.All {
			if g.Name != "" {
				got += fmt.Sprint(" ", g.Name, "=", g.Points)
			}
		}
		equal(t, fmt.Sprint(c.files), got, c.want)
	}
}

func TestLoneSamplesAreNotIgnored(t *testing.T) {
	for _, flags := range []string{"ignore_sample", "ignore_sample min"} {
		for g := range mustLoad(t,
			withTests(files{"data/testdata.yaml": "grader_flags: " + flags}, "sample/1")).Groups.All {
			equal(t, flags+": ignored", g.Ignored, false)
		}
	}
}

func TestFlagsReadBackAsTheirRule(t *testing.T) {
	for _, rule := range []compare.Rule{
		{Mode: compare.Tokens}, {Mode: compare.Tokens, IgnoreCase: true, SameSpace: true}, {Mode: compare.Floats},
		{Mode: compare.Floats, Relative: 1e-9}, {Mode: compare.Floats, Absolute: 0.5, Relative: 1e-6},
	} {
		flags := strings.Join(Flags(rule), " ")
		equal(t, flags, mustLoad(t, files{"problem.yaml": "validator_flags: " + flags}).Rule, rule)
	}
}
