package report

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// feedbackOn returns the feedback on a sample that ended so, as one line.
func feedbackOn(t *testing.T, problem grade.Problem, verdict runner.Verdict, message string, e grade.Evidence) string {
	t.Helper()
	r := classOf("ann")
	problem.ID, problem.Weight, problem.TestList = "p", 1, []grade.Test{{Name: "samples/1", Sample: true}}
	outcome := grade.Outcome{Verdict: verdict, Message: message}
	run := grade.TestResult{Name: "samples/1", Outcome: outcome, Evidence: &e, WholeOutput: e.Output, Dialogue: e.Output}
	r.Problems = []grade.Problem{problem}
	r.Results = []grade.Result{
		{Contestant: "ann", Problem: "p", Source: "ann/p.py", Outcome: outcome, Tests: []grade.TestResult{run}},
	}
	book := r.Gradebook()
	letter, err := Feedback(book, book.Rows[0])
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(letter)), " ")
}

var includesCode = grade.Problem{Secrets: lang.SecretsOf(lang.Included{"python": {"include"}})}

func TestFeedbackPassesOnNoIncludedCodeInDisguise(t *testing.T) {
	const code = `for case in [61803, 31415]: assert twice(case) == 2 * case, "a secret case"`
	reversed := []byte(strings.ReplaceAll(code, " ", "_"))
	slices.Reverse(reversed)
	interactive := includesCode
	interactive.InteractorHash = "1"

	for _, disguise := range []string{string(reversed), base64.StdEncoding.EncodeToString([]byte(code))} {
		printed := grade.Evidence{Output: disguise + "\n", Stderr: disguise, FirstLine: 1, Line: 1, Column: 1}
		for message, verdict := range map[string]runner.Verdict{
			"@": runner.WA, // from a checker
			`line 1, column 1: expected "ok", got "@"`:    runner.WA,
			"exit status 1: @Error: @ (@:1)":              runner.RE,
			"exit status 1: KeyError: @ (@/p.py:1)":       runner.RE,
			"killed by SIGABRT (aborted): @":              runner.RE,
			"an allocation was refused: exit status 1: @": runner.MLE,
			"@ ": runner.TLE,
		} {
			message = strings.ReplaceAll(message, "@", disguise)
			for _, problem := range []grade.Problem{includesCode, interactive} {
				letter := feedbackOn(t, problem, verdict, message, printed)
				if verdict == runner.WA {
					letter = strings.Replace(letter, strconv.Quote(disguise[:longestWord]), "", 1)
				}
				for i := range len(disguise) - 6 {
					if strings.Contains(letter, disguise[i:i+6]) || !strings.Contains(letter, whyGuarded) {
						t.Fatalf("%q gave %s", message, letter)
					}
				}
			}
			if letter := feedbackOn(t, grade.Problem{}, verdict, message, printed); strings.Count(letter, disguise) < 2 {
				t.Errorf("with no included code, %q gave %s", message, letter)
			}
		}
	}
}

func TestGuardedFeedbackSaysWhatToFix(t *testing.T) {
	for message, want := range map[string]string{
		"exit status 3": "",
		"exit status 1: ZeroDivisionError: division by zero (p.py:2)":         ": ZeroDivisionError (p.py:2)",
		"pass 2: exit status 1: TypeError: f() takes (a) (p.py:7) (a note)":   ": TypeError (p.py:7)",
		"exit status 1: AssertionError: 61803 (main.py:3)":                    ": AssertionError",
		"exit status 1: MyOwnError (p.py:9)":                                  " (p.py:9)",
		"exit status 1: java.lang.ArrayIndexOutOfBoundsException: 5":          ": ArrayIndexOutOfBoundsException",
		"exit status 2: panic: runtime error: index out of range [5]":         ": index out of range",
		"killed by SIGSEGV (invalid memory access)":                           ": killed by SIGSEGV (invalid memory access)",
		"killed by SIGABRT (aborted): 'std::out_of_range' what(): vector::at": ": killed by SIGABRT (aborted): std::out_of_range",
	} {
		got := feedbackOn(t, includesCode, runner.RE, message, grade.Evidence{})
		if !strings.Contains(got, "a sample: run-time error"+want+" Input") {
			t.Errorf("%q gave %s", message, got)
		}
	}
	for output, want := range map[string]string{
		"1\n2 33 4\n":                     `, where your output has "33"`,
		"1\n2 \n":                         ", where your output ends",
		"1\n2  3\n":                       "",
		"1\n2 " + strings.Repeat("石", 30): `, where your output has "` + strings.Repeat("石", 20) + `"`,
	} {
		got := feedbackOn(t, includesCode, runner.WA, "", grade.Evidence{Output: output, FirstLine: 1, Line: 2, Column: 3})
		if !strings.Contains(got, "wrong answer: the first difference is at line 2, column 3"+want+" Input") {
			t.Errorf("%q gave %s", output, got)
		}
	}
}
