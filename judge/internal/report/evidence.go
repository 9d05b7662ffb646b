package report

import (
	"strings"

	"cairn/judge/internal/grade"
)

// This file finds places in what a failed run printed.

// DifferenceIn returns the offset in e.Output of the first difference, or -1 if the evidence lacks it.
func DifferenceIn(e *grade.Evidence) int {
	if e.Line < max(1, e.FirstLine) || e.Column < 1 {
		return -1
	}
	start := LineStart(e.Output, e.Line-e.FirstLine+1)
	if start < 0 {
		return -1
	}
	offset := e.Column - 1
	if e.Omitted > 0 {
		offset += len("...") - e.Omitted
	}
	if line, _, _ := strings.Cut(e.Output[start:], "\n"); offset > len(line) {
		return -1
	}
	return start + offset
}

// LineStart returns the offset of a line, or -1 if the text ends before it.
func LineStart(s string, line int) (offset int) {
	for ; line > 1; line-- {
		n := strings.IndexByte(s[offset:], '\n')
		if n < 0 {
			return -1
		}
		offset += n + 1
	}
	return offset
}
