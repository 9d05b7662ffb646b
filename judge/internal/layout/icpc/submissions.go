package icpc

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file finds the jury's submissions, and what their folders and comments
// promise.

// domjudgeVerdicts serve in comments, and as the names of folders.
var domjudgeVerdicts = map[string]verdicts{
	"CORRECT": accepted, "ACCEPTED": accepted, "WRONG-ANSWER": wrong, "NO-OUTPUT": wrong,
	"TIMELIMIT": slow, "TIME-LIMIT-EXCEEDED": slow, "RUN-ERROR": crashed, "RUN-TIME-ERROR": crashed,
	"OUTPUT-LIMIT": {runner.OLE}, "COMPILER-ERROR": {runner.CE},
}

func domjudgeVerdict(word string) verdicts {
	return domjudgeVerdicts[strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(word)), "_", "-")]
}

func (l *loader) findSubmissions() {
	rules := l.readRules(l.path("submissions", "submissions.yaml"))
	var model string
	for _, loose := range l.programsIn(l.path("submissions")) {
		folder := filepath.Base(loose.Path)
		if !userfile.IsFolder(loose.Path) {
			l.Unlabelled = append(l.Unlabelled, loose.Path)
			continue
		}
		for _, code := range l.programsIn(loose.Path) {
			s := problem.Solution{Code: l.withConstants(code), TimeBeforeOutput: true}
			s.NoScripts = true
			matched := matching(rules, folder+"/"+filepath.Base(code.Path))
			if !l.applyComments(&s, folder) {
				l.applyFolder(&s, folder, matched)
			}
			for _, r := range matched {
				l.applyRule(&s, folder, r)
				if r.get("model_solution").text() == "true" {
					model = cmp.Or(model, s.Path)
				}
			}
			s.Label = cmp.Or(s.Label, folder)
			if len(s.Expect) == 0 {
				l.Unlabelled = append(l.Unlabelled, s.Path)
			} else {
				l.Solutions = append(l.Solutions, s)
			}
		}
	}
	for _, r := range rules {
		if !r.used {
			r.warnf("no submission matches it")
		}
	}
	l.chooseReference(model)
}

// applyFolder gives a submission what its folder's name promises.
func (l *loader) applyFolder(s *problem.Solution, folder string, rules []*rule) {
	usual, known := standards[folder]
	// A rule with the folder's very name replaces the keys that it states.
	var own value
	if at := slices.IndexFunc(rules, func(r *rule) bool { return r.key == folder }); at >= 0 {
		own = rules[at].value
	}
	s.Label = usual.label
	switch given := domjudgeVerdict(folder); {
	case known && l.legacy && !own.stated():
		e := problem.Expectation{Permitted: usual.permittedInLegacy, Required: usual.required}
		if l.Groups != nil {
			// Judging goes on past a failure here, and juries label by the first.
			e.Verdict, e.Permitted = e.Permitted, nil
		}
		s.Expect = []problem.Expectation{e}
		s.SetsPace = folder == AcceptedFolder
	case known:
		l.expect(s, own, problem.Expectation{Permitted: usual.permitted, Required: usual.required})
	case folder == PartialFolder && l.scoring:
		partial := problem.Expectation{Score: &problem.Range{High: unbounded, LowOpen: true, HighOpen: true}}
		if l.Groups.NothingIfRejected {
			partial.GroupVerdict, partial.Score.Low = accepted, math.Inf(-1)
		}
		s.Label, s.Expect = "partial", []problem.Expectation{partial}
	case given != nil:
		s.Label, s.Expect = given[0].String(), []problem.Expectation{{Verdict: given}}
		s.SetsPace = given[0] == runner.AC
	}
}

var expectedComment = memo.Regexp(`(?i)@EXPECTED_(?:RESULTS|SCORE)@: *([\w., \t-]*)`)

// applyComments reads DOMjudge's @EXPECTED_RESULTS@ and @EXPECTED_SCORE@, and
// reports whether they stand in place of the folder's name. Verdicts do not count
// in the format's four oldest folders.
func (l *loader) applyComments(s *problem.Solution, folder string) (replace bool) {
	official := folder == AcceptedFolder || slices.Contains(slices.Collect(maps.Values(FailureFolders)), folder)
	var expected problem.Expectation
	var given verdicts
	var labels []string
	for _, file := range l.filesIn(s.Path) {
		data, _ := userfile.ReadStart(file, largestSettings)
		if !strings.Contains(strings.ToUpper(string(data)), "@EXPECTED_") {
			continue
		}
		for _, match := range expectedComment().FindAllStringSubmatch(string(text.Decode(data)), -1) {
			if score, err := parseNumber(match[1]); err == nil {
				const rounding = 0.005 // scores are written with two decimals
				expected.Score = &problem.Range{Low: score - rounding, High: score + rounding}
				s.Label = strings.TrimSpace(match[1])
				continue
			}
			for word := range strings.SplitSeq(match[1], ",") {
				if meant := domjudgeVerdict(word); meant == nil && !official {
					s.Label = "" // such as CHECK-MANUALLY, which promises nothing
					return true
				} else if !official && !slices.Contains(given, meant[0]) {
					given, labels = append(given, meant...), append(labels, meant[0].String())
				}
			}
		}
	}
	if l.scoring && !slices.Contains(given, runner.CE) {
		expected.GroupVerdict = given
	} else {
		expected.Verdict, expected.Score = given, nil
	}
	if given == nil && expected.Score == nil {
		s.Label = ""
		return false
	}
	if official {
		l.applyFolder(s, folder, nil)
	} else if expected.Score == nil {
		s.Label = strings.Join(labels, " or ")
	}
	s.Expect = append(s.Expect, expected)
	return true
}

// fastestFirst orders languages by the likely speed of their programs.
var fastestFirst = []string{
	"cpp", "c", "rust", "go", "pascal", "java", "csharp", "kotlin", "pypy", "javascript", "python",
}

func allowsFailure(e problem.Expectation) bool {
	return e.Tests == nil && slices.ContainsFunc(e.Permitted, func(v runner.Verdict) bool { return v != runner.AC })
}

// choosePython follows the format's tools, which all run Python under PyPy. That
// matters where a Python submission was given its label, or set the limits, there.
func (l *loader) choosePython() {
	l.PyPy = slices.ContainsFunc(l.Solutions, func(s problem.Solution) bool { return s.PyPyCanRun(l.languages) })
}

// chooseReference picks the accepted submission that answers new inputs. An
// output validator may expect something other than an output as its answer.
func (l *loader) chooseReference(model string) {
	otherAnswers := l.Checker != nil && (!l.answersAreOutputs || l.scoring && l.validatorScores())
	if evaluate.KindOf(&l.Task).Dialogue || otherAnswers {
		l.SaveDir = ""
		return
	}
	best := math.MaxInt
	for _, s := range l.Solutions {
		if filepath.Base(filepath.Dir(s.Path)) != AcceptedFolder || slices.ContainsFunc(s.Expect, allowsFailure) {
			continue
		}
		language, err := s.Identify(l.languages)
		if err != nil || !slices.Contains(fastestFirst, language.ID) {
			continue
		}
		rank := 2*slices.Index(fastestFirst, language.ID) + 1
		if s.Path == model {
			rank--
		}
		if rank < best {
			best, l.Reference = rank, s.Code
		}
	}
}
