package icpc

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file reads what is said about the problem as a whole.

// The format's typical limits, in MiB.
const defaultMemory, defaultOutput = 2048, 8

// Juries do not hold a dialogue to the typical limit, and label an endless one TLE.
const defaultDialogue = 256

const defaultPasses = 2

// Every source is searched for each constant.
const mostConstants = 500

const problemKeys = `problem_format_version type name uuid version author credits source source_url license
	rights_owner embargo_until limits validation validator_flags grading scoring keywords languages
	allow_file_writing constants libraries`

const limitKeys = `time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory output code
	compilation_time compilation_memory validation_time validation_memory validation_output validation_passes`

func (l *loader) readProblem() {
	path := l.path("problem.yaml")
	if userfile.Exists(path) {
		l.Noted.SettingsFile = path
	}
	settings := l.readYAML(path)
	switch version := settings.get("problem_format_version"); version.text() {
	case "", "legacy", "legacy-icpc":
		l.legacy = true
	case "2023-07-draft", "2023-07", "2025-09-draft":
		l.draftVersion = true
	case Version:
	default:
		version.failf("the version %q is not supported: the known ones are legacy, 2023-07-draft and 2025-09",
			version.text())
	}
	settings.warnOfUnknown(problemKeys)
	l.readType(settings.get("type"))
	l.readType(settings.get("validation"))
	l.readLimits(settings.get("limits"))
	l.PassFail = !l.scoring
	l.validatorFlags = settings.get("validator_flags")

	name := settings.get("name")
	if name.isMap() {
		name = cmp.Or(append([]value{name.get("en")}, name.entries()...)...)
	}
	if name.stated() && name.node.Kind == yaml.ScalarNode {
		l.SetTitle(name.node.Value, name.file)
	}

	for _, entry := range settings.get("grading", "scoring").entries() {
		switch {
		case entry.key == "objective" && entry.choice("max", "min") == "min" && l.scoring:
			entry.failf("problems in which a lower score is better are not supported")
		case slices.Contains([]string{"accept_score", "reject_score", "range", "on_reject"}, entry.key):
			entry.failf("this key is not supported here: move it to data/testdata.yaml")
		}
	}
	l.readConditions(settings)
	l.readConstants(settings.get("constants"))
	if dir := l.path("static_validator"); len(l.list(dir)) > 0 {
		l.fail(fault.In(dir, "static validators are not supported").WithFix("remove it to judge by the tests alone"))
	}
}

func (l *loader) readConstants(constants value) {
	for _, constant := range constants.entries() {
		plain := constant
		if constant.isMap() {
			plain = constant.get("value")
			for _, variant := range constant.entries() {
				l.constants = append(l.constants, "{{"+constant.key+"."+variant.key+"}}", variant.text())
			}
		}
		l.constants = append(l.constants,
			"{{"+constant.key+"}}", plain.text(),
			"{{"+constant.key+".value}}", plain.text())
	}
	if len(l.constants) > 4*mostConstants { // each has two spellings, and a value for both
		constants.failf("there are more than %d: keep those that are used", mostConstants)
	}
}

// readType reads the words of type or of validation, which packages mix.
func (l *loader) readType(v value) {
	for _, word := range v.words() {
		switch word {
		case "pass-fail":
		case "scoring":
			l.scoring = true
		case "default":
			l.comparesOnly = true
		case "interactive":
			l.interactive, l.custom = true, v
		case "custom", "score":
			l.custom = v
		case "multi-pass":
			l.Passes, l.custom = defaultPasses, v
		case "submit-answer":
			v.failf("%s problems are not supported", word)
		default:
			v.failf("%q is not supported: type may have pass-fail, scoring, interactive and multi-pass, "+
				"and validation default, custom, score, interactive and multi-pass", word)
		}
	}
}

