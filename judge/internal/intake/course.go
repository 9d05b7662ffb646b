package intake

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/intake/roster"
)

// This file is what all course sites share. Each has a file of its own, and a row in sites.

// The names that a Receipt's Site may have.
const (
	Moodle      = "Moodle"
	Canvas      = "Canvas"
	Blackboard  = "Blackboard"
	Brightspace = "Brightspace"
	Classroom   = "GitHub Classroom"
	Gradescope  = "Gradescope"
	Autolab     = "Autolab"
)

// A site reads those of a folder's entries that are part of its download.
type site struct {
	name string
	read func(s *search, dir *node, entries []*node) []delivery
}

var sites = []site{
	{Moodle, (*search).readMoodle},
	{Blackboard, (*search).readBlackboard},
	{Brightspace, (*search).readBrightspace},
	{Classroom, (*search).readClassroom},
	{Gradescope, (*search).readGradescope},
	{Autolab, (*search).readAutolab},
	{Canvas, (*search).readCanvas},
}

// A sender is a student or a group as a course download names them.
type sender struct {
	site        string
	name        string
	participant string // Moodle's number: a student's in this assignment, or a group's
	user        string // Canvas's ID, which for a group is one member's
	number      string // Brightspace's, which no roster has
	login       string // a username or an address, or on some sites a group's name
	studentID   string
	nameless    string // why the download does not tell who it is
	late        bool
}

// A delivery is an entry of a course download, or one of the files in it.
type delivery struct {
	sender
	entry *node
	// own is it as the student handed it in. A folder that the site made has the name ".".
	// It is nil for the site's own records, which are not listed as skipped either.
	own        *node
	assignment string // its name, if the entry tells
	nobodys    string // why it is not graded, if it is nobody's
}

func newDelivery(entry *node, who sender, name string) delivery {
	d := delivery{sender: who, entry: entry}
	d.open(entry, name)
	return d
}

// open makes a file the one that is delivered.
func (d *delivery) open(file *node, name string) {
	d.own = new(*file)
	d.own.name, d.own.receipt = name, &Receipt{Entry: d.entry.name, Late: d.late}
}

// setTime makes the delivery part of an attempt, whose time is zero if its stamp cannot be read.
func (d *delivery) setTime(assignment, stamp string, when time.Time) {
	d.own.receipt.Time, d.own.attempt = when, attempt{assignment, stamp, max(0, when.Unix())}
}

// sharedStart returns what names that differ all start with, up to an underscore.
func sharedStart(names []string) string {
	if len(names) == 0 {
		return ""
	}
	first, last := slices.Min(names), slices.Max(names)
	for end := len(first) - 1; end > 0 && first != last; end-- {
		if first[end-1] == '_' && strings.HasPrefix(last, first[:end]) {
			return first[:end]
		}
	}
	return ""
}

const notAFile = "text or a link entered on the course site is not graded; ask for the source as a file"

// deliveries returns what a folder has of course downloads, and its other entries. A
// student's file may be named like another site's, so the site that reads the most goes
// first, and of equals the earlier in sites.
func (s *search) deliveries(dir *node) (found []delivery, rest []*node) {
	rest = slices.DeleteFunc(slices.Clone(dir.children), (*node).isClutter)
	for {
		var name string
		var most []delivery
		for _, site := range sites {
			if read := site.read(s, dir, rest); len(read) > len(most) {
				name, most = site.name, read
			}
		}
		if most == nil {
			return found, rest
		}
		taken := map[*node]bool{}
		for _, d := range most {
			taken[d.entry] = true
			if d.own != nil {
				d.site, d.own.receipt.Site = name, name
				found = append(found, d)
			}
		}
		rest = slices.DeleteFunc(rest, func(n *node) bool { return taken[n] })
	}
}

// deliver gives each entry of a course download to its sender.
func (s *search) deliver(found []delivery, at place) {
	for _, d := range found {
		if d.nobodys != "" {
			s.nobody.skip(d.entry, d.nobodys)
			continue
		}
		p := s.person(d.origin(at.home), at, person{sender: d.sender, download: at.home})
		d.own.hint = cmp.Or(s.plainlyNamed(d.assignment), at.hint)
		p.late, p.tops = p.late || d.late, append(p.tops, d.own)
		p.receipts = append(p.receipts, *d.own.receipt)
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

// seemsAGroup reports whether the name is like Team A, and not like Moodle's Team A-Ann Lee.
func (who sender) seemsAGroup() bool {
	last := who.name[strings.LastIndex(who.name, "-")+1:]
	return roster.LooksLikeGroup(last) || roster.LooksLikeGroup(who.name) && (who.site != Moodle || len(last) <= 2)
}

// id is what the download knows a sender by. A site's own number is labelled where it
// could be taken for a student number.
func (who sender) id() string {
	switch {
	case who.participant != "":
		return "Participant " + who.participant
	case who.number != "":
		return who.site + " " + who.number
	}
	return cmp.Or(who.user, who.studentID, who.login)
}

// origin is the same for all that one student sent. Moodle's numbers do not hold across
// downloads, and two students may have typed one student number.
func (who sender) origin(download string) string {
	switch {
	case who.site == Moodle && who.name == "":
		return "Moodle " + who.participant + " " + download
	case who.site == Moodle:
		return "Moodle " + who.participant + " " + who.name
	case who.number != "":
		name, _, _ := strings.Cut(who.name, " - ") // a group's may be followed by a member's
		return who.id() + " " + name
	case who.user == "" && who.login == "":
		return who.site + " " + who.studentID + " " + who.name
	}
	return who.site + " " + cmp.Or(who.user, who.login)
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
