package grade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/runner/compare"
)

// A Problem records how a problem was graded, for an appeal. Its limits are before
// any language's factors.
type Problem struct {
	ID        string  `json:"id"`
	Title     string  `json:"title"`
	Tests     int     `json:"tests"`
	Total     float64 `json:"total"` // 0 if there is no bound
	TimeLimit float64 `json:"time_limit_ms"`
	Memory    int64   `json:"memory_limit_kib"`
	Output    int64   `json:"output_limit_kib"`
	Threads   int     `json:"thread_limit"`
	// Weight multiplies the score in a contestant's total.
	Weight float64 `json:"weight"`
	// OutputOnly reports that contestants hand in outputs, to which only Output applies.
	OutputOnly bool `json:"output_only,omitempty"`
	// Picked gives it a place in the gradebook even if nobody submitted to it.
	Picked bool `json:"-"`
	// Args name it to another command.
	Args []string `json:"-"`

	// The rest is set only if a submission was judged on it.

	// Compare is how outputs are compared where no program does it, and whether any exit status will do.
	Compare        string `json:"compare,omitempty"`
	CheckerHash    string `json:"checker_sha256,omitempty"`
	InteractorHash string `json:"interactor_sha256,omitempty"`
	// ScoringHash changes when the way from tests' results to a score does.
	ScoringHash string `json:"scoring_sha256,omitempty"`
	TestList    []Test `json:"test_list,omitempty"` // in judging order
	// Format is its input format, if it states one.
	Format *inputspec.Spec `json:"-"`
	// Secrets reads the code that it includes, if any, until the command ends.
	Secrets func() (*lang.Secrets, error) `json:"-"`

	// outlineHash is what an older judge gave as ScoringHash for the same scoring.
	outlineHash string
}

// A Test is one of a problem's tests, as programs were given it.
type Test struct {
	Name       string `json:"name"`
	Sample     bool   `json:"sample"`
	InputHash  string `json:"input_sha256"`
	AnswerHash string `json:"answer_sha256"`
	// Args and the names of its data Files come with the input. ExtrasHash covers both.
	Args       []string `json:"args,omitempty"`
	Files      []string `json:"files,omitempty"`
	ExtrasHash string   `json:"extras_sha256"`
	OwnLimits
	// Input and Answer can be read until the command ends.
	Input  testset.Data `json:"-"`
	Answer testset.Data `json:"-"`
}

// describe returns what it can beside an error, which says why the problem is
// broken. It makes the tests only if a submission was judged on them.
func (g *Grader) describe(ctx context.Context, entry problem.Entry, judged bool) (Problem, error) {
	if entry.Err != nil {
		return g.describeStated(&problem.Task{ID: entry.ID}, 0), entry.Err
	}
	p := entry.Problem
	record := g.describeStated(&p.Task, len(p.Tests))
	record.Title, record.Args = p.Title, entry.Args
	if !judged {
		return record, nil
	}
	set, final, err := g.Prepare(ctx, p)
	if err != nil {
		return record, err
	}
	record.setLimits(final)
	record.Format, record.Secrets = p.Format, lang.SecretsOf(p.Included)
	for _, test := range set.Tests {
		record.TestList = append(record.TestList, describeTest(test, final))
	}
	if set.Kind.Compares() {
		record.Compare = describeRule(p.Rule)
	}
	if p.Conditions.AnyExitStatus {
		record.Compare = strings.TrimPrefix(record.Compare+", any exit status", ", ")
	}
	if record.CheckerHash, err = hashOf(ctx, set, p.Checker); err != nil {
		return record, err
	}
	if record.InteractorHash, err = hashOf(ctx, set, p.Interactor); err != nil {
		return record, err
	}
	root := g.root(&p.Task, len(p.Tests))
	record.outlineHash = score.OutlineHash(root)
	record.ScoringHash, err = score.Hash(&p.Task, p.TestRules(), root, func(grader lang.Code) (string, error) {
		source, err := g.Builder.Read(ctx, set.Tool(grader).Code)
		if err != nil {
			return "", err
		}
		return source.Hash, nil
	})
	return record, err
}

func describeTest(test testset.Test, usual config.Limits) Test {
	record := Test{
		Name: test.Name, Sample: test.Sample,
		Args: test.Args, Files: slices.Sorted(maps.Keys(test.Files)), ExtrasHash: test.ExtrasHash,
		InputHash: test.Input.Hash, AnswerHash: test.Answer.Hash, Input: test.Input, Answer: test.Answer,
	}
	if own := test.Limits.Over(usual); own != usual {
		record.OwnLimits = OwnLimits{milliseconds(time.Duration(own.Time)), kibibytes(int64(own.Memory))}
	}
	return record
}

func hashOf(ctx context.Context, set *testset.Prepared, checker *problem.Checker) (string, error) {
	if checker == nil {
		return "", nil
	}
	built, err := set.Tool(checker.Code).Build(ctx)
	if err != nil {
		return "", err
	}
	return built.Source.Hash, nil
}

// describeStated returns what is known before the tests are made.
func (g *Grader) describeStated(task *problem.Task, tests int) Problem {
	record := Problem{
		ID: task.ID, Tests: tests, Total: score.Total(g.root(task, tests)), Weight: g.weightOf(task), Picked: g.Picked,
	}
	record.OutputOnly = evaluate.KindOf(task).TakesOutputs
	record.setLimits(g.Limits.Over(task.Limits).Over(g.Builder.Config.Limits))
	return record
}

func (p *Problem) setLimits(limits config.Limits) {
	p.TimeLimit = milliseconds(time.Duration(limits.Time))
	p.Memory = kibibytes(int64(limits.Memory))
	p.Output = kibibytes(int64(limits.Output))
	p.Threads = int(limits.Threads)
}

func (g *Grader) weightOf(p *problem.Task) float64 {
	for _, weights := range []map[string]config.Weight{g.Weights, g.Builder.Config.Weights} {
		if weight, ok := weights[p.ID]; ok {
			return float64(weight)
		}
	}
	if weight := p.Scoring.Over(g.Builder.Config.Scoring).Weight; weight != nil {
		return float64(*weight)
	}
	return 1
}

func describeRule(rule compare.Rule) string {
	words := string(cmp.Or(rule.Mode, compare.Tokens))
	if rule.Mode == compare.Floats || rule.Mode == compare.Numbers && rule.Absolute+rule.Relative > 0 {
		words += fmt.Sprintf(", absolute error %g, relative error %g", rule.Absolute, rule.Relative)
	}
	if rule.IgnoreCase {
		words += ", ignoring case"
	}
	if rule.SameSpace {
		words += ", same white space"
	}
	return words
}
