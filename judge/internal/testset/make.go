package testset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Make returns a test's data, running only what the cache lacks. The test need
// not be one of the problem's own.
func (s *Prepared) Make(ctx context.Context, spec *problem.Test) (test Test, err error) {
	test = Test{TestRules: spec.TestRules, Origin: spec}
	if test.Input, err = s.Input(ctx, spec); err != nil {
		return test, err
	}
	source := cmp.Or(spec.Input, spec.Generator.Path)
	if err := checkRecorded(spec, "input", source, test.Input, spec.Recorded.Input); err != nil {
		return test, err
	}
	if test.Files, test.ExtrasHash, err = s.DataFiles(ctx, spec); err != nil {
		return test, err
	}
	test.Key = fmt.Sprintf("%s %s %#v %q %v", test.Input.Hash, test.ExtrasHash, spec.Rule, spec.CheckerArgs, spec.OutOf)
	switch {
	case spec.Answer != "":
		test.Answer, err = copyIn(ctx, s.builder, spec.Answer, s.Problem.Encoding)
	case s.Kind.NeedsAnswers && !spec.Unanswered:
		test.Answer, err = s.answered(ctx, test)
	default:
		test.Answer = DataOf("")
	}
	if err == nil {
		err = checkRecorded(spec, "answer", s.Problem.Reference.Path, test.Answer, spec.Recorded.Answer)
	}
	test.Doubt = cmp.Or(test.Input.doubt, test.Answer.doubt)
	test.Key = cache.KeyOf(test.Key, test.Answer.Hash, test.Doubt, fmt.Sprint(spec.Limits, spec.Unanswered)).String()
	return test, err
}

// checkRecorded refuses a part of a test that is not what the setter had.
func checkRecorded(spec *problem.Test, part, source string, data Data, hash string) error {
	if spec.Recorded.File == "" || data.Hash == hash {
		return nil
	}
	return fault.Of(source, "gives %s an %s whose SHA-256 is %.12s..., where %s records %.12s...",
		spec.Name, part, data.Hash, spec.Recorded.File, hash).
		WithFix("if the problem was edited, record its hashes again; if not, use the compiler that its setter did")
}

// Input returns a test's input alone.
func (s *Prepared) Input(ctx context.Context, spec *problem.Test) (Data, error) {
	if spec.NoInput {
		return DataOf(""), nil
	}
	if spec.Input == "" {
		return s.generated(ctx, spec)
	}
	data, err := copyIn(ctx, s.builder, spec.Input, s.Problem.Encoding)
	if err != nil || spec.Header+spec.Footer == "" {
		return data, err
	}
	key := cache.KeyOf(spec.Header, data.Hash, spec.Footer)
	framed, err := store(ctx, s.builder.Cache, "files", key, func(file *os.File) error {
		body, err := data.Open()
		if err != nil {
			return err
		}
		defer body.Close()
		_, err = io.Copy(file, io.MultiReader(strings.NewReader(spec.Header), body, strings.NewReader(spec.Footer)))
		return err
	})
	framed.doubt = data.doubt
	return framed, err
}

// Generator returns the program that makes a test's input.
func (s *Prepared) Generator(spec *problem.Test) *Tool {
	if spec.Generator.Exists() {
		return s.Tool(spec.Generator)
	}
	return s.Tool(s.Problem.Generator)
}

func making(spec *problem.Test) string {
	return fmt.Sprintf("making %s with the arguments %s", spec.Name, strings.Join(spec.GeneratorArgs, " "))
}

// Generate runs the generator of a test afresh.
func (s *Prepared) Generate(ctx context.Context, spec *problem.Test, output func() (io.Writer, error)) error {
	tool := s.Generator(spec)
	program, err := tool.Build(ctx)
	if err != nil {
		return err
	}
	generator := tool.alone(program, spec.GeneratorArgs...)
	generator.Job.OutputFile = spec.GeneratedFile
	last := io.Discard
	err = mustPass(ctx, making(spec), generator, runner.Test{Output: func() (_ io.Writer, err error) {
		if last, err = output(); err == nil {
			_, err = io.WriteString(last, spec.Header)
		}
		return last, err
	}})
	if err == nil {
		_, err = io.WriteString(last, spec.Footer)
	}
	return err
}

