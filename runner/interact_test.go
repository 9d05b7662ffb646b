//go:build linux

package runner

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cairn/runner/sandbox"
)

// doubler is an interactor that sends its input, and wants it back doubled.
func doubler(t *testing.T, convention Convention) *Checker {
	statuses := map[Convention][]any{Testlib: {0, 1}, ICPC: {42, 43}}[convention]
	return shellChecker(t, convention, fmt.Sprintf(`n=$(cat "$1"); echo $n; read reply
		test "$reply" = $((2 * n)) && exit %d; echo "got '$reply'" >&2; exit %d`, statuses...))
}

var brief = Limits{Time: 200 * time.Millisecond, Memory: 32 * mib, Output: mib, Threads: 8}

func TestInteraction(t *testing.T) {
	t.Parallel()
	const spin = "while :; do :; done"
	for program, want := range map[string]string{
		"read n; echo $((2 * n))":                          "AC ",
		"read n </dev/stdin; echo $((2 * n)) >/dev/stdout": "AC ",
		"read n; echo $((2 * n)); cat; echo more":          "AC ",
		"echo 1": "WA got '1'",
		":":      "WA got ''",
		"yes":    "WA got 'y'",
		// The rejection came first, however closely the failure followed.
		"echo 1; exit 3":                   "WA got '1'",
		"echo 1; read a; read b || exit 3": "WA got '1'",
		"echo 1; " + spin:                  "WA got '1'",
		"echo 1; sleep 60":                 "WA got '1'",
		// The failure came first.
		"read n; exit 3":                "RE exit status 3",
		spin:                            "TLE stopped after",
		"read n; read never":            "flush the output after each line",
		"sleep 60":                      "it had not read what the interactor sent",
		"yes | tr -d '\n'":              "OLE ",
		"echo 42; exit 3":               "RE exit status 3",
		"echo 42; " + spin:              "TLE stopped after",
		"echo 42; sleep 60":             "the interactor had ended",
		"echo 42; yes":                  "OLE ",
		"cat ../work/input ../*/answer": "RE ",
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			// One slot holds both programs.
			own := ownPool(t, sandbox.Options{Slots: 1})
			for _, convention := range []Convention{Testlib, ICPC} {
				job := Job{Program: shell(t, program), Limits: brief, Interactor: doubler(t, convention)}
				got := summary(job.Run(t.Context(), own, script("21", "")))
				if !strings.Contains(got, want) || strings.HasPrefix(got, "JE") {
					t.Errorf("%s: got %q, want %q", convention, got, want)
				} else if strings.HasPrefix(got, "TLE") {
					break // the other convention would only take as long again
				}
			}
		})
	}
}

func TestProgramSeesTheEndOfWhatAnInteractorClosed(t *testing.T) {
	interactor := shellChecker(t, ICPC, `echo 1; echo 2; exec >&-; read lines; test $lines = 2 && exit 42; exit 43`)
	job := Job{Program: shell(t, "wc -l"), Limits: brief, Interactor: interactor}
	got := summary(job.Run(t.Context(), ownPool(t, sandbox.Options{Slots: 1}), script("", "")))
	if !strings.HasPrefix(got, "AC") {
		t.Errorf("got %q, want AC", got)
	}
}

func TestNoPointsIsARejection(t *testing.T) {
	for interactor, want := range map[string]string{
		"echo points 0 >&2; exit 7":                "WA 0/1",
		"echo 'partially correct (0)' >&2; exit 0": "WA 0/100",
		// Points must be earned by ending well.
		"echo points 0.5 >&2; exit 7": "RE ",
	} {
		job := Job{
			Program:    shell(t, "echo 1; read n || exit 3"),
			Limits:     roomy,
			Interactor: shellChecker(t, Testlib, "read a; "+interactor),
		}
		if got := summary(job.Run(t.Context(), pool, Test{OutOf: 1})); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", interactor, got, want)
		}
	}
}

func TestInteractorsFaultIsAnError(t *testing.T) {
	t.Parallel()
	for interactor, want := range map[string]string{
		"kill -SEGV $$":    "failed: killed by SIGSEGV",
		"exit 0":           "exited with status 0",
		"read a; sleep 60": "hangs",
	} {
		t.Run(interactor, func(t *testing.T) {
			t.Parallel()
			job := Job{
				Program:    shell(t, "echo 1; read n || exit 1"),
				Limits:     brief,
				Interactor: shellChecker(t, ICPC, interactor),
			}
			got := summary(job.Run(t.Context(), ownPool(t, sandbox.Options{Slots: 1}), Test{}))
			if !strings.HasPrefix(got, "JE the interactor check.sh "+want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestSlowInteractorCostsTheProgramNothing(t *testing.T) {
	t.Parallel()
	accepts := func(t *testing.T, slow string) {
		t.Parallel()
		job := Job{
			Program:    shell(t, "cat >/dev/null"),
			Limits:     brief,
			Interactor: shellChecker(t, ICPC, slow+"; exit 42"),
		}
		job.Interactor.Limits.Time = 5 * time.Second
		judge(t, job, ownPool(t, sandbox.Options{Slots: 1}), Test{}, AC, "")
	}
	t.Run("sleeps", func(t *testing.T) { accepts(t, "for i in 1 2 3 4 5 6; do sleep 0.3; echo; done") })
	t.Run("computes", func(t *testing.T) {
		onlyInCI(t)
		accepts(t, "timeout 2 sh -c 'while :; do :; done'")
	})
}

func TestInteractorThatAnswersAFloodIsNotBlamed(t *testing.T) {
	job := Job{
		Program:    shell(t, "yes"),
		Limits:     roomy,
		Interactor: shellChecker(t, ICPC, "sed s/y/a-far-longer-reply-than-the-question/; exit 43"),
	}
	job.Limits.Output = 4 * mib
	judge(t, job, pool, Test{}, OLE, "")
}

func TestTestlibInteractorWritesForTheChecker(t *testing.T) {
	for program, want := range map[string]string{"echo 42": "AC ", "echo 41": "WA differs"} {
		job := Job{Program: shell(t, program), Limits: roomy,
			Interactor: shellChecker(t, Testlib, `head -n 1 > "$2"`),
			Checker:    shellChecker(t, Testlib, `cmp -s "$2" "$3" || { echo differs; exit 1; }`)}
		if got := summary(job.Run(t.Context(), pool, script("", "42\n"))); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}

func TestDialogue(t *testing.T) {
	job := Job{
		Program:    shell(t, `read n; printf 4; sleep 0.05; echo 2`),
		Limits:     roomy,
		Interactor: doubler(t, ICPC),
		Dialogue:   true,
	}
	if got := judge(t, job, pool, script("21", ""), AC, "").Dialogue; got != "< 21\n> 42\n" {
		t.Errorf("got %q", got)
	}
	job.Program = shell(t, `while read n; do echo $n; done`)
	job.Interactor = shellChecker(t, ICPC,
		`for i in $(seq 8000); do echo $i; read n; test $n = $i || exit 43; done; exit 42`)
	got := judge(t, job, pool, Test{}, AC, "").Dialogue
	if !strings.HasPrefix(got, "< 1\n> 1\n< 2\n") || !strings.Contains(got, "\n...\n") ||
		!strings.HasSuffix(got, "< 8000\n> 8000\n") || len(got) > 4*transcriptRoom {
		t.Errorf("got %d bytes: %.40q", len(got), got)
	}
}
