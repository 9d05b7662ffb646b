package intake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/text"
)

// A person is whoever one folder, zip or name in a download stands for, under one of
// the command's paths. That may be a group.
type person struct {
	sender           // from a course download, or else only the name is set
	folder   string  // the absolute path that stands for anyone else
	download string  // the folder or zip that has the name
	origin   string  // the same wherever the folder or the site's number is met again
	turn     int     // a later one's work replaces an earlier one's
	tops     []*node // what they handed in
	// inSolutions: the files are in the workspace, where they are named by problem.
	// loose: they lay in a given folder, under names that are no person's.
	inSolutions, loose bool

	same *person // who this is too, under another path
	// Match has the places in the batch's Contestants, once they are named.
	roster.Match
	aliases  []string
	receipts []Receipt
	holds    []string // the people whom their files and folders may be named after

	key     string
	found   []Submission
	skipped []Skipped
}

func (p *person) skip(n *node, reason string) {
	p.skipped = append(p.skipped, Skipped{Path: n.shown, Reason: reason})
}

// first returns the one that stands for the person under all paths.
func (p *person) first() *person {
	for p.same != nil {
		p = p.same
	}
	return p
}

// Contestant names the owner of a file that was found under root: the first
// folder below root on the way to it, or else root itself. It returns "" for a
// file directly in Solutions.
func (f Finder) Contestant(root, path string) string {
	below, inSolutions := f.belowSolutions(path)
	if !inSolutions {
		below, _ = relative(root, path)
	}
	if first, _, nested := strings.Cut(below, "/"); nested {
		return first
	} else if inSolutions {
		return ""
	}
	return lastElements(absolute(root), 1)
}

func (f Finder) belowSolutions(path string) (string, bool) {
	below, ok := relative(f.Solutions, path)
	if real, err := filepath.EvalSymlinks(f.Solutions); !ok && err == nil {
		return relative(resolve(real), resolve(path))
	}
	return below, ok
}

// nameContestants lists everyone with their keys: the roster, then the rest. A key
// depends on other people only where they share a name.
func (s *search) nameContestants() {
	s.joinOrigins()
	s.labelPeople()
	for _, p := range s.people {
		p.aliases = []string{p.key, p.name, p.id()}
		if p.login != "" && p.login != p.id() {
			p.aliases = append(p.aliases, p.login)
		}
	}
	taken, repeats := map[string]bool{}, map[string]int{}
	add := func(c Contestant) {
		for wanted := c.Key; taken[c.Key]; {
			repeats[wanted]++
			c.Key = fmt.Sprintf("%s (%d)", wanted, repeats[wanted]+1)
		}
		taken[c.Key], s.batch.Contestants = true, append(s.batch.Contestants, c)
	}
	listed, listedIDs := map[string]int{}, map[string]bool{}
	if s.Roster != nil {
		for _, row := range s.Roster.People {
			listed[row.Name]++
			listedIDs[row.ID] = true
		}
		for _, row := range s.Roster.People {
			c := Contestant{Key: cmp.Or(row.Name, row.ID), Name: cmp.Or(row.Name, row.ID), ID: row.ID}
			if listed[row.Name] > 1 && row.Name != "" && row.ID != "" {
				c.Key += " (" + row.ID + ")"
			}
			add(c)
		}
		s.matchRoster()
	}
	s.joinNames()
	s.labelPeople()
	slices.SortStableFunc(s.people, func(a, b *person) int { return text.NaturalCompare(a.key, b.key) })
	own := map[*person]int{}
	for _, p := range s.people {
		if len(p.Places) > 0 {
			s.takeName(p)
			continue
		}
		first := p.first()
		if _, known := own[first]; !known {
			c := Contestant{Key: p.key, Name: cmp.Or(first.name, p.key), ID: first.id(), Unlisted: s.Roster != nil}
			c.Doubt = p.Doubt
			if taken[p.key] || listed[p.key] > 0 {
				c.Key += " (" + cmp.Or(c.ID, "not on the roster") + ")"
			}
			// An upload would give this row's mark to whoever has the number.
			if listedIDs[c.ID] || first.site == Moodle && first.seemsAGroup() {
				c.ID = ""
			}
			own[first] = len(s.batch.Contestants)
			add(c)
		}
		p.Places = []int{own[first]}
	}
}

