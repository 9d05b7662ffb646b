package icpc

import (
	"cmp"
	"strconv"

	"cairn/judge/internal/layout/loading"
	"cairn/runner/compare"
)

// This file reads and writes the flags of the format's default output validator.

const (
	caseSensitive     = "case_sensitive"
	spaceSensitive    = "space_change_sensitive"
	bothTolerances    = "float_tolerance"
	absoluteTolerance = "float_absolute_tolerance"
	relativeTolerance = "float_relative_tolerance"
)

// Flags returns those with which the default validator follows a rule. It cannot
// compare by lines.
func Flags(rule compare.Rule) (flags []string) {
	if !rule.IgnoreCase {
		flags = append(flags, caseSensitive)
	}
	if rule.SameSpace || rule.Mode == compare.Exact {
		flags = append(flags, spaceSensitive)
	}
	if rule.Mode == compare.Floats && (rule.Absolute > 0 || rule.Relative == 0) {
		flags = append(flags, absoluteTolerance, strconv.FormatFloat(rule.Absolute, 'g', -1, 64))
	}
	if rule.Mode == compare.Floats && rule.Relative > 0 {
		flags = append(flags, relativeTolerance, strconv.FormatFloat(rule.Relative, 'g', -1, 64))
	}
	return flags
}

// ruleOf reads the problem's flags and then a test's own, unless another validator takes them.
func (l *loader) ruleOf(test string, own value) compare.Rule {
	rule := compare.Rule{Mode: compare.Tokens, IgnoreCase: true}
	if l.hasValidator() {
		return rule
	}
	for _, list := range []value{l.validatorFlags, own} {
		for words := flagsOf(list).words(); len(words) > 0; words = words[1:] {
			switch flag := words[0]; flag {
			case caseSensitive:
				rule.IgnoreCase = false
			case spaceSensitive:
				rule.SameSpace = true
			case bothTolerances, absoluteTolerance, relativeTolerance:
				words = words[1:]
				tolerance, err := parseNumber(cmp.Or(words[:min(1, len(words))]...))
				if err != nil || tolerance < 0 {
					list.failf("%s must be followed by a number, like 1e-6", flag)
					return rule
				}
				rule.Mode = compare.Floats
				if flag != relativeTolerance {
					rule.Absolute = tolerance
					l.Noted.Tolerances[loading.Tolerance{Test: test, Kind: "absolute"}] = list.file
				}
				if flag != absoluteTolerance {
					rule.Relative = tolerance
					l.Noted.Tolerances[loading.Tolerance{Test: test, Kind: "relative"}] = list.file
				}
			default:
				list.failf("the default output validator has no flag %q: use %s, %s, %s, %s or %s",
					flag, caseSensitive, spaceSensitive, bothTolerances, absoluteTolerance, relativeTolerance)
			}
		}
	}
	return rule
}

// flagsOf reads the legacy form that gives a validator's name beside its flags.
func flagsOf(v value) value {
	if v.isMap() && v.get("name").stated() {
		return v.get("flags")
	}
	return v
}
