package grade

import (
	"context"
	"fmt"
	"slices"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file judges a submission that is the tests' outputs.

// outputs stand in a [testRuns] for its program.
type outputs struct {
	byTest map[string]testset.Data // by the test's name
	limit  config.Size
}

// openOutputs takes copies of them. Each test's key then covers its output too.
func (j *Job) openOutputs(ctx context.Context, code lang.Code) error {
	set, limits, err := j.tests(ctx)
	if err != nil {
		return err
	}
	handed := &outputs{byTest: map[string]testset.Data{}, limit: limits.Output}
	tests, hashes := slices.Clone(set.Tests), []string{}
	for i := range tests {
		test := &tests[i]
		if path := evaluate.OutputFile(code.Path, i); userfile.Exists(path) {
			if handed.byTest[test.Name], err = set.HandedIn(ctx, path, code.Encoding, test); err != nil {
				return err
			}
		}
		hashes = append(hashes, handed.byTest[test.Name].Hash)
		test.Key = cache.KeyOf(test.Key, test.Name, hashes[i]).String()
	}
	j.result.SourceHash = cache.KeyOf(hashes...).String()
	j.runs = &testRuns{
		builder: j.grader.Builder, set: set, tests: tests, outputs: handed, rerun: j.grader.Rerun,
		results: map[string]runner.Result{}, faults: map[string]error{},
	}
	return nil
}

// lacks reports whether outputs were handed in, but none for a test.
func (o *outputs) lacks(test testset.Test) bool { return o != nil && o.byTest[test.Name].Hash == "" }

// checkOutputs is [runner.Job.RunAll] for outputs, but for going on past a failure. Each
// result is stored alone, and serves whoever else hands in the same.
func (t *testRuns) checkOutputs(ctx context.Context, tests []testset.Test) ([]runner.Result, error) {
	results, fresh := make([]runner.Result, len(tests)), make([]bool, len(tests))
	more := func(i int) bool { return i < len(tests) }
	tried, _, err := inorder.First(ctx, t.builder.Pool.Slots(), 0, more,
		func(ctx context.Context, i int) (_ *struct{}, err error) {
			results[i], fresh[i], err = t.checkOutput(ctx, tests[i])
			return nil, err
		})
	t.ran = t.ran || slices.Contains(fresh, true)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return results[:tried-1], err
	}
	return results, nil
}

func (t *testRuns) checkOutput(ctx context.Context, test testset.Test) (result runner.Result, fresh bool, _ error) {
	if t.outputs.lacks(test) {
		return evaluate.MissingOutput(test.TestRules), false, nil
	}
	key := cache.KeyOf(t.builder.Judge, t.set.Key, test.Key, fmt.Sprint(t.outputs.limit))
	if !t.rerun && t.builder.Cache.Load(checksKind, key, &result) {
		return result, false, nil
	}
	output := t.outputs.byTest[test.Name]
	content, err := output.Open()
	if err != nil {
		return result, true, err
	}
	defer content.Close()
	if result, err = t.set.CheckOutput(ctx, test.ForRunner(), content, output.Size, t.outputs.limit); err == nil {
		t.builder.Cache.Store(checksKind, key, result)
	}
	return result, true, err
}
