package statement

import (
	"bytes"
	"path/filepath"

	"cairn/judge/internal/memo"
)

var wholeComment = memo.Regexp(`(?s)<!--.*?(?:-->|\z)`)

// Handout returns the statement as it was written, but without its comments, which are
// not meant for its readers. The pictures' files are by their paths from its folder.
func (d *Document) Handout() (source []byte, pictures map[string]string, faults []error) {
	faults, pictures = d.findPictures(), map[string]string{}
	for _, n := range d.pictures {
		if address, err := filepath.Rel(filepath.Dir(d.path), n.made); n.made != "" && err == nil {
			pictures[address] = n.made
		}
	}
	prose := bytes.Clone(d.source)
	for _, code := range d.code {
		clear(prose[code.from:code.to])
	}
	done := 0
	for _, at := range wholeComment().FindAllIndex(prose, -1) {
		source = append(source, d.source[done:at[0]]...)
		done = at[1]
	}
	return append(source, d.source[done:]...), pictures, faults
}
