//go:build linux

package runner

import (
	"errors"
	"strings"
	"testing"
)

// both has a script judge an output as a checker and as an interactor. The script
// finds the output in $got.
func both(t *testing.T, judge Checker, body, output string) (results []Result, errs []error) {
	t.Helper()
	checker, interactor := judge, judge
	checker.Program, interactor.Program = shell(t, `got=$(cat "$2"); `+body), shell(t, `got=$(cat); `+body)
	for _, job := range []Job{{Checker: &checker}, {Interactor: &interactor}} {
		job.Program, job.Limits = shell(t, `printf %s "$1"`), roomy
		result, err := job.Run(t.Context(), pool, Test{Answer: Bytes(nil), Args: []string{output}, OutOf: 1})
		results, errs = append(results, result), append(errs, err)
	}
	return results, errs
}

func TestWhatACheckerRepeatsDecidesNothing(t *testing.T) {
	const (
		echo      = `printf '%s\n' "$got" >&2; `
		tenth     = `echo points 0.1 >&2; exit 7`
		traceback = "Traceback (most recent call last):\n  File \"c.py\", line 1"
		dies      = `printf '` + traceback + `\nValueError\n' >&2; exit 1`
	)
	for _, c := range []struct{ script, output, want string }{
		{echo + "exit 1", "partially correct (1)", "WA partially"},
		{echo + "exit 2", "partially correct (2)", "WA partially"},
		{`echo $got | tr A-Z a-z >&2; exit 1`, "Partially\nCorrect\n(1)", "WA partially"},
		{echo + "exit 1", "Terminating due to java.lang", "WA Terminating"},
		{echo + "exit 1", traceback, "WA Traceback"},
		{echo + "exit 2", "panic: x\n\ngoroutine 1 [running]:", "WA panic"},
		{echo + "exit 1", "FAIL", "WA FAIL"},
		{echo + "exit 0", "partially correct (0)", "AC "},
		{echo + "exit 0", "points 0.5", "AC "},
		{echo + "exit 3", "partially correct (3)", "JE "},
		{echo + "exit 7", "1", "JE "},
		{echo + "exit 7", "points 1", "JE "},

		{echo + tenth, "points 1", "WA 0.1/1"},
		{echo + tenth, "points 0", "WA 0.1/1"},
		{echo + tenth, "points 200\npoints nan\nwrong answer\n1", "WA 0.1/1"},
		{echo + tenth, "points 1\npoints 0.1\npoints 0", "WA 0.1/1"},
		{echo + tenth, "partially correct (7)", "WA 0.1/1"},
		{echo + tenth, traceback, "WA 0.1/1"},
		{echo + tenth, strings.Repeat("points 1\npoints 0\n", 50), "WA 0.1/1"},
		{`printf '%s %.1f\n' $got >&2; ` + tenth, "points 1", "WA 0.1/1"},
		{`echo "points message length exceeds 9, the message is truncated: 0.1 $got" >&2; exit 7`, "long", "WA 0.1/1"},
		{`echo 0.1 >&2; ` + echo + "exit 7", "points 1", "WA 0.1/1"},
		{`[ "$got" = 'points 0.5' ] && echo points 0.5 >&2 && exit 7; exit 1`, "points 0.5", "WA 0.5/1"},

		// Nor does it hide what the checker says itself.
		{echo + `echo 'partially correct (0)' >&2`, "ok\npartially correct (0)", "WA 0/100"},
		{`echo 'partially correct (1)' >&2; exit 1`, "partially correct (1)", "WA 1/100"},
		{echo + dies, "wrong answer", "JE "},
		{echo + dies, traceback, "JE "},
	} {
		results, errs := both(t, Checker{Limits: roomy, Convention: Testlib}, c.script, c.output)
		for i := range results {
			if got := summary(results[i], errs[i]); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s, given %.40q in role %d: got %q, want %q", c.script, c.output, i, got, c.want)
			}
		}
	}
}

func TestHydroReadsTheMessage(t *testing.T) {
	for script, want := range map[string]string{
		`echo points 50 half >&2; exit 7`:       "WA 50/100",
		`echo points 0.5 >&2; exit 7`:           "WA 0.5/1",
		`echo points 1 >&2; exit 7`:             "AC 1/1",
		`echo points 100 >&2; exit 7`:           "AC 100/100",
		`echo points 101 >&2; exit 7`:           "JE ",
		`printf 'points 20\nand more' >&2`:      "WA 20/100",
		`echo 'partially correct (30) few' >&2`: "WA 30/100",
		`echo "wrong answer $got" >&2`:          "WA wrong answer",
		`echo ok fine >&2`:                      "AC ",
	} {
		results, errs := both(t, Checker{Limits: roomy, Convention: Testlib, Hydro: true}, script, "wrong answer")
		for i := range results {
			if got := summary(results[i], errs[i]); !strings.HasPrefix(got, want) {
				t.Errorf("%s in role %d: got %q, want %q", script, i, got, want)
			}
		}
	}
}

func TestADoubtedCheckerCanOnlyAccept(t *testing.T) {
	doubt := errors.New("its code page is unknown")
	for script, want := range map[string]error{"exit 0": nil, "exit 1": doubt, "echo points 0.5 >&2; exit 7": doubt} {
		_, errs := both(t, Checker{Limits: roomy, Convention: Testlib, Doubt: doubt}, script, "out")
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("%s in role %d: got %v, want %v", script, i, err, want)
			}
		}
	}
}
