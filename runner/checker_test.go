//go:build linux

package runner

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"cairn/runner/sandbox"
)

var roomy = Limits{Time: 2 * time.Second, Memory: 64 * mib, Output: 16 * mib, Threads: 16}

func shell(t *testing.T, script string) Program {
	t.Helper()
	if poolErr != nil {
		lacking(t, poolErr)
	}
	return Program{Args: []string{"/bin/sh", "-c", script, "sh"}}
}

func shellChecker(t *testing.T, convention Convention, script string) *Checker {
	return &Checker{Name: "check.sh", Program: shell(t, script), Limits: roomy, Convention: convention}
}

// summary words a result or its error, for tables to compare.
func summary(result Result, err error) string {
	if errors.Is(err, ErrChecker) {
		return "JE " + err.Error()
	} else if err != nil {
		return "JE, and not the checker's: " + err.Error()
	}
	if c := result.Credit; c != nil {
		return fmt.Sprintf("%s %g/%g %s", result.Verdict, c.Points, c.OutOf, result.Message)
	}
	return result.Verdict.String() + " " + result.Message
}

func TestCheckersDecide(t *testing.T) {
	for _, c := range []struct {
		convention   Convention
		outOf        float64
		script, want string
	}{
		{Testlib, 0, `test "$(cat "$1" "$2" "$3")" = "inoutans"`, "AC "},
		{Testlib, 0, `echo 'wrong answer 3 is too few' >&2; exit 1`, "WA 3 is too few"},
		{Testlib, 0, `printf 'said \033[2Jaloud'; exit 2`, `WA said \x1b[2Jaloud`},
		{Testlib, 0, `exit 1`, "WA the checker rejected the output"},
		{Testlib, 0, `echo 'unexpected eof no more' >&2; exit 8`, "WA no more"},
		{Testlib, 1, `echo 'points 0.25 near' >&2; exit 7`, "WA 0.25/1 partly right, 0.25 of 1: near"},
		{Testlib, 1, `echo '0.5 bare' >&2; exit 7`, "WA 0.5/1 partly right, 0.5 of 1: bare"},
		{Testlib, 20, `echo 'points 5.0 old testlib' >&2`, "WA 5/20 partly right, 5 of 20: old testlib"},
		{Testlib, 20, `printf 'points 5 read\nok fine' >&2`, "AC "},
		{Testlib, 20, `echo 'points are equal' >&2`, "AC "},
		{Testlib, 20, `echo 'points 20' >&2; exit 7`, "AC 20/20"},
		{Testlib, 0, `echo 'points 1234.5' >&2; exit 7`, "AC 1234.5/0"},
		{Testlib, 1, `echo 'partially correct (0) none' >&2; exit 0`, "WA 0/100"},
		{Testlib, 1, `echo 'partially correct (3) few' >&2; exit 3`, "WA 3/100"},
		{Testlib, 1, `seq 9999 >&2; echo 'partially correct (0) late' >&2`, "WA 0/100 partly right, 0 of 100: late"},
		{Testlib, 1, `echo 'partially correct (100) all' >&2; exit 100`, "AC 100/100"},
		// What a checker quotes from a contestant earns nothing, and breaks nothing.
		{Testlib, 1, `printf 'wrong answer got\npartially correct (1)' >&2; exit 1`, "WA got partially"},
		{Testlib, 1, `printf 'wrong answer got\npanic: x\ngoroutine 1' >&2; exit 1`, "WA got panic"},
		{Testlib, 1, `echo "$2: line 3: syntax error" >&2; exit 1`, "WA "},
		{Testlib, 1, `echo 'got ../program/a: 1: Syntax error: x' >&2; exit 2`, "WA got"},
		{Testlib, 1, `echo 'Node.js v20 is no number' >&2; exit 1`, "WA Node.js"},
		{Testlib, 1, `printf 'Error: x\n\nNode.js v20\n' >&2; exit 1`, "JE the checker check.sh failed"},
		{Testlib, 1, `echo '../program/c: line 3: syntax error' >&2; exit 2`, "JE the checker check.sh failed"},
		{Testlib, 1, `echo 'points 40' >&2; exit 7`, "JE the checker check.sh gave 40 points, where a test has 0 to 1"},
		{Testlib, 1, `echo 'points nan' >&2; exit 7`, `JE the checker check.sh gave the score "nan"`},
		{Testlib, 0, `echo 'FAIL the jury is beaten' >&2; exit 3`,
			"JE the checker check.sh found a fault in the problem: the jury is beaten"},
		{Testlib, 0, `exit 42`, "JE the checker check.sh exited with status 42, as in the ICPC"},
		{Testlib, 0, `exit 4`, "JE the checker check.sh exited with status 4"},
		{Testlib, 0, `kill -SEGV $$`, "JE the checker check.sh failed: killed by SIGSEGV"},
		{Testlib, 0, `if then`, "JE the checker check.sh failed: exit status 2"},
		{Testlib, 0, `yes >&2`, "JE the checker check.sh failed: printed more than"},

		{CMS, 0, `test "$(cat "$1" "$2" "$3")" = "inansout" && echo 1.0`, "AC "},
		{CMS, 1, `echo 0.0; printf 'too few\nADMIN_MESSAGE: 7' >&2`, "WA too few"},
		{CMS, 1, `printf ' 0.25\r\n1\n'; echo translate:partial >&2`, "WA 0.25/1 partly right, 0.25 of 1: partial"},
		{CMS, 20, `echo 5`, "WA 5/20"},
		{CMS, 1, `echo 1; echo 'partially correct (0)' >&2`, "AC "},
		{CMS, 1, `echo 2`, "JE the checker check.sh gave 2 points"},
		{CMS, 1, `echo 1 >&2`, `JE the checker check.sh gave the score ""`},
		{CMS, 1, `echo 1; exit 1`, "JE the checker check.sh failed: exit status 1"},

		{ICPC, 0, `test "$(cat "$1" - "$2") $4" = "inoutans flag" && cd ../program && test -d "$3" && exit 42`, "AC "},
		{ICPC, 0, `echo 'too few' > "$3"judgemessage.txt; echo noise >&2; exit 43`, "WA too few"},
		{ICPC, 0, `echo 9 > "$3"score.txt; exit 43`, "WA the checker rejected"},
		{ICPC, 0, `echo 17.5 > "$3"score.txt; exit 42`, "AC 17.5/0"},
		{ICPC, 50, `echo 0.5 > "$3"score_multiplier.txt; exit 42`, "AC 0.5/1 partly right"},
		{ICPC, 0, `mkdir "$3"judgemessage.txt; exit 42`, "AC "},
		{ICPC, 10, `echo 11 > "$3"score.txt; exit 42`, "JE the checker check.sh gave 11 points"},
		{ICPC, 0, `echo 1 | tee "$3"score.txt "$3"score_multiplier.txt; exit 42`, "JE the checker check.sh wrote both"},
		{ICPC, 0, `: > "$3"nextpass.in; exit 42`, "JE the checker check.sh asked for another pass"},
		{ICPC, 0, `exit 0`, "JE the checker check.sh exited with status 0"},
		{ICPC, 0, `exit 1`, "JE the checker check.sh exited with status 1"},
	} {
		job := Job{Program: shell(t, "printf out"), Limits: roomy, Checker: shellChecker(t, c.convention, c.script)}
		test := script("in", "ans")
		test.OutOf = c.outOf
		if c.convention == ICPC {
			test.CheckerArgs = []string{"flag"}
		}
		ran := summary(job.Run(t.Context(), pool, test))
		checked := summary(job.Check(t.Context(), pool, test, strings.NewReader("out")))
		if !strings.HasPrefix(ran, c.want) || checked != ran {
			t.Errorf("%s: Run gave %q and Check %q, want %q", c.script, ran, checked, c.want)
		}
	}
}

