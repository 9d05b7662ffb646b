package submission

import "slices"

// dropUnassigned keeps a file that names no problem from putting in doubt those
// that the class was not set: nobody picked them, and nobody has work for them.
func (s *search) dropUnassigned() {
	assigned := map[string]bool{}
	for _, p := range s.people {
		for _, found := range p.found {
			assigned[found.Problem] = assigned[found.Problem] || !found.unplaced
		}
	}
	for _, p := range s.people {
		p.found = slices.DeleteFunc(p.found, func(found Submission) bool {
			return !assigned[found.Problem] && !s.Picked && len(s.Selected) > 1
		})
	}
}
