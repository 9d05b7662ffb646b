package infer

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// This file splits samples into lines and words.

// A textLine is one line of a sample.
type textLine struct {
	text     []byte
	words    int
	lastText int  // how many words there are up to the last that is not a number
	isLength bool // it gives the length of a string on the next line
}

// markLengths finds the lines that give the length of a string, if they are too many for chance.
func markLengths(samples [][]textLine) {
	var found []*textLine
	total := 0
	for _, lines := range samples {
		total += len(lines)
		for i := 1; i < len(lines); i++ {
			word, _ := nextWord(lines[i].text)
			if len(word) < 4 && lines[i].lastText == 0 || lines[i-1].lastText > 0 || lines[i-1].words > maxSingles {
				continue
			}
			if slices.Contains(strings.Fields(string(lines[i-1].text)), strconv.Itoa(len(word))) {
				found = append(found, &lines[i-1])
			}
		}
	}
	for _, line := range found {
		line.isLength = 8*len(found) >= total
	}
}

func splitLines(sample []byte) []textLine {
	var lines []textLine
	for text := range bytes.Lines(bytes.TrimRight(sample, " \t\r\n")) {
		line := textLine{text: text}
		for word, rest := nextWord(text); len(word) > 0; word, rest = nextWord(rest) {
			line.words++
			if _, _, ok := num.ParseAny(word); !ok {
				line.lastText = line.words
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func nextWord(text []byte) (word, rest []byte) {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	end := 0
	for end < len(text) && !isSpace(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
