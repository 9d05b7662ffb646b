package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file says how an output is judged.

var (
	//go:embed runtime/adapter.c
	adapterSource []byte
	//go:embed runtime/compare.c
	compareSource string
	//go:embed runtime/compare_skipping.c
	skippingSource string
)

// A judge is a checker or an interactor.
type judge struct {
	*program
	role       string
	convention runner.Convention
}

// hydro is the adapter's name for the testlib convention as Hydro reads it.
const hydro runner.Convention = "hydro"

type judges struct {
	all []judge // the interactor first
	// mayScore says that a score would count, if one of them gave any. Nothing short
	// of running them on every output could tell that they give none.
	mayScore bool

	// The tests' arguments and full marks are written into the validator if they
	// are all the same, as DOMjudge passes it none.
	sameArgs, sameOutOf bool
}

func (js judges) none() bool { return len(js.all) == 0 }

// rejectsPartial reports whether one of them is in a convention where a partial score is WA.
func (js judges) rejectsPartial() bool {
	return slices.ContainsFunc(js.all, func(j judge) bool { return j.convention != runner.ICPC })
}

func (js judges) adapted() bool { return js.rejectsPartial() || js.mayScore }

func (w *icpcWriter) readJudges() {
	js, first := &w.judges, w.problem.Tests[0]
	js.sameArgs = !slices.ContainsFunc(w.problem.Tests, func(t problem.Test) bool {
		return !slices.Equal(t.CheckerArgs, first.CheckerArgs)
	})
	js.sameOutOf = !slices.ContainsFunc(w.problem.Tests, func(t problem.Test) bool { return t.OutOf != first.OutOf })
	roundsDown := slices.ContainsFunc(slices.Collect(w.problem.Groups.All), func(g *problem.Group) bool {
		return g.RoundsDown
	})
	if w.problem.Rule.Mode == compare.ExactLines || roundsDown {
		w.failf("LemonLime's special judges and line-by-line comparison are ways to judge that the format lacks: " +
			"give the problem a problem.toml that states another")
	}
	if w.problem.Conditions.AnyExitStatus {
		w.failf("it sets any_exit_status, and in the format any status but 0 is a run-time error: remove that setting")
	}
	roles := []string{w.kind.ReaderRole, "checker"}
	for i, spec := range slices.Compact([]*problem.Checker{w.kind.Reader, w.kind.Decider}) {
		if spec == nil {
			continue
		}
		if spec.Next != nil {
			w.fail(fault.Of(spec.Path, "and %s are both output validators, and a package has only one", spec.Next.Path).
				WithFix("merge them"))
		}
		p := w.read(spec.Code)
		if p == nil {
			continue
		}
		own := judge{p, roles[i], spec.Convention}
		if spec.Hydro {
			own.convention = hydro
		}
		js.all = append(js.all, own)
		js.mayScore = !w.problem.PassFail
	}
}

func (d *draft) ruleOf(test *problem.Test) compare.Rule {
	return *cmp.Or(test.Rule, &d.problem.Rule)
}

// mindsSpace reports whether a rule minds every change in white space.
func mindsSpace(rule compare.Rule) bool { return rule.SameSpace || rule.Mode == compare.Exact }

func byLines(rule compare.Rule) bool {
	return (rule.Mode == compare.Lines || rule.Mode == compare.TokensByLine) && !mindsSpace(rule)
}