func TestCheckerThatHangsIsAnError(t *testing.T) {
	t.Parallel()
	for _, hang := range []string{"sleep 60", "while :; do :; done"} {
		job := Job{Program: shell(t, ":"), Limits: roomy, Checker: shellChecker(t, Testlib, hang)}
		job.Checker.Limits.Time = 50 * time.Millisecond
		got := summary(job.Run(t.Context(), pool, script("", "")))
		if !strings.HasPrefix(got, "JE the checker check.sh failed: stopped after") {
			t.Errorf("%s: got %q", hang, got)
		}
	}
}

func TestCheckerIsNotAskedAboutAFailedRun(t *testing.T) {
	job := Job{Program: shell(t, "exit 5"), Limits: roomy, Checker: shellChecker(t, ICPC, "exit 0")}
	judge(t, job, pool, script("", ""), RE, "exit status 5")
}

func TestCheckerGetsLargeFilesWhole(t *testing.T) {
	large := counted(3_000_000) // more than a scratch folder holds
	for convention, check := range map[Convention]string{
		Testlib: `cmp "$1" "$2" && cmp "$2" "$3"`,
		ICPC:    `cmp "$1" - && cmp "$1" "$2" && exit 42`,
	} {
		job := Job{Program: shell(t, "cat"), Limits: roomy, Checker: shellChecker(t, convention, check)}
		job.Limits.Output = 32 * mib
		judge(t, job, pool, script(large, large), AC, "")
	}
}

