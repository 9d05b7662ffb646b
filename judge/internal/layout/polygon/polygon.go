// Package polygon loads a package made by Codeforces Polygon: a folder with
// problem.xml, of the standard, full or Linux kind.
//
// Programs are built from their sources, and the package's executables and
// scripts are never used. Nothing outside the folder is named in the result.
package polygon

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

const descriptorName = "problem.xml"

// Layout is that of Polygon's packages.
var Layout = &loading.Layout{
	Marks: func(dir string) bool {
		return loading.Mentions(filepath.Join(dir, descriptorName), `<judging\b|<problem\b[^>]*\bshort-name=`)
	},
	Load:          load,
	Reads:         []string{descriptorName},
	Settings:      descriptorName,
	AddInteractor: "choose it as the interactor in Polygon",
}

type loader struct {
	loading.Draft
	languages config.Languages
	file      string // problem.xml
	xml       descriptor
	testset   testset
	resources []string
	files     map[string]string // for every test's working folder
	// These are by the name of a group.
	tests  map[string][]int
	groups map[string]group
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{
		Draft:     loading.NewDraft(dir, settings.Encoding),
		languages: settings.Languages,
		file:      filepath.Join(dir, descriptorName),
		files:     map[string]string{},
	}
	l.Unscaled = true
	l.Policy = problem.Published
	l.LoadedFrom = []string{l.file}
	l.Noted.SettingsFile = l.file
	return l.Complete(l.readDescriptor, l.refuseUnsupported, l.chooseTestset, l.setLimitsAndFiles, l.findResources,
		l.addGraders, l.addChecker, l.addValidators, l.addSolutions, l.addTests, l.addGroups, l.describe)
}

func (l *loader) errorf(format string, args ...any) error { return fault.In(l.file, format, args...) }

func (l *loader) incomplete(format string, args ...any) error {
	return l.Incomplete(l.Dir, "it lacks %s; download the package again", fmt.Sprintf(format, args...))
}

// find returns the path of a file that problem.xml names, or "" if it is absent.
func (l *loader) find(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	path, err := listing.Inside(l.Dir, name)
	if err != nil {
		return "", l.errorf("%v", err)
	}
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return "", nil
	}
	return path, userfile.Check(path)
}

func (l *loader) refuseUnsupported() error {
	twice := l.xml.Judging.RunCount > 1
	for _, tag := range l.xml.Tags {
		twice = twice || tag.Value == "run-twice"
		l.OutputOnly = l.OutputOnly || tag.Value == "output-only"
	}
	if l.OutputOnly && l.xml.Assets.Interactor != nil {
		return l.errorf("an interactor is not supported in a problem with the tag output-only")
	}
	if twice {
		return l.errorf("run-twice problems are not supported")
	}
	// Each program is given every resource, and each solution's tags every test.
	const mostFiles = 1000
	assets := l.xml.Assets
	if max(len(l.xml.Resources), len(l.xml.Executables), len(assets.Solutions), len(assets.Validators)) > mostFiles {
		return l.errorf("there are more than %d resources, executables, solutions or validators: remove some",
			mostFiles)
	}
	for _, other := range l.xml.Assets.Others {
		if strings.TrimSpace(other.Content) != "" {
			return l.errorf("the asset <%s> is not supported", other.XMLName.Local)
		}
	}
	return nil
}

