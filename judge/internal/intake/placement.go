package intake

import (
	"path"
	"slices"
)

// skipMisplaced takes the files that [Finder.Placement] refuses out of a folder, which is
// called dir within a person's own.
func (s *search) skipMisplaced(p *person, folder *node, dir string) {
	folder.children = slices.DeleteFunc(slices.Clone(folder.children), func(n *node) bool {
		name := path.Join(dir, n.name)
		if n.folder {
			s.skipMisplaced(p, n, name)
			return false
		}
		// A link may stand for a problem's folder, so it leaves a doubt.
		reason := s.Placement(name)
		if reason == "" || n.named || n.fault != "" {
			return false
		}
		p.skip(n, reason)
		return true
	})
}
