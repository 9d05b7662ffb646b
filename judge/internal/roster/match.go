package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// A Submitter is what files tell of the person who sent them.
type Submitter struct {
	Label       string // for warnings
	Name        string // as a download writes it, or a folder's or file's name
	User        string // Canvas's user ID
	Participant string // Moodle's number, which holds for one assignment only
	Download    string // where that number comes from
	Problems    []string
}

type matcher struct {
	*Roster
	ids, users, participants index
	accented, names          index
	// Whether the roster's IDs are known to be Canvas's, or known not to be.
	usersHold, usersFail bool
	// Whether they are known not to be Moodle's numbers.
	participantsFail bool
}

// Match returns each submitter's place in People, or -1, and a warning for each
// doubt. Submitters share a place only if their problems differ and no one
// download tells them apart, as with one student in two assignments.
func (r *Roster) Match(submitters []Submitter) (places []int, warnings []string) {
	m := matcher{Roster: r, ids: index{}, users: index{}, participants: index{}, accented: index{}, names: index{}}
	for i, p := range r.People {
		for _, id := range p.ids {
			m.ids.add(i, idKey(id))
		}
		m.users.add(i, idKey(p.user))
		m.participants.add(i, p.participant)
		name := lower(p.Name)
		m.accented.add(i, orders(name)...)
		for _, spelling := range []string{name, spelledOut.Replace(name), withoutAccented(name)} {
			m.names.add(i, orders(unaccent(spelling))...)
		}
	}
	m.weighIDs(submitters)

	places = make([]int, len(submitters))
	byID, byName := make([][]int, len(r.People)), make([][]int, len(r.People))
	for i, s := range submitters {
		places[i] = -1
		switch rows, identified, sure := m.find(s); {
		case len(rows) == 0:
		case len(rows) > 1 || !sure:
			warnings = append(warnings, fmt.Sprintf("%s may be %s of %s, and is kept apart: %s", s.Label, m.describe(rows), r.path, fix(s)))
		case identified:
			byID[rows[0]] = append(byID[rows[0]], i)
		default:
			byName[rows[0]] = append(byName[rows[0]], i)
		}
	}
	for row := range r.People {
		all := slices.Concat(byID[row], byName[row])
		matched := all
		if !onePerson(submitters, matched) {
			if matched = byID[row]; !onePerson(submitters, matched) {
				matched = nil
			}
		}
		for _, i := range matched {
			places[i] = row
		}
		for _, i := range all[len(matched):] {
			other := all[0]
			if other == i {
				other = all[1]
			}
			warnings = append(warnings, fmt.Sprintf("%s is kept apart, as %s also fits %s of %s: %s",
				submitters[i].Label, submitters[other].Label, m.describe([]int{row}), r.path, fix(submitters[i])))
		}
	}
	return places, warnings
}

func onePerson(submitters []Submitter, chosen []int) bool {
	seen := map[[2]string]bool{}
	repeats := func(kind, value string) bool {
		was := seen[[2]string{kind, value}]
		seen[[2]string{kind, value}] = true
		return was
	}
	for _, i := range chosen {
		s := submitters[i]
		if s.User != "" && repeats("user", "") || s.Participant != "" && repeats("download", s.Download) ||
			slices.ContainsFunc(s.Problems, func(id string) bool { return repeats("problem", id) }) {
			return false
		}
	}
	return true
}

// weighIDs judges by the names whether the roster's IDs are the course site's.
// They may as well be student numbers, some equal to other people's on the site.
func (m *matcher) weighIDs(submitters []Submitter) {
	var users, participants int // how many more agree than differ
	vote := func(named, numbered []int) int {
		if len(common(named, numbered)) > 0 {
			return 1
		}
		return -1
	}
	for _, s := range submitters {
		switch named := m.named(s.Name); {
		case len(named) == 0:
		case s.User != "":
			users += vote(named, m.users.find(idKey(s.User)))
		case s.Participant != "" && len(named) == 1:
			participants += vote(named, m.ids.find(idKey(s.Participant)))
		}
	}
	m.usersHold, m.usersFail, m.participantsFail = m.canvas || users > 0, !m.canvas && users < 0, participants < 0
}

