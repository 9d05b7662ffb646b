package submission

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/roster"
	"cairn/judge/internal/text"
)

// A person is whoever one folder, zip or name in a download stands for.
type person struct {
	sender           // from a course download, or else only the name is set
	folder   string  // the absolute path that stands for anyone else
	download string  // where the sender was found
	tops     []*node // what they handed in
	// inSolutions: the files are in the workspace, where they are named by problem.
	// loose: they lay in a given folder, under names that are no person's.
	inSolutions, loose bool

	key     string
	found   []Submission
	skipped []Skipped
}

func (p *person) skip(n *node, reason string) {
	p.skipped = append(p.skipped, Skipped{Path: n.shown, Reason: reason})
}

// id is the download's number. Moodle's is labelled, as it is no student number.
func (p *person) id() string {
	if p.participant != "" {
		return "Participant " + p.participant
	}
	return p.user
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

// nameContestants gives everyone a key, and lists them: the roster, then the rest.
// A key depends on other people only where they share a name.
func (s *search) nameContestants() {
	s.labelPeople()
	slices.SortStableFunc(s.people, func(a, b *person) int { return text.NaturalCompare(a.key, b.key) })
	taken := map[string]bool{}
	add := func(c Contestant) {
		for n, wanted := 2, c.Key; taken[c.Key]; n++ {
			c.Key = fmt.Sprintf("%s (%d)", wanted, n)
		}
		taken[c.Key], s.batch.Contestants = true, append(s.batch.Contestants, c)
	}
	places, listed := slices.Repeat([]int{-1}, len(s.people)), map[string]int{}
	if s.Roster != nil {
		for _, row := range s.Roster.People {
			listed[row.Name]++
		}
		for _, row := range s.Roster.People {
			c := Contestant{Key: cmp.Or(row.Name, row.ID), Name: cmp.Or(row.Name, row.ID), ID: row.ID}
			if listed[row.Name] > 1 && row.Name != "" && row.ID != "" {
				c.Key += " (" + row.ID + ")"
			}
			add(c)
		}
		places = s.matchRoster()
	}
	for i, p := range s.people {
		if places[i] < 0 {
			if taken[p.key] || listed[p.key] > 0 {
				p.key += " (" + cmp.Or(p.id(), "not on the roster") + ")"
			}
			places[i] = len(s.batch.Contestants)
			add(Contestant{Key: p.key, Name: cmp.Or(p.name, p.key), ID: p.id(), Unlisted: s.Roster != nil})
		}
		c := &s.batch.Contestants[places[i]]
		if p.key, c.Late = c.Key, c.Late || p.late; c.Name == c.ID && p.id() != "" {
			c.Name = cmp.Or(p.name, c.Name) // the roster has only ids
		}
	}
}

func (s *search) matchRoster() []int {
	submitters := make([]roster.Submitter, len(s.people))
	for i, p := range s.people {
		submitters[i] = roster.Submitter{Label: p.key, Name: p.name, User: p.user, Participant: p.participant, Download: p.download}
		for _, found := range p.found {
			submitters[i].Problems = append(submitters[i].Problems, found.Problem)
		}
	}
	places, warnings := s.Roster.Match(submitters)
	if len(places) > 1 && slices.Max(places) < 0 {
		warnings = append(warnings, fmt.Sprintf("nobody who submitted is on the roster, which starts with %q: check that it has names or ids like %q",
			s.batch.Contestants[0].Name, s.people[0].key))
	}
	s.batch.Warnings = append(s.batch.Warnings, warnings...)
	return places
}

// labelPeople keys people by name. Namesakes are different people, and get their
// download's number, or as much of their folders' paths as parts them.
func (s *search) labelPeople() {
	unsettled := s.people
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
		unsettled = slices.DeleteFunc(slices.Clone(unsettled), func(p *person) bool {
			return claims[p.key] == 1 || depth > max(1, strings.Count(p.folder, "/"))
		})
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
