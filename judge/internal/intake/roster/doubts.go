package roster

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file finds who else a submitter's work may belong to. They must not get a 0
// for having none.

func (m *matcher) addDoubts(submitters []Submitter, matches []Match) {
	// Comparing every stranger with every row takes too long beyond this.
	const mostPairs = 200_000
	strangers, hasWork := 0, map[[2]int]bool{} // by path and row
	for i, match := range matches {
		if len(match.Places) == 0 {
			strangers++
		}
		for _, row := range match.Places {
			hasWork[[2]int{submitters[i].Path, row}] = true
		}
	}
	for i, s := range submitters {
		match := &matches[i]
		var why string
		switch unmatched := len(match.Places) == 0; {
		case unmatched && text.HasStrayBytes(s.Name):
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
			match.Maybe = slices.DeleteFunc(m.resembling(s), func(row int) bool { return hasWork[[2]int{s.Path, row}] })
			match.Doubt = m.strangerDoubt(s)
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
	case !s.isNumbered():
		return len(match.Places) == 0 && s.Nameless == "" && LooksLikeGroup(s.Name)
	case s.User == "":
		d := m.downloads[s.Download]
		return len(match.Places) == 0 && (d.people == 0 || LooksLikeGroup(s.Name) || s.Participant == "")
	case len(match.Places) == 0:
		// Canvas names those who are in no group as usual, so one download has both.
		return !m.usersHold || LooksLikeGroup(s.Name)
	}
	p := m.People[match.Places[0]]
	return LooksLikeGroup(s.Name) || p.Name != "" && !m.withinName(s.Name, p) && !sharesWord(s.Name, p.Name)
}

// isKnownStranger reports whether Canvas's ID shows that a submitter is on no row.
func (m *matcher) isKnownStranger(s Submitter) bool { return s.User != "" && m.canvas }

func (m *matcher) groupDoubt(s Submitter) string {
	if slices.ContainsFunc(m.People, func(p Person) bool { return text.HasStrayBytes(p.group) }) {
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
	mayBeID := !s.isNumbered() && len(words(name)) <= 1
	series := serial().ReplaceAllString(s.Name, "")
	isSlip := func(id string) bool {
		isNeighbour := len(id) == len(s.Name) && serial().ReplaceAllString(id, "") == series
		return mayBeID && !isNeighbour && text.Closest(s.Name, []string{id}) != ""
	}
	for row, p := range m.People {
		isLike := resembles(name, p.Name) || resembles(strings.Join(s.Personal, " "), p.Name)
		if (isLike || m.mayHaveLogin(s, p) || slices.ContainsFunc(p.ids, isSlip)) && !m.isSomeoneElse(s, p) {
			rows = append(rows, row)
		}
	}
	return rows
}

// serial matches the part of an id in which classmates differ.
var serial = memo.Regexp(`\d{1,3}$`)

// resembles reports whether two names have two words alike, or one where that is all of either.
func resembles(name, listed string) bool {
	listed = unaccent(lower(listed))
	parts, others := words(unaccent(lower(name))), words(listed)
	wanted, alike := min(2, len(parts), len(others)), 0
	if len(parts) == 1 {
		others = append(others, orders(listed)...)
	}
	for _, part := range parts {
		if i := slices.IndexFunc(others, func(other string) bool { return areAlike(part, other) }); i >= 0 {
			others, alike = slices.Delete(others, i, i+1), alike+1
		}
	}
	return alike > 0 && alike >= wanted
}

// areAlike reports whether one word may be a slip, a short form or the initial of another.
// Two characters are too few for a slip: they may be a surname and a given name.
func areAlike(a, b string) bool {
	isLong := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) > 2
	return a == b || min(len(a), len(b)) == 1 && a[0] == b[0] || isLong && text.Closest(a, []string{b}) != ""
}

// sharesWord reports whether a name, which may be run together, has a word of another.
// Beside an id, that is enough.
func sharesWord(name, listed string) bool {
	parts, whole := words(unaccent(lower(name))), squash(name)
	return slices.ContainsFunc(words(unaccent(lower(listed))), func(word string) bool {
		isLong := len(word) > 2 && utf8.RuneCountInString(word) > 1
		return len(word) > 1 && slices.Contains(parts, word) || isLong && strings.Contains(whole, word)
	})
}
