package submission

import (
	"path/filepath"
	"strings"
)

// Contestant names the owner of a file that was found under root: the first
// folder below root on the way to it, or else root itself. It returns "" for a
// file directly in Solutions.
func (f Finder) Contestant(root, path string) string { return lastElements(f.owner(root, path), 1) }

// owner returns the contestant's folder, or "".
func (f Finder) owner(root, path string) string {
	below, ok := relative(f.Solutions, path)
	if real, err := filepath.EvalSymlinks(f.Solutions); !ok && err == nil {
		below, ok = relative(resolve(real), resolve(path))
	}
	if ok {
		root = f.Solutions
	} else {
		below, _ = relative(root, path)
	}
	root, _ = filepath.Abs(root)
	if first, _, nested := strings.Cut(below, "/"); nested {
		return filepath.Join(root, first)
	} else if ok {
		return ""
	}
	return root
}

// nameContestants replaces each contestant's folder with its name. Folders of
// one name are different people, and get as much of their paths as parts them.
func (s *search) nameContestants() {
	var fields []*string
	for i := range s.found {
		fields = append(fields, &s.found[i].Contestant)
	}
	for i := range s.skipped {
		fields = append(fields, &s.skipped[i].Contestant)
	}
	names := map[string]string{"": ""}
	for depth, settled := 1, false; !settled; depth++ {
		claims := map[string]map[string]bool{}
		for _, folder := range fields {
			if _, named := names[*folder]; named {
				continue
			}
			name := lastElements(*folder, depth)
			if claims[name] == nil {
				claims[name] = map[string]bool{}
			}
			claims[name][*folder] = true
		}
		settled = true
		for name, folders := range claims {
			settled = settled && len(folders) == 1
			for folder := range folders {
				if len(folders) == 1 {
					names[folder] = name
				}
			}
		}
	}
	for _, field := range fields {
		*field = names[*field]
	}
}

func lastElements(path string, n int) string {
	elements := strings.Split(path, "/")
	return strings.Join(elements[max(0, len(elements)-n):], "/")
}

func relative(dir, path string) (string, bool) {
	dir, _ = filepath.Abs(dir)
	path, _ = filepath.Abs(path)
	below, err := filepath.Rel(dir, path)
	return below, err == nil && filepath.IsLocal(below)
}

// resolve makes a path absolute, and follows the links above its last element.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
