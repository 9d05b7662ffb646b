package export

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/statement"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file writes the students' copy of a problem, in Cairn's own layout. It starts
// from nothing and adds what is known to be public: no file of settings is copied.

// samplesOf returns the problem with no other tests.
func samplesOf(whole *problem.Problem) (*problem.Problem, error) {
	p := *whole
	p.Tests = slices.DeleteFunc(slices.Clone(p.Tests), func(t problem.Test) bool { return !t.Sample })
	p.Groups = nil
	if p.OutputOnly {
		return nil, fault.Of(p.Dir, "is output-only, so students need the tests' inputs, not samples").
			WithFix("hand those out yourself")
	} else if len(p.Tests) == 0 {
		return nil, fault.Of(p.Dir, "has no samples to give to students").WithFix("add samples/1.in")
	}
	return &p, nil
}

// A table is one of problem.toml.
type table = map[string]any

type samplesWriter struct {
	*draft
	settings table
	// withheld has the parts that judging needs and the copy lacks.
	withheld []string
}

func writeSamples(_ context.Context, d *draft) {
	p := d.problem
	w := &samplesWriter{draft: d, settings: table{"title": p.Title}}
	isUnknown := func(id string) bool { return d.Builder.Config.Languages[id] == nil }
	languages := slices.DeleteFunc(slices.Clone(p.Conditions.Languages), isUnknown)
	for key, list := range map[string][]string{"aliases": p.Aliases, "languages": languages} {
		if len(list) > 0 {
			w.settings[key] = list
		}
	}
	if p.InputFile != "" || p.OutputFile != "" {
		w.settings["files"] = stated(table{"input": p.InputFile, "output": p.OutputFile})
	}
	w.addLimits()
	w.addStatements()
	w.addHandout("attachments")
	w.addHandout("starter")
	for i, test := range w.set.Tests {
		w.addSample("samples/"+numbered(i+1, len(w.set.Tests), path.Base(test.Name)), test)
	}
	if len(p.Included) > 0 && w.gives("include") {
		for id, folders := range p.Included {
			for _, folder := range folders {
				w.addCopy("include/"+id, folder)
			}
		}
	}
	w.addJudging()
	var settings strings.Builder
	encoder := toml.NewEncoder(&settings)
	encoder.Indent = ""
	w.fail(encoder.Encode(w.settings))
	w.add("problem.toml", []byte(settings.String()))
}

// stated leaves out the keys that have their defaults.
func stated(t table) table {
	maps.DeleteFunc(t, func(_ string, value any) bool { return value == "" || value == false || value == 0.0 })
	return t
}

// gives reports whether a part that judging needs is public, and otherwise notes it.
func (w *samplesWriter) gives(part string) bool {
	public := slices.Contains(w.problem.Public, part)
	if !public && !slices.Contains(w.withheld, part) {
		w.withheld = append(w.withheld, part)
	}
	return public
}

func (w *samplesWriter) addLimits() {
	limitsOf := func(test testset.Test) config.Limits {
		return w.Exporter.Limits.Over(test.Limits.Over(w.problem.Limits))
	}
	own := limitsOf(w.set.Tests[0])
	if slices.ContainsFunc(w.set.Tests, func(test testset.Test) bool { return limitsOf(test) != own }) {
		w.failf("its samples have different limits: give --time-limit and --memory-limit")
	}
	if own.Time == 0 && w.problem.Timing != nil {
		w.failf("its time limit is derived from its solutions, which are hidden: give --time-limit")
	}
	limits := own.Over(w.Builder.Config.Limits)
	w.settings["limits"] = table{
		"time": limits.Time.String(), "memory": limits.Memory.String(), "output": limits.Output.String(),
		"threads": int(limits.Threads),
	}
}

func (w *samplesWriter) addSample(name string, test testset.Test) {
	w.Samples++
	w.addData(name, test)
	if len(test.Args) > 0 {
		w.add(name+".args", []byte(quoteAll(test.Args)+"\n"))
	}
	for _, inside := range slices.Sorted(maps.Keys(test.Files)) {
		// What all tests share may be there for the hidden ones.
		isOwn := func(extra string) bool { return test.Files[inside] == filepath.Join(extra, inside) }
		if slices.ContainsFunc(test.Origin.Extras, isOwn) || w.gives("files") {
			w.addCopy(name+".files/"+inside, test.Files[inside])
		}
	}
	dialogue := strings.TrimSuffix(test.Origin.Input, filepath.Ext(test.Origin.Input)) + ".interaction"
	if test.Origin.Input != "" && userfile.Check(dialogue) == nil {
		w.addCopy(name+".interaction", dialogue)
	}
}

