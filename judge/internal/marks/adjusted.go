package marks

import (
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
)

// This file finds which flags an earlier report's scores depend on.

// accountForm matches a [grade.Adjustment.Account] after its problem.
const accountForm = `: (?:not judged|judged -?[\d.]+)` +
	`(?:, (?:(?:counted as )?(?:\d+ days? late|on time)|\d+ extra days?|set by hand|(?:penalty|result) -?[\d.]+))*`

var (
	account = memo.Regexp(accountForm + `(?: \()?`)
	decided = memo.Regexp(`counted|extra|by hand|\($`)
)

// readAccounts looks at text that is the judge's own, which a program's output is not.
func (r *Row) readAccounts(text string) {
	for _, found := range account().FindAllString(strings.Join(strings.Fields(text), " "), -1) {
		r.Decided = r.Decided || decided().MatchString(found)
		r.Penalised = r.Penalised || strings.Contains(found, "penalty")
	}
}

// withAccounts gives the first row those of a format that lists them apart.
func withAccounts(rows []Row, text string) []Row {
	if len(rows) > 0 {
		rows[0].readAccounts(text)
	}
	return rows
}

func accountsOf(adjustments []grade.Adjustment) string {
	var all strings.Builder
	for _, a := range adjustments {
		all.WriteString(": " + a.String() + "\n")
	}
	return all.String()
}

// Flags returns those that made an earlier report what it is: --adjust and --late-penalty.
func Flags(earlier []Row) (flags []string) {
	if slices.ContainsFunc(earlier, func(r Row) bool { return r.Decided }) {
		flags = append(flags, "--adjust")
	}
	if slices.ContainsFunc(earlier, func(r Row) bool { return r.Penalised }) {
		flags = append(flags, "--late-penalty")
	}
	return flags
}
