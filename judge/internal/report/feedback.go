package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file writes what a student is told.
//
// A program can put a hidden test's input into anything that it prints, its exit
// status, and its time and memory; a checker can quote it; and a test's name can
// give it away. So of a test that is no sample, feedback has only the number and
// the verdict. A result's own message is used only for a CE, which comes before
// any test. Hints come from the source, and tell of the runs only whether any printed
// something. The teacher's notes are left out too: they may be about others.

var verdictWords = map[runner.Verdict]string{
	runner.AC: "accepted", runner.WA: "wrong answer", runner.TLE: "time limit exceeded",
	runner.MLE: "memory limit exceeded",
	runner.OLE: "output limit exceeded", runner.RE: "run-time error", runner.CE: "compile error",
}

// Feedback returns the plain text that one contestant may be given.
func Feedback(book grade.Gradebook, row grade.Row) ([]byte, error) {
	p := &page{Style: Style{Width: 80}}
	title := "Feedback for " + row.Name
	if row.ID != "" {
		title += " (" + row.ID + ")"
	}
	fmt.Fprintln(p, text.Safe(title))
	if row.Pending > 0 {
		fmt.Fprintf(p, "Total so far: %s, with %s still to be judged\n",
			outOf(row.Total, book.Total), text.Count(row.Pending, "problem"))
	} else {
		fmt.Fprintln(p, "Total:", outOf(row.Total, book.Total))
	}
	if penalty := book.LatePenalty; penalty != nil && *penalty > 0 && slices.ContainsFunc(row.Cells, isLate) {
		fmt.Fprintf(p, "Late work loses %s%% of its score for each day begun.\n", exact(*penalty))
	} else if row.Late && penalty == nil {
		fmt.Fprintln(p, "The course site marks this submission as late. The scores here take no account of that.")
	}
	for i, problem := range book.Problems {
		title := problem.ID
		if problem.Title != "" && problem.Title != problem.ID {
			title += ": " + problem.Title
		}
		p.section(text.Safe(title))
		if err := p.problemFeedback(problem, row.Cells[i]); err != nil {
			return nil, err
		}
	}
	p.filesLeftOut(row)
	return p.Bytes(), nil
}

func (p *page) section(title string) {
	p.heading(title)
	fmt.Fprintln(p, strings.Repeat("=", min(widest(title), p.Width)))
}

func (p *page) problemFeedback(problem grade.Problem, cell grade.Cell) error {
	result, weight := cell.Result, ""
	if problem.Weight != 1 {
		weight = ", with a weight of " + exact(problem.Weight)
	}
	scoreLines := fmt.Sprintf("Score: %s%s\n", outOf(cell.Score(), problem.Total), weight)
	if a := cell.Adjustment; a != nil && len(a.Changes()) > 0 {
		scoreLines += "Adjusted: " + a.Account() + "\n"
	}
	wanted := "program"
	if problem.OutputOnly {
		wanted = "output"
	}
	switch {
	case cell.SetByHand() && !cell.Judged():
		fmt.Fprintf(p, "Graded: by hand\n%s", scoreLines)
		return nil
	case cell.Unjudged != nil && cell.Unjudged.Unmatched:
		p.paragraph("", 0, "There is no score yet, as some work could not be matched to a person, and it may be yours.")
		return nil
	case cell.Unread():
		name := text.Safe(filepath.Base(cell.Unjudged.Source))
		p.paragraph("", 0, "There is no score yet, as "+name+" was not graded. The reason is at the end of this file.")
		return nil
	case cell.Pending():
		p.paragraph("", 0,
			"Your submission was received, but could not be judged. That is not your fault, and it has no score yet.")
		return nil
	case result == nil:
		fmt.Fprintf(p, "No %s was found for this problem.\nScore: %s%s\n", wanted, outOf(0, problem.Total), weight)
		return nil
	}
	fmt.Fprintf(p, "Graded: %s (%s)\n",
		text.Safe(filepath.Base(result.Source)), text.Safe(cmp.Or(result.Toolchain, result.Language)))
	for _, remark := range result.Remarks() {
		p.paragraph("Note: ", 4, text.Safe(remark))
	}
	usual := limitWords(result.TimeLimit, result.MemoryLimit)
	if slices.ContainsFunc(problem.TestList, func(test grade.Test) bool { return test.TimeLimit > 0 }) {
		usual += "; some tests have their own"
	}
	if !problem.OutputOnly {
		fmt.Fprintln(p, "Limits:", usual)
	}
	fmt.Fprintf(p, "Verdict: %s (%s)\n%s", verdictWords[result.Verdict], result.Verdict, scoreLines)
	if result.Verdict == runner.CE {
		return p.compileError(problem, result)
	}
	p.hints(result.Hints)
	p.groupScores(result, problem.TestList)

	ran := map[string]grade.TestResult{}
	for _, test := range result.Tests {
		ran[test.Name] = test
	}
	p.testVerdicts(problem.TestList, ran)
	withheld := false
	for i, test := range problem.TestList {
		run, ok := ran[test.Name]
		if !ok || !test.Sample || run.Verdict == runner.AC {
			continue
		}
		message, interactive := run.Message, problem.InteractorHash != ""
		if problem.Secrets != nil {
			message = guardedMessage(result, run)
			withheld = true
		}
		p.gap()
		p.paragraph("", 0, fmt.Sprintf("Test %d, a sample: %s", i+1, message))
		if err := p.sample(test, interactive); err != nil {
			return err
		}
		if !withheld {
			p.printed(run, interactive)
		}
	}
	if withheld {
		p.gap()
		p.paragraph("", 0, whyGuarded)
	}
	return nil
}

