package submission

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A work is one person's files.
type work struct {
	*search
	owner *person
	plain bool // zips are left shut

	files       []*file
	byName      map[string][]*file // by what an import or include calls them
	bySymbol    map[string][]*file // by what they define; nil until needed
	kin         map[kind]int
	entriesLeft int
	bytesLeft   int64
}

// A trail is what the folders and zips around a file say about it.
type trail struct {
	top     *node
	dir     string // below the person's top
	within  string // the innermost zip's dir
	zips    int
	folders match // the innermost that names a problem
	aside   bool
	version int
}

// A file is a source, a header or a built program.
type file struct {
	*node
	trail
	language *config.Language // nil for a header
	base     string           // its name without a copy's mark
	match    match
	facts    *facts
	outcome  string // why it is not graded, unless a graded program uses it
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
	if f.language != nil && f.language.Kind == config.ExecutableKind {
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
	f.aside, f.version = f.aside || w.problems.isAside(stem), f.version+w.problems.version(stem)
	switch f.match = own; {
	case own.ids == nil && f.folders.ids != nil:
		f.match = f.folders
		if own.fit == anyName {
			f.match.fit = min(f.match.fit, mentioned)
		}
	case own.weak && len(f.folders.ids) == 1 && !f.folders.weak && !slices.Equal(own.ids, f.folders.ids):
		f.match.ids = slices.Concat(f.folders.ids, own.ids) // nim/a.cpp
	}
}

// problemOf returns the selected problem that a program is for, or why there is none.
func (w *work) problemOf(f *file) (id, reason string) {
	ids, all := f.match.ids, w.takesAll(w.owner.inSolutions)
	if all && (ids == nil || f.match.weak && f.match.fit == mentioned || len(ids) > 1 && slices.Contains(ids, w.Selected[0])) {
		f.match.fit = min(f.match.fit, plainName)
		if ids = w.Selected; f.match.ids == nil && f.top.hint != "" {
			ids = []string{f.top.hint}
		}
	} else if ids == nil && f.top.hint != "" {
		ids = []string{f.top.hint}
	}
	switch {
	case ids == nil:
		if guess := text.Closest(f.stem(), w.problems.ids); guess != "" {
			return "", fmt.Sprintf("unknown problem %q; did you mean %s?", f.stem(), guess+path.Ext(f.name))
		}
		return "", fmt.Sprintf("unknown problem %q; name the file after a problem, or pick one problem with -p", f.stem())
	case !slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(w.Selected, id) }):
		return "", NotPicked
	case len(ids) > 1:
		return "", fmt.Sprintf("it could be for %s; name the file after one, or pick one with -p", strings.Join(ids, " or "))
	}
	return ids[0], ""
}

// prefer orders programs that compete, by the rule that docs/submissions.md states.
func (w *work) prefer(a, b *file) int {
	return cmp.Or(
		falseFirst(a.language.Kind == config.ExecutableKind, b.language.Kind == config.ExecutableKind),
		falseFirst(!w.canStart(a), !w.canStart(b)),
		falseFirst(a.aside, b.aside),
		falseFirst(a.isBlank(), b.isBlank()),
		cmp.Compare(b.match.fit, a.match.fit),
		newerFirst(a, b))
}

func (f *file) isBlank() bool {
	const longest = 64
	start, err := f.read(longest)
	return err == nil && len(start) < longest && len(bytes.TrimSpace(text.Decode(start))) == 0
}

func newerFirst(a, b *file) int {
	return cmp.Or(
		cmp.Compare(b.top.upload, a.top.upload),
		cmp.Compare(b.version, a.version),
		cmp.Compare(strings.Count(path.Join(a.dir, a.name), "/"), strings.Count(path.Join(b.dir, b.name), "/")),
		text.NaturalCompare(a.shown, b.shown))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// choose finds a person's submissions, and skips their other files. Its error is
// the judge's own.
func (s *search) choose(p *person) error {
	w := s.newWork(p)
	for _, top := range p.tops {
		defer top.release()
		w.gather(top, trail{top: top})
	}
	w.index()
	var ids []string
	rivals := map[string][]*file{}
	for _, f := range w.entries() {
		var id string
		if id, f.outcome = w.problemOf(f); id != "" {
			if rivals[id] = append(rivals[id], f); len(rivals[id]) == 1 {
				ids = append(ids, id)
			}
		}
	}
	graded := map[*file]bool{}
	for _, id := range ids {
		slices.SortFunc(rivals[id], w.prefer)
		for i, f := range rivals[id] {
			members := w.members(f)
			found, err := w.prepare(members)
			if err != nil {
				return err
			} else if found == nil {
				continue
			}
			for _, member := range members {
				graded[member.file] = true
			}
			for _, loser := range rivals[id][i+1:] {
				loser.outcome = fmt.Sprintf("%s is graded instead: a contestant has one program for each problem", f.shown)
			}
			if others := len(rivals[id]) - 1; p.loose && others > 0 && f.match.fit <= plainName {
				s.batch.Warnings = append(s.batch.Warnings, fmt.Sprintf(
					"%s and %s are taken as one person's; if they are different people's, name each file after its author", f.shown, rivals[id][(i+1)%(others+1)].shown))
			}
			found.Problem = id
			p.found = append(p.found, *found)
			break
		}
	}
	for _, f := range w.files {
		if !graded[f] {
			p.skip(f.node, cmp.Or(f.fault, f.outcome, "no graded program uses it"))
		}
	}
	return nil
}
