package testset

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// Limits returns the limits for contestants: those given, over the problem's,
// over the workspace's. It derives the time limit of a problem that says to. A test's
// own limits lie over the result, unless they are [Overridden].
func (s *Prepared) Limits(ctx context.Context, given config.Limits) (limits config.Limits, err error) {
	limits = given.Over(s.Problem.Limits)
	if limits.Time == 0 && s.Problem.Timing != nil {
		limits.Time, err = s.derived.Get(ctx, struct{}{}, func() (config.Duration, error) { return s.derive(ctx) })
	}
	return limits.Over(s.builder.Config.Limits), err
}

// Overridden returns the tests without those of their own limits that given replaces.
func Overridden(tests []Test, given config.Limits) []Test {
	if given.Time == 0 && given.Memory == 0 {
		return tests
	}
	tests = slices.Clone(tests)
	for i, test := range tests {
		left := test.Limits
		if given.Time != 0 {
			left.Time = 0
		}
		if given.Memory != 0 {
			left.Memory = 0
		}
		if left != test.Limits {
			tests[i].Limits, tests[i].Key = left, cache.KeyOf(test.Key, fmt.Sprint(left)).String()
		}
	}
	return tests
}

// Highest returns the most that any test allows, where those with no limits of their
// own have the usual ones.
func (s *Set) Highest(usual config.Limits) (highest config.Limits) {
	if len(s.Tests) == 0 {
		return usual
	}
	for _, test := range s.Tests {
		highest = higher(highest, test.Limits.Over(usual))
	}
	return highest
}

// longestPace is the time limit of a solution that sets the pace.
const longestPace = config.Duration(30 * time.Second)

func (s *Prepared) derive(ctx context.Context) (config.Duration, error) {
	p, stated := s.Problem, s.builder.Config.StatedLimits.Time
	if stated > 0 && !slices.ContainsFunc(p.Solutions, func(s problem.Solution) bool { return s.SetsPace }) {
		return stated, nil
	}
	paces := make([]time.Duration, len(p.Solutions))
	err := inorder.Do(ctx, s.builder.Pool.Slots(), len(paces), func(ctx context.Context, i int) (err error) {
		if p.Solutions[i].SetsPace {
			paces[i], err = s.pace(ctx, p.Solutions[i])
		}
		return err
	})
	slowest := slices.Max(append(paces, 0))
	if err == nil && slowest == 0 {
		err = fault.Of(p.Dir, "states no time limit, and has no accepted solution that runs here to derive one from").
			WithFix("give --time-limit")
	}
	steps := math.Ceil(float64(slowest) * p.Timing.Multiplier / float64(p.Timing.Resolution))
	return config.Duration(max(steps, 1) * float64(p.Timing.Resolution)), err
}

// pace returns a solution's longest run before any that passes a limit, or 0 if
// it cannot run here. The figure is stored, so that the limit stays the same
// from one command to the next. That goes for --rerun too: a submission that is
// judged again must meet the limit that the others met.
func (s *Prepared) pace(ctx context.Context, solution problem.Solution) (longest time.Duration, err error) {
	const kind = "paces"
	code := solution.Code
	source, err := s.builder.Read(ctx, s.Problem.Solution(code))
	if missing := new(lang.MissingError); errors.As(err, &missing) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	limits := config.Limits{Time: longestPace}.Over(s.Problem.Limits).Over(s.builder.Config.Limits)
	parts := []string{source.Key.String(), s.Key, Processor(), fmt.Sprint(source.Toolchain.Scale(limits))}
	var tests []runner.Test
	for i, test := range s.Tests {
		if !slices.Contains(parts, test.Key) && (solution.PaceTests == nil || slices.Contains(solution.PaceTests, i)) {
			parts, tests = append(parts, test.Key), append(tests, test.ForRunner())
		}
	}
	key := cache.KeyOf(parts...)
	if s.builder.Cache.Load(kind, key, &longest) {
		return longest, nil
	}
	defer s.bar.Doing("timing " + code.Path)()
	program, err := s.builder.Build(ctx, source)
	if err != nil || program.Failure != "" {
		return 0, err
	}
	timed := s.Solution(program, code.Path, limits)
	timed.Job.Program.Snapshot = nil // its few milliseconds could raise everyone's limit by a step
	for _, test := range tests {
		result, err := timed.Run(ctx, test)
		if err != nil {
			return 0, err
		}
		if result.Verdict == runner.TLE || result.Verdict == runner.MLE || result.Verdict == runner.OLE {
			break
		}
		longest = max(longest, result.Time, 1)
	}
	s.builder.Cache.Store(kind, key, longest)
	return longest, nil
}

// Processor keeps apart the timings of machines that share a home folder.
var Processor = sync.OnceValue(func() string {
	if file, err := os.Open("/proc/cpuinfo"); err == nil {
		defer file.Close()
		for lines := bufio.NewScanner(file); lines.Scan(); {
			if line := lines.Text(); strings.HasPrefix(line, "model name") || strings.HasPrefix(line, "CPU part") {
				return line
			}
		}
	}
	host, _ := os.Hostname()
	return host
})
