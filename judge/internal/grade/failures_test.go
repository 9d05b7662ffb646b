package grade

import (
	"slices"
	"testing"

	"cairn/judge/internal/intake"
	"cairn/runner"
)

func TestFailuresAreGroupedByWhatWentWrongAndNotWhere(t *testing.T) {
	r := &Report{Problems: []Problem{{ID: "p"}}}
	add := func(name string, verdict runner.Verdict, test, message, digest string) {
		r.Results = append(r.Results, Result{
			Contestant: name, Problem: "p", FailedTest: test, Outcome: Outcome{Verdict: verdict, Message: message},
			Tests: []TestResult{{Name: "1", Evidence: &Evidence{Digest: digest}}, {Name: "2", Evidence: &Evidence{Digest: digest}}},
		})
	}
	add("-", runner.AC, "", "", "")
	add("a", runner.WA, "1", "line 1, column 1", "x")
	add("b", runner.WA, "1", "line 1, column 1", "y")
	add("c", runner.WA, "2", "line 1, column 1", "x")
	add("d", runner.WA, "1", "line 1, column 2", "x")
	add("e", runner.TLE, "1", "stopped after 1.2s", "x")
	add("f", runner.TLE, "1", "stopped after 1.3s", "y")
	add("g", runner.RE, "1", "exit status 1: IndexError (a.py:1)", "x")
	add("h", runner.RE, "1", "exit status 1: IndexError (nim (1).py:22)", "y")
	add("i", runner.RE, "1", "exit status 1: ValueError (a.py:1)", "x")
	add("j", runner.CE, "", "a.c: In function 'main':\na.c:1:1: warning: unused\na.c:5:7: error: expected ';'\n  5 | x", "")
	add("k", runner.CE, "", "My Nim.c:9:1: error: expected ';'\n  9 | y", "")
	add("l", runner.CE, "", "a.c:5:7: error: 'x' undeclared", "")
	add("m", runner.CE, "", "  File \"a.py\", line 1\n    print 1\nSyntaxError: Missing parentheses", "")
	add("n", runner.CE, "", "  File \"b.py\", line 7\n    print x\nSyntaxError: Missing parentheses", "")
	add("o", runner.CE, "", "a.go:3:2: declared and not used: n", "")
	add("p", runner.CE, "", "b.go:8:2: declared and not used: n\nb.go:9:1: missing return", "")
	var got []string
	for _, group := range r.FailureGroups() {
		names := ""
		for _, result := range group.Results {
			names += result.Contestant
		}
		got = append(got, names)
	}
	if want := []string{"ad", "ef", "gh", "jk", "mn", "op", "b", "c", "i", "l"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestComparingFollowsAnIDAndNamesANewToolchain(t *testing.T) {
	report := func(key, toolchain string, verdict runner.Verdict) *Report {
		return &Report{
			Problems: []Problem{{ID: "p"}}, Contestants: []intake.Contestant{{Key: key, ID: "7"}},
			Results: []Result{{Contestant: key, Problem: "p", Toolchain: toolchain, Outcome: Outcome{Verdict: verdict}}},
		}
	}
	c := report("Ann Lee (7)", "gcc 14", runner.CE).Compare(report("Ann Lee", "gcc 12", runner.AC), "old.json")
	if len(c.Joined)+len(c.Left) > 0 || len(c.Changes) != 1 || !slices.Equal(c.Changes[0].Causes, []string{"toolchain"}) {
		t.Errorf("got %+v", c)
	}
}

func TestACompileErrorsHeadlineIsTheError(t *testing.T) {
	for _, c := range [][3]string{ // the headline, between what comes before and after it
		{"error.c: In function 'on_error':\nerror.c:2:1: warning: error\n", "error.c:6:9: error: no x", "\n  6 | x"},
		{"ld: a.o: in function `main':\na.c:(.text+0x3): ", "undefined reference to `f'", "\ncollect2: error"},
		{"ld: b.o: in function `f':\nb.c:(.text+0x0): ", "multiple definition of `f'", "\ncollect2: error: ld"},
		{"  File \"a.py\", line 1\n    print error\n", "SyntaxError: Missing parentheses", ""},
		{"warning: unused\n", "error[E0425]: cannot find value", "\nerror: aborting"},
		{"a.pas(1,5) Note: unused\n", "a.pas(3,1) Fatal: Syntax error", "\nFatal: Compilation aborted"},
		{"a.cs(1,5): warning CS0168: unused\n", "a.cs(3,1): error CS1002: ; expected", ""},
		{"# main\n", "a.go:3:2: declared and not used: n", ""},
		{"", "the source is too large", "\nby far"},
	} {
		r := Result{Outcome: Outcome{Verdict: runner.CE, Message: c[0] + c[1] + c[2]}}
		if got := r.Headline(); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}
