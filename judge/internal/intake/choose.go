package intake

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// A work is one person's files.
type work struct {
	*search
	owner *person
	plain bool // zips are left shut

	files       []*file            // sources, headers and built programs
	others      []*file            // the rest, and the zips and folders that cannot be read
	modules     []*file            // those of the others that are called go.mod
	byName      map[string][]*file // by what an import or include calls them
	bySymbol    map[string][]*file // by what they define; nil until needed
	familySizes map[family]int
	entriesLeft int
	bytesLeft   int64
}

// A trail is what the folders and zips around a file say about it.
type trail struct {
	top     *node
	chain   []*node // from the top down to the file
	dir     string  // below the person's top
	within  string  // the innermost zip's dir
	zips    int
	folders match  // the innermost that names a problem
	home    string // that folder's dir
	aside   bool   // named like a draft, a backup or a test
	tooling bool   // named like a test, or what makes or runs tests
}

// A file is one of a person's files.
type file struct {
	*node
	trail
	language *config.Language // nil unless it may start a program
	base     string           // its name without a copy's mark
	match    match
	scanned  *lang.Outline // nil until needed
	handed   []string      // the problems that have it as a starter file
	used     bool          // by another file
	driven   bool          // a problem that it may be for includes code, which may call it
	withheld bool          // from the search for helpers, to find another that would do
	outcome  string        // why it is not graded, unless a graded program uses it
}

func (s *search) newWork(p *person) *work {
	return &work{search: s, owner: p, entriesLeft: personLimits.Entries, bytesLeft: int64(personLimits.Total)}
}

// takesAll reports whether a file that names no problem is for the selected one.
func (s *search) takesAll(inSolutions bool) bool {
	return len(s.Selected) == 1 && (s.Picked || len(s.Problems) == 1 && !inSolutions)
}

// ownStem is the part of a file's name that may name a problem.
func (f *file) ownStem() string {
	if lang.IsExecutable(f.language) {
		return f.name
	}
	return f.stem()
}

// unsigned takes the owner's name out of a file's, lest Max Power's name be read
// as the problem max. A folder's name may have the problem in it, as ann_nim does,
// and half a name may be there by chance, so those go only to settle a doubt.
func (w *work) unsigned(name string) string {
	rest, whole := withoutName(name, w.owner.name)
	switch m := w.problems.match(name); {
	case rest == name || w.problems.exact(name) != "":
	case whole && w.owner.folder == "", len(m.ids) > 1 && len(w.problems.match(rest).ids) == 1:
		return rest
	}
	return name
}

// identify sets the problems that a file's name and folders give it.
func (w *work) identify(f *file) {
	stem := w.unsigned(f.ownStem())
	own := w.problems.match(stem)
	f.aside, f.tooling = f.aside || w.problems.isAside(stem), f.tooling || w.problems.isTooling(stem, false)
	f.base = w.without(copyMark(), f.node)
	if !w.plain {
		f.handed = w.handedFor(f.node)
	}
	switch f.match = own; {
	case own.ids == nil && f.folders.ids != nil:
		f.match = f.folders
		if own.fit == anyName {
			f.match.fit = min(f.match.fit, mentioned)
		}
	case own.weak && len(f.folders.ids) == 1 && !f.folders.weak && !slices.Equal(own.ids, f.folders.ids):
		f.match.ids = slices.Concat(f.folders.ids, own.ids) // nim/a.cpp
	}
	f.driven = w.includesCode(f.match.ids...) || f.match.ids == nil && w.includesCode(w.Selected...)
}

// without returns a file's name without a mark at the end of its stem, and without
// the one that Canvas adds.
func (w *work) without(mark *regexp.Regexp, n *node) string {
	stem := mark.ReplaceAllString(n.stem(), "")
	if n.upload > 0 && w.problems.exact(stem) == "" {
		stem = uploadMark().ReplaceAllString(stem, "")
	}
	return cmp.Or(stem, n.stem()) + n.name[len(n.stem()):]
}

// problemsOf returns the problems that a file may be for, or nil if nothing tells.
func (w *work) problemsOf(f *file) []string {
	ids, all := f.match.ids, w.takesAll(w.owner.inSolutions)
	switch {
	case ids == nil && f.top.hint != "":
		return []string{f.top.hint}
	case !all:
		return ids
	case ids == nil, f.match.weak && f.match.fit == mentioned, len(ids) > 1 && slices.Contains(ids, w.Selected[0]):
		f.match = match{fit: min(f.match.fit, plainName)}
		return w.Selected
	}
	return ids
}

