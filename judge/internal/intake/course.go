package intake

import (
	"cmp"
	"strconv"
	"strings"

	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"

	"golang.org/x/text/unicode/norm"
)

// A sender is a student or a group as a course download names them.
type sender struct {
	name        string
	participant string // Moodle's number: a student's in this assignment, or a group's
	user        string // Canvas's ID, which for a group is one member's
	moodle      bool
	late        bool
}

var (
	// Moodle's default group has no number.
	moodleName = memo.Regexp(`(?s)^(.*?)(?:_(\d+))?_assignsubmission_([a-z0-9]+)(?:_(.*))?$`)
	// Canvas keeps a name's letters, digits and underscores, in lower case. What is not
	// UTF-8 matches U+FFFD.
	canvasName = memo.Regexp(`(?s)^((?:[^\PL\p{Lu}]|[\pM\pN\p{Pc}\x{200c}\x{200d}\x{fffd}'’.-])*?)` +
		`(_LATE|_late)?_(\d+)_` + canvasFile)
	canvasRest = memo.Regexp(`(?s)^(\d+)_` + canvasFile)
	canvasAnon = memo.Regexp(`(?s)^(LATE_)?anon(_LATE)?_([A-Za-z0-9]+)_(?:(\d+)_)?(.+)$`)
	// Moodle calls a download COURSE-Assignment-123, or COURSE-Assignment-Group-123.
	moodleDownload = memo.Regexp(`^[^-]+-(.+)-\d+(?: ?\(\d+\))?$`)
)

const canvasFile = `(?:(\d+)_(.+)|(text|link)\.html)$`

const notAFile = "text or a link entered on the course site is not graded; ask for the source as a file"

// parseCourseName reads a name in a Moodle or Canvas download. It returns the
// node as the student handed it in; Moodle's own folder has the name ".".
func (s *search) parseCourseName(n *node) (who sender, own *node, ok bool) {
	if !strings.Contains(n.name, "_") {
		return who, nil, false
	}
	own = new(*n)
	if m := moodleName().FindStringSubmatch(n.name); m != nil {
		if own.name = cmp.Or(m[4], "."); m[3] == "onlinetext" {
			markOnlineText(own)
		}
		who = sender{name: norm.NFC.String(m[1]), participant: m[2], moodle: true}
		if who.participant != "" && roster.IsBlind(who.name) {
			who.name = ""
		}
		return who, own, true
	}
	var upload string
	if m := canvasAnon().FindStringSubmatch(n.name); m != nil {
		who, upload, own.name = sender{user: m[3], late: m[1]+m[2] != ""}, m[4], m[5]
	} else if m := s.canvasParts(n.name); m != nil {
		who, upload, own.name = sender{name: norm.NFC.String(m[1]), user: m[3], late: m[2] != ""}, m[4], cmp.Or(m[5], m[6])
		if m[6] != "" {
			own.fault = notAFile
		}
	} else {
		return who, nil, false
	}
	number, _ := strconv.Atoi(upload)
	own.upload = max(1, number)
	return who, own, true
}

// canvasParts returns the submatches of canvasName, or nil if a name is not Canvas's.
//
// A name may end in one number, and a file's may start with one, so team_3_52_90_a.py
// can be read in two ways. The roster settles it. Failing that, IDs are longer than a
// team's number, and an upload's is no shorter than a user's.
func (s *search) canvasParts(name string) []string {
	m := canvasName().FindStringSubmatch(name)
	if m == nil {
		return nil
	}
	if rest := canvasRest().FindStringSubmatch(m[4] + "_" + m[5]); rest != nil && m[2] == "" {
		first, second := s.Roster.HasUser(m[3]), s.Roster.HasUser(rest[1])
		byLength := len(m[3]) <= 2 && len(rest[1]) > 2 && (rest[4] != "" || len(rest[2]) >= len(rest[1]))
		if second && !first || second == first && byLength {
			m = append([]string{name, m[1] + "_" + m[3], ""}, rest[1:]...)
		}
	}
	// nim_2_10_final.py is nobody's, but a group may be called Project 2.
	const shortestTrusted = 3
	listed := len(m[3]) >= shortestTrusted && s.Roster.HasUser(m[3])
	if m[1] != "" && m[2] != "_LATE" && !listed && s.problems.personIn(m[1]) == "" {
		return nil
	}
	return m
}

// assignmentsIn returns what may be the assignment's name in a Moodle download's, the
// longest first. The course's name may have hyphens too.
func assignmentsIn(download string) (names []string) {
	m := moodleDownload().FindStringSubmatch(download)
	if m == nil {
		return nil
	}
	parts := strings.Split(m[1], "-")
	ends := []int{len(parts)}
	if last := parts[len(parts)-1]; roster.LooksLikeGroup(last) || sectionWord().MatchString(last) {
		ends = append(ends, len(parts)-1)
	}
	for _, end := range ends {
		for start := range end {
			names = append(names, strings.Join(parts[start:end], "-"))
		}
	}
	return names
}

func markOnlineText(n *node) {
	if !n.folder && strings.HasSuffix(n.name, ".html") {
		n.fault = notAFile
	}
	for _, child := range n.children {
		markOnlineText(child)
	}
}

// seemsAGroup reports whether the name is like Team A, and not like Team A-Ann Lee.
func (who sender) seemsAGroup() bool {
	last := who.name[strings.LastIndex(who.name, "-")+1:]
	return roster.LooksLikeGroup(last) || roster.LooksLikeGroup(who.name) && (!who.moodle || len(last) <= 2)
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

// senders counts, up to two, the students that a folder's names are from.
func (s *search) senders(dir *node) int {
	found := map[string]bool{}
	for _, n := range dir.children {
		if who, _, ok := s.parseCourseName(n); ok && !n.isClutter() {
			if found[who.origin("")] = true; len(found) == 2 {
				break
			}
		}
	}
	return len(found)
}