func TestNamedFiles(t *testing.T) {
	for script, want := range map[string]string{
		"echo noise; cp in.txt out.txt":    "AC ",
		"cat > out.txt":                    `WA the output is empty, expected "42"`,
		"cat in.txt":                       "WA it printed to standard output, but the answer must go in the file out.txt",
		":":                                "WA it left no file named out.txt",
		"mkdir out.txt":                    "WA it left no file",
		"cp in.txt out.txt; cat input.txt": "RE exit status 1: cat: input.txt: No such file or directory (the input is in the file in.txt)",
		"seq 300000 > out.txt":             "OLE wrote more than 1MB to out.txt",
		"yes > out.txt":                    "OLE ",
	} {
		job := Job{Program: shell(t, script), Limits: roomy, InputFile: "in.txt", OutputFile: "out.txt"}
		job.Limits.Output = mib
		test := Test{Input: Bytes([]byte("42")), Answer: Bytes([]byte("42"))}
		if got := summary(job.Run(t.Context(), pool, test)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestOutputFileIsNeverALinkOrAPipe(t *testing.T) {
	// Confined programs can make neither.
	unconfined := ownPool(t, sandbox.Options{Isolation: sandbox.None})
	for _, script := range []string{"ln -s in.txt out.txt", "mkfifo out.txt"} {
		job := Job{Program: shell(t, script), Limits: roomy, InputFile: "in.txt", OutputFile: "out.txt"}
		judge(t, job, unconfined, Test{Input: Bytes([]byte("42")), Answer: Bytes([]byte("42"))}, WA, "it left no file")
	}
}

func TestEvidenceShowsTheLinesAroundADifference(t *testing.T) {
	evidence := func(program string) Evidence {
		return *judge(t, Job{Program: shell(t, program), Limits: roomy}, pool, script("", counted(5000)), WA,
			"").Evidence
	}
	long := evidence("seq 0 4999 | sed s/^3000$/x/; echo why >&2")
	if long.Line != 3001 || long.FirstLine != 2996 || !long.Cut || long.Stderr != "why\n" ||
		long.Output != "2995\n2996\n2997\n2998\n2999\nx\n3001\n3002\n3003\n3004\n" {
		t.Errorf("got %+v", long)
	}
	wide := evidence("seq 0 4999 | sed s/^3000$/x/ | tr '\\n' ' '")
	at := len("...") + wide.Column - 1 - wide.Omitted
	if len(wide.Output) > 500 || !strings.HasPrefix(wide.Output, "...") || wide.Output[at-5:at+6] != "2999 x 3001" {
		t.Errorf("got %+v", wide)
	}
	short := evidence("echo 0 2")
	if short.Output != "0 2\n" || short.Cut || short.Digest != evidence("printf '0\n2'").Digest ||
		short.Digest == evidence("echo 02").Digest {
		t.Errorf("got %+v", short)
	}
}
