package testset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file proves a convention that was guessed. In another one, a checker's exit
// status or its arguments mean something else, and every verdict is wrong.

// Junk is an output that is right for no test.
const Junk = "junk ?! qzxj\n#~ not an answer\n"

// guessed returns the interactor or else the checker, if its convention is a guess.
func (s *Prepared) guessed() *problem.Checker {
	for _, judge := range []*problem.Checker{s.Kind.Reader, s.Kind.Decider} {
		if judge != nil && judge.HowToState != "" {
			return judge
		}
	}
	return nil
}

// A guess is one proof under way.
type guess struct {
	*Prepared
	judge *problem.Checker
	tests []Test // a few small ones
	// refusals counts the wrong outputs that got a verdict other than full marks.
	refusals int
}

// proveConvention is conclusive if a wrong output was seen to lose marks.
func (s *Prepared) proveConvention(ctx context.Context, judge *problem.Checker) (conclusive bool, err error) {
	g := &guess{Prepared: s, judge: judge}
	// An empty output is right where the answer is empty.
	tests := s.bySize(func(t Test) bool { return !t.Answer.IsBlank() })
	if len(tests) == 0 {
		tests = s.bySize(func(Test) bool { return true })
	}
	g.tests = tests[:min(len(tests), few)]
	steps := []func(context.Context) error{g.trySenseless, g.tryWrongAnswers, g.tryRightAnswers, g.tryOrder}
	if s.Kind.Dialogue {
		steps = []func(context.Context) error{g.trySenseless, g.tryNumbers, g.tryReference}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return false, err
		}
	}
	return g.refusals > 0, nil
}

func (g *guess) refute(format string, args ...any) error {
	fix := "correct it, or " + g.judge.HowToState
	return g.unsound(g.judge.Path, fix, "%s %s, when called in the %s convention, which is only a guess",
		g.judge.Path, fmt.Sprintf(format, args...), g.judge.Convention)
}

// askWrong judges an output that is not the answer. With an interactor, a program prints it.
func (g *guess) askWrong(ctx context.Context, test Test, output string) (r reply, err error) {
	if g.Kind.Dialogue {
		job := g.Judging()
		job.Program = runner.Program{Args: []string{"/bin/sh", "-c", `printf %s "$0"`, output}}
		job.Limits = g.Judges.Interactor.Limits
		r, err = g.replyOf(job.Run(ctx, g.builder.Pool, test.ForRunner()))
	} else {
		r, err = g.ask(ctx, g.Judging(), test, DataOf(output))
	}
	if r.losesMarks() {
		g.refusals++
	}
	return r, err
}

func (g *guess) trySenseless(ctx context.Context) error {
	if err := g.tryOutput(ctx, "an empty output", ""); err != nil {
		return err
	}
	return g.tryOutput(ctx, "a senseless output", Junk)
}

// tryNumbers is for an interactor that fails only on what it cannot read.
func (g *guess) tryNumbers(ctx context.Context) error {
	return g.tryOutput(ctx, "an output of nothing but 2000000011", strings.Repeat("2000000011\n", 100))
}

// tryOutput refutes a checker that accepts a wrong output where it accepts the
// answer. Where answers are not outputs, any one test may allow anything, so it
// must accept that output on all of them.
func (g *guess) tryOutput(ctx context.Context, name, output string) error {
	everywhere := true
	for i, test := range slices.Concat(g.tests, g.Tests) {
		if !everywhere && (i >= len(g.tests) || g.Kind.Dialogue) {
			return nil
		}
		r, err := g.askWrong(ctx, test, output)
		if err != nil {
			return err
		}
		everywhere = everywhere && r.kind == accepted
		if r.kind != accepted || test.Answer.IsBlank() || g.Kind.Dialogue {
			continue
		}
		if r, err = g.ask(ctx, g.Judging(), test, test.Answer); err != nil {
			return err
		}
		if r.kind == accepted {
			return g.refute("accepts %s on %s", name, test.Name)
		}
	}
	if everywhere {
		return g.refute("accepts %s on every test", name)
	}
	return nil
}

var (
	digits    = memo.Regexp(`[0-9]+`)
	figures   = memo.Regexp(`[-+.]|[0-9]+e?`)
	lastUnits = memo.Regexp(`(?s)^((?:.*[^0-9.])?[0-9]*)([0-9])(.*)$`)
)

// longestAltered is as much of an answer as is read to make a wrong one.
const longestAltered = 1 << 20

// alter returns other outputs than an answer: those that keep its form, and those
// that a checker may be unable to read.
func alter(answer, another string) (near, far []string) {
	if part := lastUnits().FindStringSubmatch(answer); part != nil {
		near = append(near, part[1]+string(part[2][0]^1)+part[3]) // off by one
	} else if another == answer {
		another = strings.Replace(answer, strings.TrimSpace(answer), "x", 1)
	}
	far = []string{digits().ReplaceAllString(answer, "2000000011"), digits().ReplaceAllString(answer, "0")}
	if len(strings.Fields(another)) == len(strings.Fields(answer)) {
		return append(near, another), far
	}
	return near, append(far, another)
}