// lacksFlags reports whether no flags make the format's default validator follow a rule.
func lacksFlags(rule compare.Rule) bool { return byLines(rule) || rule.Mode.SkipsText() }

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// comparer returns the source of a validator that follows a rule.
func comparer(rule compare.Rule) []byte {
	const source = `/* Written by judge export. */
enum { LINES = %d, LINE_TOKENS = %d, IGNORE_CASE = %d, SAME_SPACE = %d, FLOATS = %d, NUMBERS = %d };
#define SKIPS_TEXT %d
static const long double ABSOLUTE = %sL, RELATIVE = %sL;

%s`
	bit := func(on bool) int {
		if on {
			return 1
		}
		return 0
	}
	code, numbers := compareSource, rule.Mode == compare.Numbers
	if rule.Mode.SkipsText() {
		code += skippingSource
	}
	tolerant := rule.Mode == compare.Floats || numbers && rule.Absolute+rule.Relative > 0
	return fmt.Appendf(nil, source,
		bit(byLines(rule)), bit(rule.Mode == compare.TokensByLine),
		bit(rule.IgnoreCase), bit(mindsSpace(rule)), bit(tolerant), bit(numbers), bit(rule.Mode.SkipsText()),
		strconv.FormatFloat(rule.Absolute, 'e', -1, 64), strconv.FormatFloat(rule.Relative, 'e', -1, 64), code)
}

func (w *icpcWriter) outputArgs(p *part, test *problem.Test) (args []string) {
	if w.judges.none() {
		if lacksFlags(w.problem.Rule) {
			return nil
		}
		return icpc.Flags(w.ruleOf(test))
	}
	if w.judges.mayScore && p.takesScores() {
		args = append(args, "--scored")
	}
	if w.Target == Legacy && w.validatorScores() {
		args = append(args, "--worth="+number(p.worthOfTest()))
	}
	if w.judges.adapted() && !w.judges.sameOutOf {
		args = append(args, "--out-of="+number(test.OutOf))
	}
	if !w.judges.sameArgs && len(test.CheckerArgs) > 0 {
		if w.judges.adapted() {
			args = append(args, "--")
		}
		args = append(args, test.CheckerArgs...)
	}
	return args
}

func (w *icpcWriter) addOutputValidator(dir string) {
	js := w.judges
	var args string
	if own := w.problem.Tests[0].CheckerArgs; js.sameArgs && len(own) > 0 {
		args = " " + quoteAll(own)
	}
	switch {
	case js.none():
		if lacksFlags(w.problem.Rule) {
			w.add(dir+"/compare.c", comparer(w.problem.Rule))
		}
	case js.adapted():
		w.addAdapter(w.newKit(dir), args)
	case args == "" && js.all[0].needsNoScripts():
		w.addPlain(dir, js.all[0].program)
	default:
		k := w.newKit(dir)
		k.finish("exec " + k.include(js.all[0].role, js.all[0].program) + ` "$@"` + args)
	}
}

func (w *icpcWriter) addAdapter(k *kit, args string) {
	k.add(k.dir+"/cairn_adapter.c", adapterSource)
	k.build = []string{"cc -O1 -o cairn_adapter cairn_adapter.c"}
	k.tools = []string{"C"}
	conventions := map[string]runner.Convention{}
	for _, judge := range w.judges.all {
		conventions[judge.role] = judge.convention
		start := "exec " + k.include(judge.role, judge.program) + ` "$@"`
		if judge.convention == runner.ICPC || judge.convention == runner.CMS {
			start += args
		}
		k.add(k.dir+"/"+judge.role+".start", []byte(strings.TrimPrefix(scriptStart, "#!/bin/sh\n")+findHere+start+"\n"))
	}
	k.finish(fmt.Sprintf(`exec "$here"/cairn_adapter "$here" %s %s %s "$@"`,
		cmp.Or(conventions["interactor"], "none"), cmp.Or(conventions["checker"], "none"),
		number(w.problem.Tests[0].OutOf)))
	if w.acceptsPartial() {
		w.warnf("if %s gives a partial score, that is WA in Cairn, "+
			"but the format gives scores only to accepted outputs: in the package it is AC, with the same score",
			w.judges.all[len(w.judges.all)-1].path)
	}
}

// acceptsPartial reports whether an output that is WA with a score becomes AC.
func (w *icpcWriter) acceptsPartial() bool {
	return w.judges.rejectsPartial() && w.judges.mayScore && slices.ContainsFunc(w.plan.secret, (*part).takesScores)
}
