package intake

import (
	"bufio"
	"cmp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/memo"
)

const gradescopeList = "submission_metadata.yml"

var (
	gradescopeName = memo.Regexp(`^submission_\d+$`)
	// A field of a submission in the list. What it holds is indented further, or is a list's item.
	gradescopeField = memo.Regexp(`^  (:\w+):`)
)

type gradescopeRecord struct {
	Submitters []struct {
		Name  string `yaml:":name"`
		SID   string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
	Created string `yaml:":created_at"`
}

// readGradescope reads folders like submission_90011, and the list beside them of whose
// each is. It has only the attempt that each student left active.
func (s *search) readGradescope(_ *node, entries []*node) (found []delivery) {
	list := slices.IndexFunc(entries, func(n *node) bool { return n.name == gradescopeList })
	if list < 0 {
		return nil
	}
	records := gradescopeRecords(entries[list])
	for _, n := range entries {
		if !n.folder || !gradescopeName().MatchString(n.name) {
			continue
		}
		var record gradescopeRecord
		if yaml.Unmarshal(records[n.name], &record) != nil || len(record.Submitters) == 0 {
			why := cmp.Or(entries[list].fault, "export the submissions again")
			who := sender{name: n.name, nameless: entries[list].shown + " does not say whose " + n.name + " is: " + why}
			found = append(found, newDelivery(n, who, "."))
			continue
		}
		when, err := time.Parse("2006-01-02 15:04:05 Z07:00", record.Created)
		for _, member := range record.Submitters {
			name := cmp.Or(norm.NFC.String(member.Name), member.Email, member.SID, n.name)
			d := newDelivery(n, sender{name: name, login: member.Email, studentID: member.SID}, ".")
			d.own.receipt.Time, d.own.receipt.Zoned = when, err == nil
			found = append(found, d)
		}
	}
	if found == nil {
		return nil
	}
	return append(found, delivery{entry: entries[list]})
}

// gradescopeRecords returns the YAML of each submission's submitters and time. The rest,
// every attempt's test output, is large and not always valid YAML.
func gradescopeRecords(list *node) map[string][]byte {
	records := map[string][]byte{}
	if list.fault != "" {
		return nil
	}
	r, err := list.reader()
	if err != nil {
		list.fault = cause(err)
		return nil
	}
	defer r.Close()
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, int(downloadLimits.File))
	submission, wanted := "", false
	for lines.Scan() {
		line := strings.TrimPrefix(lines.Text(), "\ufeff")
		if key, ok := strings.CutSuffix(line, ":"); ok && gradescopeName().MatchString(key) {
			submission, wanted = key, false
		} else if m := gradescopeField().FindStringSubmatch(line); m != nil {
			wanted = m[1] == ":submitters" || m[1] == ":created_at"
		}
		if wanted && strings.HasPrefix(line, " ") {
			records[submission] = append(records[submission], line+"\n"...)
		}
	}
	if err := lines.Err(); err != nil {
		list.fault = cause(err)
		return nil
	}
	return records
}
