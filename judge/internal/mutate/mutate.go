// Package mutate makes copies of a Go, C, C++ or Python program that each hold one
// plausible mistake, to show whether a problem's tests would catch it.
//
// The mutants of a source are always the same and in the same order, differ
// from it and from each other, and keep every line's number. Only Go's
// get a type check, which knows little of the standard library, so a caller must
// expect some not to build. A mutant may behave just as the original does.
package mutate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"go/ast"
	"go/token"
	"slices"
)

// A Mutant is a program with one mistake in it.
type Mutant struct {
	Line          int    // the first that differs, from 1
	Before, After string // that line without its indent; the user's text, not yet safe to print
	Description   string // such as "< as <=" or "int64 as int32 everywhere"; holds none of the user's names
	Source        []byte
}

// Go returns the mutants of a one-file program, in the order of their lines.
// It fails only if source does not parse.
func Go(source []byte) ([]Mutant, error) {
	original, err := parse(source)
	if err != nil {
		return nil, err
	}
	m := &mutator{program: original, seen: map[[sha256.Size]byte]bool{sha256.Sum256(source): true}}
	m.findPlumbing()
	ast.Inspect(m.file, func(n ast.Node) bool {
		if n == nil || m.plumbing[n] {
			return false
		}
		m.changeOperator(n)
		m.changeConstant(n)
		m.changeCondition(n)
		m.changeBound(n)
		m.truncate(n)
		return true
	})
	m.narrowEverywhere()
	slices.SortStableFunc(m.mutants, func(a, b Mutant) int { return cmp.Compare(a.Line, b.Line) })
	return m.mutants, nil
}

type mutator struct {
	*program
	plumbing map[ast.Node]bool // left alone, with all that they contain
	seen     map[[sha256.Size]byte]bool
	mutants  []Mutant
}

// An edit replaces part of the source.
type edit struct {
	from, to token.Pos
	text     string
}

func replace(n ast.Node, text string) edit { return edit{n.Pos(), n.End(), text} }

// text returns the source of a node.
func (m *mutator) text(n ast.Node) string {
	return string(m.source[n.Pos()-m.file.FileStart : n.End()-m.file.FileStart])
}

// offer keeps the result of some edits, given in order, if it is new, keeps
// its lines and adds no fault. It reports whether the result is among the mutants.
func (m *mutator) offer(description string, edits ...edit) bool {
	var source []byte
	done := 0
	for _, e := range edits {
		from, to := int(e.from-m.file.FileStart), int(e.to-m.file.FileStart)
		source = append(append(source, m.source[done:from]...), e.text...)
		done = to
	}
	source = append(source, m.source[done:]...)
	if bytes.Count(source, newline) != bytes.Count(m.source, newline) {
		return false
	}
	key := sha256.Sum256(source)
	if kept, ok := m.seen[key]; ok {
		return kept
	}
	mutated, err := parse(source)
	m.seen[key] = err == nil && mutated.faults <= m.faults
	if !m.seen[key] {
		return false
	}
	m.mutants = append(m.mutants, mutantOf(description, m.source, source))
	return true
}

// mutantOf finds the first line on which two sources differ.
func mutantOf(description string, original, source []byte) Mutant {
	before, after := bytes.Split(original, newline), bytes.Split(source, newline)
	line := 0
	for bytes.Equal(before[line], after[line]) {
		line++
	}
	return Mutant{
		Line: line + 1, Before: string(bytes.TrimSpace(before[line])), After: string(bytes.TrimSpace(after[line])),
		Description: description, Source: source,
	}
}

var newline = []byte("\n")
