package grade

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"cairn/judge/internal/text"
)

// An Adjustment is what lateness and the teacher make of one contestant's judged score
// for a problem. Scores are before weighting.
type Adjustment struct {
	Contestant string `json:"contestant"`
	Problem    string `json:"problem"`
	// Judged is nil for work that is not judged, and 0 if nothing was submitted.
	Judged *float64 `json:"judged"`
	// DaysLate counts the days begun since the deadline, of which ExtraDays cost nothing.
	// DaysStated reports that the teacher gave the count, and not the course site.
	DaysLate   int  `json:"days_late,omitempty"`
	DaysStated bool `json:"days_stated,omitempty"`
	ExtraDays  int  `json:"extra_days,omitempty"`
	// Penalty is the points that the other days cost.
	Penalty float64 `json:"penalty,omitempty"`
	// Set is a score that the teacher gave. It is final, so it comes with no Penalty.
	Set *float64 `json:"set,omitempty"`
	// Note is the teacher's own, and is never shown to the contestant.
	Note string `json:"note,omitempty"`
	// Score is the result, or nil while there is none.
	Score *float64 `json:"score"`
}

// Changes words each step from the judged score to the result, without the note.
func (a Adjustment) Changes() (steps []string) {
	switch late := text.Count(a.DaysLate, "day") + " late"; {
	case a.DaysStated && a.DaysLate == 0:
		steps = append(steps, "counted as on time")
	case a.DaysStated:
		steps = append(steps, "counted as "+late)
	case a.DaysLate > 0:
		steps = append(steps, late)
	}
	if a.ExtraDays > 0 {
		steps = append(steps, text.Count(a.ExtraDays, "extra day"))
	}
	if a.Penalty > 0 {
		steps = append(steps, "penalty "+Points(a.Penalty))
	}
	if a.Set != nil {
		steps = append(steps, "set by hand")
	}
	return steps
}

// Account gives the judged score, each change and the result, without the note, as in
// "judged 80, 2 days late, penalty 16, result 64".
func (a Adjustment) Account() string {
	steps := append([]string{notJudged}, a.Changes()...)
	if a.Judged != nil {
		steps[0] = "judged " + Points(*a.Judged)
	}
	if a.Score != nil {
		steps = append(steps, "result "+Points(*a.Score))
	}
	return strings.Join(steps, ", ")
}

// String is the account with the note, for the teacher.
func (a Adjustment) String() string {
	if a.Note == "" {
		return a.Account()
	}
	return fmt.Sprintf("%s (%s)", a.Account(), a.Note)
}

// Points writes a score with at most two decimals.
func Points(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
}
