package intake

import (
	"slices"
	"strings"
)

// A Piece is work as it was handed in: once for a whole group, and whether or not later
// work takes its place.
type Piece struct {
	Submission // its Contestant may be a group's name
	// Authors are the keys of the contestants whose work it is.
	Authors []string
	// Turn numbers the path that it came under.
	Turn int
}

func (s *search) pieces() (all []Piece) {
	teams := s.teams()
	authors := map[team][]string{}
	for _, p := range s.people {
		for _, place := range p.Places {
			authors[teams[p]] = append(authors[teams[p]], s.batch.Contestants[place].Key)
		}
	}
	for _, p := range s.people {
		t := teams[p]
		name := t.name
		if len(authors[t]) == 1 {
			name = authors[t][0]
		}
		for _, found := range p.found {
			found.Contestant = name
			if authors[t] != nil {
				all = append(all, Piece{found, authors[t], p.turn})
			}
		}
		if p.found != nil {
			delete(authors, t) // the other members have copies of the same
		}
	}
	return all
}

// A team is those who handed in together: one person, or a group in a download.
type team struct {
	name, download string
	alone          *person
}

// teams finds the groups in Moodle downloads that have a copy for each member, in which
// every name is like Team A-Ann Lee.
func (s *search) teams() map[*person]team {
	plain, named := map[string]bool{}, map[team]bool{}
	for _, p := range s.people {
		if at := strings.LastIndex(p.name, "-"); p.site == Moodle && at > 0 && !p.seemsAGroup() {
			named[team{name: p.name[:at], download: p.download}] = true
		} else if p.site != "" {
			plain[p.download] = true
		}
	}
	teams := map[*person]team{}
	for _, p := range s.people {
		teams[p] = team{name: p.key, alone: p}
		// The member's own name may have hyphens too.
		for at, r := range slices.Backward([]byte(p.name)) {
			if t := (team{name: p.name[:at], download: p.download}); r == '-' && named[t] && !plain[p.download] {
				teams[p] = t
			}
		}
	}
	return teams
}
