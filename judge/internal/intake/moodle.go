package intake

import (
	"cmp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
)

var (
	// Moodle's default group has no number.
	moodleName = memo.Regexp(`(?s)^(.*?)(?:_(\d+))?_assignsubmission_([a-z0-9]+)(?:_(.*))?$`)
	// Moodle calls a download COURSE-Assignment-123, or COURSE-Assignment-Group-123.
	moodleDownload = memo.Regexp(`^[^-]+-(.+)-\d+(?: ?\(\d+\))?$`)
)

// readMoodle reads names like Ann Lee_12_assignsubmission_file, which is a folder or
// the start of a file's name.
func (s *search) readMoodle(_ *node, entries []*node) (found []delivery) {
	for _, n := range entries {
		m := moodleName().FindStringSubmatch(n.name)
		if m == nil {
			continue
		}
		d := newDelivery(n, sender{name: norm.NFC.String(m[1]), participant: m[2]}, cmp.Or(m[4], "."))
		if m[3] == "onlinetext" {
			markOnlineText(d.own)
		}
		if d.participant != "" && roster.IsBlind(d.name) {
			d.name = ""
		}
		found = append(found, d)
	}
	return found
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