func (l *loader) chooseTestset() error {
	sets := l.xml.Judging.Testsets
	if len(sets) == 0 {
		return l.errorf("there is no <testset> under <judging>: download the package again")
	}
	main := max(0, slices.IndexFunc(sets, func(set testset) bool { return set.Name == "tests" }))
	l.testset = sets[main]
	for i, set := range sets {
		hasPoints := slices.ContainsFunc(set.Tests, func(t test) bool { return t.Points != 0 })
		switch {
		case i == main || max(set.Count, len(set.Tests)) == 0:
		case set.Name != "pretests" && (hasPoints || l.testset.Name != "tests"):
			return l.errorf("the testset %q would not count, as only one is judged: "+
				`put all the tests that count in the testset "tests"`, set.Name)
		default:
			l.Warnf("%s: the testset %q is not used: only %q is judged", l.file, set.Name, l.testset.Name)
		}
	}
	// Old packages only count their tests.
	const mostTests = 100000
	switch set := &l.testset; {
	case len(set.Tests) == 0 && set.Count > 0 && set.Count <= mostTests:
		set.Tests = make([]test, set.Count)
	case set.Count != 0 && set.Count != len(set.Tests):
		return l.errorf("<test-count> is %d, but %d tests are listed: correct it", set.Count, len(set.Tests))
	case len(set.Tests) == 0:
		return l.errorf("the testset %q has no tests: add some in Polygon", set.Name)
	case len(set.Tests) > mostTests:
		return l.errorf("there are more than %d tests: remove some", mostTests)
	}
	l.tests, l.groups = map[string][]int{}, map[string]group{}
	for i, t := range l.testset.Tests {
		l.tests[t.Group] = append(l.tests[t.Group], i)
	}
	for _, g := range slices.Backward(l.testset.Groups) {
		l.groups[g.Name] = g
	}
	return nil
}

func (l *loader) setLimitsAndFiles() error {
	set := l.testset
	if l.Limits.Time.Set(strings.TrimSpace(set.Time.text)+"ms") != nil {
		return l.errorf("<time-limit> is %q: write it in milliseconds, like 1000", set.Time.text)
	}
	l.Noted.Time = fault.Place{File: l.file, Line: set.Time.line}
	if l.Limits.Memory.Set(strings.TrimSpace(set.Memory)+"B") != nil {
		return l.errorf("<memory-limit> is %q: write it in bytes, like 268435456", set.Memory)
	}
	if name := l.xml.Judging.InputFile; name != "stdin" {
		l.InputFile = name
	}
	if name := l.xml.Judging.OutputFile; name != "stdout" {
		l.OutputFile = name
	}
	for _, name := range []string{l.InputFile, l.OutputFile} {
		switch {
		case name == "":
		case !listing.IsFileName(name):
			return l.errorf("%q is not a plain file name, like input.txt: correct it", name)
		case l.InputFile == l.OutputFile:
			return l.errorf("one file, %s, for both input and output is not supported", name)
		case l.xml.Assets.Interactor != nil:
			return l.errorf("an interactor that talks through the file %s is not supported", name)
		}
	}
	return nil
}

// languageCodes has the codes of Polygon's names for human languages.
var languageCodes = map[string]string{
	"arabic": "ar", "armenian": "hy", "azerbaijani": "az", "belarusian": "be", "bulgarian": "bg", "chinese": "zh",
	"croatian": "hr", "czech": "cs", "dutch": "nl", "english": "en", "estonian": "et", "french": "fr",
	"georgian": "ka", "german": "de", "hebrew": "he", "hungarian": "hu", "indonesian": "id", "italian": "it",
	"japanese": "ja", "kazakh": "kk", "korean": "ko", "kyrgyz": "ky", "latvian": "lv", "lithuanian": "lt",
	"persian": "fa", "polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru", "serbian": "sr",
	"spanish": "es", "swedish": "sv", "thai": "th", "turkish": "tr", "ukrainian": "uk", "uzbek": "uz",
	"vietnamese": "vi",
}

// describe sets the names and the statements.
func (l *loader) describe() error {
	title := ""
	for _, name := range l.xml.Names {
		if title == "" || name.Language == "english" && name.Value != "" {
			title = name.Value
		}
	}
	l.SetTitle(title, l.file)
	l.Title = cmp.Or(l.Title, l.xml.ShortName)
	if short := l.xml.ShortName; short != "" && short != l.ID {
		l.Aliases = []string{short}
	}
	for _, statement := range l.xml.Statements {
		path, err := l.find(statement.Path)
		if err != nil {
			return err
		}
		code := languageCodes[statement.Language]
		// The PDF and the HTML are usually in hidden folders, which are never read.
		if path != "" && code != "" && l.Statements[code] == "" && !strings.Contains(statement.Path, "/.") {
			l.Statements[code] = path
		}
	}
	return nil
}
