package intake

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file deals with names that are neither UTF-8 nor in a stated code page.

func isReadable(name string) bool { return utf8.ValidString(name) }

// explainNames names the code page wherever an unreadable name may have kept a file from
// being graded, and puts in doubt the programs that may need such a file.
func (s *search) explainNames(p *person) {
	why := fmt.Sprint("its name ", text.EncodingError{Stated: s.Encoding})
	if s.Roster == nil && !isReadable(p.name) && len(p.found) > 0 && len(s.batch.Warnings) == 0 {
		s.warn(fmt.Sprintf("the name %s %v", p.key, text.EncodingError{Stated: s.Encoding}))
	}
	isUnread := func(file Skipped) bool {
		name := path.Base(file.Path)
		return !isReadable(name) && path.Ext(name) != "" && !document().MatchString(name)
	}
	var unread []Skipped
	for _, file := range p.skipped {
		if isUnread(file) {
			unread = append(unread, Skipped{Path: file.Path, Reason: why})
		}
	}
	for i := range p.found {
		found := &p.found[i]
		for j, doubt := range found.Doubts {
			if !isReadable(doubt.Path) {
				found.Doubts[j].Reason += "; " + why
			}
		}
		// A backslash may hide a folder, and with it the rest of the program.
		if name := path.Base(found.Name); found.Path != "" && !isReadable(name) && strings.Contains(name, `\`) {
			found.Doubts = append(found.Doubts, Skipped{Path: found.Name, Reason: why})
		}
		if len(unread) > 0 && found.Path != "" && mayNameFiles(found.Path) {
			found.Doubts = slices.Concat(found.Doubts, unread)
		}
	}
}

// mayNameFiles reports whether a program, in a file or a folder, seems to take in a file
// whose name is not all ASCII.
func mayNameFiles(program string) (found bool) {
	filepath.WalkDir(program, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		source, _ := userfile.ReadStart(name, longestScan)
		found = found || lang.NamesForeignFile(text.Decode(source))
		return nil
	})
	return found
}
