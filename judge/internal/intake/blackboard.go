package intake

import (
	"cmp"
	"path"
	"strings"
	"time"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// The parts of a name: the assignment with the username, the word for an attempt in the
// teacher's language, the time and the file. An attempt's receipt ends in .txt instead.
var blackboardName = memo.Regexp(`(?s)^((.+?_.+?)_([^_\d]+)_(\d{4}(?:-\d\d){5}))(?:\.txt|_(.+))$`)

// readBlackboard reads names like Nim_alee_attempt_2026-10-01-09-15-00_nim.py. A group's
// has its name in place of the username.
func (s *search) readBlackboard(_ *node, entries []*node) (found []delivery) {
	const start, owner, word, stamp, file = 1, 2, 3, 4, 5
	parts := map[*node][]string{}
	receipts, hasFiles := map[string]blackboardReceipt{}, map[string]bool{} // by start
	words := map[string]bool{"attempt": true}
	var owners []string
	for _, n := range entries {
		m := blackboardName().FindStringSubmatch(n.name)
		if m == nil {
			continue
		}
		parts[n], owners = m, append(owners, m[owner])
		if m[file] != "" {
			hasFiles[m[start]] = true
		} else if r := readBlackboardReceipt(n, m[owner]); r.login != "" {
			receipts[m[start]], words[m[word]] = r, true
		}
	}
	shared := sharedStart(owners)
	for _, n := range entries {
		m := parts[n]
		if m == nil || !words[m[word]] {
			continue
		}
		r := receipts[m[start]]
		if r.login == "" && shared != "" {
			r.login = m[owner][len(shared):]
		} else if r.login == "" {
			_, r.login, _ = strings.Cut(m[owner], "_")
		}
		who := sender{name: cmp.Or(r.name, r.login), login: r.login}
		d := newDelivery(n, who, cmp.Or(r.originals[n.name], m[file], "text.html"))
		d.assignment = strings.TrimSuffix(m[owner], "_"+r.login)
		when, _ := time.Parse("2006-01-02-15-04-05", m[stamp])
		d.setTime(d.assignment, m[stamp], when)
		if m[file] == "" && hasFiles[m[start]] {
			d.own = nil
		} else if m[file] == "" {
			d.own.fault = notAFile // an attempt with no file was typed in
		}
		found = append(found, d)
	}
	return found
}

type blackboardReceipt struct {
	name, login string
	originals   map[string]string // the names that files were handed in under, by the download's
}

var (
	receiptField  = memo.Regexp(`^[^:：]*[:：]\s*(.*\S)`)
	receiptPerson = memo.Regexp(`^(.*?)\s*[(（]([^()（）]+)[)）]$`)
)

// readBlackboardReceipt knows a receipt's lines by their values, as their labels are in
// any language. It starts like "Name: Ann Lee (alee)", and the login is empty if it does not.
func readBlackboardReceipt(n *node, owner string) blackboardReceipt {
	const longest, headLines = 1 << 20, 3
	r := blackboardReceipt{originals: map[string]string{}}
	var data []byte
	if n.fault == "" {
		data, _ = n.read(longest)
	}
	before := ""
	for i, line := range strings.Split(string(text.Decode(data)), "\n") {
		m := receiptField().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		value, person := m[1], receiptPerson().FindStringSubmatch(m[1])
		switch isHead := i < headLines && r.login == ""; {
		case isHead && person != nil && strings.HasSuffix(owner, "_"+person[2]):
			r.name, r.login = person[1], person[2]
		case isHead && strings.HasSuffix(owner, "_"+value):
			r.login = value
		case isHead && strings.HasPrefix(owner, value+"_"):
			r.login = owner[len(value)+1:]
		case strings.HasPrefix(value, n.stem()+"_") && before == path.Base(before) && before[0] != '.':
			r.originals[value] = before
		}
		before = value
	}
	return r
}
