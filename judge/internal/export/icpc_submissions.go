package export

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file writes submissions/.

// A submission is what submissions.yaml says about one, or about a folder.
type submission struct {
	Language string `yaml:"language,omitempty"`
	Entry    string `yaml:"entrypoint,omitempty"`
	Model    bool   `yaml:"model_solution,omitempty"`
	promise  `yaml:",inline"`
	// Parts are by group, or by a pattern of tests.
	Parts map[string]*promise `yaml:",inline"`
}

// solutions returns the labelled solutions, with the reference among them if the
// problem accepts its language.
func (w *icpcWriter) solutions() []problem.Solution {
	reference := w.problem.Reference
	isReference := func(s problem.Solution) bool { return s.Path == reference.Path }
	if !reference.Exists() || slices.ContainsFunc(w.problem.Solutions, isReference) {
		return w.problem.Solutions
	}
	if l, err := reference.Identify(w.Builder.Config.Languages); err == nil && !w.problem.Conditions.Admits(l.ID) {
		return w.problem.Solutions
	}
	accepted := []problem.Expectation{{Verdict: []runner.Verdict{runner.AC}}}
	first := problem.Solution{Code: reference, Label: "AC", Expect: accepted, SetsPace: true}
	return append([]problem.Solution{first}, w.problem.Solutions...)
}

func (w *icpcWriter) addSubmissions(ctx context.Context) {
	settings := map[string]*submission{}
	accepted := false
	for _, solution := range w.solutions() {
		s := w.promisesOf(solution)
		folder := w.folderFor(s)
		if w.Target == Legacy {
			folder = w.legacyFolder(ctx, solution, folder)
			if folder == "" {
				continue
			}
		}
		// A label promises the first failure alone, but a failure's folder permits no other.
		if usual := icpc.PermittedIn(folder); len(usual) > 1 && !slices.Equal(s.Permitted, usual) {
			settings[folder] = &submission{promise: promise{Permitted: everyVerdict}}
		}
		accepted = accepted || folder == icpc.AcceptedFolder
		s.Model = solution.Path == w.problem.Reference.Path
		settings[folder+"/"+w.addSubmission("submissions/"+folder, solution.Code, s)] = s
		w.Submissions++
	}
	if !accepted {
		w.failf("no solution is labelled right, and the format requires one: " +
			"add a reference in a language that the problem accepts, or give --reference FILE")
	}
	if w.Target != Legacy {
		w.addYAML("submissions/submissions.yaml", settings)
	}
	for _, path := range w.problem.Unlabelled {
		w.warnf("%s has no label that is known, so it is not exported: "+
			"put it in a folder that is named for the result it should get", path)
	}
}

// scriptLanguages are by the program on a script's first line.
var scriptLanguages = map[string]struct{ code, ending string }{
	"sh": {"bash", ".sh"}, "bash": {"bash", ".sh"}, "python3": {"python3", ".py"}, "perl": {"perl", ".pl"},
}