// undecided stands in for a checker or an interactor where the copy cannot judge. To
// compare with the answer would reject outputs that are right.
const undecided = scriptStart + `%secho "FAIL this copy of the problem cannot judge %s" >&2
exit 3
`

func (w *samplesWriter) addJudging() {
	p, first := w.problem, w.problem.Tests[0]
	roles := map[string]*problem.Checker{"checker": p.Checker, "interactor": p.Interactor}
	maps.DeleteFunc(roles, func(_ string, judge *problem.Checker) bool { return judge == nil })
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		w.gives(role)
	}
	checker := table{}
	switch rule := w.ruleOf(&first); {
	case len(w.withheld) > 0:
		harm := "cannot judge every output, and says so with JE"
		if slices.Contains(w.withheld, "include") {
			harm = "may fail a right submission, even with CE"
		}
		w.warnf(`the copy %s, as it lacks what is not public: `+
			`to give that away, add public = ["%s"] to problem.toml`, harm,
			strings.Join(slices.Concat(p.Public, w.withheld), `", "`))
		checker = w.addUndecided()
	case len(roles) == 0 && (!slices.Contains(compare.Modes(), rule.Mode) || rule.SameSpace ||
		slices.ContainsFunc(p.Tests, func(t problem.Test) bool { return w.ruleOf(&t) != rule })):
		w.warnf("the copy cannot judge every output, and says so with JE, as problem.toml has no such comparison")
		checker = w.addUndecided()
	default:
		if w.kind.Decider == nil {
			checker = stated(table{"compare": string(rule.Mode), "ignore_case": rule.IgnoreCase})
			if rule.Mode == compare.Floats || rule.Absolute+rule.Relative > 0 {
				checker["absolute"], checker["relative"] = rule.Absolute, rule.Relative
			}
		}
		args := first.CheckerArgs // both programs get them, whichever states them
		for _, role := range slices.Sorted(maps.Keys(roles)) {
			w.addJudge(role, roles[role])
			own := stated(table{"convention": string(roles[role].Convention), "out_of": first.OutOf})
			if len(args) > 0 && roles[role].Convention != runner.Testlib {
				own["args"], args = args, nil
			}
			if role == "checker" {
				checker = own
			} else {
				w.settings[role] = own
			}
		}
	}
	if p.Conditions.AnyExitStatus {
		checker["any_exit_status"] = true
	}
	if len(checker) > 0 {
		w.settings["checker"] = checker
	}
}

// addUndecided returns the checker's settings.
func (w *samplesWriter) addUndecided() table {
	settings := table{"convention": string(runner.Testlib)}
	if w.problem.Interactor != nil {
		w.addScript("interactor", fmt.Sprintf(undecided, "", "a dialogue"))
		w.settings["interactor"] = settings
		return table{}
	}
	const same = `cmp -s "$2" "$3" && exit 0` + "\n"
	w.addScript("checker", fmt.Sprintf(undecided, same, "an output that differs from the sample's answer"))
	return settings
}

// addJudge adds a checker or an interactor, with only those files beside it that it uses.
func (w *samplesWriter) addJudge(role string, judge *problem.Checker) {
	p := w.read(judge.Code)
	if p == nil {
		return
	}
	for _, name := range p.names() {
		target := p.ownName(name)
		if p.isFolder {
			target = role + "/" + name
		}
		w.put(target, file{data: p.content(name), executable: strings.HasPrefix(string(p.Files[name]), "#!")})
	}
}

func (w *samplesWriter) addStatements() {
	for _, language := range slices.Sorted(maps.Keys(w.problem.Statements)) {
		source := w.problem.Statements[language]
		name := strings.Replace("statement."+language+filepath.Ext(source), ".en.", ".", 1)
		if filepath.Ext(source) != ".md" {
			w.addCopy(name, source)
			continue
		}
		document, err := statement.Read(w.problem, source)
		if err != nil {
			w.fail(err)
			continue
		}
		pictures, faults := document.Pictures()
		w.fail(errors.Join(faults...))
		w.add(name, document.Source())
		for address, picture := range pictures {
			if !filepath.IsLocal(address) {
				w.fail(fault.Of(source, "shows %s, which is outside its folder", address).WithFix("move it in"))
			}
			w.addCopy(address, picture)
		}
	}
}