func limitWords(milliseconds float64, kibibytes int64) string {
	return fmt.Sprintf("%sms, %s", exact(milliseconds), config.Size(kibibytes<<10))
}

func (p *page) compileError(problem grade.Problem, result *grade.Result) error {
	const title = "Compiler's message"
	if problem.Secrets == nil {
		p.block(title, result.Message, "")
		return nil
	}
	secrets, err := problem.Secrets()
	if err != nil {
		return err
	}
	p.block(title, secrets.From(result.Code).Compilers(result.Message), "")
	p.gap()
	p.paragraph("", 0, "Your files are built with some of the problem's own, whose lines and values are "+
		"left out here. If a message points into one of those, compare your names, parameters and results "+
		"with the statement.")
	return nil
}

// groupScores names the groups that have hidden tests or points, reached or not.
func (p *page) groupScores(result *grade.Result, tests []grade.Test) {
	first := true
	for group := range result.Overall.Group.All {
		total := score.Total(group)
		isHidden := func(i int) bool { return !tests[i].Sample }
		if group.Name == "" || total == 0 && !slices.ContainsFunc(group.Tests(), isHidden) {
			continue
		}
		if first {
			p.gap()
		}
		first = false
		outcome, points := "not judged, as an earlier group failed", 0.0
		i := slices.IndexFunc(result.Groups, func(g score.Result) bool { return g.Group == group })
		if i >= 0 && result.Groups[i].Needs == "" {
			outcome, points = verdictWords[result.Groups[i].Verdict], result.Groups[i].Score
		}
		if total > 0 || points != 0 {
			outcome += ", score " + outOf(points, total)
		}
		fmt.Fprintf(p, "Group %s: %s\n", text.Safe(group.Name), outcome)
	}
}

// testVerdicts gives a line to each run of tests of one kind and one verdict.
func (p *page) testVerdicts(tests []grade.Test, ran map[string]grade.TestResult) {
	describe := func(test grade.Test) string {
		kind, verdict := "hidden", "not run"
		if test.Sample {
			kind = "sample"
		}
		if run, ok := ran[test.Name]; ok {
			verdict = verdictWords[run.Verdict]
			if run.Missing {
				verdict = "no output was handed in"
			}
			if run.TimeLimit > 0 {
				kind += "; " + limitWords(run.TimeLimit, run.MemoryLimit)
			}
		}
		return fmt.Sprintf("(%s): %s", kind, verdict)
	}
	p.gap()
	for first, last := 0, 0; first < len(tests); first = last + 1 {
		for last = first; last+1 < len(tests) && describe(tests[last+1]) == describe(tests[first]); {
			last++
		}
		if first == last {
			fmt.Fprintln(p, "Test", first+1, describe(tests[first]))
		} else {
			fmt.Fprintf(p, "Tests %d-%d %s\n", first+1, last+1, describe(tests[first]))
		}
	}
}

func (p *page) sample(test grade.Test, interactive bool) error {
	p.extras(test.Args, test.Files)
	for i, file := range []testset.Data{test.Input, test.Answer} {
		data, err := file.Start(grade.LongestShown + 1)
		if err != nil {
			return err
		}
		if len(data) > 0 || !interactive {
			p.block([]string{"Input", "Expected output"}[i], string(data), "")
		}
	}
	return nil
}

// printed shows a run's output and standard error.
func (p *page) printed(run grade.TestResult, interactive bool) {
	evidence := cmp.Or(run.Evidence, &grade.Evidence{})
	title := "Your output"
	if interactive {
		title = "Dialogue (> your program, < the judge)"
	}
	if run.WholeOutput != "" || !evidence.Cut {
		p.block(title, cmp.Or(run.WholeOutput, evidence.Output), "")
	} else {
		p.block(title, evidence.Output, fmt.Sprintf(", in part, from line %d", evidence.FirstLine))
	}
	const keptOfStderr = 2 << 10
	if len(evidence.Stderr) >= keptOfStderr {
		p.block("Your standard error", evidence.Stderr, ", its end")
	} else if evidence.Stderr != "" {
		p.block("Your standard error", evidence.Stderr, "")
	}
}

// block indents a text and does not wrap it, so it cannot pass for the judge's words.
func (p *page) block(title, body, extent string) {
	if len(body) > grade.LongestShown {
		body, extent = body[:grade.LongestShown], ", its first "+config.Size(grade.LongestShown).String()
	}
	if p.gap(); body == "" {
		fmt.Fprintf(p, "%s: nothing\n", title)
		return
	}
	fmt.Fprintf(p, "%s%s:\n", title, extent)
	for _, line := range splitLines(body) {
		fmt.Fprintln(p, "    "+text.SafeLines(line))
	}
}

// filesLeftOut gives files by their last names: their folders are the teacher's.
func (p *page) filesLeftOut(row grade.Row) {
	if len(row.Skipped) > 0 {
		p.section("Files that were not graded")
	}
	for _, file := range row.Skipped {
		p.paragraph("", 4, text.Safe(filepath.Base(file.Path)+": "+row.Why(file)))
	}
}
