package grade

import (
	"path/filepath"
	"slices"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
)

// Work identifies all that a contestant has for a problem. The source's hash does not, as the
// tests decide which program counts, and with how much of its folder.
type Work struct {
	// WorkHash is empty if there is no program, or one cannot be read.
	WorkHash string `json:"work_sha256,omitempty"`
	// programs has the source's hash of each that could count, for a report with no WorkHash.
	programs []string
}

func workOf(s intake.Submission) (w Work) {
	for _, program := range append([]intake.Submission{s}, s.Rivals...) {
		for form := &program; form != nil; form = form.Whole {
			hash, err := lang.HashAt(form.Path)
			if err != nil {
				return Work{}
			}
			w.programs = append(w.programs, hash)
		}
	}
	parts := slices.Clone(w.programs)
	for _, doubt := range s.Doubts {
		parts = append(parts, filepath.Base(doubt.Path))
	}
	slices.Sort(parts)
	w.WorkHash = cache.KeyOf(parts...).String()
	return w
}

// isSameWork reports whether two submitted cells are known to be of the same files.
func isSameWork(before, after Cell) bool {
	was, wasSource := before.work()
	is, isSource := after.work()
	switch {
	case was.WorkHash != "" && is.WorkHash != "":
		return was.WorkHash == is.WorkHash
	case before.Unread() != after.Unread() && wasSource == isSource: // as when -p has placed it
		return true
	}
	return before.Result != nil && slices.Contains(is.programs, before.Result.SourceHash)
}

func (c Cell) work() (_ Work, source string) {
	if c.Result != nil {
		return c.Result.Work, c.Result.Source
	}
	return c.Unjudged.Work, c.Unjudged.Source
}
