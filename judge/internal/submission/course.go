package submission

import (
	"cmp"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"

	"golang.org/x/text/unicode/norm"
)

// A sender is a student as a course download names them.
type sender struct {
	name        string
	participant string // Moodle's number, for this assignment only
	user        string // Canvas's ID
	late        bool
}

var (
	moodleName = memo.Regexp(`(?s)^(.*?)_(\d+)_assignsubmission_([a-z0-9]+)(?:_(.*))?$`)
	canvasName = memo.Regexp(`(?s)^([\p{Ll}\p{Lo}\pM\d'’.-]*(?:_[\p{Ll}\p{Lo}'-]+)*?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|(text|link)\.html)$`)
	canvasAnon = memo.Regexp(`(?s)^(LATE_)?anon(_LATE)?_([A-Za-z0-9]+)_(?:(\d+)_)?(.+)$`)
	// Moodle calls a download COURSE-Assignment-123.
	moodleDownload = memo.Regexp(`^[^-]+-(.+)-\d+$`)
)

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
		if who = (sender{name: norm.NFC.String(m[1]), participant: m[2]}); who.name == "Participant" { // blind marking
			who.name = ""
		}
		return who, own, true
	}
	var upload string
	if m := canvasAnon().FindStringSubmatch(n.name); m != nil {
		who, upload, own.name = sender{user: m[3], late: m[1]+m[2] != ""}, m[4], m[5]
	} else if m := canvasName().FindStringSubmatch(n.name); m != nil && (m[1] == "" || s.problems.personIn(m[1]) != "") {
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

func markOnlineText(n *node) {
	if !n.folder && strings.HasSuffix(n.name, ".html") {
		n.fault = notAFile
	}
	for _, child := range n.children {
		markOnlineText(child)
	}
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
