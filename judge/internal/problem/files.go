package problem

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the stored tests of a problem in Cairn's own layout.

// DataFolders are where other tools keep a problem's tests.
var DataFolders = []string{"testdata", "data"}

var (
	// ICPC's data/ has these for trying validators.
	trialFolder = memo.Regexp(`^(bad|(in)?valid_\w+|fuzz|test(ing)?_tool(_test)?)$`)
	// These belong to a program or a statement, whatever their files are called.
	partFolder = memo.Regexp(`(?i)^(solutions|submissions|starter|files|include|gen|generators?|reference|brute|` +
		`checker|interactor|validator|(in|out)put_\w+|statements?|problem_statement|attachments|additional_file)$`)
	testFolder = memo.Regexp(`(?i)test|[sx]ample|case|secret|hidden|data`)
)

func (p *Problem) addTestFiles(own fileSettings) error {
	for _, folder := range slices.Concat([]string{"samples", "tests"}, DataFolders) {
		dir := filepath.Join(p.Dir, folder)
		if !userfile.Exists(dir) || slices.Contains(DataFolders, folder) && findTest(dir, 2, true) == "" {
			continue
		}
		first := len(p.Tests)
		if err := p.addFolder(folder); err != nil {
			return err
		}
		slices.SortFunc(p.Tests[first:], inFolderOrder)
	}
	return p.addLooseTests(own)
}

// inFolderOrder puts a folder's own tests before those of its subfolders.
func inFolderOrder(a, b Test) int {
	folders := func(t Test) []string { return strings.Split(path.Dir(t.Name), "/") }
	return cmp.Or(slices.CompareFunc(folders(a), folders(b), text.NaturalCompare), text.NaturalCompare(a.Name, b.Name))
}

