package grade

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file chooses the one program that counts of all that a contestant has for a problem.

// A Rival is a program that is not counted. It has no score if it could not be
// judged, which only full marks for another make harmless.
type Rival struct {
	Source string `json:"source"`
	Mark
}

// An attempt is one program's result, or the reason that it has none.
type attempt struct {
	name   string
	files  []string // of a program that has several
	result *Result  // shared by a team
	skip   error
	full   bool // it is accepted, and no score is higher
}

func (a attempt) isKnown() bool { return a.skip == nil && a.result.Verdict != runner.JE }

func (a attempt) mark() Mark {
	if a.skip != nil {
		return Mark{Verdict: notJudged}
	}
	return *Cell{Result: a.result}.mark()
}

// compare is positive if a did better than b. Both must be known.
func (a attempt) compare(b attempt) int {
	rank := func(r *Result) int {
		switch r.Verdict {
		case runner.AC:
			return 1
		case runner.CE:
			return -1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.result.Score, b.result.Score), cmp.Compare(rank(a.result), rank(b.result)),
		cmp.Compare(a.result.Passed(), b.result.Passed()))
}

// replaces reports whether a program with more of its folder counts in place of the
// same program with less. It does unless it does worse, or fails in the same way.
func (a attempt) replaces(smaller attempt) bool {
	if !a.isKnown() || a.full {
		return true
	}
	if !smaller.isKnown() {
		return false
	}
	if order := a.compare(smaller); order != 0 {
		return order > 0
	}
	return a.result.Verdict != runner.CE && a.result.Message != smaller.result.Message
}

// A decision is what a submission adds to a report: a result or else its lack, and
// the files that were left out in judging.
type decision struct {
	result   *Result
	unjudged *Unjudged
	skipped  []intake.Skipped
}

// choose counts the best of a submission's programs.
func choose(s intake.Submission, work Work, attempts []attempt) (d decision) {
	best := decisive(attempts, len(s.Doubts) > 0)
	switch {
	case best < 0:
		doubt := s.Doubts[0]
		d.unjudged = &Unjudged{
			Contestant: s.Contestant, Problem: s.Problem, Source: doubt.Path, Reason: doubt.Reason,
			Unread: doubt.Contestant == "", Unmatched: doubt.Contestant != "", Work: work,
		}
	case attempts[best].skip != nil:
		a := attempts[best]
		d.unjudged = &Unjudged{Contestant: s.Contestant, Problem: s.Problem, Source: a.name, Reason: a.skip.Error()}
		d.unjudged.Work = work
	default:
		d.result = new(*attempts[best].result)
		d.result.Contestant, d.result.Work = s.Contestant, work
	}
	for i, a := range attempts {
		if d.result != nil {
			if i == best {
				continue
			}
			d.result.Rivals = append(d.result.Rivals, Rival{a.name, a.mark()})
		}
		why := d.whyNot(a)
		for _, path := range append([]string{a.name}, a.files...) {
			d.skipped = append(d.skipped, intake.Skipped{Path: path, Reason: why, Contestant: s.Contestant})
			why = "no graded program uses it"
		}
	}
	return d
}

// decisive returns the attempt that decides the mark, or -1 if a file in doubt does.
// Short of full marks, the best is known only if nothing else might do better.
func decisive(attempts []attempt, hasDoubts bool) int {
	best := -1
	for i, a := range attempts {
		if a.isKnown() && (best < 0 || a.compare(attempts[best]) > 0) {
			best = i
		}
	}
	unknown := slices.IndexFunc(attempts, func(a attempt) bool { return !a.isKnown() })
	switch {
	case best >= 0 && attempts[best].full:
		return best
	case unknown >= 0:
		return unknown
	case hasDoubts:
		return -1
	}
	return best
}

// whyNot says why an attempt is not counted. Students read it, so it has no message.
func (d decision) whyNot(a attempt) string {
	if a.skip != nil {
		return a.skip.Error()
	}
	got := "it could not be judged"
	if a.isKnown() {
		got = fmt.Sprintf("it got %s and a score of %.6g", a.result.Verdict, a.result.Score)
	}
	switch {
	case d.unjudged != nil:
		return fmt.Sprintf("%s, but %s is not judged and might do better", got, d.unjudged.Source)
	case d.result.Verdict == runner.JE:
		return fmt.Sprintf("%s, but %s is not judged and might do better", got, d.result.Source)
	}
	return fmt.Sprintf("%s; %s is graded instead, as the best program counts", got, d.result.Source)
}

// collect makes a report's lists from the decisions, and the files that were skipped
// before judging. Each file is listed once: in a result, or as skipped.
func collect(decisions []decision, before []intake.Skipped) ([]Result, []Unjudged, []intake.Skipped) {
	results, unjudged := make([]Result, 0, len(decisions)), []Unjudged{}
	listed := map[string]bool{}
	for _, d := range decisions {
		if d.unjudged != nil {
			unjudged = append(unjudged, *d.unjudged)
			continue
		}
		results = append(results, *d.result)
		listed[d.result.Source] = true
		for _, path := range d.result.Sources {
			listed[path] = true
		}
	}
	skipped := append([]intake.Skipped{}, before...)
	skipped = slices.DeleteFunc(skipped, func(file intake.Skipped) bool { return listed[file.Path] })
	for _, d := range decisions {
		for _, file := range d.skipped {
			if !listed[file.Path] {
				skipped = append(skipped, file)
				listed[file.Path] = true
			}
		}
	}
	slices.SortFunc(skipped, func(a, b intake.Skipped) int { return text.NaturalCompare(a.Path, b.Path) })
	return results, unjudged, skipped
}

// Remarks says what is unusual about the program that is counted.
func (r Result) Remarks() (remarks []string) {
	if len(r.Rivals) > 0 && r.Verdict != runner.JE {
		remarks = append(remarks, r.choice())
	}
	if r.NoSource {
		remarks = append(remarks, "a built executable, with no source to read")
	}
	return remarks
}

func (r Result) choice() string {
	// Programs may differ only in their folders, and those above are the teacher's.
	top := filepath.Dir(r.Source)
	for _, rival := range r.Rivals {
		for top != filepath.Dir(top) && !strings.HasPrefix(rival.Source, top+"/") {
			top = filepath.Dir(top)
		}
	}
	var others []string
	for _, rival := range r.Rivals {
		others = append(others, strings.TrimPrefix(rival.Source, top+"/")+": "+rival.Verdict)
	}
	return fmt.Sprintf("the best of %d programs counts, %s (%s)",
		len(r.Rivals)+1, strings.TrimPrefix(r.Source, top+"/"), strings.Join(others, ", "))
}
