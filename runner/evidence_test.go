package runner

import (
	"strings"
	"testing"

	"cairn/runner/compare"
)

func TestEvidenceKeepsWhatLeadsUpToTheDifference(t *testing.T) {
	start := strings.Repeat("1 ", 5000)
	output := start + "2\n"
	m, err := compare.Rule{}.Compare(strings.NewReader(output), strings.NewReader(start+"2 3\n"))
	if err != nil {
		t.Fatal(err)
	}
	e := outcome{output: []byte(output), mismatch: m}.evidence()
	if !strings.HasPrefix(e.Output, "...") || !strings.HasSuffix(e.Output, " 1 2\n") || e.Omitted != 0 {
		t.Errorf("got %+v", e)
	}
	if e.Line != 2 || e.AnswerLine != 1 || e.AnswerColumn != len(output)+1 {
		t.Errorf("got %+v", e)
	}
}
