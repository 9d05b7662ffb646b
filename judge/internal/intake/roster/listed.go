package roster

import (
	"slices"
	"strings"

	"cairn/judge/internal/sheet"
)

// This file gives what is needed to send marks back to a list's site, and to find the
// people whom a teacher names.

// Path is the list's file.
func (r *Roster) Path() string { return r.path }

// Row returns all of a person's row, or of their first.
func (r *Roster) Row(p Person) sheet.Row {
	i, _ := slices.BinarySearchFunc(r.Sheet.Rows, p.line, func(row sheet.Row, line int) int { return row.Line - line })
	return r.Sheet.Rows[i]
}

// IDs returns every number, login and address that the list has for a person.
func (p Person) IDs() []string { return append(slices.Clip(p.ids), p.participant) }

// Participant returns Moodle's number for a person in one assignment, or "".
func (p Person) Participant() string { return p.participant }

// InGroup reports whether the list gives a person a group.
func (p Person) InGroup() bool { return p.group != "" }

// Exact returns an id without its case, or the leading zeros that spreadsheets drop.
func Exact(id string) string { return idKey(id) }

// Loose returns a name without its order, case, accents and punctuation.
func Loose(name string) string {
	return strings.Join(slices.Sorted(slices.Values(words(unaccent(lower(name))))), " ")
}
