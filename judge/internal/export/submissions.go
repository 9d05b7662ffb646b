package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file writes submissions/.

// The format's languages, and the file endings that decide one.
var (
	languageCodes = strings.Fields(`ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang forth fortran
		fsharp gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim objectivec ocaml octave odin pascal perl
		php prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk snobol swift typescript visualbasic zig`)
	languageEndings = strings.Fields(`.adb .ads .a68 .apl .sh .c .cob .cc .cpp .cxx .C .cr .cs .d .dart .ex .erl .fth .4th .forth
		.frt .f90 .fs .ss .go .hs .java .js .jl .kt .lisp .cl .lua .mod .def .nim .m .ml .odin .pas .pm .php .pl .py2 .py .py3 .rkt
		.rb .rs .scala .sim .st .sno .swift .ts .vb .zig`)
)

func languageCode(id string) string {
	return cmp.Or(map[string]string{"python": "python3", "pypy": "python3"}[id], id)
}

// A submission is what submissions.yaml says about one, or about a folder.
type submission struct {
	Language string `yaml:"language,omitempty"`
	Entry    string `yaml:"entrypoint,omitempty"`
	Model    bool   `yaml:"model_solution,omitempty"`
	promise  `yaml:",inline"`
	// Parts are by group, or by a pattern of tests.
	Parts map[string]*promise `yaml:",inline"`
}

// solutions returns the labelled solutions, with the reference among them.
func (j *job) solutions() []problem.Solution {
	reference := j.p.Reference
	if !reference.Exists() || slices.ContainsFunc(j.p.Solutions, func(s problem.Solution) bool { return s.Path == reference.Path }) {
		return j.p.Solutions
	}
	accepted := []problem.Expectation{{Verdict: []runner.Verdict{runner.AC}}}
	return append([]problem.Solution{{Code: reference, Label: "AC", Expect: accepted, SetsPace: true}}, j.p.Solutions...)
}

func (j *job) addSubmissions() {
	settings, accepted := map[string]*submission{}, false
	for _, solution := range j.solutions() {
		s := j.promisesOf(solution)
		folder := j.folderFor(s)
		// A label promises the first failure alone, and these folders more.
		if usual := usuallyPermitted[folder]; usual != nil && !slices.Equal(s.Permitted, usual) {
			settings[folder] = &submission{promise: promise{Permitted: everyVerdict}}
		}
		accepted, s.Model = accepted || folder == "accepted", solution.Path == j.p.Reference.Path
		settings[folder+"/"+j.addSubmission("submissions/"+folder, solution.Code, s)] = s
		j.Submissions++
	}
	if !accepted {
		j.faultf("no solution is labelled right, and the format requires one: add a reference, or give --reference FILE")
	}
	j.addYAML("submissions/submissions.yaml", settings)
	for _, path := range j.p.Unlabelled {
		j.warnf("%s has no label that is known, so it is not exported: put it in a folder that is named for the result it should get", path)
	}
}

