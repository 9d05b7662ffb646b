package intake

import (
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
)

const emailPattern = `[^@\s]+@[^@_\s]+\.\pL+`

var (
	// A file from before Autolab gave each student a folder has the address twice.
	autolabName = memo.Regexp(`(?s)^(?:` + emailPattern + `_)?(` + emailPattern + `)_(\d{1,3})_(.+)$`)
	// Autolab puts the address before the last two parts of 3_my_nim.py, wherever that is.
	autolabInserted = memo.Regexp(`(?s)^(\d{1,3})_(` + emailPattern + `)_([^_]*_[^_]*)$`)
	autolabFolder   = memo.Regexp(`^` + emailPattern + `$`)
	autolabHandin   = memo.Regexp(`(?s)^(annotated_)?(\d{1,3})_(.+)$`)
)

// readAutolab reads names like ann@example.edu_3_nim.py, and the course's own handin
// folder, which has ann@example.edu/3_nim.py. Neither says when a version was handed in.
func (s *search) readAutolab(_ *node, entries []*node) (found []delivery) {
	add := func(entry, file *node, email, version, name string) {
		d := newDelivery(entry, sender{name: email, login: email}, name)
		d.open(file, name)
		number, _ := strconv.Atoi(version)
		d.own.attempt = attempt{stamp: version, order: int64(number) + 1}
		if strings.HasSuffix(name, "autograde.txt") {
			d.own = nil
		}
		found = append(found, d)
	}
	var inserted []string
	for _, n := range entries {
		if m := autolabInserted().FindStringSubmatch(n.name); m != nil {
			inserted = append(inserted, m[2])
		}
	}
	shared := sharedStart(inserted)
	for _, n := range entries {
		if m := autolabInserted().FindStringSubmatch(n.name); m != nil {
			add(n, n, m[2][len(shared):], m[1], shared+m[3])
		} else if m := autolabName().FindStringSubmatch(n.name); m != nil {
			add(n, n, m[1], m[2], m[3])
		} else if autolabFolder().MatchString(n.name) && holdsVersions(n) {
			for _, file := range n.children {
				if m := autolabHandin().FindStringSubmatch(file.name); m != nil && m[1] == "" {
					add(n, file, n.name, m[2], m[3])
				}
			}
		}
	}
	return found
}

// holdsVersions reports whether a folder has only numbered versions of one file, and
// what Autolab made of them.
func holdsVersions(dir *node) bool {
	names := map[string]bool{}
	for _, file := range dir.children {
		m := autolabHandin().FindStringSubmatch(file.name)
		if m == nil && !file.isClutter() {
			return false
		} else if m != nil && m[3] != "autograde.txt" {
			names[m[3]] = true
		}
	}
	return len(names) == 1
}
