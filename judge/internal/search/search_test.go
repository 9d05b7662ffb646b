package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/runner"
)

// In these tests an input is a number, and a program is the set of numbers that it fails on.

func numbered(n int) *Case { return &Case{Input: []byte(strconv.Itoa(n))} }

func numberOf(c *Case) int {
	n, _ := strconv.Atoi(string(c.Input))
	return n
}

func from(least int) func(int) bool { return func(n int) bool { return n >= least } }

func only(numbers ...int) func(int) bool {
	return func(n int) bool { return slices.Contains(numbers, n) }
}

// loopOver tries each input in turn, and shrinks by counting down while the program still fails.
func loopOver(inputs []int, programs ...func(int) bool) *Loop {
	l := &Loop{Programs: len(programs), Workers: 1, More: func(turn int) bool { return turn < len(inputs) }}
	l.Make = func(_ context.Context, turn int) (*Case, error) { return numbered(inputs[turn]), nil }
	l.Try = func(ctx context.Context, program int, c *Case) (*Failure, error) {
		for range rand.IntN(3) {
			runtime.Gosched() // so that turns overtake each other
		}
		if ctx.Err() != nil || !programs[program](numberOf(c)) {
			return nil, ctx.Err()
		}
		return &Failure{Case: c, Result: runner.Result{Verdict: runner.WA}}, nil
	}
	l.Shrink = func(_ context.Context, f *Failure) (*Failure, error) {
		n := numberOf(f.Case)
		for n > 0 && programs[f.Program](n-1) {
			n--
		}
		return &Failure{Case: numbered(n), Result: f.Result}, nil
	}
	return l
}

// story runs a loop. "9>5:0,2" is an input, what it shrank to, and the programs that it exposes.
func story(ctx context.Context, l *Loop) string {
	findings, err := l.Run(ctx)
	var words []string
	for _, found := range findings {
		var exposed []string
		for _, f := range found.Failures() {
			exposed = append(exposed, strconv.Itoa(f.Program))
		}
		words = append(words, fmt.Sprintf("%s>%s:%s", found.Original.Input, found.Shrunk.Input, strings.Join(exposed, ",")))
	}
	return fmt.Sprintf("%v, %v pass after %d turns, %v", words, l.Passing(), l.Turns(), err)
}

