package roster

import (
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// This file reads what is particular to the course sites' own lists.

// participantWord is Moodle's word for someone whose name is hidden, as squash writes it.
var participantWord = memo.Regexp(
	`^(participante?|partecipante|partaidea|teilnehmer(in)?|deelnemer|deltagare|участник|参与[者人]|参加者)$`)

// IsBlind reports whether a name in a Moodle download only stands for a hidden one.
func IsBlind(name string) bool { return participantWord().MatchString(squash(name)) }

func (r *Roster) isBlind(name string) bool {
	return name == "" || IsBlind(name) || r.worksheet && squash(name) == r.blind
}

// splitNumber parts a cell like Participant 12.
func splitNumber(cell string) (word, number string) {
	word = strings.TrimRight(cell, digits)
	return word, cell[len(word):]
}

// participantIn returns the number of a cell like Participant 12, or "".
func participantIn(cell string) string {
	if word, number := splitNumber(cell); number != "" && word != "" && IsBlind(word) {
		return number
	}
	return ""
}

// worksheetStart returns the first of the rows that end a list, and that start as a
// worksheet's do in any language: with one word and a number. It returns -1 if none do.
func worksheetStart(rows []row) int {
	// A worksheet has a status and a grade too. A shorter word is part of an id, as in s12.
	const fewestColumns, shortestWord = 4, 6
	start, common := -1, ""
	for i, r := range slices.Backward(rows) {
		word, number := splitNumber(r.cell(0))
		isWord := len(squash(word)) >= shortestWord && !strings.ContainsAny(word, digits)
		if !isWord || number == "" || number[0] == '0' || len(r.cells) < fewestColumns || start >= 0 && word != common {
			break
		}
		start, common = i, word
	}
	return start
}

// readWorksheet notes whether the list is Moodle's. Its first two columns are then
// known by their places, whatever their titles.
func (r *Roster) readWorksheet(header row, rows []row) {
	if header.cells == nil || r.canvas || slices.Contains(r.columns, github) || worksheetStart(rows) != 0 {
		return
	}
	word, _ := splitNumber(rows[0].cell(0))
	if !IsBlind(word) && !slices.Contains([]column{ignored, plainID, participant}, r.columns[0]) {
		return // logins like student12
	}
	r.worksheet, r.blind = true, squash(word)
	if r.columns[0] == ignored {
		r.columns[0] = participant
	}
	// Under blind marking the status is second, and it repeats.
	second := map[string]bool{}
	for _, row := range rows {
		second[row.cell(1)] = true
	}
	named := slices.ContainsFunc(r.columns, func(c column) bool { return fullName <= c && c <= lastName })
	isStatus := strings.HasPrefix(squash(header.cell(1)), "stat") || 3*len(second) <= 2*len(rows)
	if !named && !isStatus && len(r.columns) > 1 && r.columns[1] == ignored {
		r.columns[1] = fullName
	}
}

var (
	canvasTitle = memo.Regexp(`(?i)^(sis[ _-]?(user|login|id)|canvas[ _]user[ _]id)`)
	// The test student's login is a digest, and its name follows the course's language.
	testLogin = memo.Regexp(`^[0-9a-f]{40}$`)
)

func (p Person) isTestStudent() bool {
	name := squash(p.Name)
	return name == "studenttest" || name == "teststudent" || slices.ContainsFunc(p.ids, testLogin().MatchString)
}

// IsTestStudent reports whether a name and an ID in a Canvas download are those of
// the student that a teacher tries the course as. The roster may be nil.
func (r *Roster) IsTestStudent(name, user string) bool {
	if r != nil && r.testStudent != "" {
		return user == r.testStudent
	}
	return name == "studenttest"
}

// HasUser reports whether a Canvas ID may be on the roster, which may be nil.
func (r *Roster) HasUser(user string) bool {
	return r != nil && (user == r.testStudent || r.userIDs[idKey(user)])
}

// isAutolabs reports whether a list with no header is Autolab's roster, whose rows start
// with the semester, the address, the last name and the first.
func isAutolabs(rows []row) bool {
	const columns = 11
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(r row) bool {
		return len(r.cells) != columns || r.cell(0) != rows[0].cell(0) || !strings.Contains(r.cell(1), "@")
	})
}
