package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A Submitter is what files tell of the person or group who sent them.
type Submitter struct {
	Label       string // for warnings
	Name        string // as a download writes it, or a folder's or file's name
	User        string // Canvas's user ID
	Participant string // Moodle's number, which is a person's in one assignment or a group's
	Moodle      bool   // the name is Moodle's, which has no number for its default group
	Site        bool   // the name is from any course site's download
	GitHub      bool   // the Login is GitHub's
	// Login and StudentID are as the site states them.
	Login, StudentID string
	Download         string // the folder or zip that the name was found in
	// Path counts the command's paths. Origin is the same where two are known to
	// hold one submitter's work.
	Path   int
	Origin string
	// Nameless says why the files could be anyone's, unless the name finds a row.
	Nameless string
	// Personal is the words of Name that are no number, no problem and nothing like hw or final.
	Personal []string
	// Holds is the names of people that the files and folders in the work may have.
	Holds    []string
	Problems []string
}

func (s Submitter) fromSite() bool { return s.Site || s.isNumbered() }

// isNumbered reports whether the name is Moodle's or Canvas's, whose numbers a roster may have.
func (s Submitter) isNumbered() bool { return s.User != "" || s.Participant != "" || s.Moodle }

// A Match is whose work a submitter's is.
type Match struct {
	Places []int // in People: none, one, or a group's members
	// Maybe lists those whose work it may be, and Anyone stands for all. Doubt says
	// why, with the fix.
	Maybe  []int
	Anyone bool
	Doubt  string
	// Disputed reports that the work fits a row, and is not given to it.
	Disputed bool
}

// A claim is the rows that a submitter's name and number point to.
type claim struct {
	rows       []int
	identified bool // an id says so
	sure       bool // nothing speaks against it
	team       bool // the work is that of all the rows, not of one
}

type matcher struct {
	*Roster
	ids, users, participants index
	accented, names          index
	groups                   index
	// Whether the roster's IDs are known to be Canvas's, or known not to be.
	usersHold, usersFail bool
	// Whether they are known not to be Moodle's numbers.
	participantsFail bool
	// Whether the roster is known to have the logins or student numbers that a site states.
	statedHold bool
	downloads  map[string]*download
}

// Match returns a match for each submitter. Submitters share a place only if they
// can be one person: with work for different problems or under different paths, and
// with no number that tells them apart.
func (r *Roster) Match(submitters []Submitter) []Match {
	m := r.newMatcher()
	submitters = slices.Clone(submitters)
	isListed := func(name string) bool { return len(m.named(name))+len(m.named(run().ReplaceAllString(name, " "))) > 0 }
	for i, s := range submitters {
		if isListed(s.Name) {
			continue
		}
		readings := otherReadings(s.Name, r.encoding)
		if at := slices.IndexFunc(readings, isListed); at >= 0 {
			submitters[i].Name, submitters[i].Personal = readings[at], nil
		}
	}
	m.indexGroups(submitters)
	m.weighIDs(submitters)
	m.weighDownloads(submitters)

	matches, claims := make([]Match, len(submitters)), make([]claim, len(submitters))
	byID, byName := make([][]int, len(r.People)), make([][]int, len(r.People))
	for i, s := range submitters {
		c := m.find(s)
		claims[i] = c
		if len(c.rows) > 0 && (!c.sure || len(c.rows) > 1 && !c.team) {
			doubt := fmt.Sprintf("%s may be %s of %s, and is kept apart: %s",
				s.Label, m.describe(c.rows), r.path, fix(s))
			matches[i] = Match{Maybe: c.rows, Doubt: doubt, Disputed: true}
			continue
		}
		for _, row := range c.rows {
			if c.identified {
				byID[row] = append(byID[row], i)
			} else {
				byName[row] = append(byName[row], i)
			}
		}
	}
	for row := range r.People {
		all := slices.Concat(byID[row], byName[row])
		matched := all
		if !onePerson(submitters, claims, matched) {
			matched = byID[row]
		}
		if !onePerson(submitters, claims, matched) {
			matched = nil
		}
		for _, i := range matched {
			matches[i].Places = append(matches[i].Places, row)
		}
		for _, i := range all[len(matched):] {
			other := all[0]
			if other == i {
				other = all[1]
			}
			matches[i].Maybe, matches[i].Disputed = append(matches[i].Maybe, row), true
			matches[i].Doubt = fmt.Sprintf("%s is kept apart, as %s also fits %s of %s: %s",
				submitters[i].Label, submitters[other].Label, m.describe([]int{row}), r.path, fix(submitters[i]))
		}
	}
	m.addTeammates(submitters, matches)
	m.addDoubts(submitters, matches)
	return matches
}

