package grade

import (
	"strings"
	"testing"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
)

func TestAnIDAndANameThatDisagreePairNobody(t *testing.T) {
	rows := func(person string) []Row {
		id, name, _ := strings.Cut(person, "=")
		return []Row{{Contestant: intake.Contestant{Key: name, Name: name, ID: id}}}
	}
	for now, same := range map[string]bool{
		"7=Ann Lee-Ray": true, "007=Ann Lee": true, "=Ann Lee": true, "Participant 3=Ann Lee": true,
		"7=Bob Ray": false, "8=Ann Lee": false,
	} {
		if pairs := pairRows(rows("7=Ann Lee"), rows(now)); (len(pairs) == 1) != same {
			t.Errorf("%s: %d pairs", now, len(pairs))
		}
	}
}

func TestAnOlderReportHasTheSameScoring(t *testing.T) {
	const released = "43a9c4bcae8c38b24082b93e2d0fcda41a63d260dd87d1268a48c69ebedd86c5" // of all-or-nothing scoring out of 100
	was := Problem{ScoringHash: released}
	for shared, want := range []int{0, 1} {
		root := problem.Flat("", []int{0}, 100, shared == 1)
		hash, _ := score.Hash(new(problem.Task), make([]problem.TestRules, 1), root, nil)
		if got := differences(was, Problem{ScoringHash: hash, outlineHash: score.OutlineHash(root)}); len(got) != want {
			t.Errorf("got %v, want %d differences", got, want)
		}
	}
}
