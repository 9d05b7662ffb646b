package icpc

import (
	"bytes"
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file finds a package's programs.

// largestProgram is more than any program that is built.
const largestProgram = 16 << 20

var (
	header = memo.Regexp(`\.(h|hh|hpp)$`)
	// With no extension, a file has no language, and is mostly what a compiler left.
	leftover = memo.Regexp(`(?i)^[^.]*$|\.(h|hh|hpp|gch|out|exe|o|hi|class|jar|pyc|dsym|bak|old|orig|swp|disabled|` +
		`template|md|txt|pdf|png|zip|json|ya?ml|in|ans|log)$`)
)

// programsIn returns the programs in a folder: each subfolder, and each file that
// may be a source. Headers among them serve the files.
func (l *loader) programsIn(dir string) (programs []lang.Code) {
	names := l.list(dir)
	var headers []string
	for _, name := range names {
		if path := filepath.Join(dir, name); header().MatchString(name) && userfile.Check(path) == nil {
			headers = append(headers, path)
		}
	}
	for _, name := range names {
		code := lang.Code{Path: filepath.Join(dir, name), BuildTime: loading.BuildTime}
		switch {
		case userfile.IsFolder(code.Path):
			if filepath.Ext(name) == ".dSYM" || filepath.Ext(name) == ".disabled" || len(l.list(code.Path)) == 0 {
				continue
			}
		case leftover().MatchString(name):
			continue
		case slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".C"}, filepath.Ext(name)):
			code.Beside = headers
		}
		if l.legacy && slices.ContainsFunc(l.filesIn(code.Path), isPython2) {
			// In another language's folder, it is only a script that was left there.
			if language, err := code.Identify(l.languages); err == nil && language.ID == "python" {
				code.Language = "python2"
			}
		}
		programs = append(programs, code)
	}
	return programs
}

var (
	python2Only = memo.Regexp(`(?m)^[ \t]*print[ \t]+[\w"'\[]|^[^#\n]*\b(raw_input|xrange)\(`)
	python3Sign = memo.Regexp(`\A#!.*(python3|pypy)|\b(raw_input|xrange) *=|def (raw_input|xrange)\b|` +
		`\bprint\(.*\b(end|sep|file|flush) *=`)
	longString = memo.Regexp(`(?s)""".*?"""|'''.*?'''`)
)

// isPython2 recognises a source from the years when .py meant Python 2.
func isPython2(path string) bool {
	if filepath.Ext(path) != ".py" {
		return false
	}
	data, _ := userfile.ReadStart(path, largestSettings)
	data = longString().ReplaceAll(data, []byte(`""`))
	return python2Only().Match(data) && !python3Sign().Match(data)
}

// judgesIn returns the output validators or the graders in a folder. A file in no
// known language counts only if there is nothing else.
func (l *loader) judgesIn(dir string) []lang.Code {
	if hasScripts(dir) {
		return []lang.Code{{Path: dir, BuildTime: loading.BuildTime}}
	}
	programs := l.programsIn(dir)
	known := slices.DeleteFunc(slices.Clone(programs), func(code lang.Code) bool {
		return !userfile.IsFolder(code.Path) && l.languages.ForFile(code.Path) == nil
	})
	if len(known) > 0 {
		return known
	}
	return programs
}

func (l *loader) refuseSeveral(programs []lang.Code, role string) {
	if len(programs) > 1 {
		l.fail(fault.Of(programs[0].Path, "and %s are both %s, and there can be only one", programs[1].Path, role).
			WithFix("remove one, or put the files of one program in one folder"))
	}
}

func hasScripts(dir string) bool {
	return userfile.Check(filepath.Join(dir, "build")) == nil || userfile.Check(filepath.Join(dir, "run")) == nil
}

