// Package listing tells what is in a problem's folders from names alone: which files
// are clutter, which make up a test, and which folders may hide tests.
package listing

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// IsClutter reports whether a file manager or editor made the file.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// Names returns what a folder holds but clutter, in the order of bytes. What is not
// a folder holds nothing.
func Names(dir string) (names []string, err error) {
	if !userfile.IsFolder(dir) {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !IsClutter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, userfile.Unreadable(dir, err)
}

// Has reports whether dir has anything under one of the names.
func Has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return userfile.Exists(filepath.Join(dir, name)) })
}

// IsFileName reports whether name names a file in a folder, and no path.
func IsFileName(name string) bool {
	return filepath.IsLocal(name) && name != "." && len(name) < 256 && !strings.ContainsAny(name, "/\\\x00")
}

// Inside returns the path of a file that a package's settings name, with either
// kind of slash. It is an error if the name leads out of dir.
func Inside(dir, name string) (string, error) {
	local := strings.ReplaceAll(name, `\`, "/")
	if !filepath.IsLocal(local) {
		return "", fmt.Errorf("%q is not a path inside the package: correct it", name)
	}
	return filepath.Join(dir, local), nil
}

// DataFolders are where other tools keep a problem's tests.
var DataFolders = []string{"testdata", "data"}

var (
	trialFolder = memo.Regexp(`^(bad|(in)?valid_\w+|fuzz|test(ing)?_tool(_test)?)$`)
	// These belong to a program or a statement, whatever their files are called.
	partFolder = memo.Regexp(`(?i)^(solutions|submissions|starter|files|include|gen|generators?|reference|brute|` +
		`checker|interactor|validator|(in|out)put_\w+|statements?|problem_statement|attachments|additional_file)$`)
	testFolder = memo.Regexp(`(?i)test|[sx]ample|case|secret|hidden|data`)
)

// IsTrialFolder reports whether a folder of ICPC's data/ is for trying validators.
func IsTrialFolder(name string) bool { return trialFolder().MatchString(name) }

// IsToolFolder reports whether a build tool or Python's venv fills a folder at the top of a problem.
func IsToolFolder(dir string) bool {
	name := filepath.Base(dir)
	return slices.Contains([]string{"venv", "node_modules", "target", "build"}, name) ||
		userfile.Exists(filepath.Join(dir, "pyvenv.cfg")) &&
			!partFolder().MatchString(name) && !testFolder().MatchString(name)
}

// StrayTest looks for a test in a folder that is not read, unless the folder has
// another known purpose. Where the problem has other tests, an input with no answer
// may be scratch, and is returned as not sure.
func StrayTest(dir string, hasOthers bool) (input string, sure bool) {
	name := filepath.Base(dir)
	if partFolder().MatchString(name) || IsTrialFolder(name) {
		return "", false
	}
	depth, alone := 2, !hasOthers || testFolder().MatchString(name)
	if IsToolFolder(dir) {
		depth, alone = 0, false
	}
	if input := findTest(dir, depth, alone); input != "" {
		return input, true
	}
	return findTest(dir, depth, true), false
}

// HasTest reports whether there is a test or an input in a folder, or a little below it.
func HasTest(dir string) bool { return findTest(dir, 2, true) != "" }

// findTest returns a file of some test in a folder, or up to depth folders below it,
// or "" if there is none. An input with no answer is a test only if alone is set.
func findTest(dir string, depth int, alone bool) string {
	if !userfile.IsFolder(dir) {
		return ""
	}
	folder, _ := Tests(dir, true)
	unpaired := folder.Others
	for _, pair := range folder.Tests {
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
	for _, name := range folder.Folders {
		if input := findTest(filepath.Join(dir, name), depth-1, alone); input != "" {
			return input
		}
	}
	return ""
}