// addSubmission adds a solution's files, notes how to run it, and returns its name.
func (w *icpcWriter) addSubmission(dir string, code lang.Code, s *submission) string {
	base := filepath.Base(code.Path)
	if _, err := code.Identify(w.Builder.Config.Languages); errors.As(err, new(*lang.MissingError)) {
		// The format knows more languages than Cairn does.
		s.Language, s.Entry = code.Language, code.Entry
		if s.Language == "" && !userfile.IsFolder(code.Path) &&
			!slices.Contains(icpc.LanguageEndings, filepath.Ext(base)) {
			w.fail(fault.Of(code.Path, "is in no language that the format has").
				WithFix("remove it"))
		}
		name := w.freeName(dir, base, "solution")
		w.addCopy(dir+"/"+name, code.Path)
		return name
	}
	code.Included, code.OnlyOverlay = w.problem.Included, w.problem.OnlyOverlay
	p := w.read(code)
	if p == nil {
		return base
	}
	main, language := p.Units[0], icpc.LanguageCode(p.Language.ID)
	ending := path.Ext(p.Language.Source)
	if p.Language.Kind == config.ExecutableKind && !p.Scripted {
		script := interpreter(p.Files[main])
		tool := path.Base(script[min(1, len(script)-1)]) // after env, or else an option
		if path.Base(script[0]) != "env" {
			tool = path.Base(script[0])
		}
		language, ending = scriptLanguages[tool].code, scriptLanguages[tool].ending
	}
	if !slices.Contains(icpc.LanguageCodes, language) {
		w.fail(fault.Of(code.Path, "is in no language that the format has").
			WithFix("rewrite or remove it"))
	}
	if p.Language.ID == "pypy" {
		w.warnf("%s asks for PyPy, and the format knows only Python 3: it may be too slow there", code.Path)
	}
	stem := strings.TrimSuffix(base, filepath.Ext(base))
	// Under its own name, heapq.py would import itself.
	if p.Language.Kind == config.PythonKind &&
		p.mentions(regexp.MustCompile(`\b(import|from)\b.*\b`+regexp.QuoteMeta(stem)+`\b`)) != "" {
		stem += "_solution"
	}
	s.Entry = p.Class
	// On the JVM, a source's name is that of a class.
	if len(p.Files) == 1 && !p.Driven && (!p.Language.OnJVM() || base == main) {
		name := w.freeName(dir, stem+ending, "solution")
		if !p.Language.OnJVM() || name == main {
			w.add(dir+"/"+name, p.content(main))
			if language == "python2" || language == "perl" || !slices.Contains(icpc.LanguageEndings, ending) {
				s.Language = language
			}
			return name
		}
	}
	name := w.freeName(dir, allowedName(stem, "solution"), "solution")
	for _, inside := range p.names() {
		w.add(dir+"/"+name+"/"+inside, p.content(inside))
	}
	s.Language = language
	if !p.Language.Together {
		s.Entry = main
	}
	startsAtMain := strings.EqualFold(strings.TrimSuffix(s.Entry, ending), "main")
	if w.Target == Legacy && s.Entry != "" && !startsAtMain && !p.Driven &&
		(len(p.Files) > 1 || strings.Contains(p.Class, ".")) {
		w.warnf("%s starts at %s, which a legacy package cannot say: name that Main, or use --to icpc",
			code.Path, s.Entry)
	}
	return name
}

// checkFavoured refuses a package in which a solution's result would change
// because its language no longer has more time or memory than others.
func (w *icpcWriter) checkFavoured(ctx context.Context) {
	if w.problem.Unscaled {
		return
	}
	favoured := func(l *config.Language) bool { return l.TimeFactor > 1 || l.MemoryFactor > 1 }
	w.Favours = slices.ContainsFunc(w.Builder.Config.Languages.Sorted(), favoured)
	unscaled := *w.problem
	unscaled.Unscaled = true
	for _, s := range w.solutions() {
		language, err := s.Identify(w.Builder.Config.Languages)
		if err != nil || !favoured(language) {
			continue
		}
		after, err := w.judge(ctx, &unscaled, s, w.Exporter.Limits)
		before := after
		// What passes with less passes with more.
		if err == nil && (after.Verdict != runner.AC || w.Exporter.Limits != config.Limits{}) {
			before, err = w.judge(ctx, w.problem, s, config.Limits{})
		}
		switch {
		case errors.As(err, new(*lang.MissingError)):
			w.warnf("%s cannot run here, "+
				"so it was not tried without the extra time and memory that Cairn gives %s", s.Path, language.Name)
		case err != nil:
			w.fail(err)
		case before.Verdict != after.Verdict || before.Score != after.Score:
			w.fail(fault.Of(s.Path, "gets %s here, but would get %s in the package, "+
				"as the format has one limit for every language and Cairn gives %s more",
				outcome(before), outcome(after), language.Name).
				WithFix("choose limits that suit it with --time-limit and --memory-limit, or remove it"))
		}
	}
}

func (d *draft) judge(
	ctx context.Context, p *problem.Problem, s problem.Solution, limits config.Limits,
) (grade.Result, error) {
	defer d.Bar.Doing("running " + s.Path)()
	job, err := (&grade.Grader{Builder: d.Builder}).OpenJob(ctx, p, s.Code, s.Path, limits)
	if err != nil {
		return grade.Result{}, err
	}
	defer job.Close()
	return job.Judge(ctx, 0)
}

func outcome(r grade.Result) string {
	if r.Verdict == runner.AC || r.Score == 0 {
		return r.Verdict.String()
	}
	return fmt.Sprintf("%s with a score of %g", r.Verdict, r.Score)
}
