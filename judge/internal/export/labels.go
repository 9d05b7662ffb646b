package export

import (
	"math"
	"slices"
	"strings"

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
	everyVerdict     = []string{"AC", "WA", "TLE", "RTE"}
	onlyAccepted     = []string{"AC"}
	folders          = map[string]string{"WA": "wrong_answer", "TLE": "time_limit_exceeded", "RTE": "run_time_error"}
	usuallyPermitted = map[string][]string{"wrong_answer": {"AC", "WA"}, "time_limit_exceeded": {"AC", "TLE"}, "run_time_error": {"AC", "RTE"}}
)

// wordsFor returns the format's verdicts, in its order. It has no MLE or OLE.
func wordsFor(verdicts []runner.Verdict) []string {
	words := map[runner.Verdict]string{runner.AC: "AC", runner.WA: "WA", runner.TLE: "TLE", runner.RE: "RTE", runner.MLE: "RTE", runner.OLE: "RTE"}
	return slices.DeleteFunc(slices.Clone(everyVerdict), func(word string) bool {
		return !slices.ContainsFunc(verdicts, func(v runner.Verdict) bool { return words[v] == word })
	})
}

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
	if words := wordsFor(verdicts); slices.Equal(words, onlyAccepted) {
		p.permit(words)
	} else if !slices.Contains(words, "AC") {
		p.require(words)
	}
}

// hair keeps a score off the end of an open range.
const hair = 1e-6

func (j *job) promisesOf(solution problem.Solution) *submission {
	s := &submission{Parts: map[string]*promise{}}
	about := func(tests []int) *promise {
		key := j.patternOf(tests)
		if key == "" {
			return &s.promise
		} else if s.Parts[key] == nil {
			s.Parts[key] = new(promise)
		}
		return s.Parts[key]
	}
	for _, e := range solution.Expect {
		if slices.Contains(slices.Concat(e.Verdict, e.Required, e.GroupVerdict), runner.CE) {
			j.faultf("%s is labelled CE, and the format cannot expect a submission not to build: remove it", solution.Path)
		}
		s.firstFailure(e.Verdict)
		if e.Permitted != nil || e.Required != nil || e.Remark != "" {
			p := about(e.Tests)
			p.permit(wordsFor(e.Permitted))
			p.require(wordsFor(e.Required))
			p.Message += e.Remark
		}
		var tests []int
		if e.Group != nil && e.Group != j.p.Groups {
			tests = e.Group.Tests()
		}
		if e.GroupVerdict != nil && !j.plan.lenient {
			about(tests).firstFailure(e.GroupVerdict)
		}
		switch parts := j.plan.parts[e.Group]; {
		case e.Score == nil:
		case j.Package.Type == PassFail && tests == nil:
			j.promiseWithoutScore(&s.promise, rangeOf(*e.Score, j.plan.total))
		case j.Package.Type == PassFail:
		case tests == nil || len(parts) == len(j.plan.secret):
			s.Score = rangeOf(*e.Score, j.plan.total)
		case len(parts) == 1 && parts[0].dir != "":
			if s.Parts[parts[0].dir] == nil {
				s.Parts[parts[0].dir] = new(promise)
			}
			s.Parts[parts[0].dir].Score = rangeOf(*e.Score, parts[0].score)
		default:
			j.faultf("%s is labelled with a score in the group %s, which is not one group of the package: remove that label", solution.Path, e.Group.Name)
		}
	}
	// What is WA for a partial score is accepted there, with less than the total.
	if j.acceptsPartial() && slices.Contains(s.Required, "WA") {
		if s.Required = nil; s.Score == nil {
			s.Score = []float64{0, problem.Tidy(j.plan.total - hair)}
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
func (j *job) promiseWithoutScore(p *promise, score []float64) {
	// An ICPC checker accepts what it gives a partial score, and groups may leave a
	// test out of the score.
	if j.judges.mayScore && !j.judges.rejectsPartial() {
		return
	}
	if score[1] < j.plan.total {
		p.require([]string{"WA", "TLE", "RTE"})
	} else if score[0] >= j.plan.total && j.p.Groups == nil {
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
		low += hair
	}
	if r.HighOpen {
		high -= hair
	}
	return []float64{problem.Tidy(low), problem.Tidy(high)}
}

// patternOf returns the key for some tests, or "" for all.
func (j *job) patternOf(tests []int) string {
	if tests == nil || len(tests) == len(j.p.Tests) {
		return ""
	}
	var paths []string
	left := slices.Clone(tests)
	for _, p := range j.plan.folders() {
		if slices.Equal(p.tests, tests) {
			return p.dir
		}
		for i, test := range p.tests {
			if at := slices.Index(left, test); at >= 0 {
				paths, left = append(paths, p.paths[i]), slices.Delete(left, at, at+1)
			}
		}
	}
	if len(paths) == 1 {
		return paths[0]
	}
	return "{" + strings.Join(paths, ",") + "}"
}

func (j *job) folderFor(s *submission) string {
	switch {
	case slices.Equal(s.Permitted, onlyAccepted) && (s.Score == nil || s.Score[1] >= j.plan.total):
		return "accepted"
	case len(s.Required) == 1 && folders[s.Required[0]] != "":
		return folders[s.Required[0]]
	case s.Required != nil && !slices.Contains(s.Required, "AC"):
		return "rejected"
	case s.Score != nil && s.Score[1]-s.Score[0] < 0.011:
		return "score_" + number(problem.Tidy((s.Score[0]+s.Score[1])/2))
	case s.Score != nil && s.Score[0] > 0 && s.Score[1] < j.plan.total:
		return "partially_accepted"
	case s.Score != nil && s.Score[1] < j.plan.total:
		return "less_than_full"
	}
	return "mixed"
}
