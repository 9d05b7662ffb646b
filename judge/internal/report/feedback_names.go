package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
)

var (
	notInName  = memo.Regexp(`[^\pL\pN\pM-]+`)
	deviceName = memo.Regexp(`(?i)^(con|prn|aux|nul|com\pN|lpt\pN)$`)
)

// FeedbackNames returns a file name for each row, made of its name and ID. They
// suit any file system, and differ even where case and Unicode form do not count.
// Rows that would share a name all get a suffix, so that none inherits another's.
func FeedbackNames(rows []grade.Row) []string {
	const longest = 120 // bytes
	names, claims := make([]string, len(rows)), map[string]int{}
	folded := func(name string) string { return cases.Fold().String(strings.ToUpper(norm.NFKD.String(name))) }
	for i, row := range rows {
		id := namePart(row.ID, longest/2)
		names[i] = cmp.Or(strings.Trim(namePart(row.Name, longest-len(id))+"_"+id, "_"), "contestant")
		claims[folded(names[i])]++
	}
	for i, name := range names {
		// No name has a dot of its own, so a suffix cannot make it another's.
		if claims[folded(name)] > 1 {
			name += fmt.Sprintf(".%.6x", sha256.Sum256([]byte(rows[i].Key)))
		}
		if deviceName().MatchString(names[i]) {
			name = "_" + name
		}
		names[i] = name + ".txt"
	}
	return names
}

func namePart(s string, most int) string {
	s = strings.Trim(notInName().ReplaceAllString(norm.NFC.String(s), "_"), "_-")
	return strings.ToValidUTF8(s[:min(len(s), most)], "")
}
