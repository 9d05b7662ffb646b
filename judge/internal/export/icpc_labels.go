package export

import (
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file states a label in the format's terms. Where the two differ, it
// promises less and never more, so a solution that meets its label here meets it
// in the package.

// A promise is about a submission's tests, or some of them.
type promise struct {
	Permitted []string  `yaml:"permitted,omitempty,flow"`
	Required  []string  `yaml:"required,omitempty,flow"`
	Score     []float64 `yaml:"score,omitempty,flow"`
	Message   string    `yaml:"message,omitempty"`
	Timed     *bool     `yaml:"use_for_time_limit,omitempty"`
}

var (
	everyVerdict = []string{"AC", "WA", "TLE", "RTE"}
	onlyAccepted = []string{"AC"}
)

func (p *promise) permit(words []string) {
	if p.Permitted != nil && len(words) > 0 {
		words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(p.Permitted, word) })
	}
	if len(words) > 0 {
		p.Permitted = words
	}
}

func (p *promise) require(words []string) {
	if len(words) > 0 && (p.Required == nil || len(words) < len(p.Required)) {
		p.Required = words
	}
}

// firstFailure promises what follows from the verdict of the first failing test.
func (p *promise) firstFailure(verdicts []runner.Verdict) {
	if words := icpc.WordsFor(verdicts...); slices.Equal(words, onlyAccepted) {
		p.permit(words)
	} else if !slices.Contains(words, "AC") {
		p.require(words)
	}
}

// about returns the promise about the tests that a key matches, or with "" about all.
func (s *submission) about(key string) *promise {
	if key == "" {
		return &s.promise
	}
	if s.Parts[key] == nil {
		s.Parts[key] = new(promise)
	}
	return s.Parts[key]
}

// margin keeps a score off the end of an open range.
const margin = 1e-6

func (w *icpcWriter) promisesOf(solution problem.Solution) *submission {
	s := &submission{Parts: map[string]*promise{}}
	for _, e := range solution.Expect {
		if slices.Contains(slices.Concat(e.Verdict, e.Required, e.GroupVerdict), runner.CE) {
			w.fail(fault.Of(solution.Path, "is labelled CE, and the format cannot expect a submission not to build").
				WithFix("remove it"))
		}
		s.firstFailure(e.Verdict)
		if e.Permitted != nil || e.Required != nil || e.Remark != "" {
			p := s.about(w.patternOf(e.Tests))
			p.permit(icpc.WordsFor(e.Permitted...))
			p.require(icpc.WordsFor(e.Required...))
			p.Message += e.Remark
		}
		var tests []int
		if e.Group != nil && e.Group != w.problem.Groups {
			tests = e.Group.Tests()
		}
		if e.GroupVerdict != nil && !w.plan.lenient {
			s.about(w.patternOf(tests)).firstFailure(e.GroupVerdict)
		}
		switch parts := w.plan.parts[e.Group]; {
		case e.Score == nil:
		case w.Target == Legacy && tests != nil: // it promises nothing of a group
		case w.Package.Type == PassFail && tests == nil:
			w.promiseWithoutScore(&s.promise, rangeOf(*e.Score, w.plan.total))
		case w.Package.Type == PassFail:
		case tests == nil || len(parts) == len(w.plan.secret):
			s.Score = rangeOf(*e.Score, w.plan.total)
		case len(parts) == 1 && parts[0].dir != "":
			s.about(parts[0].dir).Score = rangeOf(*e.Score, parts[0].score)
		default:
			w.fail(fault.Of(solution.Path,
				"is labelled with a score in the group %s, which is not one group of the package", e.Group.Name).
				WithFix("remove that label"))
		}
	}
	// What is WA for a partial score is accepted there, with less than the total.
	if w.acceptsPartial() && slices.Contains(s.Required, "WA") {
		s.Required = nil
		if s.Score == nil {
			s.Score = []float64{0, problem.Tidy(w.plan.total - margin)}
		}
	}
	if s.Permitted == nil && s.Required == nil && s.Score == nil {
		s.Permitted = everyVerdict
	}
	if !solution.SetsPace && s.Permitted != nil && !slices.Contains(s.Permitted, "TLE") {
		s.Timed = new(false)
	}
	return s
}

// promiseWithoutScore states a score as what it says about the verdict.
func (w *icpcWriter) promiseWithoutScore(p *promise, score []float64) {
	// An ICPC checker accepts what it gives a partial score, and groups may leave a
	// test out of the score.
	if w.judges.mayScore && !w.judges.rejectsPartial() {
		return
	}
	if score[1] < w.plan.total {
		p.require([]string{"WA", "TLE", "RTE"})
	} else if score[0] >= w.plan.total && w.problem.Groups == nil {
		p.permit(onlyAccepted)
	}
}

func rangeOf(r problem.Range, most float64) []float64 {
	low, high := min(max(r.Low, 0), most), min(r.High, most)
	if !math.IsInf(r.Low, 0) && r.Low > most {
		low, high = r.Low, r.Low // and it will miss, as it does here
	}
	// A label such as 33.33 stands for a score as reports round it.
	if rounding := 0.005; low == high && low != math.Trunc(low) {
		low, high = max(low-rounding, 0), high+rounding
	}
	if r.LowOpen && r.Low >= 0 {
		low += margin
	}
	if r.HighOpen {
		high -= margin
	}
	return []float64{problem.Tidy(low), problem.Tidy(high)}
}

// patternOf returns the key for some tests, or "" for all.
func (w *icpcWriter) patternOf(tests []int) string {
	if tests == nil || len(tests) == len(w.problem.Tests) {
		return ""
	}
	var paths []string
	left := slices.Clone(tests)
	for _, p := range w.plan.folders() {
		if slices.Equal(p.tests, tests) {
			return p.dir
		}
		for i, test := range p.tests {
			if at := slices.Index(left, test); at >= 0 {
				paths = append(paths, p.paths[i])
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	if len(paths) == 1 {
		return paths[0]
	}
	return "{" + strings.Join(paths, ",") + "}"
}

func (w *icpcWriter) folderFor(s *submission) string {
	switch {
	case slices.Equal(s.Permitted, onlyAccepted) && (s.Score == nil || s.Score[1] >= w.plan.total):
		return icpc.AcceptedFolder
	case len(s.Required) == 1 && icpc.FailureFolders[s.Required[0]] != "":
		return icpc.FailureFolders[s.Required[0]]
	case s.Required != nil && !slices.Contains(s.Required, "AC"):
		return icpc.RejectedFolder
	case s.Score != nil && s.Score[1]-s.Score[0] < 0.011:
		return "score_" + number(problem.Tidy((s.Score[0]+s.Score[1])/2))
	case s.Score != nil && s.Score[0] > 0 && s.Score[1] < w.plan.total:
		return icpc.PartialFolder
	case s.Score != nil && s.Score[1] < w.plan.total:
		return "less_than_full"
	}
	return "mixed"
}
