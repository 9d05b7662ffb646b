package roster

import (
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file finds the members of a group that handed in together.
//
// Moodle names a group's work <group>_<group's id>, or gives each member a copy named
// <group>-<member>_<participant>. Canvas names it <group>_<one member's ID>.

var groupWord = memo.Regexp(
	`(?i)(^|\PL)(team|group|gruppe|groupe|grupo|gruppo|groep|группа)(\PL|$)|^(team|group)\w{1,2}$|[组組]`)

// LooksLikeGroup reports whether a name in a download has a word like team in it.
func LooksLikeGroup(name string) bool { return groupWord().MatchString(name) }

// Moodle escapes a group's name as HTML, and then drops the ampersands.
var escapes = strings.NewReplacer("amp;", "", "lt;", "", "gt;", "")

func groupKey(name string) string {
	if text.HasStrayBytes(name) {
		return ""
	}
	return squash(escapes.Replace(name))
}

// C++ and C# are two groups.
var signs = strings.NewReplacer("+", " plus ", "#", " sharp ")

func spelling(name string) string { return strings.Join(words(signs.Replace(lower(name))), " ") }

// indexGroups lists each group's members. In a worksheet whose language is not
// known, the groups are in the one column that has names of the download.
func (m *matcher) indexGroups(submitters []Submitter) {
	m.groups = index{}
	for i, p := range m.People {
		m.groups.add(i, groupKey(p.group))
	}
	for _, more := range m.moreGroups {
		m.groups.add(more.place, groupKey(more.group))
	}
	if !m.worksheet || slices.Contains(m.columns, group) {
		return
	}
	var found []index
	for column, kind := range m.columns {
		values := index{}
		for i, p := range m.People {
			if kind == ignored {
				values.add(i, groupKey(p.cell(column)))
			}
		}
		if slices.ContainsFunc(submitters, func(s Submitter) bool {
			return s.fromSite() && len(values[groupKey(s.Name)]) > 0 && len(m.named(s.Name)) == 0
		}) {
			found = append(found, values)
		}
	}
	if len(found) == 1 {
		m.groups = found[0]
	}
}

// findGroup returns the members of the group that a submitter is named after.
func (m *matcher) findGroup(s Submitter) claim {
	members := m.groups.find(groupKey(s.Name))
	// A folder may as well be a person's, or a tutorial group's with each student's work in it.
	isPerson := func(name string) bool { return len(m.findWritten(name).rows) > 0 }
	if len(members) == 0 || !s.fromSite() && (isPerson(s.Name) || slices.ContainsFunc(s.Holds, isPerson)) {
		return claim{}
	}
	// Team 1-2 and Team 12 have one key.
	spellings := index{}
	for _, row := range members {
		if name := m.People[row].group; groupKey(name) == groupKey(s.Name) {
			spellings.add(row, spelling(name))
		}
	}
	if exact := spellings[spelling(s.Name)]; len(spellings) > 1 && len(exact) > 0 && s.User == "" {
		return claim{rows: exact, team: true, sure: true}
	}
	c := claim{rows: members, team: true, sure: len(spellings) <= 1}
	if sender := m.numbered(s); s.User != "" && len(sender) > 0 && len(common(sender, members)) == 0 {
		c.rows, c.sure = slices.Concat(sender, members), false
	}
	return c
}

// findMember returns whom a name like Team A-Ann Lee stands for. Mary-Jane Lee has
// that form too, so the group, the number or the whole download must bear it out.
func (m *matcher) findMember(s Submitter) []int {
	numbered := m.participants.find(s.Participant)
	for team, member := range cuts(s.Name) {
		named := m.named(member)
		if m.isBlind(member) {
			return numbered
		}
		if inGroup := common(named, m.groups[groupKey(team)]); len(inGroup) > 0 {
			return inGroup
		}
		if len(common(named, numbered)) > 0 || len(named) > 0 && m.downloads[s.Download].byMember() {
			return named
		}
		// Under blind marking the worksheet has no names.
		if inGroup := common(numbered, m.groups[groupKey(team)]); len(inGroup) > 0 && m.People[inGroup[0]].Name == "" {
			return inGroup
		}
	}
	return nil
}

// cuts yields what is before and after each hyphen of a name.
func cuts(name string) func(yield func(before, after string) bool) {
	return func(yield func(before, after string) bool) {
		for i, r := range name {
			if r == '-' && i+1 < len(name) && !yield(name[:i], name[i+1:]) {
				return
			}
		}
	}
}

// addTeammates gives a member's copy of a group's work to the members who have none
// in that download, as when only some were selected for it.
func (m *matcher) addTeammates(submitters []Submitter, matches []Match) {
	type seat struct {
		download string
		row      int
	}
	taken := map[seat]bool{}
	for i, match := range matches {
		for _, row := range slices.Concat(match.Places, match.Maybe) {
			taken[seat{submitters[i].Download, row}] = true
		}
	}
	for i, s := range submitters {
		if s.Participant == "" || len(matches[i].Places) != 1 || len(m.named(s.Name)) > 0 {
			continue
		}
		for team := range cuts(s.Name) {
			c := m.findGroup(Submitter{Name: team, Moodle: true})
			if !c.sure || !slices.Contains(c.rows, matches[i].Places[0]) {
				continue
			}
			for _, row := range c.rows {
				if at := (seat{s.Download, row}); !taken[at] {
					taken[at], matches[i].Places = true, append(matches[i].Places, row)
				}
			}
		}
	}
}

// A download is what all the names in one Moodle download tell. It is of people or of
// groups, never of both.
type download struct {
	senders, people, hyphenated int
	numbersHold                 bool // it is of the worksheet's own assignment
}

func (d *download) byMember() bool {
	return d.senders > 1 && d.people == 0 && d.hyphenated == d.senders
}

func (m *matcher) weighDownloads(submitters []Submitter) {
	m.downloads = map[string]*download{}
	for _, s := range submitters {
		if m.downloads[s.Download] == nil {
			m.downloads[s.Download] = new(download)
		}
		if s.Participant == "" {
			continue
		}
		d, named := m.downloads[s.Download], m.named(s.Name)
		d.senders++
		if len(named) > 0 && len(m.groups[groupKey(s.Name)]) == 0 {
			d.people++
		}
		if strings.Contains(s.Name, "-") {
			d.hyphenated++
		}
		d.numbersHold = d.numbersHold || len(common(named, m.numbered(s))) > 0
	}
}