// takeName names a person's row after the download, if the roster has only ids.
func (s *search) takeName(p *person) {
	c := &s.batch.Contestants[p.Places[0]]
	if c.Name == c.ID && p.id() != "" && len(p.Places) == 1 && !p.seemsAGroup() {
		c.Name = cmp.Or(p.name, c.Name)
	}
}

func (s *search) matchRoster() {
	submitters := make([]roster.Submitter, len(s.people))
	for i, p := range s.people {
		submitters[i] = roster.Submitter{
			Label: p.key, Name: p.name, User: p.user, Participant: p.participant, Moodle: p.site == Moodle,
			Site: p.site != "", GitHub: p.site == Classroom, Login: p.login, StudentID: p.studentID,
			Download: p.download, Path: p.turn, Origin: p.origin, Nameless: s.whyNameless(p), Holds: p.holds,
		}
		for _, w := range wordsOf(s.problems.personIn(p.name)) {
			if !w.number && !plainWords[w.text] && len(w.text) > 1 {
				submitters[i].Personal = append(submitters[i].Personal, w.text)
			}
		}
		for _, found := range p.found {
			if !found.unplaced {
				submitters[i].Problems = append(submitters[i].Problems, found.Problem)
			}
		}
	}
	matched := false
	for i, match := range s.Roster.Match(submitters) {
		s.people[i].Match, matched = match, matched || len(match.Places) > 0
		if match.Disputed {
			s.warn(match.Doubt)
		}
	}
	if len(s.people) > 1 && !matched {
		s.warn(fmt.Sprintf("nobody who submitted is on the roster, which starts with %q: "+
			"check that it has names or ids like %q",
			s.batch.Contestants[0].Name, s.people[0].key))
	}
}

// whyNameless returns why a person's files could be anyone's, or "".
func (s *search) whyNameless(p *person) string {
	const fix = ": put each student's files in a folder named after their id"
	switch {
	case p.folder == "" && p.name == "":
		return "the download hides who " + p.key + " is: " +
			"give the course site's own list of this assignment as the roster"
	case p.folder == "":
		return p.nameless
	case p.loose && len(p.found) > 0:
		return "files in " + p.key + " are named after nobody" + fix
	}
	for _, top := range p.tops {
		isShut := top.holdsFiles() && top.fault != "" && top.fault != emptyFolder
		if isShut || !top.zip && otherArchive().MatchString(top.name) {
			return top.shown + " cannot be opened, and is named after nobody on the roster" + fix
		}
	}
	if s.problems.personIn(p.name) == "" && len(p.found) > 0 {
		return p.key + " is nobody's name" + fix
	}
	return ""
}

func (s *search) warn(warning string) {
	if !slices.Contains(s.batch.Warnings, warning) {
		s.batch.Warnings = append(s.batch.Warnings, warning)
	}
}

// labelPeople keys people by name. Namesakes are different people, and get their
// download's number, or as much of their folders' paths as parts them.
func (s *search) labelPeople() {
	unsettled := slices.DeleteFunc(slices.Clone(s.people), func(p *person) bool { return p.same != nil })
	for depth := 1; len(unsettled) > 0; depth++ {
		claims := map[string]int{}
		for _, p := range unsettled {
			switch p.key = p.name; {
			case p.folder != "":
				p.key = lastElements(p.folder, depth)
			case p.name == "":
				p.key = p.id()
			case depth > 1:
				p.key += " (" + p.id() + ")"
			}
			claims[p.key]++
		}
		unsettled = slices.DeleteFunc(unsettled, func(p *person) bool {
			return claims[p.key] == 1 || depth > max(1, strings.Count(p.folder, "/"))
		})
	}
	for _, p := range s.people {
		p.key = p.first().key
	}
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func lastElements(path string, n int) string {
	elements := strings.Split(path, "/")
	return strings.Join(elements[max(0, len(elements)-n):], "/")
}

func relative(dir, path string) (string, bool) {
	below, err := filepath.Rel(absolute(dir), absolute(path))
	return below, err == nil && filepath.IsLocal(below)
}

// resolve makes a path absolute, and follows the links above its last element.
func resolve(path string) string {
	path = absolute(path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
