package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

func (j *job) readJudges() {
	js, first := &j.judges, j.p.Tests[0]
	js.sameArgs = !slices.ContainsFunc(j.p.Tests, func(t problem.Test) bool { return !slices.Equal(t.CheckerArgs, first.CheckerArgs) })
	js.sameOutOf = !slices.ContainsFunc(j.p.Tests, func(t problem.Test) bool { return t.OutOf != first.OutOf })
	for i, spec := range []*problem.Checker{j.p.Interactor, j.p.Checker} {
		if spec == nil {
			continue
		}
		if spec.Next != nil {
			j.faultf("%s and %s are both output validators, and 2025-09 has only one: merge them", spec.Path, spec.Next.Path)
		}
		p := j.read(spec.Code)
		if p == nil {
			continue
		}
		own := judge{p, []string{"interactor", "checker"}[i], spec.Convention}
		if spec.Hydro {
			own.convention = hydro
		}
		js.all, js.mayScore = append(js.all, own), !j.p.PassFail
	}
}

func (j *job) ruleOf(test *problem.Test) compare.Rule { return *cmp.Or(test.Rule, &j.p.Rule) }

// minds reports whether a rule minds every change in white space.
func minds(rule compare.Rule) bool { return rule.SameSpace || rule.Mode == compare.Exact }

func byLines(rule compare.Rule) bool { return rule.Mode == compare.Lines && !minds(rule) }

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// defaultArgs returns the arguments with which the format's own validator follows a rule.
func defaultArgs(rule compare.Rule) (args []string) {
	if !rule.IgnoreCase {
		args = append(args, "case_sensitive")
	}
	if minds(rule) {
		args = append(args, "space_change_sensitive")
	}
	if rule.Mode == compare.Floats && (rule.Absolute > 0 || rule.Relative == 0) {
		args = append(args, "float_absolute_tolerance", number(rule.Absolute))
	}
	if rule.Mode == compare.Floats && rule.Relative > 0 {
		args = append(args, "float_relative_tolerance", number(rule.Relative))
	}
	return args
}

// comparer returns the source of a validator that follows a rule.
func comparer(rule compare.Rule) []byte {
	bit := map[bool]int{true: 1}
	return fmt.Appendf(nil, "/* Written by judge export. */\nenum { LINES = %d, IGNORE_CASE = %d, SAME_SPACE = %d, FLOATS = %d };\nstatic const long double ABSOLUTE = %sL, RELATIVE = %sL;\n\n%s",
		bit[byLines(rule)], bit[rule.IgnoreCase], bit[minds(rule)], bit[rule.Mode == compare.Floats],
		strconv.FormatFloat(rule.Absolute, 'e', -1, 64), strconv.FormatFloat(rule.Relative, 'e', -1, 64), compareSource)
}

func (j *job) outputArgs(p *part, test *problem.Test) (args []string) {
	if j.judges.none() {
		if byLines(j.p.Rule) {
			return nil
		}
		return defaultArgs(j.ruleOf(test))
	}
	if j.judges.mayScore && p.takesScores() {
		args = append(args, "--scored")
	}
	if j.judges.adapted() && !j.judges.sameOutOf {
		args = append(args, "--out-of="+number(test.OutOf))
	}
	if !j.judges.sameArgs && len(test.CheckerArgs) > 0 {
		if j.judges.adapted() {
			args = append(args, "--")
		}
		args = append(args, test.CheckerArgs...)
	}
	return args
}

func (j *job) addOutputValidator() {
	const dir = "output_validator"
	js := j.judges
	var args string
	if own := j.p.Tests[0].CheckerArgs; js.sameArgs && len(own) > 0 {
		args = " " + quoteAll(own)
	}
	switch {
	case js.none():
		if byLines(j.p.Rule) {
			j.add(dir+"/compare.c", comparer(j.p.Rule))
		}
	case js.adapted():
		j.addAdapter(j.newKit(dir), args)
	case args == "" && js.all[0].needsNoScripts():
		j.addPlain(dir, js.all[0].program)
	default:
		k := j.newKit(dir)
		k.finish("exec " + k.include(js.all[0].role, js.all[0].program) + ` "$@"` + args)
	}
}

func (j *job) addAdapter(k *kit, args string) {
	k.add(k.dir+"/cairn_adapter.c", adapterSource)
	k.build, k.tools = []string{"cc -O1 -o cairn_adapter cairn_adapter.c"}, []string{"C"}
	conventions := map[string]runner.Convention{}
	for _, judge := range j.judges.all {
		conventions[judge.role] = judge.convention
		start := "exec " + k.include(judge.role, judge.program) + ` "$@"`
		if judge.convention == runner.ICPC || judge.convention == runner.CMS {
			start += args
		}
		k.add(k.dir+"/"+judge.role+".start", []byte(strings.TrimPrefix(scriptStart, "#!/bin/sh\n")+findHere+start+"\n"))
	}
	k.finish(fmt.Sprintf(`exec "$here"/cairn_adapter "$here" %s %s %s "$@"`,
		cmp.Or(conventions["interactor"], "none"), cmp.Or(conventions["checker"], "none"), number(j.p.Tests[0].OutOf)))
	if j.acceptsPartial() {
		j.warnf("if %s gives a partial score, that is WA in Cairn, but the format gives scores only to accepted outputs: "+
			"in the package it is AC, with the same score", j.judges.all[len(j.judges.all)-1].path)
	}
}

// acceptsPartial reports whether an output that is WA with a score becomes AC.
func (j *job) acceptsPartial() bool {
	return j.judges.rejectsPartial() && j.judges.mayScore && slices.ContainsFunc(j.plan.secret, (*part).takesScores)
}
