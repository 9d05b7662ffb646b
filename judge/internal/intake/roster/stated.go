package roster

import (
	"slices"
	"strings"
)

// This file finds the submitters of sites that state a login or a student number, or only a name.

// stated returns the rows that have a submitter's login or student number.
func (m *matcher) stated(s Submitter) []int {
	rows := m.ids.find(idKey(s.Login), idKey(s.StudentID))
	if column := slices.Index(m.columns, github); s.GitHub && column >= 0 {
		// Someone's login there may be another's at school.
		return slices.DeleteFunc(rows, func(row int) bool {
			return idKey(m.People[row].cell(column)) != idKey(s.Login)
		})
	}
	if mailbox, _, ok := strings.Cut(s.Login, "@"); ok && len(rows) == 0 {
		hasAddress := func(row int) bool { return strings.Contains(strings.Join(m.People[row].ids, ""), "@") }
		return slices.DeleteFunc(m.ids.find(idKey(mailbox)), hasAddress)
	}
	return rows
}

func (m *matcher) findStated(s Submitter) claim {
	stated, named := m.stated(s), m.named(s.Name)
	switch {
	case len(stated) > 0 && (s.Name == s.Login || len(common(stated, named)) > 0):
		return claim{rows: stated, identified: true, sure: true}
	case len(stated) > 0:
		return claim{rows: slices.Concat(stated, named), identified: true, sure: true}
	case s.Login != "" || s.StudentID != "":
		// Where the others are found by their ids, this may be a namesake.
		c := m.findTyped(s)
		c.sure = c.sure && (!m.statedHold || c.identified && !s.GitHub)
		return c
	}
	// Some schools have Brightspace put the username or the student number first.
	id, name, _ := strings.Cut(s.Name, " ")
	if both := common(m.ids.find(idKey(id)), m.named(name)); len(both) > 0 && len(named) == 0 {
		return claim{rows: both, identified: true, sure: true}
	}
	if team, _, ok := strings.Cut(s.Name, " - "); ok {
		if c := m.findGroup(Submitter{Name: team, Site: true}); len(c.rows) > 0 {
			return c
		}
	}
	return m.findTyped(s)
}

// mayHaveLogin reports whether a submitter is known only by a login, and the roster gives
// a person none of its kind.
func (m *matcher) mayHaveLogin(s Submitter, p Person) bool {
	if column := slices.Index(m.columns, github); s.GitHub {
		return column < 0 || p.cell(column) == ""
	}
	return s.Login != "" && s.Name == s.Login && !m.statedHold
}
