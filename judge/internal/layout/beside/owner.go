package beside

import (
	"path/filepath"
	"strings"

	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
)

// This file tells whose a test is, from names alone and in any letter case.

// A claim is how sure it is that a test is the source's.
type claim int

const (
	never claim = iota
	unlikely
	maybe
	sure
)

var (
	// helper is a source that is for whichever problem the folder has.
	helper = memo.Regexp(`^(brute|bf|slow|naive|fast|gen|check|interact|valid|ref|sol|main|std|template|stress|test)` +
		`(erator|er|or|ator|erence|ution|force)?([-_.\d].*)?$`)
	// plain is a test's name that says nothing of its problem.
	plain = memo.Regexp(`^([st]|in|input|ex|data|(sample|example|test|case|random|hack)[-_.a-z]*)?[-_. \d]*$`)
	// letter is a problem's name in a contest, or that of one of its tests.
	letter   = memo.Regexp(`^[a-z]\d*([-_. ](in|sample)?[-_. \d]*)?$`)
	numbered = memo.Regexp(`\d$`)
)

func (l *loader) findSources() error {
	names, err := listing.Names(l.Dir)
	own := strings.ToLower(l.ID)
	l.owners = []string{own}
	for _, name := range names {
		if filepath.Ext(name) == "" || l.languages.ForFile(name) == nil || l.source == l.Dir {
			continue
		}
		other := strings.ToLower(stem(name))
		if !plain().MatchString(other) || !helper().MatchString(other) {
			l.owners = append(l.owners, other)
		}
		if !helper().MatchString(other) && !extends(other, own) && !extends(own, other) {
			l.rivals = append(l.rivals, name)
		}
	}
	return err
}

// extends reports whether name is start, alone or with more words, as a_slow is of a.
func extends(name, start string) bool {
	rest, ok := strings.CutPrefix(name, start)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_. "))
}

// isNamedFor reports whether a test's name is like a, a_1, a.in1 or a1 for the source a.
// The test a1_1 is that of a source a1.
func isNamedFor(test, source string) bool {
	rest, ok := strings.CutPrefix(test, source)
	return extends(test, source) || ok && !numbered().MatchString(source) && strings.Trim(rest, "0123456789") == ""
}

// claimOn judges a test in a folder that any source may use.
func (l *loader) claimOn(test string, amongSources bool) claim {
	test = strings.ToLower(filepath.Base(test))
	own, owner := l.owners[0], ""
	for _, source := range l.owners {
		if len(source) > len(owner) && isNamedFor(test, source) {
			owner = source
		}
	}
	isPlain := plain().MatchString(test)
	switch {
	case owner == own:
		return sure
	case owner != "":
		return never
	case !isPlain && letter().MatchString(test) && letter().MatchString(own):
		return unlikely
	case len(l.rivals) > 0, !isPlain && amongSources && numbered().MatchString(test):
		return maybe
	}
	return sure
}
