package cairn

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the stored tests.

// testFolders are read in this order.
var testFolders = append([]string{"samples", "tests"}, listing.DataFolders...)

func (l *loader) addTestFiles() error {
	for _, folder := range testFolders {
		dir := l.path(folder)
		if !userfile.Exists(dir) || slices.Contains(listing.DataFolders, folder) && !listing.HasTest(dir) {
			continue
		}
		first := len(l.Tests)
		if err := l.addFolder(folder); err != nil {
			return err
		}
		slices.SortFunc(l.Tests[first:], inFolderOrder)
	}
	return l.addLooseTests()
}

// inFolderOrder puts a folder's own tests before those of its subfolders.
func inFolderOrder(a, b problem.Test) int {
	folders := func(t problem.Test) []string { return strings.Split(path.Dir(t.Name), "/") }
	return cmp.Or(slices.CompareFunc(folders(a), folders(b), text.NaturalCompare), text.NaturalCompare(a.Name, b.Name))
}

// addFolder adds the tests in one of the problem's folders, and below it.
func (l *loader) addFolder(folder string) error {
	const deepest = 8 // links can make a loop
	dir := l.path(folder)
	if strings.Count(folder, "/") > deepest {
		return fault.Of(dir, "is nested too deeply: does a link lead back to its own folder?")
	}
	found, err := listing.Tests(dir, true)
	if err != nil {
		return err
	}
	if err := l.addPairs(folder, &found); err != nil {
		return err
	}
	top, _, _ := strings.Cut(folder, "/")
	for _, name := range found.Others {
		isNote := slices.Contains([]string{".md", ".interaction"}, strings.ToLower(path.Ext(name)))
		if isNote || slices.Contains(listing.DataFolders, top) {
			continue
		}
		if likeExtra().MatchString(path.Join(folder, name)) {
			return fault.Of(filepath.Join(dir, name), "looks like a test's arguments or data, and is not used").
				WithFix("a test has NAME.args and NAME.files/, and all share files/ at the problem's top; " +
					"move it there, or remove it")
		}
		l.WarnUnused(filepath.Join(dir, name), "a test is NAME.in, with NAME.ans or NAME.out")
	}
	for _, name := range found.Folders {
		if folder == "data" && listing.IsTrialFolder(name) {
			continue
		}
		if err := l.addFolder(path.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// addLooseTests adds the tests at the top of the problem, unless it has others that are
// hidden. Scratch files lie there too, such as those that its solutions read and write.
func (l *loader) addLooseTests() error {
	own := l.settings.Files
	found, err := listing.Tests(l.Dir, false)
	hasOthers := l.Generator.Exists() || len(l.settings.Tests) > 0 || l.hasHiddenTests()
	found.Tests = slices.DeleteFunc(found.Tests, func(pair listing.Pair) bool {
		return slices.Contains([]string{own.Input, own.Output}, cmp.Or(pair.Input, pair.Answer))
	})
	switch first := len(l.Tests); {
	case hasOthers:
		for _, pair := range found.Tests {
			if pair.Input != "" && pair.Answer != "" {
				return fault.Of(l.path(pair.Input), "may be a test, or left from a run").
					WithFix("move it and %s into tests/ or samples/, or remove them", pair.Answer)
			}
			if pair.Input != "" {
				l.WarnUnused(l.path(pair.Input), "tests belong in tests/")
			}
		}
	case found.HasInputs():
		if err := cmp.Or(err, l.addPairs("", &found)); err != nil {
			return err
		}
		slices.SortFunc(l.Tests[first:], inFolderOrder)
		if l.hasHiddenTests() {
			l.SaveDir = "" // a test in tests/ would put these in doubt
		}
	}
	return l.RefuseTestsIn(l.Dir, found.Folders, testFolders, "tests/", hasOthers || l.hasHiddenTests())
}

func (l *loader) hasHiddenTests() bool {
	return slices.ContainsFunc(l.Tests, func(t problem.Test) bool { return !t.Sample })
}

// addPairs adds a folder's tests, and takes their extras out of its listing.
func (l *loader) addPairs(folder string, found *listing.Folder) error {
	dir := l.path(folder)
	pairs, extras, err := withExtras(dir, found.Tests, takeExtras(found))
	if err != nil {
		return err
	}
	for i, pair := range pairs {
		if pair.Input == "" && extras[i] == nil {
			return fault.Of(filepath.Join(dir, pair.Answer), "has no input").
				WithFix("add %s.in, or remove the answer", strings.TrimSuffix(pair.Answer, path.Ext(pair.Answer)))
		}
		test := problem.Test{Input: filepath.Join(dir, pair.Input)}
		test.Name = path.Join(folder, listing.TestName(pair.Input))
		test.NoInput = pair.Input == ""
		if test.NoInput {
			stem := strings.TrimSuffix(extras[i][0], ".txt")
			test.Input = filepath.Join(dir, extras[i][0])
			test.Name = path.Join(folder, strings.TrimSuffix(stem, path.Ext(stem)))
		} else {
			err = userfile.Check(test.Input)
		}
		for _, name := range extras[i] {
			err = cmp.Or(err, l.addExtra(&test, filepath.Join(dir, name)))
		}
		top, below, _ := strings.Cut(test.Name, "/")
		test.Sample = listing.IsNamedSample(top) ||
			slices.Contains(listing.DataFolders, top) && listing.IsNamedSample(below)
		if pair.Answer != "" {
			test.Answer = filepath.Join(dir, pair.Answer)
			err = cmp.Or(err, userfile.Check(test.Answer))
		}
		if err != nil {
			return err
		}
		if pair.Unused != "" {
			l.WarnUnused(filepath.Join(dir, pair.Unused), pair.Answer+" is the answer")
		}
		l.Tests = append(l.Tests, test)
	}
	return nil
}
