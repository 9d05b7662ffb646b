package roster

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/text"
)

// This file finds who else a submitter's work may belong to. They must not get a 0
// for having none.

func (m *matcher) addDoubts(submitters []Submitter, matches []Match) {
	// Comparing every stranger with every row takes too long beyond this.
	const mostPairs = 200_000
	strangers := 0
	for _, match := range matches {
		if len(match.Places) == 0 {
			strangers++
		}
	}
	for i, s := range submitters {
		match := &matches[i]
		var why string
		switch unmatched := len(match.Places) == 0; {
		case unmatched && isUnreadable(s.Name):
			why = fmt.Sprintf("the name %s %v", s.Label, text.EncodingError{Stated: m.encoding})
		case m.mayBeGroup(s, *match):
			why = m.groupDoubt(s)
		case !unmatched || match.Disputed:
			continue
		case s.Nameless != "":
			why = s.Nameless
		case strangers == len(submitters) && !m.isKnownStranger(s), strangers*len(m.People) > mostPairs:
			why = m.strangerDoubt(s)
		default:
			match.Maybe, match.Doubt = m.resembling(s), m.strangerDoubt(s)
			continue
		}
		match.Anyone, match.Doubt = true, why
	}
}

// mayBeGroup reports whether a name in a download may be that of a group whose
// members are not known.
func (m *matcher) mayBeGroup(s Submitter, match Match) bool {
	switch {
	case !s.fromSite(), m.isBlind(s.Name), len(m.findGroup(s).rows) > 0, len(m.named(s.Name)) > 0:
		return false
	case s.User == "":
		d := m.downloads[s.Download]
		return len(match.Places) == 0 && (d.people == 0 || LooksLikeGroup(s.Name) || s.Participant == "")
	case len(match.Places) == 0:
		// Canvas names those who are in no group as usual, so one download has both.
		return !m.usersHold || LooksLikeGroup(s.Name)
	}
	p := m.People[match.Places[0]]
	return LooksLikeGroup(s.Name) || p.Name != "" && !m.withinName(s.Name, p)
}

// isKnownStranger reports whether Canvas's ID shows that a submitter is on no row.
func (m *matcher) isKnownStranger(s Submitter) bool { return s.User != "" && m.canvas }

func (m *matcher) groupDoubt(s Submitter) string {
	if slices.ContainsFunc(m.People, func(p Person) bool { return isUnreadable(p.group) }) {
		return fmt.Sprintf("%s may be a group, and a group's name in %s %v",
			s.Label, m.path, text.EncodingError{Stated: m.encoding})
	}
	return fmt.Sprintf("%s is no person and no group of %s, so it cannot be told whose work it is: "+
		"write that name on each member's row, in a column headed Group, or as the name on the person's own",
		s.Label, m.path)
}

func (m *matcher) strangerDoubt(s Submitter) string {
	return fmt.Sprintf("%s is not on %s, and may be someone who is: give them a row of their own, or %s",
		s.Label, m.path, fix(s))
}

// resembling returns the rows that a stranger's name may be a slip or a short form of,
// or the members of the group that it names.
func (m *matcher) resembling(s Submitter) []int {
	rows := slices.Clone(m.groups[groupKey(s.Name)])
	name := run().ReplaceAllString(s.Name, " ")
	mayBeID := !s.fromSite() && len(words(name)) <= 1
	for row, p := range m.People {
		if (resembles(name, p.Name) || mayBeID && text.Closest(s.Name, p.ids) != "") && !m.isSomeoneElse(s, p) {
			rows = append(rows, row)
		}
	}
	return rows
}

// resembles reports whether two names share a word, or are a slip apart.
func resembles(name, listed string) bool {
	name, listed = unaccent(lower(name)), unaccent(lower(listed))
	whole, parts := squash(name), words(name)
	isLong := func(word string) bool { return len(word) > 2 && utf8.RuneCountInString(word) > 1 }
	shares := slices.ContainsFunc(words(listed), func(word string) bool {
		return len(word) > 1 && slices.Contains(parts, word) || isLong(word) && strings.Contains(whole, word)
	})
	return shares || isLong(whole) && strings.Contains(squash(listed), whole) ||
		whole != "" && text.Closest(whole, orders(listed)) != ""
}
