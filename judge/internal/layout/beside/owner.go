package beside

import (
	"cmp"
	"path/filepath"
	"strings"

	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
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
	helper = memo.Regexp(`^(brute|bf|slow|naive|fast|gen|check|chk|interact|jury|judge|valid|ref|sol|main|std|` +
		`template|stress|test)(erator|er|or|ator|erence|ution|force)?([-_.\d].*)?$`)
	// attempt is the end of a name like a_slow, whose source is for the same problem as a.
	attempt = memo.Regexp(`[-_.](brute|bruteforce|bf|slow|naive|fast|v\d+)$`)
	// lead is the start of a test's name like input_a or sample-b-1, before its problem's.
	lead = memo.Regexp(`^(in|input|sample|example|test)[-_.]`)
	// plain is a test's name that says nothing of its problem.
	plain = memo.Regexp(`^([st]|in|input|ex|data|(sample|example|test|case|random|hack)[-_.a-z]*)?[-_. \d]*$`)
	// letter is a problem's name in a contest, or that of one of its tests.
	letter   = memo.Regexp(`^[a-z]\d*([-_. ](in|sample)?[-_. \d]*)?$`)
	numbered = memo.Regexp(`\d$`)
)

func (l *loader) findSources() error {
	names, err := listing.Names(l.Dir)
	own := strings.ToLower(l.ID)
	l.base = own
	if !userfile.Exists(filepath.Join(OwnFolder(l.source), ReceivedName)) {
		l.base = cmp.Or(attempt().ReplaceAllString(own, ""), own)
	}
	l.owners = []string{own, l.base}
	for _, name := range names {
		if filepath.Ext(name) == "" || l.languages.ForFile(name) == nil || l.source == l.Dir {
			continue
		}
		other := strings.ToLower(userfile.Stem(name))
		if !plain().MatchString(other) || !helper().MatchString(other) {
			l.owners = append(l.owners, other)
		}
		if !helper().MatchString(other) && !extends(other, l.base) && !extends(own, other) {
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

// ownerOf returns the source that a test is named for, or "".
func (l *loader) ownerOf(test string) (owner string) {
	for _, source := range l.owners {
		if len(source) > len(owner) && isNamedFor(test, source) {
			owner = source
		}
	}
	return owner
}

// claimOn judges a test in a folder that any source may use.
func (l *loader) claimOn(test string, amongSources bool) claim {
	test = strings.ToLower(filepath.Base(test))
	owner, rest := l.ownerOf(test), lead().ReplaceAllString(test, "")
	if plain().MatchString(rest) {
		rest = ""
	}
	owner = cmp.Or(owner, l.ownerOf(rest))
	switch {
	case owner == l.owners[0], owner == l.base:
		return sure
	case owner != "":
		return never
	case letter().MatchString(rest) && letter().MatchString(l.base):
		return unlikely
	case len(l.rivals) > 0, !plain().MatchString(test) && amongSources && numbered().MatchString(test):
		return maybe
	}
	return sure
}