func TestLoop(t *testing.T) {
	inputs := []int{1, 9, 3, 20, 7}
	broken := errors.New("broken")
	answerBut := func(n int, err error) func(context.Context, *Case) (bool, error) {
		return func(_ context.Context, c *Case) (bool, error) {
			if numberOf(c) == n {
				return false, err
			}
			return true, nil
		}
	}
	for name, c := range map[string]struct {
		programs []func(int) bool
		change   func(*Loop)
		want     string
	}{
		"nothing fails": {[]func(int) bool{only()}, nil, "[], [0] pass after 5 turns, <nil>"},
		"it ends when all are exposed": {[]func(int) bool{from(5)}, nil,
			"[9>5:0], [] pass after 2 turns, <nil>"},
		"a shrunk input goes to the others": {[]func(int) bool{from(5), only(5), from(15)}, nil,
			"[9>5:0,1 20>15:2], [] pass after 4 turns, <nil>"},
		"one that the shrunk input misses is shrunk for itself": {[]func(int) bool{from(5), from(8)}, nil,
			"[9>5:0 9>8:1], [] pass after 2 turns, <nil>"},
		"recheck": {[]func(int) bool{from(5), from(15)}, func(l *Loop) { l.Recheck = true },
			"[9>5:0 20>15:1,0], [] pass after 4 turns, <nil>"},
		"an input with no answer is passed over": {[]func(int) bool{from(5)},
			func(l *Loop) { l.Answer = answerBut(9, nil) }, "[20>5:0], [] pass after 4 turns, <nil>"},
		"an error keeps the findings before it": {[]func(int) bool{from(5), from(15)},
			func(l *Loop) { l.Answer = answerBut(3, broken) }, "[9>5:0], [1] pass after 3 turns, broken"},
		"a distrusted reference gives neither an error nor a WA": {[]func(int) bool{from(5)}, func(l *Loop) {
			l.Answer = answerBut(9, broken)
			l.Distrust = func(c *Case) bool { return numberOf(c) >= 9 }
		}, "[7>5:0], [] pass after 5 turns, <nil>"},
		"an input that was seen is passed over": {[]func(int) bool{from(5)},
			func(l *Loop) { l.Seen = map[string]bool{hashOf(numbered(9)): true} }, "[20>5:0], [] pass after 4 turns, <nil>"},
	} {
		l := loopOver(inputs, c.programs...)
		if c.change != nil {
			c.change(l)
		}
		if got := story(t.Context(), l); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestFindingsDoNotDependOnWorkers(t *testing.T) {
	found := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		inputs := random.Perm(60)
		var programs []func(int) bool
		for range 1 + random.IntN(6) {
			least, most := random.IntN(70), random.IntN(6)
			programs = append(programs, func(n int) bool { return least <= n && n <= least+most })
		}
		want := story(t.Context(), loopOver(inputs, programs...))
		found += strings.Count(want, ":")
		for _, workers := range []int{2, 7} {
			l := loopOver(inputs, programs...)
			l.Workers, l.Seen = workers, map[string]bool{}
			if got := story(t.Context(), l); got != want {
				t.Fatalf("seed %d, %d workers:\n got %s\nwant %s", seed, workers, got, want)
			}
		}
	}
	if found < 200 {
		t.Errorf("only %d findings were compared", found)
	}
}

func TestLoopEndsWhenNewInputsRunOut(t *testing.T) {
	l := loopOver(nil, only())
	l.Seen = map[string]bool{}
	l.More = func(turn int) bool { return turn < 100*SizeCycle }
	l.Make = func(_ context.Context, turn int) (*Case, error) { return numbered(turn % 3), nil }
	if _, err := l.Run(t.Context()); err != nil || l.Tried() != 3 || l.Turns() > 3*SizeCycle {
		t.Errorf("tried %d inputs in %d turns, with the error %v", l.Tried(), l.Turns(), err)
	}
}

func TestAnInterruptedLoopKeepsItsFindings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l := loopOver([]int{9, 1, 20}, from(5), from(15))
	l.Answer = func(_ context.Context, c *Case) (bool, error) {
		if numberOf(c) == 1 {
			cancel()
		}
		return true, nil
	}
	if got, want := story(ctx, l), "[9>5:0], [1] pass after 1 turns, context canceled"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// countDown offers each smaller number until one passes.
type countDown struct{}

func (countDown) Shrink(ctx context.Context, input []byte, fails func([]byte) bool) ([]byte, error) {
	n := numberOf(&Case{Input: input})
	for ctx.Err() == nil && n > 0 && fails(numbered(n-1).Input) {
		n--
	}
	return numbered(n).Input, nil
}

func TestShrinkerTrustsOnlyRealFailures(t *testing.T) {
	for name, c := range map[string]struct {
		hangsFrom int // 0 for no guess
		time      time.Duration
		want      string
	}{
		"no guess":        {0, time.Hour, "40 after 61 checks, cut short: false"},
		"a right guess":   {40, time.Hour, "40 after 1 checks, cut short: false"},
		"a hopeful guess": {10, time.Hour, "40 after 9 checks, cut short: false"},
		"no time":         {0, 0, "100 after 0 checks, cut short: true"},
	} {
		checks := 0
		s := Shrinker{Method: countDown{}, Time: c.time, Fails: func(_ context.Context, candidate *Case) *Failure {
			checks++
			if numberOf(candidate) < 40 {
				return nil
			}
			return &Failure{Case: candidate}
		}}
		if c.hangsFrom > 0 {
			s.Hangs = func(_ context.Context, candidate *Case) bool { return numberOf(candidate) >= c.hangsFrom }
		}
		best, cutShort := s.Shrink(t.Context(), &Failure{Case: numbered(100)})
		if got := fmt.Sprintf("%s after %d checks, cut short: %v", best.Input, checks, cutShort); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
