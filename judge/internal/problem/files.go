package problem

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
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
)

func (p *Problem) addTestFiles() error {
	for _, folder := range slices.Concat([]string{"samples", "tests"}, DataFolders) {
		dir := filepath.Join(p.Dir, folder)
		if !config.Exists(dir) || slices.Contains(DataFolders, folder) && FindTest(dir) == "" {
			continue
		}
		first := len(p.Tests)
		if err := p.addFolder(folder); err != nil {
			return err
		}
		slices.SortFunc(p.Tests[first:], inFolderOrder)
	}
	return p.addLooseTests()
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

// addLooseTests adds the tests at the top of the problem, where scratch files lie too.
func (p *Problem) addLooseTests() error {
	listing, err := ListTests(p.Dir, false)
	if err != nil {
		return err
	}
	hasOthers := p.Generator.Exists() || p.hasHiddenTests()
	hasInputs := listing.HasInputs()
	var pairs []Pair
	for _, pair := range listing.Tests {
		switch {
		case !hasInputs && !digits().MatchString(pair.Answer): // such as a compiler's sol.out
		case hasOthers && pair.Input != "" && (pair.Answer == "" || !digits().MatchString(pair.Input)):
			return fmt.Errorf("%s may be a test, or left from a run: move it into tests/, or remove it",
				filepath.Join(p.Dir, pair.Input))
		default:
			pairs = append(pairs, pair)
		}
	}
	first := len(p.Tests)
	if err := p.addPairs("", pairs); err != nil {
		return err
	}
	slices.SortFunc(p.Tests[first:], inFolderOrder)
	read := slices.Concat([]string{"samples", "tests"}, DataFolders)
	return RefuseTestsIn(p.Dir, listing.Folders, read, "tests/, which may have subfolders")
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
		test := Test{Name: path.Join(folder, TestName(pair.Input)), Input: filepath.Join(dir, pair.Input)}
		top, below, _ := strings.Cut(test.Name, "/")
		test.Sample = IsNamedSample(top) || slices.Contains(DataFolders, top) && IsNamedSample(below)
		err := config.CheckFile(test.Input)
		if pair.Answer != "" {
			test.Answer = filepath.Join(dir, pair.Answer)
			err = cmp.Or(err, config.CheckFile(test.Answer))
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

// FindTest returns the input of some test in a folder, or up to two folders below
// it, or "" if there is none.
func FindTest(dir string) string { return findTest(dir, 2) }

func findTest(dir string, depth int) string {
	if !config.IsFolder(dir) {
		return ""
	}
	listing, _ := ListTests(dir, true)
	for _, pair := range listing.Tests {
		if pair.Input != "" && (pair.Answer != "" || path.Ext(pair.Input) != "") { // a number alone says little
			return filepath.Join(dir, pair.Input)
		}
	}
	if depth == 0 {
		return ""
	}
	for _, name := range listing.Folders {
		if input := findTest(filepath.Join(dir, name), depth-1); input != "" {
			return input
		}
	}
	return ""
}

// RefuseTestsIn returns an error if there is a test in one of dir's folders that is
// not read, and has no other known purpose. It says to move it to the place given.
func RefuseTestsIn(dir string, folders, read []string, place string) error {
	for _, name := range folders {
		if slices.Contains(read, name) || partFolder().MatchString(name) || trialFolder().MatchString(name) ||
			IsToolFolder(name) {
			continue
		}
		if input := FindTest(filepath.Join(dir, name)); input != "" {
			return fmt.Errorf("%s looks like a test, and %s/ is not read: move its tests into %s, "+
				"or start the folder's name with a dot", input, name, place)
		}
	}
	return nil
}

// IsToolFolder reports whether a build tool fills a folder of that name.
func IsToolFolder(name string) bool {
	return slices.Contains([]string{"venv", "node_modules", "target", "build"}, name)
}
