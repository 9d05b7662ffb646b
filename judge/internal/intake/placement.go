package intake

import "path"

// applyPlacement skips the files in a folder that [Finder.Placement] gives no problem, and
// puts each other one in a folder named after its problem. The person calls the folder dir.
func (s *search) applyPlacement(p *person, folder *node, dir string) {
	var kept []*node
	for _, n := range folder.children {
		name := path.Join(dir, n.name)
		switch ids := s.Placement(name); {
		case n.folder:
			s.applyPlacement(p, n, name)
			kept = append(kept, n)
		case n.named, n.fault != "", ids != nil && dir != ".": // a link may stand for a problem's folder
			kept = append(kept, n)
		case ids == nil:
			p.skip(n, "it does not have the name and the place that the contest gives a problem's work")
		default:
			for _, id := range ids {
				kept = append(kept, &node{name: id, shown: folder.shown, folder: true, children: []*node{n}})
			}
		}
	}
	folder.children = kept
}
