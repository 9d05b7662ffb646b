package grade

import (
	"strings"
	"testing"

	"cairn/judge/internal/submission"
)

func TestAnIDAndANameThatDisagreePairNobody(t *testing.T) {
	rows := func(person string) []Row {
		id, name, _ := strings.Cut(person, "=")
		return []Row{{Contestant: submission.Contestant{Key: name, Name: name, ID: id}}}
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
