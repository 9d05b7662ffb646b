package roster

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
)

// This file reads the columns of Moodle's grading worksheet. Their titles follow the
// teacher's language, and their order does not:
//
//	Identifier, [name and details], Status, [dates, group, marker], Grade, Maximum grade,
//	[workflow state], Grade can be changed, Last modified (submission), [text],
//	Last modified (grade), [comments]

// The words of Moodle's language packs in some forty languages, as squash writes them.
// Of a unit in Chinese characters, only the first is read.
const (
	statusWords = "status statuss staatus statut stato stav stanje estat estado egoera busena durum tilanne allapot " +
		"κατασταση статус състояние الحالة وضعیت מצב สถานะ 状态 狀態 ステータス 상태"
	dayWords = "day days dia dies dias tag tage jour jours giorno giorni dag dage dagen dagar dager egun zi zile gun " +
		"diena dienos dienas den dny dni dzien dan dana paev paeva paiva paivaa nap hari ημερα ημερες " +
		"день дн днів ден дни يوم أيام روز יום ימים วัน 天 日 일"
	// Those for hours, minutes and seconds.
	partWords = "hour hours hora horas hores stunde stunden heure heures ora ore uur uren timme timmar time timer " +
		"ordu valanda valandos stunda stundas saat hodina hodin godz sat ura ure tund tundi tunti tuntia jam h " +
		"min mins minut minuts minute minuten minuto minutos minutu minutit minuut dk p perc " +
		"s sec secs seg segs segon segons segundo segundos secondo secondi seconde seconden secunde sn mp detik " +
		"sek sekund sekunde sekunden sekunder sekundit sekunda sekunti sekuntia " +
		"ωρα ωρες λεπτο λεπτα δευτερολεπτο δευτερολεπτα ч час часа година години мин хв сек " +
		"ساعة ساعات دقيقة دقائق ثانية ثواني ساعت دقیقه ثانیه שעה שעות דקה דקות שניה שניות ชั่วโมง นาที วินาที " +
		"小 時 分 秒 시 시간 분 초"
	noWords = "no non nao nein nee nej nei nie ne nem nu ei ez hayir tidak οχι нет не ні لا خیر לא ไม่ 否 아니오"
)