// addSubmission adds a solution's files, notes how to run it, and returns its name.
func (j *job) addSubmission(dir string, code lang.Code, s *submission) string {
	base := filepath.Base(code.Path)
	if _, err := code.Identify(j.Builder.Config.Languages); errors.As(err, new(*lang.MissingError)) {
		// The format knows more languages than Cairn does.
		info, _ := os.Stat(code.Path)
		if s.Language, s.Entry = code.Language, code.Entry; s.Language == "" && (info == nil || !info.IsDir()) && !slices.Contains(languageEndings, filepath.Ext(base)) {
			j.faultf("%s is in no language that the format has: remove it", code.Path)
		}
		name := j.freeName(dir, base, "solution")
		j.addCopy(dir+"/"+name, code.Path)
		return name
	}
	p := j.read(code)
	if p == nil {
		return base
	}
	main, language := p.Units[0], languageCode(p.Language.ID)
	ending := path.Ext(p.Language.Source)
	if p.Language.Kind == config.ExecutableKind && !p.Scripted {
		script := interpreter(p.Files[main])
		tool := path.Base(script[min(1, len(script)-1)]) // after env, or else an option
		if path.Base(script[0]) != "env" {
			tool = path.Base(script[0])
		}
		known := map[string][2]string{"sh": {"bash", ".sh"}, "bash": {"bash", ".sh"}, "python3": {"python3", ".py"}, "perl": {"perl", ".pl"}}[tool]
		language, ending = known[0], known[1]
	}
	if !slices.Contains(languageCodes, language) {
		j.faultf("%s is in no language that the format has: rewrite or remove it", code.Path)
	}
	if p.Language.ID == "pypy" {
		j.warnf("%s asks for PyPy, and the format knows only Python 3: it may be too slow there", code.Path)
	}
	stem := strings.TrimSuffix(base, filepath.Ext(base))
	// Under its own name, heapq.py would import itself.
	if p.Language.Kind == config.PythonKind && p.mentions(regexp.MustCompile(`\b(import|from)\b.*\b`+regexp.QuoteMeta(stem)+`\b`)) != "" {
		stem += "_solution"
	}
	// On the JVM, a source's name is that of a class.
	if s.Entry = p.Class; len(p.Files) == 1 && (!p.Language.OnJVM() || base == main) {
		name := j.freeName(dir, stem+ending, "solution")
		if !p.Language.OnJVM() || name == main {
			if j.add(dir+"/"+name, p.content(main)); language == "python2" || language == "perl" || !slices.Contains(languageEndings, ending) {
				s.Language = language
			}
			return name
		}
	}
	name := j.freeName(dir, allowedName(stem, "solution"), "solution")
	for _, inside := range p.names() {
		j.add(dir+"/"+name+"/"+inside, p.content(inside))
	}
	if s.Language = language; !p.Language.Together {
		s.Entry = main
	}
	return name
}

// checkFavoured refuses a package in which a solution's result would change
// because its language no longer has more time or memory than others.
func (j *job) checkFavoured(ctx context.Context) {
	if j.p.Unscaled {
		return
	}
	favoured := func(l *config.Language) bool { return l.TimeFactor > 1 || l.MemoryFactor > 1 }
	j.Favours = slices.ContainsFunc(j.Builder.Config.Languages.Sorted(), favoured)
	unscaled := *j.p
	unscaled.Unscaled = true
	grader := &grade.Grader{Builder: j.Builder}
	for _, s := range j.solutions() {
		language, err := s.Identify(j.Builder.Config.Languages)
		if err != nil || !favoured(language) {
			continue
		}
		judge := func(p *problem.Problem, limits config.Limits) (grade.Result, error) {
			defer j.Bar.Doing("running " + s.Path)()
			q, err := grader.Inquire(ctx, p, s.Code, s.Path, limits)
			if err != nil {
				return grade.Result{}, err
			}
			defer q.Close()
			return q.Judge(ctx, 0)
		}
		after, err := judge(&unscaled, j.Exporter.Limits)
		before := after
		// What passes with less passes with more.
		if err == nil && (after.Verdict != runner.AC || j.Exporter.Limits != config.Limits{}) {
			before, err = judge(j.p, config.Limits{})
		}
		switch {
		case errors.As(err, new(*lang.MissingError)):
			j.warnf("%s cannot run here, so it was not tried without the extra time and memory that Cairn gives %s", s.Path, language.Name)
		case err != nil:
			j.fault(err)
		case before.Verdict != after.Verdict || before.Score != after.Score:
			j.faultf("%s gets %s here, but would get %s in the package, as the format has one limit for every language and Cairn gives %s more: choose limits that suit it with --time-limit and --memory-limit, or remove it",
				s.Path, outcome(before), outcome(after), language.Name)
		}
	}
}

func outcome(r grade.Result) string {
	if r.Verdict == runner.AC || r.Score == 0 {
		return r.Verdict.String()
	}
	return fmt.Sprintf("%s with a score of %g", r.Verdict, r.Score)
}