func (l *loader) readLimits(limits value) {
	limits.warnOfUnknown(limitKeys)
	l.Limits = config.Limits{
		Time:   seconds(limits.get("time_limit").amount(0)),
		Memory: mebibytes(limits.get("memory").amount(defaultMemory)),
		Output: mebibytes(limits.get("output").amount(0)), // the default depends on the answers
	}
	if limit := limits.get("time_limit"); limit.stated() {
		l.Noted.Time = limit.place()
	}
	if passes := limits.get("validation_passes"); l.Passes > 0 {
		most := passes.amount(defaultPasses)
		l.Passes = int(most)
		if most != math.Trunc(most) || most < 2 {
			passes.failf("give a whole number, 2 or more")
		}
	}
	multiplier, margin := 2.0, 1.5
	if l.legacy {
		multiplier, margin = 5, 2
	}
	factors := limits.get("time_multipliers")
	factors.warnOfUnknown("ac_to_time_limit time_limit_to_tle")
	l.Timing = &problem.Timing{
		Multiplier: cmp.Or(factors.get("ac_to_time_limit"), limits.get("time_multiplier")).amount(multiplier),
		Margin:     cmp.Or(factors.get("time_limit_to_tle"), limits.get("time_safety_margin")).amount(margin),
		Resolution: time.Duration(seconds(limits.get("time_resolution").amount(1))),
	}
}

func seconds(n float64) config.Duration { return config.Duration(math.Round(n * float64(time.Second))) }

func mebibytes(n float64) config.Size { return config.Size(n * (1 << 20)) }

// A quoted value may span lines.
var iniEntry = memo.Regexp(`(?m)^[ \t]*([\w-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^;\n]*))`)

// readDOMjudge reads .timelimit and domjudge-problem.ini, which yield to
// problem.yaml in that order.
func (l *loader) readDOMjudge() {
	l.setTime(l.path(".timelimit"), l.readSettings(l.path(".timelimit")))
	path := l.path("domjudge-problem.ini")
	seen := map[string]bool{l.ID: true}
	for _, match := range iniEntry().FindAllStringSubmatch(l.readSettings(path), -1) {
		switch key, stated := match[1], strings.TrimSpace(match[2]+match[3]+match[4]); {
		case stated == "":
		case key == "timelimit":
			l.setTime(path, stated)
		case key == "name":
			l.SetTitle(stated, path)
		case key == "short-name", key == "probid", key == "externalid":
			if text.HasStrayBytes(stated) {
				l.fail(fault.In(path, "%s: %s", key, l.StrayBytes()))
			}
			if !seen[stated] {
				seen[stated] = true
				l.Aliases = append(l.Aliases, stated)
			}
		case (key == "special_compare" || key == "special_run") && !l.custom.stated():
			l.fail(fault.In(path, "%s names a program on a DOMjudge server, which is not supported: "+
				"put it in output_validators/, and set validation in problem.yaml", key))
		}
	}
}

// setTime takes a number of seconds from a file, unless there is a limit already.
func (l *loader) setTime(path, word string) {
	word = strings.TrimSpace(word)
	if word == "" || l.Limits.Time != 0 {
		return
	}
	limit, err := parseNumber(word)
	if err != nil || !isAmount(limit) {
		l.fail(fault.In(path, "the time limit %.40q is not valid: give a number of seconds, like 2.5", word))
	}
	l.Limits.Time = seconds(limit)
	l.Noted.Time = fault.Place{File: path}
}

var (
	statementName = memo.Regexp(`^problem(?:\.([a-z]{2,3}(?:-[A-Za-z]+)?))?\.(md|tex|pdf|html|txt)$`)
	plainName     = memo.Regexp(`(?m)^%%\s*plainproblemname:(.*)`)
	typesetName   = memo.Regexp(`(?m)^[^%\n]*\\problemname\{([^\\{}\n]+)\}`)
)

// findStatements takes the most readable statement in each language.
func (l *loader) findStatements() {
	for _, kind := range []string{"md", "tex", "html", "txt", "pdf"} {
		for _, folder := range []string{"statement", "problem_statement", ""} {
			for _, name := range l.list(l.path(folder)) {
				match, path := statementName().FindStringSubmatch(name), l.path(folder, name)
				if match == nil || match[2] != kind || userfile.Check(path) != nil {
					continue
				}
				language := cmp.Or(match[1], "en")
				l.Statements[language] = cmp.Or(l.Statements[language], path)
			}
		}
	}
	for _, path := range append([]string{l.Statements["en"]}, slices.Sorted(maps.Values(l.Statements))...) {
		if l.Title != "" || filepath.Ext(path) != ".tex" {
			continue
		}
		start := l.StatementStart(path)
		for _, pattern := range []*regexp.Regexp{plainName(), typesetName()} {
			if match := pattern.FindStringSubmatch(start); match != nil {
				l.SetTitle(strings.TrimSpace(match[1]), path)
			}
		}
	}
}
