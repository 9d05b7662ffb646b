package adjust

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

// A Penalty is the share of a score that each day begun costs.
type Penalty struct {
	Percent float64
	Stated  bool
}

// Set reads a percentage. A bare number could be points, or a fraction.
func (p *Penalty) Set(written string) error {
	m := scoreForm().FindStringSubmatch(written)
	if m == nil || m[2] == "" || decimal(m[1]) > 100 {
		return errors.New("write a percentage from 0% to 100%, like 10%")
	}
	*p = Penalty{decimal(m[1]), true}
	return nil
}

// Type names the value in help.
func (*Penalty) Type() string   { return "share" }
func (*Penalty) String() string { return "" }

// A Deadline is a time on a clock.
type Deadline struct {
	clock time.Time      // in UTC, whatever the zone
	zone  *time.Location // nil for the course site's own clock
}

var deadlineForm = memo.Regexp(`^(\d{4}-\d\d?-\d\d?)(?:[T ](\d\d?:\d\d)(:\d\d)?)? ?(.*)$`)

// Set reads a date with a time and a zone, or with neither. A date alone means its end.
func (d *Deadline) Set(written string) (err error) {
	const fix = `write it like "2026-10-01 23:59", "2026-10-01 23:59 +02:00" or "2026-10-01 23:59 Europe/Berlin"`
	m := deadlineForm().FindStringSubmatch(strings.TrimSpace(written))
	if m == nil {
		return errors.New(fix)
	}
	clock := "23:59:59"
	if m[2] != "" {
		clock = m[2] + cmp.Or(m[3], ":00")
	}
	*d = Deadline{}
	if d.clock, err = time.Parse("2006-1-2 15:04:05", m[1]+" "+clock); err != nil {
		return errors.New("there is no such time: " + fix)
	}
	if m[4] == "" {
		return nil
	}
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if zoned, err := time.Parse(layout, m[4]); err == nil {
			_, offset := zoned.Zone()
			d.zone = time.FixedZone(m[4], offset)
			return nil
		}
	}
	// Short names such as CST stand for several zones.
	if d.zone, err = time.LoadLocation(m[4]); err != nil || !strings.Contains(m[4], "/") && m[4] != "UTC" {
		return fmt.Errorf("%q is not a known time zone: %s", m[4], fix)
	}
	return nil
}

// Type names the value in help.
func (*Deadline) Type() string   { return "time" }
func (*Deadline) String() string { return "" }

// IsSet reports whether there is a deadline.
func (d *Deadline) IsSet() bool { return !d.clock.IsZero() }

// daysUntil returns the days begun between the deadline and a receipt's time. It goes by
// the clock, so a day on which that is changed is still one day.
func (d *Deadline) daysUntil(r intake.Receipt) (int, error) {
	t := r.Time
	switch {
	case !d.IsSet():
		return 0, fmt.Errorf("%s gives times and no deadline: give --due", r.Site)
	case r.Zoned && d.zone == nil:
		return 0, fmt.Errorf("%s's times have a zone: add yours to --due, like +02:00 or Europe/Berlin", r.Site)
	case !r.Zoned && d.zone != nil:
		return 0, fmt.Errorf("%s's times have no zone: give --due as its clock shows it, with none", r.Site)
	case r.Zoned:
		t = t.In(d.zone)
	}
	_, offset := t.Zone()
	const day = 24 * 60 * 60
	return int(max(0, t.Unix()+int64(offset)-d.clock.Unix()+day-1) / day), nil
}

