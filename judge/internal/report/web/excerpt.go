package web

import (
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/report"
)

// An excerpt is some lines of a text, with at most one place marked.
type excerpt struct {
	Line   int    `json:"line"` // the number of the first
	Before string `json:"before"`
	Marked bool   `json:"marked,omitempty"`
	Mark   string `json:"mark,omitempty"` // empty at the end of the text
	After  string `json:"after,omitempty"`
	More   bool   `json:"more,omitempty"` // the text may go on
}

const (
	excerptBytes = 2 << 10
	allBytes     = 64 << 10 // of a text that is shown in full
	excerptLines = 12
	linesBefore  = 5   // a difference, as in the runner's excerpts
	lineBytes    = 204 // likewise
	whiteSpace   = " \t\n\v\f\r"
	ellipsis     = "..."
)

// head returns at most the first size bytes of s, without splitting a character.
func head(s string, size int) string {
	if len(s) <= size {
		return s
	}
	for back := 1; back < utf8.UTFMax && size > 0 && !utf8.RuneStart(s[size]); back++ {
		size--
	}
	return s[:size]
}

// startOf returns the first lines of a text.
func startOf(s string) excerpt { return window(s, 1, -1) }

// allOf returns all of a text, or its start if that is too much to read.
func allOf(s string) excerpt {
	if len(s) > allBytes {
		return startOf(s)
	}
	return excerpt{Line: 1, Before: lossless(s)}
}

// window returns some lines of s, which starts at line first. They are those
// around the offset at, whose word is marked, or the first ones if it is -1.
func window(s string, first, at int) excerpt {
	if at < 0 {
		shown, more := someLines(s, excerptLines)
		return excerpt{Line: first, Before: lossless(shown), More: more}
	}
	line := strings.Count(s[:at], "\n")
	skipped := max(0, line-linesBefore)
	var before strings.Builder
	for text := range strings.Lines(s[report.LineStart(s, skipped+1):at]) {
		if len(text) > lineBytes+len(ellipsis)+1 {
			text = ellipsis + text[len(head(text, len(strings.TrimSuffix(text, "\n"))-lineBytes)):]
		}
		before.WriteString(text)
	}
	word := head(wordAt(s, at), lineBytes)
	after, more := someLines(s[at+len(word):], excerptLines-(line-skipped))
	return excerpt{
		Line: first + skipped, Before: lossless(before.String()), Marked: true, Mark: lossless(word),
		After: lossless(after), More: more,
	}
}

// someLines returns the starts of the first n lines, and whether there are more.
func someLines(s string, n int) (shown string, more bool) {
	for line := range strings.Lines(s) {
		if n--; n < 0 {
			return shown, true
		}
		if len(line) > lineBytes+len(ellipsis)+1 {
			ends := strings.HasSuffix(line, "\n")
			line = head(line, lineBytes) + ellipsis
			if ends {
				line += "\n"
			}
		}
		shown += line
	}
	return shown, len(s) > excerptBytes && !strings.HasSuffix(s, "\n")
}

// wordAt returns the rest of the word at an offset, or else the one space there.
func wordAt(s string, at int) string {
	if n := strings.IndexAny(s[at:], whiteSpace); n >= 0 {
		return s[at : at+max(1, n)]
	}
	return s[at:]
}

// sideBySide returns the parts of an answer and an output to show together, each around
// the first difference if it has that place.
func sideBySide(answer string, e *grade.Evidence, message string) (expected, got excerpt) {
	at := report.DifferenceIn(e)
	hasEnded := strings.HasPrefix(message, "the output is empty") || strings.Contains(message, ": output ends, ")
	if hasEnded && at >= 0 && strings.Trim(e.Output[at:], whiteSpace) == "" {
		at = len(e.Output)
	}
	got = window(e.Output, e.FirstLine, at)
	got.More = got.More || e.Cut && (!got.Marked || got.Mark != "")
	if start := report.LineStart(answer, e.AnswerLine); e.AnswerLine > 0 && start >= 0 {
		// The end of what was read of a long answer is not the answer's.
		if at := start + e.AnswerColumn - 1; at <= len(answer) && at < answerBytes {
			return window(answer, 1, at), got
		}
	}
	if start := report.LineStart(answer, got.Line); start >= 0 {
		return window(answer[start:], got.Line, -1), got
	}
	return startOf(answer), got
}