// whyUnplaced returns why a program that may be for some problems is graded for
// none, or "" if it has its problem.
func (w *work) whyUnplaced(f *file, ids []string) string {
	switch {
	case ids == nil:
		if guess := text.Closest(f.stem(), w.problems.ids); guess != "" {
			return fmt.Sprintf("unknown problem %q; did you mean %s?", f.stem(), guess+path.Ext(f.name))
		}
		return fmt.Sprintf("unknown problem %q; name the file after a problem, or pick one problem with -p", f.stem())
	case !slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(w.Selected, id) }):
		return NotPicked
	case len(ids) > 1:
		return fmt.Sprintf("it could be for %s; name the file after one, or pick one with -p",
			strings.Join(ids, " or "))
	}
	return ""
}

// choose finds a person's submissions, and skips their other files. Its error is
// the judge's own.
func (s *search) choose(p *person) error {
	w := s.newWork(p)
	for _, top := range p.tops {
		defer top.release()
		if s.Placement != nil && p.inSolutions {
			s.applyPlacement(p, top, ".")
		}
		w.gather(top, trail{top: top})
	}
	w.index()
	claims := w.claims()
	graded := map[*file]bool{}
	for _, id := range s.Selected {
		found, err := w.submission(id, claims, graded)
		if err != nil {
			return err
		}
		if found.Path != "" || found.Doubts != nil {
			p.found = append(p.found, found)
		}
	}
	for _, f := range slices.Concat(w.files, w.others) {
		for _, n := range f.chain {
			p.holds = append(p.holds, s.problems.personIn(n.stem()))
		}
		if !graded[f] {
			p.skip(f.node, f.whySkipped())
		}
	}
	return nil
}

func (f *file) whySkipped() string { return cmp.Or(f.fault, f.outcome, "no graded program uses it") }

// submission prepares a person's programs for one problem, and marks their files
// as graded.
func (w *work) submission(id string, all claims, graded map[*file]bool) (Submission, error) {
	if x := w.problems.outputs[id]; x != nil {
		return w.outputs(x, graded)
	}
	programs, doubts := w.settle(id, all)
	var ready []Submission
	for _, program := range programs {
		found, fault, err := w.prepare(program.members)
		if err != nil {
			return Submission{}, err
		}
		if fault != "" {
			program.named.outcome, doubts = fault, append(doubts, program.named)
			continue
		}
		for _, m := range program.members {
			graded[m.file] = true
			w.noteRead(m.disk)
		}
		found.Name = program.named.shown
		found.Built = program.named.isBuilt() && !w.owner.inSolutions
		lacked, err := w.widen(&found, id, program.members)
		if err != nil {
			return Submission{}, err
		}
		if lacked != nil {
			doubts = append(doubts, lacked)
		}
		ready = append(ready, found)
	}
	var found Submission
	if len(ready) > 0 {
		found, found.Rivals = ready[0], ready[1:]
	}
	if len(programs) > 1 && w.owner.loose && programs[0].named.match.fit <= plainName {
		w.batch.Warnings = append(w.batch.Warnings, fmt.Sprintf(
			"%s and %s are taken as one person's; if they are different people's, name each file after its author",
			programs[0].named.shown, programs[1].named.shown))
	}
	found.Problem, found.turn, found.unplaced = id, w.owner.turn, len(all.programs[id]) == 0
	found.slight = !slices.ContainsFunc(programs, func(p program) bool {
		return found.turn == 0 || !p.named.tooling && !w.isIdle(p.members[0].file)
	})
	for _, f := range doubts {
		found.Doubts = append(found.Doubts, Skipped{Path: f.shown, Reason: f.whySkipped()})
		found.unplaced = found.unplaced && w.problemsOf(f) == nil
		found.slight = found.slight && (f.tooling || w.problemsOf(f) == nil)
	}
	if len(ready) == 0 && len(doubts) > 0 {
		found.Name, found.doubted = doubts[0].shown, doubts[0].top.receipt
	}
	return found, nil
}
