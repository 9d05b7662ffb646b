package intake

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/intake/roster"
)

// This file is what all course sites share. Each has a file of its own, and a row in sites.

// The names that a Receipt's Site may have.
const (
	Moodle = "Moodle"
	Canvas = "Canvas"
)

// A site reads those of a folder's entries that are part of its download.
type site struct {
	name string
	read func(s *search, dir *node, entries []*node) []delivery
}

// sites are asked in this order, each about the entries that are left.
var sites = []site{
	{Moodle, (*search).readMoodle},
	{Canvas, (*search).readCanvas},
}

// A sender is a student or a group as a course download names them.
type sender struct {
	site        string
	name        string
	participant string // Moodle's number: a student's in this assignment, or a group's
	user        string // Canvas's ID, which for a group is one member's
	late        bool
}

// A delivery is one entry of a course download.
type delivery struct {
	sender
	entry   *node
	own     *node  // as the student handed it in; a folder that the site made has the name "."
	nobodys string // why it is not graded, if it is nobody's
}

func newDelivery(entry *node, who sender, name string) delivery {
	own := new(*entry)
	own.name, own.receipt = name, &Receipt{Entry: entry.name, Late: who.late}
	return delivery{sender: who, entry: entry, own: own}
}

const notAFile = "text or a link entered on the course site is not graded; ask for the source as a file"

// deliveries returns what a folder has of course downloads, and its other entries.
func (s *search) deliveries(dir *node) (found []delivery, rest []*node) {
	rest = slices.DeleteFunc(slices.Clone(dir.children), (*node).isClutter)
	for _, site := range sites {
		taken := map[*node]bool{}
		for _, d := range site.read(s, dir, rest) {
			d.site, d.own.receipt.Site = site.name, site.name
			found, taken[d.entry] = append(found, d), true
		}
		rest = slices.DeleteFunc(rest, func(n *node) bool { return taken[n] })
	}
	return found, rest
}

// deliver gives each entry of a course download to its sender.
func (s *search) deliver(found []delivery, at place) {
	for _, d := range found {
		if d.nobodys != "" {
			s.nobody.skip(d.entry, d.nobodys)
			continue
		}
		p := s.person(d.origin(at.home), at, person{sender: d.sender, download: at.home})
		d.own.hint, p.late, p.tops = at.hint, p.late || d.late, append(p.tops, d.own)
	}
}

// receiptOf returns the receipt of the file of a program that came last, or nil.
func receiptOf(members []member) (last *Receipt) {
	for _, m := range members {
		r := m.top.receipt
		if r != nil && (last == nil || cmp.Or(falseFirst(r.Late, last.Late), r.Time.Compare(last.Time)) > 0) {
			last = r
		}
	}
	return last
}

func (p *person) receipts() (all []Receipt) {
	for _, top := range p.tops {
		if top.receipt != nil {
			all = append(all, *top.receipt)
		}
	}
	return all
}

// seemsAGroup reports whether the name is like Team A, and not like Team A-Ann Lee.
func (who sender) seemsAGroup() bool {
	last := who.name[strings.LastIndex(who.name, "-")+1:]
	return roster.LooksLikeGroup(last) || roster.LooksLikeGroup(who.name) && (who.site != Moodle || len(last) <= 2)
}

// origin is the same for all that one student sent. Canvas's IDs hold across
// downloads, and Moodle's numbers do not.
func (who sender) origin(download string) string {
	switch {
	case who.user != "":
		return "canvas " + who.user
	case who.name == "":
		return "moodle " + who.participant + " " + download
	}
	return "moodle " + who.participant + " " + who.name
}

// senders counts the students that a folder's names are from.
func (s *search) senders(dir *node) int {
	origins := map[string]bool{}
	found, _ := s.deliveries(dir)
	for _, d := range found {
		origins[d.origin("")] = true
	}
	return len(origins)
}