func (m *matcher) named(name string) []int {
	name = lower(name)
	// A name without accents may have lost them, but one with accents means them.
	if plain := unaccent(name); plain == name || len(m.accented.find(orders(name)...)) == 0 {
		return m.names.find(orders(plain)...)
	}
	return m.accented.find(orders(name)...)
}

func common(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(row int) bool { return !slices.Contains(b, row) })
}

// find returns the rows that a submitter may be, whether an id says so, and
// whether nothing speaks against it.
func (m *matcher) find(s Submitter) (rows []int, identified, sure bool) {
	if s.User == "" && s.Participant == "" {
		return m.findWritten(s.Name)
	}
	named, numbered := m.named(s.Name), m.participants.find(s.Participant)
	if s.User != "" && !m.usersFail {
		numbered = m.users.find(idKey(s.User))
	}
	// Any column may hold the number, if the name bears it out. But where others'
	// do not, it is there by chance, and cannot tell namesakes apart.
	anywhere := m.ids.find(idKey(cmp.Or(s.User, s.Participant)))
	if len(named) > 1 && s.User == "" && m.participantsFail {
		anywhere = nil
	}
	if both := common(named, slices.Concat(numbered, anywhere)); len(both) > 0 {
		return both, true, true
	}
	switch {
	case len(numbered) > 0 && (len(named) == 0 || s.User != "" && m.canvas):
		return numbered, true, true
	case len(numbered) > 0:
		return slices.Concat(numbered, named), false, false
	case len(named) == 0:
		return m.findWritten(s.Name) // some sites put the student number in the name
	}
	// A namesake with another Canvas ID is someone else.
	return named, false, s.User == "" || !m.usersHold || m.People[named[0]].user == ""
}

var (
	// A word with a digit, even where it touches a Chinese name.
	number = memo.Regexp(`[A-Za-z]*[0-9][A-Za-z0-9]*`)
	run    = memo.Regexp(`[0-9]+`)
)

// findWritten matches a name that someone typed: an id, a login, a name, or an
// id with a name.
func (m *matcher) findWritten(written string) (rows []int, identified, sure bool) {
	const shortestID = 4 // less may be a copy's or an exercise's number
	whole, named := m.ids.find(idKey(written)), m.named(written)
	if len(whole) > 0 {
		return whole, true, true
	} else if len(named) > 0 {
		return named, false, true
	}
	var long, all []string
	for _, id := range slices.Concat(number().FindAllString(written, -1), run().FindAllString(written, -1)) {
		if all = append(all, idKey(id)); len(id) >= shortestID {
			long = append(long, idKey(id))
		}
	}
	if named = m.named(number().ReplaceAllString(written, " ")); len(named) == 0 {
		named = m.named(run().ReplaceAllString(written, " "))
	}
	if both := common(named, m.ids.find(all...)); len(both) > 0 {
		return both, true, true
	} else if numbered := m.ids.find(long...); len(numbered) > 0 {
		return slices.Concat(numbered, named), true, true
	}
	// A number that is not the namesake's may be a slip, or someone else's.
	return named, false, len(long) == 0 || len(named) == 0 || m.People[named[0]].ID == ""
}

func (m *matcher) describe(rows []int) string {
	const most = 4
	var people []string
	for _, row := range rows[:min(len(rows), most)] {
		p := m.People[row]
		people = append(people, fmt.Sprintf("line %d (%s)", p.line, strings.TrimSpace(p.Name+" "+p.ID)))
	}
	if len(rows) > most {
		people = append(people, "another")
	}
	return strings.Join(people, " or ")
}

func fix(s Submitter) string {
	switch {
	case s.User != "":
		return fmt.Sprintf("write %s on the right row, in a column headed Canvas ID", s.User)
	case s.Participant != "":
		return fmt.Sprintf(`write "Participant %s" on the right row, in a column headed Identifier`, s.Participant)
	}
	return "keep one folder or file for each student, and name it after the student's id"
}
