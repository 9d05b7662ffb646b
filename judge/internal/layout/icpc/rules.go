package icpc

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file reads submissions.yaml.

// A rule is what is said about the submissions that its key matches.
type rule struct {
	value
	pattern *regexp.Regexp
	used    bool
}

var (
	promiseKeys = []string{"permitted", "required", "score", "message", "use_for_time_limit"}
	programKeys = []string{"language", "entrypoint", "authors", "model_solution"}
)

func (l *loader) readRules(path string) (rules []*rule) {
	for _, entry := range l.readYAML(path).entries() {
		rules = append(rules, &rule{value: entry, pattern: globOf(entry), used: standards[entry.key].label != ""})
	}
	return rules
}

// globOf compiles a value's key. It matches a path, or a folder above it.
func globOf(v value) *regexp.Regexp {
	var source strings.Builder
	depth := 0
	for _, r := range strings.TrimSuffix(v.key, "/") {
		switch {
		case r == '*':
			source.WriteString("[^/]*")
		case r == '{':
			depth++
			source.WriteString("(?:")
		case r == '}' && depth > 0:
			depth--
			source.WriteString(")")
		case r == ',' && depth > 0:
			source.WriteString("|")
		case r != ' ' || depth == 0:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	pattern, err := regexp.Compile("^" + source.String() + "(?:/|$)")
	if err != nil || strings.Contains(v.key, "**") || strings.Contains(v.key, "[") {
		v.failf("the pattern is not supported: use only * and {a,b}")
		return regexp.MustCompile(`^$`)
	}
	return pattern
}

func matching(rules []*rule, name string) (matched []*rule) {
	for _, r := range rules {
		if r.pattern.MatchString(name) {
			r.used = true
			matched = append(matched, r)
		}
	}
	return matched
}

func (l *loader) applyRule(s *problem.Solution, folder string, r *rule) {
	s.Language = cmp.Or(languageID(r.get("language").text()), s.Language)
	s.Entry = cmp.Or(r.get("entrypoint").text(), s.Entry)
	if r.key != folder || standards[folder].label == "" { // else applyFolder has read it
		l.expect(s, r.value, problem.Expectation{})
	}
	for _, part := range r.entries() {
		if slices.Contains(promiseKeys, part.key) || slices.Contains(programKeys, part.key) {
			continue
		}
		pattern := globOf(part)
		var tests []int
		for i, test := range l.Tests {
			if pattern.MatchString(test.Name) {
				tests = append(tests, i)
			}
		}
		if tests == nil {
			part.warnf("this is not a known key, and no test matches it")
			continue
		}
		part.warnOfUnknown(strings.Join(promiseKeys, " "))
		l.expect(s, part, problem.Expectation{Tests: tests})
	}
}

// expect adds the promises of a map, laid over those in e.
func (l *loader) expect(s *problem.Solution, v value, e problem.Expectation) {
	if permitted := v.get("permitted"); permitted.stated() {
		e.Permitted = verdictsOf(permitted)
	}
	if required := v.get("required"); required.stated() {
		e.Required = verdictsOf(required)
	}
	e.Remark = v.get("message").text()
	use := strings.ToLower(v.get("use_for_time_limit").text())
	switch use {
	case "lower":
		inTime := slices.Concat(accepted, wrong, crashed)
		s.Expect = append(s.Expect, problem.Expectation{Tests: e.Tests, Permitted: inTime})
	case "upper":
		s.Expect = append(s.Expect, problem.Expectation{Tests: e.Tests, Required: slow})
	case "", "true", "false":
	default:
		v.get("use_for_time_limit").failf("give false, lower or upper")
	}
	if use == "lower" || use != "false" && e.Permitted != nil && !slices.Contains(e.Permitted, runner.TLE) {
		if e.Tests == nil || s.SetsPace && s.PaceTests == nil {
			s.PaceTests = nil
		} else {
			s.PaceTests = append(s.PaceTests, e.Tests...)
		}
		s.SetsPace = true
	}
	if e.Permitted != nil || e.Required != nil || e.Remark != "" {
		s.Expect = append(s.Expect, e)
	}
	if score := v.get("score"); score.stated() {
		l.expectScore(s, v, score, e.Tests != nil)
	}
}

func (l *loader) expectScore(s *problem.Solution, v, score value, ofGroups bool) {
	ends := score.items()
	if len(ends) != 1 && len(ends) != 2 || !l.scoring {
		score.failf("give a number, or the lowest and the highest, and only in a scoring problem")
		return
	}
	wanted := &problem.Range{Low: ends[0].number(0), High: ends[len(ends)-1].number(0)}
	if !ofGroups {
		s.Expect = append(s.Expect, problem.Expectation{Score: wanted})
		return
	}
	pattern := globOf(v)
	before := len(s.Expect)
	for _, name := range slices.Sorted(maps.Keys(l.groups)) {
		if pattern.FindString(name) == name && name != "" {
			s.Expect = append(s.Expect, problem.Expectation{Group: l.groups[name], Score: wanted})
		}
	}
	if len(s.Expect) == before {
		score.warnf("%s is not a group, so this is not checked", v.key)
	}
}

func verdictsOf(v value) (all verdicts) {
	for _, word := range v.words() {
		meant := verdictWords[word]
		if meant == nil {
			v.failf("%q is not a verdict of the format: use AC, WA, TLE or RTE", word)
		}
		all = append(all, meant...)
	}
	return all
}