// printed returns what the checker prints about an output, read as a score. The message
// has the words that it says on either stream, without numbers.
func (g *guess) printed(ctx context.Context, test Test, output string) (reply, error) {
	asCMS, checker := g.Judging(), *g.Judges.Checker
	checker.Convention, checker.Doubt = runner.CMS, nil
	asCMS.Checker = &checker
	answer := test.Answer
	test.Answer = DataOf(output) // which keeps the files in testlib's order
	r, err := g.ask(ctx, asCMS, test, answer)
	r.message = figures().ReplaceAllString(r.message, "")
	return r, err
}

// tryWrongAnswers is for a checker that fails only on what it cannot read, and reports
// on the rest by printing. An altered answer may be right, so accepting one counts only
// with a low score, or if none of the same form is rejected.
func (g *guess) tryWrongAnswers(ctx context.Context) error {
	var passed string
	var rejectsNear, rejectsAny, remarks bool
	for i, test := range g.tests {
		others := slices.Concat(g.tests[i:], g.tests, g.Tests)
		differs := func(t Test) bool { return t.Answer.Hash != test.Answer.Hash }
		other := others[max(0, slices.IndexFunc(others, differs))]
		answer, _ := test.Answer.Start(longestAltered)
		another, _ := other.Answer.Start(longestAltered)
		usual, err := g.printed(ctx, test, string(answer))
		if err != nil {
			return err
		}
		near, far := alter(string(answer), string(another))
		for j, wrong := range slices.Concat(near, far) {
			if wrong == string(answer) {
				continue
			}
			r, err := g.askWrong(ctx, test, wrong)
			if err != nil {
				return err
			}
			if r.losesMarks() {
				rejectsNear, rejectsAny = rejectsNear || j < len(near), true
			}
			if r.kind != accepted {
				continue
			}
			if r, err = g.printed(ctx, test, wrong); err != nil {
				return err
			}
			if usual.kind == accepted && r.losesMarks() {
				return g.refute("accepts an output on %s for which it prints a low score", test.Name)
			}
			passed = test.Name
			remarks = remarks || r.message != usual.message
		}
		if rejectsNear && usual.kind != accepted {
			return nil
		}
	}
	if passed != "" && !rejectsNear && (remarks || !rejectsAny) {
		return g.refute("accepts an altered answer to %s, and rejects none of the same form", passed)
	}
	return nil
}

// tryRightAnswers refutes a checker that rejects what is right. A stored answer may
// be only a note for it, so rejecting that takes more proof.
func (g *guess) tryRightAnswers(ctx context.Context) error {
	rejects := false
	for _, test := range g.tests {
		r, err := g.ask(ctx, g.Judging(), test, test.Answer)
		switch {
		case err != nil:
			return err
		case r.kind != refused:
		case test.Origin.Answer == "":
			return g.refute("rejects the output of %s on %s (%s)", g.Problem.Reference.Path, test.Name, r.message)
		case strings.HasPrefix(strings.ToLower(r.message), "usage"):
			return g.refute("wants other arguments (%s)", r.message)
		default:
			rejects = true
		}
	}
	if !rejects {
		return nil
	}
	// The answer is in two of the three files, and the input takes the place of each.
	for _, inputIsOutput := range []bool{true, false} {
		passes := 0
		for _, test := range g.tests {
			moved, output := test, test.Answer
			moved.Input = test.Answer
			if inputIsOutput {
				output = test.Input
			} else {
				moved.Answer = test.Input
			}
			r, err := g.ask(ctx, g.Judging(), moved, output)
			if err != nil {
				return err
			}
			if r.kind == accepted && !test.Answer.IsBlank() {
				passes++
			}
		}
		if passes == len(g.tests) {
			return g.refute("accepts the answer to %s only with its files in another order", g.tests[0].Name)
		}
	}
	return g.tryReference(ctx)
}

func (g *guess) tryReference(ctx context.Context) error {
	var last reply
	for _, test := range g.tests {
		var err error
		if last, err = g.askAboutReference(ctx, test); err != nil || last.kind != refused {
			return err
		}
	}
	return g.refute("rejects %s on each test that was tried (%s)", g.Problem.Reference.Path, last.message)
}

// tryOrder refutes a checker that takes the output for the answer. Such a one reads
// only the start of the output, and finds fault with the rest of the answer.
func (g *guess) tryOrder(ctx context.Context) error {
	for _, test := range g.bySize(func(t Test) bool { return t.Answer.Size <= longestAltered }) {
		answer, _ := test.Answer.Bytes()
		start, _, found := strings.Cut(strings.TrimSpace(string(answer)), "\n")
		if !found {
			start, _, found = strings.Cut(start, " ")
		}
		if !found {
			continue
		}
		spoilt, swapped := DataOf(start+"\n"+Junk), test
		r, err := g.ask(ctx, g.Judging(), test, spoilt)
		if err != nil || r.kind != accepted {
			return err
		}
		swapped.Answer = spoilt
		if r, err = g.ask(ctx, g.Judging(), swapped, test.Answer); err != nil || r.kind == accepted {
			return err
		}
		return g.refute("checks all of the answer to %s and only the start of an output, as if each were the other",
			test.Name)
	}
	return nil
}
