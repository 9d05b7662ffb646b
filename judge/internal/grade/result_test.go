package grade

import (
	"slices"
	"testing"
	"time"

	"cairn/runner"
)

func TestResultHasTheFirstFailureAndTheGreatestFigures(t *testing.T) {
	var r Result
	r.add(TestResult{Name: "1", Outcome: Outcome{Verdict: runner.AC, Time: 9, Memory: 1, NearLimit: true}}, true)
	r.add(TestResult{Name: "ignored", Outcome: Outcome{Verdict: runner.RE}}, false)
	r.add(TestResult{Name: "2", Outcome: Outcome{Verdict: runner.WA, Time: 1, Memory: 1, Message: "first"}}, true)
	r.add(TestResult{Name: "3", Outcome: Outcome{Verdict: runner.TLE, Time: 5, Memory: 7, Message: "second", Retimed: true}}, true)
	r.add(TestResult{Name: "4", Outcome: Outcome{Verdict: runner.AC}}, true)
	want := Outcome{Verdict: runner.WA, Time: 9, Memory: 7, Message: "first", Retimed: true, NearLimit: true}
	if r.Outcome != want || r.FailedTest != "2" || r.Passed() != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestFigureOverALimitNeverReadsAsTheLimit(t *testing.T) {
	got := []float64{milliseconds(time.Second), milliseconds(time.Second + 1), float64(kibibytes(1024)), float64(kibibytes(1025))}
	if !slices.Equal(got, []float64{1000, 1000.001, 1, 2}) {
		t.Errorf("got %v", got)
	}
}
