// Package librarychecker loads a problem of Library Checker, which keeps no tests but
// the generators that make them, and their hashes. The rules are those of its generate.py.
package librarychecker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

const settingsName = "info.toml"

// Layout is that of a folder with info.toml, gen/ and sol/.
var Layout = &loading.Layout{
	Marks: func(dir string) bool {
		return listing.Has(dir, settingsName) && listing.Has(dir, "gen") && listing.Has(dir, "sol")
	},
	Load:      load,
	Libraries: commonHeaders,
	Reads:     []string{settingsName, "grader"},
	Settings:  settingsName,
}

// info.toml states neither. The first is the site's, and the second is what a reference may print.
const memoryLimit, outputLimit = 1 << 30, 256 << 20

type settings struct {
	Title     string         `toml:"title"`
	Forum     string         `toml:"forum"`
	TimeLimit float64        `toml:"timelimit"`
	Checker   string         `toml:"checker"`
	Verifier  string         `toml:"verifier"`
	Params    map[string]any `toml:"params"`
	Solutions []solution     `toml:"solutions"`
	Tests     []struct {
		Name   string `toml:"name"`
		Number int    `toml:"number"`
	} `toml:"tests"`
}

type solution struct {
	Name     string `toml:"name"`
	Expect   string `toml:"expect"`
	Wrong    bool   `toml:"wrong"`
	AllowWA  bool   `toml:"allow_wa"`
	AllowRE  bool   `toml:"allow_re"`
	AllowTLE bool   `toml:"allow_tle"`
	Function bool   `toml:"function"`
	Number   int    `toml:"number"` // occurs, and means nothing
}

type loader struct {
	loading.Draft
	file     *config.File
	settings settings
	params   string              // the text of params.h
	includes map[string][]string // the names that each file includes
}

func load(dir string, workspace config.Config) (*problem.Problem, error) {
	l := &loader{Draft: loading.NewDraft(dir, workspace.Encoding), includes: map[string][]string{}}
	l.Policy, l.Unscaled, l.PassFail = problem.Published, true, true
	return l.Complete(l.readSettings, l.addPrograms, l.addTests, l.addSolutions)
}

func (l *loader) readSettings() (err error) {
	path := filepath.Join(l.Dir, settingsName)
	if l.file, err = config.ReadFile(path, l.Encoding, &l.settings, "title"); err != nil {
		return err
	}
	l.LoadedFrom, l.Noted.SettingsFile, l.Noted.Time = []string{path}, path, l.file.Place("timelimit")
	l.SetTitle(l.settings.Title, path)
	seconds := l.settings.TimeLimit
	if !(seconds >= 0.001 && seconds <= 3600) {
		return l.file.Errorf("timelimit", "must be a number of seconds, from 0.001 to 3600")
	}
	limit := config.Duration(seconds * float64(time.Second))
	l.Limits = config.Limits{Time: limit, Memory: memoryLimit, Output: outputLimit}
	var params strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l.settings.Params)) {
		format := "#define %s %#v\n"
		switch l.settings.Params[name].(type) {
		case int64:
			format = "#define %s (long long)%d\n"
		case float64:
			format = "#define %s %.16e\n"
		case string:
		default:
			return l.file.Errorf("params."+name, "must be a number or a text")
		}
		fmt.Fprintf(&params, format, name, l.settings.Params[name])
	}
	l.params = params.String()
	return nil
}

func (l *loader) addPrograms() error {
	checker, err := l.program(cmp.Or(l.settings.Checker, "checker.cpp"))
	if err != nil {
		return err
	}
	l.Checker = &problem.Checker{Code: checker, Convention: runner.Testlib}
	verifier, err := l.program(cmp.Or(l.settings.Verifier, "verifier.cpp"))
	l.Validators = []problem.Validator{{Name: "verifier", Code: verifier, Convention: runner.Testlib}}
	return err
}

const recordAgain = "run generate.py --dev on the problem, which records them"

