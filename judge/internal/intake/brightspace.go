package intake

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/memo"
)

// The parts of a name: the sender's number, the assignment's, the sender, a date of three
// numbers or more, and the file.
var brightspaceName = memo.Regexp(
	`(?s)^(\d+)-(\d+) - (.+?) ?- ([^\d-]*\d+(?:[^\d-]+\d+|-\d+){2,}[^\d-]*?)(?: - (.+))?$`)

// readBrightspace reads names like 5207-311 - Ann Lee - Oct 1, 2026 900 AM, which is a
// folder or the start of a file's name.
func (s *search) readBrightspace(_ *node, entries []*node) (found []delivery) {
	for _, n := range entries {
		m := brightspaceName().FindStringSubmatch(n.name)
		if m == nil {
			continue
		}
		who, stamp, name, files := sender{name: norm.NFC.String(m[3]), number: m[1]}, m[4], m[5], []*node{n}
		if n.folder && name == "" && len(n.children) > 0 {
			files = n.children
		} else if !n.folder && name == "" {
			stamp, name = strings.TrimSuffix(stamp, path.Ext(stamp)), "submission"+path.Ext(stamp)
		}
		when := brightspaceTime(stamp)
		for _, file := range files {
			d := newDelivery(n, who, ".")
			if file != n {
				d.open(file, file.name)
			} else if name != "" {
				d.own.name = name
			}
			d.setTime(m[2], stamp, when)
			found = append(found, d)
		}
	}
	if i := slices.IndexFunc(entries, func(n *node) bool { return n.name == "index.html" }); i >= 0 && found != nil {
		found = append(found, delivery{entry: entries[i]})
	}
	return found
}

// monthStarts has how each month's name starts in Catalan, Danish, Dutch, English, French,
// German, Portuguese, Spanish, Swedish and Turkish.
var monthStarts = []string{
	"jan ene gen oca", "feb fév fev şub", "mar mär maa mrt", "apr avr abr nis", "may mai maj mei", "jun juin haz",
	"jul juil tem", "aug aoû ago ağu", "sep set eyl", "oct okt out eki", "nov kas", "dec déc dez dic des ara",
}

var (
	dateWord     = memo.Regexp(`\d+|[\pL\pM]+`)
	dottedPeriod = memo.Regexp(`([ap])\.\PL?m\b`)
	dateFillers  = set("de del d h 年 月 日 년 월 일")
	mornings     = set("am fm öö 上午 午前 오전")
	afternoons   = set("pm em ös 下午 午後 오후")
)

func monthNamed(word string) int {
	isStart := func(start string) bool { return strings.HasPrefix(word, start) }
	return 1 + slices.IndexFunc(monthStarts, func(starts string) bool {
		return slices.ContainsFunc(strings.Fields(starts), isStart)
	})
}

// brightspaceTime reads a date in the teacher's language, whose time has lost its colon.
// It is zero if a word is not known, or if the day and the month could be each other.
func brightspaceTime(stamp string) time.Time {
	var numbers []string
	month, clock, period := 0, "15", ""
	stamp = dottedPeriod().ReplaceAllString(strings.ToLower(norm.NFC.String(stamp)), "${1}m")
	for _, word := range dateWord().FindAllString(stamp, -1) {
		switch {
		case '0' <= word[0] && word[0] <= '9':
			numbers = append(numbers, word)
		case dateFillers[word]:
		case mornings[word]:
			clock, period = "3", "AM"
		case afternoons[word]:
			clock, period = "3", "PM"
		case month == 0 && monthNamed(word) > 0:
			month = monthNamed(word)
		default:
			return time.Time{}
		}
	}
	if month > 0 && len(numbers) > 2 {
		numbers = append([]string{numbers[1], strconv.Itoa(month), numbers[0]}, numbers[2:]...)
	}
	digits := strings.Join(numbers[min(3, len(numbers)):], "")
	if len(digits) < 3 {
		return time.Time{}
	}
	layout := "2006 1 2 " + clock + ":04"
	if period != "" {
		layout += "PM"
	}
	hour, minute := digits[:len(digits)-2], digits[len(digits)-2:]
	when, _ := time.Parse(layout, strings.Join(numbers[:3], " ")+" "+hour+":"+minute+period)
	return when
}