func (r *Roster) newMatcher() *matcher {
	m := &matcher{Roster: r, ids: index{}, users: index{}, participants: index{}, accented: index{}, names: index{}}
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
	return m
}

func onePerson(submitters []Submitter, claims []claim, chosen []int) bool {
	owners := map[[3]string]string{}
	for _, i := range chosen {
		s := submitters[i]
		var own [][3]string // what only one submitter of a person can have
		if s.User != "" && !claims[i].team {
			own = append(own, [3]string{"user"})
		}
		if s.fromSite() {
			own = append(own, [3]string{"download", s.Download})
		}
		for _, id := range s.Problems {
			own = append(own, [3]string{"path", id, strconv.Itoa(s.Path)}, [3]string{"folder", id, s.Download})
		}
		origin := cmp.Or(s.Origin, strconv.Itoa(i))
		for _, key := range own {
			if owner, taken := owners[key]; taken && owner != origin {
				return false
			}
			owners[key] = origin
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
		m.statedHold = m.statedHold || len(m.stated(s)) > 0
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
	if text.HasStrayBytes(name) {
		return nil
	}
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

func (m *matcher) find(s Submitter) claim {
	if c := m.findGroup(s); len(c.rows) > 0 {
		return c
	}
	if !s.fromSite() {
		return m.findTyped(s)
	}
	if !s.isNumbered() {
		return m.findStated(s)
	}
	if s.User == "" && s.Participant == "" {
		return claim{} // Moodle's default group
	}
	named, numbered := m.named(s.Name), m.numbered(s)
	if len(named) == 0 && s.User == "" {
		named = m.findMember(s)
	}
	// Any column may hold the number, if the name bears it out. But where others'
	// do not, it is there by chance, and cannot tell namesakes apart.
	anywhere := m.ids.find(idKey(cmp.Or(s.User, s.Participant)))
	if len(named) > 1 && s.User == "" && m.participantsFail {
		anywhere = nil
	}
	if both := common(named, slices.Concat(numbered, anywhere)); len(both) > 0 {
		return claim{rows: both, identified: true, sure: true}
	}
	switch {
	case len(numbered) > 0 && len(named) == 0:
		return claim{rows: numbered, identified: true, sure: m.trustsNumber(s, m.People[numbered[0]])}
	case len(numbered) > 0:
		return claim{rows: slices.Concat(numbered, named)}
	case len(named) == 0 && len(s.Name) < shortestID:
		return claim{} // a group may be called 3
	case len(named) == 0:
		return m.findTyped(s) // some sites put the student number in the name
	}
	return claim{rows: named, sure: !m.isSomeoneElse(s, m.People[named[0]])}
}

// numbered returns the rows that have the site's number for a submitter.
func (m *matcher) numbered(s Submitter) []int {
	if s.User != "" && !m.usersFail {
		return m.users.find(idKey(s.User))
	}
	return m.participants.find(s.Participant)
}

// trustsNumber reports whether a number picks its row although the name finds none.
// Canvas gives a group's name a member's ID, but Moodle gives it a number that is
// the group's own, and may be anyone's too.
func (m *matcher) trustsNumber(s Submitter, p Person) bool {
	switch {
	case m.isBlind(s.Name):
		return true
	case s.User != "":
		return m.usersHold || p.Name == ""
	case p.Name == "":
		return len(m.groups) == 0 && !LooksLikeGroup(s.Name)
	}
	return m.withinName(s.Name, p)
}

// withinName reports whether a name is a person's with more or fewer words, or has their id.
func (m *matcher) withinName(name string, p Person) bool {
	short, long := words(unaccent(lower(name))), words(unaccent(lower(p.Name)))
	if len(short) > len(long) {
		short, long = long, short
	}
	isExtra := func(word string) bool { return !slices.Contains(long, word) }
	within := len(short) > 1 && !slices.ContainsFunc(short, isExtra)
	written := m.findWritten(name)
	return within || written.identified && len(written.rows) == 1 && m.People[written.rows[0]].line == p.line
}

// isSomeoneElse reports whether the site is known to have another number for a person.
func (m *matcher) isSomeoneElse(s Submitter, p Person) bool {
	if s.User != "" {
		return m.usersHold && p.user != ""
	}
	return s.Participant != "" && p.participant != "" && m.downloads[s.Download].numbersHold
}

var (
	// A word with a digit, even where it touches a Chinese name.
	number = memo.Regexp(`[A-Za-z]*[0-9][A-Za-z0-9]*`)
	run    = memo.Regexp(`[0-9]+`)
)

// Less may be a copy's or an exercise's number.
const shortestID = 4

// findTyped is findWritten, but doubts an id that stands beside someone else's full name.
func (m *matcher) findTyped(s Submitter) claim {
	c := m.findWritten(s.Name)
	if !c.identified || len(c.rows) != 1 || len(m.ids.find(idKey(s.Name))) > 0 || text.HasStrayBytes(s.Name) {
		return c
	}
	p, name := m.People[c.rows[0]], strings.Join(s.Personal, " ")
	isFull := len(s.Personal) > 1 || isHan(name) && utf8.RuneCountInString(name) <= 3
	// A name in another script may be the same one.
	if isFull && p.Name != "" && isLatin(name) == isLatin(p.Name) && !slices.Contains(m.named(name), c.rows[0]) {
		c.sure = c.sure && (sharesWord(name, p.Name) || resembles(name, p.Name))
	}
	return c
}

func isLatin(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
}

// findWritten matches a name that someone typed: an id, a login, a name, or an
// id with a name.
func (m *matcher) findWritten(written string) claim {
	whole, named := m.ids.find(idKey(written)), m.named(written)
	if len(whole) > 0 {
		return claim{rows: whole, identified: true, sure: true}
	} else if len(named) > 0 {
		return claim{rows: named, sure: true}
	}
	var long, all []string
	for _, id := range slices.Concat(number().FindAllString(written, -1), run().FindAllString(written, -1)) {
		all = append(all, idKey(id))
		if len(id) >= shortestID {
			long = append(long, idKey(id))
		}
	}
	named = m.named(number().ReplaceAllString(written, " "))
	if len(named) == 0 {
		named = m.named(run().ReplaceAllString(written, " "))
	}
	if both := common(named, m.ids.find(all...)); len(both) > 0 {
		return claim{rows: both, identified: true, sure: true}
	} else if numbered := m.ids.find(long...); len(numbered) > 0 {
		return claim{rows: slices.Concat(numbered, named), identified: true, sure: true}
	}
	// A number that is not the namesake's may be a slip, or someone else's.
	return claim{rows: named, sure: len(long) == 0 || len(named) == 0 || m.People[named[0]].ID == ""}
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
	case s.GitHub:
		return fmt.Sprintf("write %s on the right row, in a column headed github_username", s.Login)
	case s.Login != "":
		return fmt.Sprintf("write %s on the right row, in a column headed Username or Email", s.Login)
	case s.Site:
		return "give their files as a later path, in a folder named after their id"
	}
	return "keep one folder or file for each student, and name it after the student's id"
}
