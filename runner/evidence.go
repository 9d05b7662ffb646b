package runner

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// Evidence is what a program printed on a test that it failed. None of it is
// escaped.
type Evidence struct {
	// Output is all of a short output, or else some lines around the first
	// difference. With an interactor it is the end of the dialogue.
	Output string
	// FirstLine is the number of Output's first line, from 1.
	FirstLine int
	// Cut reports that Output is not all that there was.
	Cut bool
	// Line and Column locate the first difference, as in [compare.Mismatch].
	// They are 0 if no comparison found one.
	Line, Column int
	// Omitted is how many bytes at the start of that line Output has "..." for.
	Omitted int
	// Digest is equal for outputs whose first megabyte has the same words.
	Digest string
	// Stderr is the end of standard error.
	Stderr string
	// AnswerLine and AnswerColumn locate the first difference in the answer, if Line is set.
	AnswerLine, AnswerColumn int
}

const (
	evidenceRoom = 1 << 20 // of the output, held during a run
	excerptBytes = 2 << 10
)

func (run outcome) evidence() *Evidence {
	output := run.output
	e := &Evidence{Stderr: run.stderr[max(0, len(run.stderr)-excerptBytes):]}
	if run.mismatch != nil {
		e.Line, e.Column = run.mismatch.Line, run.mismatch.Column
		e.AnswerLine, e.AnswerColumn = run.mismatch.AnswerLine, run.mismatch.AnswerColumn
	}
	around := e.Line
	if run.talk != nil {
		output, around = []byte(run.talk.dialogue), strings.Count(run.talk.dialogue, "\n")
	}
	digest := sha256.New()
	for word := range bytes.FieldsSeq(output) {
		digest.Write(word)
		digest.Write([]byte{' '})
	}
	e.Digest = hex.EncodeToString(digest.Sum(nil)[:8])
	e.FirstLine = 1
	e.Cut = len(output) > excerptBytes
	if e.Cut {
		e.excerpt(output, around)
	} else {
		e.Output = string(output)
	}
	return e
}

// excerpt keeps the lines around one, or the first lines if the text has no such
// line. Of each it keeps the part that is nearest to the difference, or else the start.
func (e *Evidence) excerpt(text []byte, around int) {
	const before, count = 5, 10
	const width = excerptBytes / count
	if around > bytes.Count(text, []byte{'\n'})+1 {
		around = 0
	}
	e.FirstLine = max(1, around-before)
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number >= e.FirstLine+count {
			break
		} else if number < e.FirstLine {
			continue
		}
		start, end := 0, width
		if number == e.Line || number < e.Line && around == e.Line {
			at := len(bytes.TrimSuffix(line, []byte{'\n'}))
			if number == e.Line {
				at = min(max(0, e.Column-1), len(line))
			}
			start, end = max(0, at-width), at+width
			for start > 0 && start < at && !utf8.RuneStart(line[start]) {
				start++
			}
		}
		if start > 0 {
			e.Output += "..."
		}
		if number == e.Line {
			e.Omitted = start
		}
		if content := bytes.TrimSuffix(line, []byte{'\n'}); len(content) > end {
			e.Output += string(line[start:end]) + "..." + string(line[len(content):])
		} else {
			e.Output += string(line[start:])
		}
	}
}

// A head is a writer that remembers the start of what it is given.
type head struct {
	data []byte
	room int
}

func (h *head) Write(p []byte) (int, error) {
	h.data = append(h.data, p[:min(len(p), h.room-len(h.data))]...)
	return len(p), nil
}