func isOneOf(list, word string) bool {
	word = squash(word)
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// A Worksheet is a roster that Moodle wrote for one assignment.
type Worksheet struct {
	*Roster
	status, received int // columns, or -1
}

// Worksheet returns nil unless the roster, which may be nil, is one.
func (r *Roster) Worksheet() *Worksheet {
	if r == nil || !r.worksheet && r.People[0].participant == "" {
		return nil
	}
	w := &Worksheet{Roster: r, received: r.titled("lastmodifiedsubmission"), status: r.titled(statusWords)}
	var times []int
	for i := w.status + 1; i < len(r.Header.Cells); i++ {
		if r.all(i, func(cell string) bool { return cell == noTime || date().MatchString(cell) }) {
			times = append(times, i)
		}
	}
	if w.received < 0 && len(times) > 1 {
		w.received = times[len(times)-2]
	}
	// With no times beside states that differ, the column has been cleared and tells nothing.
	first := w.statusOf(r.People[0])[0]
	if r.all(w.received, func(cell string) bool { return cell == noTime }) &&
		slices.ContainsFunc(r.People, func(p Person) bool { return w.statusOf(p)[0] != first }) {
		w.received = -1
	}
	return w
}

const noTime = "-"

var (
	date     = memo.Regexp(`\p{Nd}{4}.* .*\p{Nd}|\p{Nd}.* .*\p{Nd}{4}`)
	figure   = memo.Regexp(`^\d+([.,]\d+)?$`)
	duration = memo.Regexp(`(\p{Nd}+) ?(\p{Han}|[\pL\pM]*)`)
	early    = memo.Regexp(`(?i)early|vor dem|avance|antes|abans|anticipo|vroeg|tidigt|erken|заранее|раніше|早|일찍`)
)

func (r *Roster) titled(words string) int {
	return slices.IndexFunc(r.Header.Cells, func(title string) bool { return isOneOf(words, title) })
}

func (r *Roster) all(column int, is func(cell string) bool) bool {
	return !slices.ContainsFunc(r.People, func(p Person) bool { return !is(r.Row(p).At(column)) })
}

// statusOf returns the parts of a status, of which the first is the submission's state.
func (w *Worksheet) statusOf(p Person) []string {
	return strings.Split(strings.Join(strings.Fields(w.Row(p).At(w.status)), " "), " - ")
}

// Received reports whether Moodle had work from a person, if the worksheet tells.
func (w *Worksheet) Received(p Person) (received, known bool) {
	cell := w.Row(p).At(w.received)
	return cell != noTime, cell != ""
}

// DaysLate returns the days begun between a person's deadline, after any extension, and
// their work. Moodle leaves out the minutes beside days, so under an hour more is no day.
func (w *Worksheet) DaysLate(p Person) (int, error) {
	received, known := w.Received(p)
	switch {
	case w.status < 0:
		return 0, errors.New("the worksheet has no Status column in a known language: download it in English")
	case known && !received:
		// Any time in the status is how long the work is overdue.
		return 0, errors.New("the worksheet is older than the work: download it again")
	case w.Row(p).At(w.status) == "":
		return 0, errors.New("the worksheet's Status is empty: download it again")
	}
	for _, part := range w.statusOf(p) {
		amounts := duration().FindAllStringSubmatch(part, -1)
		if amounts == nil || date().MatchString(part) || early().MatchString(part) {
			continue
		}
		days, err := strconv.Atoi(amounts[0][1])
		rest := amounts[1:]
		if !isOneOf(dayWords, amounts[0][2]) {
			days, rest = 0, amounts
		}
		isUnknown := func(amount []string) bool { return !isOneOf(partWords, amount[2]) }
		if err != nil || len(amounts) > 2 || slices.ContainsFunc(rest, isUnknown) || strings.Contains(part, "overdue") {
			return 0, fmt.Errorf("%q in the worksheet is not understood: download it again, in English", part)
		}
		return days + min(len(rest), 1), nil
	}
	return 0, nil
}

// HasTimeLeft reports whether a person has handed in nothing, and has an extension that
// Moodle does not show as overdue.
func (w *Worksheet) HasTimeLeft(p Person) bool {
	received, _ := w.Received(p)
	parts := w.statusOf(p)
	isOverdue := func(part string) bool { return duration().MatchString(part) && !date().MatchString(part) }
	return !received && slices.ContainsFunc(parts, date().MatchString) && !slices.ContainsFunc(parts, isOverdue)
}

// Grades returns the columns that may be Grade, each with that of its maximum. There is
// none if the assignment is graded on a scale, or if columns with unknown titles were moved.
func (w *Worksheet) Grades() (columns [][2]int) {
	if grade, most := w.titled("grade"), w.titled("maximumgrade"); grade >= 0 && most >= 0 {
		return [][2]int{{grade, most}}
	}
	first := w.Row(w.People[0])
	for i := max(1, w.status+1); w.worksheet && i+2 < len(w.Header.Cells); i++ {
		if w.all(i, func(cell string) bool { return cell == "" || figure().MatchString(cell) }) &&
			w.all(i+1, func(cell string) bool { return cell == first.At(i+1) }) &&
			figure().MatchString(first.At(i+1)) && !figure().MatchString(first.At(i+2)) {
			columns = append(columns, [2]int{i, i + 1})
		}
	}
	return columns
}

// Locked reports whether a person's grade, which is in a column, cannot be changed.
func (w *Worksheet) Locked(p Person, grade int) bool {
	columns := []int{grade + 2, grade + 3}
	if titled := w.titled("gradecanbechanged"); titled >= 0 {
		columns = []int{titled}
	}
	return slices.ContainsFunc(columns, func(i int) bool { return isOneOf(noWords, w.Row(p).At(i)) })
}
