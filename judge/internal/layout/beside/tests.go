package beside

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file finds the tests that are files.

// A candidate is a test that may be the source's.
type candidate struct {
	problem.Test
	claim claim
}

var (
	testFolder = memo.Regexp(`(?i)^(test|sample|example|case|test[-_]?case)s?$|^(test)?data$`)
	bareInput  = memo.Regexp(`^(?:input|in)(\d*)(\.txt)?$`)
)

func (l *loader) findTests() error { return l.look("", false) }

// look reads a folder, and those in it that are named for tests or for the source.
// All that is in one of the latter is its own.
func (l *loader) look(folder string, own bool) error {
	const deepest = 2
	dir := filepath.Join(l.Dir, folder)
	l.Loose.Folders = append(l.Loose.Folders, dir)
	listed, err := listing.Tests(dir, folder != "")
	// Among sources, a file may look like part of a test and be anything.
	if err != nil && folder != "" {
		l.Warnf("%v", err)
	}
	for _, pair := range append(listed.Tests, barePairs(dir, listed)...) {
		name, claim := listing.TestName(pair.Input), sure
		if !own {
			claim = l.claimOn(name, folder == "")
		}
		// Among sources, an answer with no number may be left from a run.
		isLeft := folder == "" && !numbered().MatchString(userfile.Stem(pair.Answer))
		if pair.Input == "" && !isLeft && (own || l.claimOn(userfile.Stem(pair.Answer), false) == sure) {
			l.WarnUnused(filepath.Join(dir, pair.Answer), "it has no input")
		}
		if pair.Input != "" && claim != never {
			l.add(filepath.Join(folder, name), filepath.Join(dir, pair.Input), answerIn(dir, pair.Answer), claim)
			if pair.Answer != "" {
				l.LoadedFrom = append(l.LoadedFrom, filepath.Join(dir, pair.Answer)) // even an empty one
			}
		}
	}
	if own || folder == "" {
		if err := l.readReceived(filepath.Join(dir, ReceivedName)); err != nil {
			return err
		}
	}
	for _, name := range listed.Folders {
		below, isOwn := filepath.Join(folder, name), strings.EqualFold(name, l.ID) || strings.EqualFold(name, l.base)
		if !isOwn && !testFolder().MatchString(name) || strings.Count(below, "/") >= deepest {
			continue
		}
		if err := l.look(below, own || isOwn); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) add(name, input, answer string, claim claim) {
	rules := problem.TestRules{Name: name, Sample: true, Unanswered: answer == ""}
	l.found = append(l.found, candidate{problem.Test{TestRules: rules, Input: input, Answer: answer}, claim})
}

// answerIn returns an answer's path, or "" if it is none: CP Editor saves an empty
// file where no answer was typed, and a.out may be what the compiler left.
func answerIn(dir, name string) string {
	path := filepath.Join(dir, name)
	start, err := userfile.ReadStart(path, 4)
	isProgram := slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe"}, string(start))
	if name == "" || err == nil && len(start) == 0 || isProgram {
		return ""
	}
	return path
}

// barePairs returns the tests with names like input.txt and in1, which a problem's
// folder would not have. An output with no number is taken to be left from a run.
func barePairs(dir string, listed listing.Folder) (pairs []listing.Pair) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		match := bareInput().FindStringSubmatch(entry.Name())
		isListed := func(pair listing.Pair) bool { return pair.Input == entry.Name() }
		if match == nil || entry.IsDir() || slices.ContainsFunc(listed.Tests, isListed) {
			continue
		}
		words := []string{"ans", "answer", "exp", "expected"}
		if match[1] != "" {
			words = append(words, "out", "output")
		}
		pair := listing.Pair{Input: entry.Name()}
		for _, word := range slices.Backward(words) {
			if name := word + match[1] + match[2]; userfile.Check(filepath.Join(dir, name)) == nil {
				pair.Answer = name
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