func (l *loader) findOutputValidator() {
	single, several := l.path("output_validator"), l.path("output_validators")
	if !l.custom.stated() && (l.legacy || l.comparesOnly) {
		for _, dir := range []string{single, several} {
			switch {
			case len(l.judgesIn(dir)) == 0:
			case l.comparesOnly:
				l.Warnf("%s is not used, as problem.yaml says validation: default", dir)
			default:
				l.fail(fault.Of(dir, "is not used, as problem.yaml does not say validation: custom: "+
					"add that line, or validation: default to judge without it"))
			}
		}
		return
	}
	// The folder is the program, though some packages keep a folder within it.
	programs := []lang.Code{{Path: single, BuildTime: loading.BuildTime}}
	switch inside := l.programsIn(single); {
	case hasScripts(single):
	case len(inside) == 1 && userfile.IsFolder(inside[0].Path):
		programs = inside
	case len(l.list(single)) == 0:
		programs = l.judgesIn(several)
	}
	if len(programs) == 0 && l.custom.stated() {
		usual := single
		if l.legacy {
			usual = several
		}
		l.custom.failf("this needs an output validator, and there is none: add it in %s", usual)
	}
	role := &l.Checker
	if l.interactive {
		role = &l.Interactor
		l.refuseSeveral(programs, "interactive validators")
	} else if l.Passes > 0 {
		l.refuseSeveral(programs, "multi-pass validators")
	}
	for _, code := range slices.Backward(programs) {
		*role = &problem.Checker{Code: l.withConstants(code), Convention: runner.ICPC, Next: *role}
	}
}

// refuseIdleGrader is for a grader that no folder of data/ asks for, or declines.
func (l *loader) refuseIdleGrader() {
	for group := range l.Groups.All {
		if group.Grader.Exists() {
			return
		}
	}
	if dir := l.path("graders"); !l.statesGrading && len(l.judgesIn(dir)) > 0 {
		l.fail(fault.Of(dir, "is not used, as no testdata.yaml says grading: custom: "+
			"add that line in data/, or grading: default to score without it"))
	}
}

func (l *loader) findInputValidators() {
	for _, folder := range []string{"input_validators", "input_format_validators"} {
		programs := l.programsIn(l.path(folder))
		if hasScripts(l.path(folder)) {
			programs = l.judgesIn(l.path(folder))
		}
		for _, code := range programs {
			v := problem.Validator{
				Name: userfile.Stem(code.Path), Code: l.withConstants(code), Convention: runner.ICPC,
			}
			if filepath.Ext(code.Path) == ".ctd" && l.languages.ForFile(code.Path) == nil {
				v.Language, v.Convention = lang.Checktestdata, runner.Testlib
			}
			l.Validators = append(l.Validators, v)
		}
	}
}

func (l *loader) findIncluded() {
	for _, code := range l.list(l.path("include")) {
		dir, id := l.path("include", code), languageID(code)
		if code == AnyLanguage {
			id = ""
		}
		// A plain language comes before its variants, like python3 and python3numpy.
		if !userfile.IsFolder(dir) || l.Included[id] != nil {
			continue
		}
		if l.Included == nil {
			l.Included, l.OnlyOverlay = lang.Included{}, true
		}
		l.Included[id] = []string{dir}
		l.refuseConstants(dir)
	}
}

// withConstants returns a program that is built with the constants replaced.
func (l *loader) withConstants(code lang.Code) lang.Code {
	if len(l.constants) == 0 {
		return code
	}
	for _, file := range append(l.filesIn(code.Path), code.Beside...) {
		data, _ := userfile.ReadStart(file, largestProgram)
		l.checkGrowth(file, string(data))
	}
	code.Constants = l.constants
	return code
}

// refuseConstants is for files that join a contestant's, in which nothing may be replaced.
func (l *loader) refuseConstants(dir string) {
	for pair := range slices.Chunk(l.constants, 2) {
		for _, file := range l.filesIn(dir) {
			if data, _ := userfile.ReadStart(file, largestProgram); bytes.Contains(data, []byte(pair[0])) {
				l.fail(fault.Of(file, "uses %s, and constants in included files are not supported", pair[0]).
					WithFix("write its value there"))
				return
			}
		}
	}
}