func (l *loader) readHashes(file string) (hashes map[string]string, err error) {
	if !userfile.Exists(file) {
		return nil, l.Incomplete(file, "it lacks %s, the hashes of its tests; %s", file, recordAgain)
	}
	l.LoadedFrom = append(l.LoadedFrom, file)
	data, err := config.ReadSettings(file, config.LargestSettings)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text.Decode(data), &hashes); err != nil {
		return nil, fault.Of(file, "is not a JSON object of hashes (%v)", err).WithFix("remove it, and " + recordAgain)
	}
	return hashes, nil
}

// addTests takes each test's hashes off the record, which so bounds their number.
func (l *loader) addTests() error {
	record := filepath.Join(l.Dir, "hash.json")
	hashes, err := l.readHashes(record)
	if err != nil {
		return err
	}
	for _, batch := range l.settings.Tests {
		var test problem.Test
		extension := path.Ext(batch.Name)
		switch extension {
		case ".cpp":
			if test.Generator, err = l.program("gen/" + batch.Name); err != nil {
				return err
			}
		case ".in":
		default:
			return l.file.Errorf("tests.name", "%q is not supported: name a .cpp or .in file", batch.Name)
		}
		for seed := range batch.Number {
			test.Name = fmt.Sprintf("%s_%02d", strings.TrimSuffix(path.Base(batch.Name), extension), seed)
			test.Sample = listing.IsNamedSample(test.Name)
			input, answer := test.Name+".in", test.Name+".out"
			if hashes[input] == "" || hashes[answer] == "" {
				return fault.Of(record, "lacks the hashes of %s, or %s lists that test twice", test.Name, settingsName).
					WithFix(recordAgain)
			}
			test.Recorded = problem.Hashes{File: record, Input: hashes[input], Answer: hashes[answer]}
			delete(hashes, input)
			delete(hashes, answer)
			if test.Generator.Exists() {
				test.GeneratorArgs = []string{strconv.Itoa(seed)}
			} else if test.Input, err = l.need(path.Join("gen", path.Dir(batch.Name), input)); err != nil {
				return err
			}
			l.Tests = append(l.Tests, test)
		}
	}
	if len(l.Tests) == 0 {
		return l.Incomplete(l.Noted.SettingsFile, "%s has no [[tests]]; add some", l.Noted.SettingsFile)
	}
	if len(hashes) > 0 {
		return fault.Of(record, "has %s, which is no test in %s", slices.Min(slices.Collect(maps.Keys(hashes))),
			settingsName).WithFix("list the test, or " + recordAgain)
	}
	return nil
}

// The format has no MLE or OLE: a program that is killed has an RE.
var failures = map[string][]runner.Verdict{
	"WA": {runner.WA}, "TLE": {runner.TLE}, "RE": {runner.RE, runner.MLE, runner.OLE},
}

func (l *loader) addSolutions() error {
	for _, s := range append([]solution{{Name: "correct.cpp"}}, l.settings.Solutions...) {
		if s.Function {
			l.Warnf("%s is not run, as solutions with function = true are not supported",
				filepath.Join(l.Dir, "sol", s.Name))
			continue
		}
		code, err := l.program("sol/" + s.Name)
		if err != nil {
			return err
		}
		if s.Wrong {
			s.Expect = cmp.Or(s.Expect, "WA")
		}
		labels := []string{cmp.Or(s.Expect, "AC")}
		expect := problem.Expectation{Required: failures[s.Expect]}
		if expect.Required == nil && labels[0] != "AC" {
			return l.file.Errorf("solutions.expect", "%q is none of AC, WA, TLE and RE", s.Expect)
		}
		for label, allowed := range map[string]bool{"WA": s.AllowWA, "TLE": s.AllowTLE, "RE": s.AllowRE} {
			if allowed && label != s.Expect {
				labels = append(labels, label)
			}
		}
		slices.Sort(labels)
		expect.Permitted = []runner.Verdict{runner.AC}
		for _, label := range labels {
			expect.Permitted = append(expect.Permitted, failures[label]...)
		}
		label := strings.Join(labels, " or ")
		l.Solutions = append(l.Solutions, problem.Solution{
			Code: code, Label: label, Expect: []problem.Expectation{expect}, SetsPace: label == "AC",
		})
	}
	l.Reference = l.Solutions[0].Code
	return nil
}
