package intake

import (
	"cmp"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/memo"
)

var (
	// Canvas keeps a name's letters, digits and underscores, in lower case. What is not
	// UTF-8 matches U+FFFD.
	canvasName = memo.Regexp(`(?s)^((?:[^\PL\p{Lu}]|[\pM\pN\p{Pc}\x{200c}\x{200d}\x{fffd}'’.-])*?)` +
		`(_LATE|_late)?_(\d+)_` + canvasFile)
	// Canvas marks a second hw.tar.gz as hw.tar-1.gz.
	markedTar  = memo.Regexp(`(\.tar)(-\d+)(\.\w+)$`)
	canvasRest = memo.Regexp(`(?s)^(\d+)_` + canvasFile)
	canvasAnon = memo.Regexp(`(?s)^(LATE_)?anon(_LATE)?_([A-Za-z0-9]+)_(?:(\d+)_)?(.+)$`)
)

const canvasFile = `(?:(\d+)_(.+)|(text|link)\.html)$`

// readCanvas reads names like leeann_LATE_5207_90011_nim.py.
func (s *search) readCanvas(_ *node, entries []*node) (found []delivery) {
	for _, n := range entries {
		var d delivery
		var upload string
		if m := canvasAnon().FindStringSubmatch(n.name); m != nil {
			d, upload = newDelivery(n, sender{user: m[3], late: m[1]+m[2] != ""}, m[5]), m[4]
		} else if m := s.canvasParts(n.name); m != nil {
			who := sender{name: norm.NFC.String(m[1]), user: m[3], late: m[2] != ""}
			d, upload = newDelivery(n, who, cmp.Or(m[5], m[6])), m[4]
			if m[6] != "" {
				d.own.fault = notAFile
			}
		} else {
			continue
		}
		d.own.name = markedTar().ReplaceAllString(d.own.name, "$2$1$3")
		number, _ := strconv.Atoi(upload)
		d.own.upload = max(1, number)
		if s.Roster.IsTestStudent(d.name, d.user) {
			d.nobodys = "Canvas's test student is nobody"
		}
		found = append(found, d)
	}
	return found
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