// addFolder adds the tests in one of the problem's folders, and below it.
func (p *Problem) addFolder(folder string) error {
	const deepest = 8 // links can make a loop
	dir := filepath.Join(p.Dir, folder)
	if strings.Count(folder, "/") > deepest {
		return fmt.Errorf("%s is nested too deeply: does a link lead back to its own folder?", dir)
	}
	listing, err := ListTests(dir, true)
	if err != nil {
		return err
	}
	if err := p.addPairs(folder, listing.Tests); err != nil {
		return err
	}
	for _, name := range listing.Others {
		isNote := slices.Contains([]string{".md", ".interaction"}, strings.ToLower(path.Ext(name)))
		if top, _, _ := strings.Cut(folder, "/"); !isNote && !slices.Contains(DataFolders, top) {
			p.unused(filepath.Join(dir, name), "a test is NAME.in, with NAME.ans or NAME.out")
		}
	}
	for _, name := range listing.Folders {
		if folder == "data" && trialFolder().MatchString(name) {
			continue
		}
		if err := p.addFolder(path.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// addLooseTests adds the tests at the top of the problem, unless it has others that are
// hidden. Scratch files lie there too, such as those that its solutions read and write.
func (p *Problem) addLooseTests(own fileSettings) error {
	listing, err := ListTests(p.Dir, false)
	hasOthers := p.Generator.Exists() || p.hasHiddenTests()
	listing.Tests = slices.DeleteFunc(listing.Tests, func(pair Pair) bool {
		return slices.Contains([]string{own.Input, own.Output}, cmp.Or(pair.Input, pair.Answer))
	})
	switch first := len(p.Tests); {
	case hasOthers:
		for _, pair := range listing.Tests {
			if input := filepath.Join(p.Dir, pair.Input); pair.Input != "" && pair.Answer != "" {
				return fmt.Errorf("%s may be a test, or left from a run: move it and %s into tests/ or samples/, "+
					"or remove them", input, pair.Answer)
			} else if pair.Input != "" {
				p.unused(input, "tests belong in tests/")
			}
		}
	case listing.HasInputs():
		if err := cmp.Or(err, p.addPairs("", listing.Tests)); err != nil {
			return err
		}
		slices.SortFunc(p.Tests[first:], inFolderOrder)
		if p.hasHiddenTests() {
			p.SaveDir = "" // a test in tests/ would put these in doubt
		}
	}
	read := slices.Concat([]string{"samples", "tests"}, DataFolders)
	return p.RefuseTestsIn(p.Dir, listing.Folders, read, "tests/", hasOthers || p.hasHiddenTests())
}

func (p *Problem) hasHiddenTests() bool {
	return slices.ContainsFunc(p.Tests, func(t Test) bool { return !t.Sample })
}

func (p *Problem) addPairs(folder string, pairs []Pair) error {
	dir := filepath.Join(p.Dir, folder)
	for _, pair := range pairs {
		if pair.Input == "" {
			return fmt.Errorf("%s has no input: add %s.in, or remove the answer",
				filepath.Join(dir, pair.Answer), strings.TrimSuffix(pair.Answer, path.Ext(pair.Answer)))
		}
		test := Test{Input: filepath.Join(dir, pair.Input)}
		test.Name = path.Join(folder, TestName(pair.Input))
		top, below, _ := strings.Cut(test.Name, "/")
		test.Sample = IsNamedSample(top) || slices.Contains(DataFolders, top) && IsNamedSample(below)
		err := userfile.Check(test.Input)
		if pair.Answer != "" {
			test.Answer = filepath.Join(dir, pair.Answer)
			err = cmp.Or(err, userfile.Check(test.Answer))
		}
		if err != nil {
			return err
		}
		if pair.Spare != "" {
			p.unused(filepath.Join(dir, pair.Spare), pair.Answer+" is the answer")
		}
		p.Tests = append(p.Tests, test)
	}
	return nil
}

// findTest returns a file of some test in a folder, or up to depth folders below it,
// or "" if there is none. An input with no answer is a test only if alone is set.
func findTest(dir string, depth int, alone bool) string {
	if !userfile.IsFolder(dir) {
		return ""
	}
	listing, _ := ListTests(dir, true)
	unpaired := listing.Others
	for _, pair := range listing.Tests {
		// A number alone says little.
		if pair.Input != "" && (pair.Answer != "" || alone && path.Ext(pair.Input) != "") {
			return filepath.Join(dir, pair.Input)
		}
		unpaired = append(unpaired, pair.Input+pair.Answer)
	}
	// A name with no extension is likely an executable's, beside its output.
	unpaired = slices.DeleteFunc(unpaired, func(name string) bool {
		return path.Ext(name) == "" || unmarked(name) == ""
	})
	if name := partnered(unpaired, unmarked); name != "" {
		return filepath.Join(dir, name)
	}
	if depth == 0 {
		return ""
	}
	for _, name := range listing.Folders {
		if input := findTest(filepath.Join(dir, name), depth-1, alone); input != "" {
			return input
		}
	}
	return ""
}

// RefuseTestsIn returns an error if there is a test in one of dir's folders that is
// not read, and has no other known purpose. It says to move it to the place given.
// Where the problem hasOthers, an input with no answer may be scratch.
func (p *Problem) RefuseTestsIn(dir string, folders, read []string, place string, hasOthers bool) error {
	for _, name := range folders {
		if slices.Contains(read, name) || partFolder().MatchString(name) || trialFolder().MatchString(name) {
			continue
		}
		folder, depth, alone := filepath.Join(dir, name), 2, !hasOthers || testFolder().MatchString(name)
		if IsToolFolder(folder) {
			depth, alone = 0, false
		}
		if input := findTest(folder, depth, alone); input != "" {
			return fmt.Errorf("%s looks like a test, and %s/ is not read: move its tests into %s, "+
				"or start the folder's name with a dot", input, name, place)
		}
		if input := findTest(folder, depth, true); input != "" {
			p.unused(input, "tests belong in "+place)
		}
	}
	return nil
}

// IsToolFolder reports whether a build tool or Python's venv fills a folder at the top of a problem.
func IsToolFolder(dir string) bool {
	name := filepath.Base(dir)
	return slices.Contains([]string{"venv", "node_modules", "target", "build"}, name) ||
		userfile.Exists(filepath.Join(dir, "pyvenv.cfg")) &&
			!partFolder().MatchString(name) && !testFolder().MatchString(name)
}
