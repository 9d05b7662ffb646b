package testset

import (
	"context"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// Settle returns a solution under the Python that it should be run with. PyPy is often
// older than the one that its author used, so it gives way if it cannot build the
// solution or gets it wrong on one of the first tests, and CPython does not.
// Whatever else goes wrong is left for the caller to meet.
func (s *Set) Settle(ctx context.Context, code lang.Code) lang.Code {
	const kind, firstTests = "pythons", 3
	if !code.Assumed {
		return code
	}
	pypy, err := s.builder.Read(ctx, Solution(s.Problem, code))
	if err != nil {
		return code
	}
	cpython, err := s.builder.Read(ctx, Solution(s.Problem, code.UnderCPython()))
	if err != nil {
		return code
	}
	tests := s.Tests[:min(len(s.Tests), firstTests)]
	parts := []string{pypy.Key.String(), cpython.Key.String(), s.Key}
	for _, test := range tests {
		parts = append(parts, test.Key)
	}
	key, givesWay := cache.KeyOf(parts...), false
	if !s.builder.Cache.Load(kind, key, &givesWay) {
		if givesWay, err = s.givesWay(ctx, pypy, cpython, tests); err == nil {
			s.builder.Cache.Store(kind, key, givesWay)
		}
	}
	if givesWay {
		return code.UnderCPython()
	}
	return code
}

func (s *Set) givesWay(ctx context.Context, pypy, cpython *lang.Source, tests []Test) (bool, error) {
	limits := config.Limits{Time: config.Duration(2 * time.Second)}.Over(s.Problem.Limits).Over(s.builder.Config.Limits)
	try := func(source *lang.Source, test Test) (runner.Verdict, error) {
		program, err := s.builder.Build(ctx, source)
		if err != nil || program.Failure != "" {
			return runner.CE, err
		}
		result, err := s.Job(program, limits).Run(ctx, s.builder.Pool, test.ForRunner())
		return result.Verdict, err
	}
	for _, test := range tests {
		switch first, err := try(pypy, test); {
		case err != nil:
			return false, err
		case first == runner.CE, first == runner.RE, first == runner.WA:
			second, err := try(cpython, test)
			return err == nil && (second == runner.AC || first == runner.CE && second != runner.CE), err
		case first != runner.AC:
			return false, nil
		}
	}
	return false, nil
}