// readLateness asks the course site about each submission. Where a penalty depends on an
// answer that it lacks, the error names everyone concerned.
func (p *Plan) readLateness(batch workspace.Batch, due Deadline) error {
	s := site{due: due, worksheet: batch.Roster.Worksheet(), listed: map[string]roster.Person{}}
	if s.worksheet != nil {
		for i, person := range batch.Roster.People {
			s.listed[batch.Contestants[i].Key] = person
		}
	}
	p.daysLate = map[seat]int{}
	var causes []string
	var example seat
	unknown := map[string][]string{} // contestants, by cause
	for _, work := range batch.Submissions {
		at := seat{work.Contestant, work.Problem}
		days, err := s.daysLate(work, batch.Receipts[work.Contestant])
		p.daysLate[at] = days
		d := p.decided[at]
		if err == nil || d.DaysLate != nil || d.Score != nil || work.Path == "" {
			continue
		}
		names := unknown[err.Error()]
		example = cmp.Or(example, at)
		if names == nil {
			causes = append(causes, err.Error())
		}
		if len(names) == 0 || names[len(names)-1] != work.Contestant {
			unknown[err.Error()] = append(names, work.Contestant)
		}
	}
	if due.IsSet() && !s.timed {
		p.Warnings = append(p.Warnings, "--due has no effect, as no download gives times. "+
			"Moodle and Canvas go by the deadline that is set there")
	}
	if p.penalty.Percent == 0 || causes == nil {
		return nil
	}
	lines := []string{"nothing was graded, as it is not known how late some work is:"}
	for _, cause := range causes {
		const mostNamed = 50
		names := unknown[cause]
		if more := len(names) - mostNamed; more > 0 {
			names = append(names[:mostNamed], fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, "  "+text.Safe(cause), "    "+text.Safe(strings.Join(names, "; ")))
	}
	lines = append(lines, "To state the days yourself, give each a row in the file for --adjust, with 0 for on time:",
		"  id,problem,days_late",
		text.Safe(`  "`+strings.ReplaceAll(example.contestant, `"`, `""`)+`",`+example.problem+",1"))
	return errors.New(strings.Join(lines, "\n"))
}

// A site is what tells how late work is.
type site struct {
	due       Deadline
	worksheet *roster.Worksheet        // may be nil
	listed    map[string]roster.Person // the worksheet's rows, by key
	timed     bool                     // a receipt had a time
}

// daysLate goes by a submission's receipts. Work that has none, as it came by mail and
// replaces nothing, is as late as the last that the contestant handed in at the site.
func (s *site) daysLate(work intake.Submission, all []intake.Receipt) (most int, err error) {
	var receipts []intake.Receipt
	for _, program := range slices.Concat([]intake.Submission{work}, work.Rivals) {
		if program.Receipt != nil {
			receipts = append(receipts, *program.Receipt)
		}
	}
	if receipts == nil {
		receipts = all
	}
	if person, ok := s.listed[work.Contestant]; ok && receipts == nil {
		// The download may have been unpacked and renamed.
		if received, known := s.worksheet.Received(person); received && known {
			return s.worksheet.DaysLate(person)
		}
	}
	if receipts == nil {
		return 0, errors.New("no course download has their work, so nothing tells when it came")
	}
	for _, receipt := range receipts {
		days, err := s.read(work.Contestant, receipt)
		if err != nil {
			return 0, err
		}
		most = max(most, days)
	}
	return most, nil
}

func (s *site) read(contestant string, r intake.Receipt) (int, error) {
	person, listed := s.listed[contestant]
	switch {
	case !r.Time.IsZero():
		s.timed = true
		return s.due.daysUntil(r)
	case r.Site == intake.Canvas && !r.Late:
		return 0, nil
	case r.Site == intake.Canvas:
		return 0, errors.New("the download marks their work as late, and gives no time: Canvas's SpeedGrader shows it")
	case r.Site != intake.Moodle:
		return 0, fmt.Errorf("%s's download gives no time that can be read", r.Site)
	case s.worksheet == nil:
		return 0, errors.New("only Moodle's grading worksheet tells: give it as --roster")
	case !listed:
		return 0, errors.New("their work is matched to no row of the worksheet: download it again")
	case !person.InGroup() && !strings.Contains(r.Entry, "_"+person.Participant()+"_assignsubmission_"):
		return 0, errors.New("the worksheet has other numbers than the download: give that of the same assignment")
	}
	return s.worksheet.DaysLate(person)
}