func (s *Prepared) generated(ctx context.Context, spec *problem.Test) (Data, error) {
	tool := s.Generator(spec)
	how := fmt.Sprintf("%q %q %q %q", spec.GeneratorArgs, spec.GeneratedFile, spec.Header, spec.Footer)
	input, err := s.stored(ctx, tool, how, func(file *os.File) error {
		return s.Generate(ctx, spec, rewinder(file))
	})
	if err == nil && input.IsBlank() {
		err = fault.Of(tool.Code.Path, "printed nothing when %s", making(spec)).
			WithFix("it must write one input to standard output")
	}
	return input, err
}

func (s *Prepared) answered(ctx context.Context, test Test) (Data, error) {
	p := s.Problem
	how := fmt.Sprintf("%q %q", p.InputFile, p.OutputFile)
	if s.Kind.Transcript {
		how = s.Key
	}
	return s.stored(ctx, s.Tool(p.Solution(p.Reference)), test.Key+how, func(file *os.File) error {
		run := test.Like(test.Input.Open, nil)
		run.Output = rewinder(file)
		return s.Solve(ctx, p.Reference, "answering "+test.Name, run)
	})
}

// Solve runs one of the setter's solutions under the setter's limits. If it is
// not accepted, the error is a [Failure].
func (s *Prepared) Solve(ctx context.Context, solution lang.Code, call string, test runner.Test) error {
	tool := s.Tool(s.Problem.Solution(solution))
	program, err := tool.Build(ctx)
	if err != nil {
		return err
	}
	return mustPass(ctx, call, s.Solution(program, solution.Path, tool.Limits), test)
}

// stored returns what a tool gives on the occasion that how describes, calling
// write only if the cache lacks that.
func (s *Prepared) stored(ctx context.Context, tool *Tool, how string, write func(*os.File) error) (Data, error) {
	source, err := tool.source(ctx)
	if err != nil {
		return Data{}, err
	}
	if source.Doubt != nil {
		return Data{}, fault.In(tool.Code.Path, "%w", source.Doubt)
	}
	t := source.Toolchain
	key := cache.KeyOf(source.Key.String(), how, fmt.Sprintf("%q %q %v", t.Run, t.Env, t.Scale(tool.Limits)))
	return store(ctx, s.builder.Cache, "outputs", key, write)
}

// DataFiles returns a test's data files as programs get them, and its [Test.ExtrasHash].
func (s *Prepared) DataFiles(ctx context.Context, spec *problem.Test) (files map[string]string, hash string, _ error) {
	parts := []string{fmt.Sprintf("%q", spec.Args)}
	files = maps.Clone(spec.Files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := files[name]
		data, err := s.dataFiles.Get(ctx, path, func() (Data, error) { return s.dataFile(ctx, path) })
		if err != nil {
			return nil, "", err
		}
		files[name], parts = data.File, append(parts, name, data.Hash)
	}
	return files, cache.KeyOf(parts...).String(), nil
}

// dataFile converts text as an input is converted, unless the problem's files are meant
// as they are. Anything else stays where it is. The result has only its File and Hash.
func (s *Prepared) dataFile(ctx context.Context, path string) (Data, error) {
	hash, err := cache.HashFile(path)
	if err != nil || s.Problem.Policy.TrustsFiles {
		return Data{File: path, Hash: hash}, err
	}
	plain, err := copyText(ctx, s.builder, path, s.Problem.Encoding)
	if errors.As(err, new(text.EncodingError)) || plain.Hash == hash {
		return Data{File: path, Hash: hash}, nil
	} else if err != nil || plain.File != "" {
		return plain, err
	}
	return store(ctx, s.builder.Cache, "files", cache.KeyOf(plain.Hash), func(file *os.File) error {
		_, err := file.WriteString(plain.small)
		return err
	})
}
