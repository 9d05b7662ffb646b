package statement

import (
	"bytes"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

// This file takes out comments, which are not meant for a statement's readers.

// A cut is where a comment was, and how many line breaks went with it.
type cut struct{ at, lines int }

// hidingTag matches a tag whose content a browser would hide.
const hidingTag = `(?i:<(?:div|span|p)\s(?:[^<>]*\s)?hidden[\s=>]|<(?:div|span|p)\s[^<>]*display\s*:\s*none)`

var (
	// A comment is HTML's, or a link that leads nowhere, as in "[//]: # (note)".
	commentStart = memo.Regexp(`(?m)\\<|<!--|^ {0,3}\[[^\]\n]*\]:[ \t]*(?:#|<>)(?:[ \t\r].*)?$|` + hidingTag)
	blankRest    = memo.Regexp(`^[ \t\r]*\n`)
)

// dropComments takes the comments out of a parsed source, with the lines that have
// nothing else. Unlike Markdown's, one that opens within a paragraph may go on past its end.
func (d *Document) dropComments() error {
	prose := bytes.Clone(d.source)
	for _, code := range d.code {
		clear(prose[code.from:code.to])
	}
	var kept []byte
	var cuts []cut
	done := 0
	for _, at := range commentStart().FindAllIndex(prose, -1) {
		from, to := at[0], at[1]
		if from < done || prose[from] == '\\' {
			continue
		}
		if prose[from] == '<' {
			if prose[from+1] != '!' {
				return fault.At(d.placeOf(from), "this tag would not hide its text from contestants").
					WithFix("put the text between <!-- and -->")
			}
			length := bytes.Index(d.source[to:], []byte("-->"))
			if length < 0 {
				return fault.At(d.placeOf(from), "this comment has no end").WithFix("close it with -->")
			}
			to += length + len("-->")
		}
		kept = append(kept, d.source[done:from]...)
		if rest := blankRest().Find(d.source[to:]); rest != nil {
			kept = bytes.TrimRight(kept, " \t")
			if len(kept) == 0 || kept[len(kept)-1] == '\n' {
				to += len(rest)
			}
		}
		cuts, done = append(cuts, cut{len(kept), bytes.Count(d.source[from:to], []byte("\n"))}), to
	}
	d.source, d.cuts = append(kept, d.source[done:]...), cuts
	return nil
}
