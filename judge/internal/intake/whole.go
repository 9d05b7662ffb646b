package intake

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// No reading of a source shows all that it needs: it may open a data file, or load a
// module by a name that it computes. Yet a draft beside it may break its build, and
// a stale input.txt may mislead it. So a program has up to three forms: its
// members, those with its folder's data, and those with the folder's other sources.
// This file makes the last two.

func (n *node) size() int64 {
	if n.entry != nil {
		return n.entry.Size
	}
	if info, err := os.Stat(n.disk); err == nil && !n.inZip {
		return info.Size()
	}
	return 0
}

// companions returns the sound files of a program's folder that are not its members,
// nor another program's. That folder is its Go module, or else the one named after
// its problem, or else all that came with it.
func (w *work) companions(id string, members []member) (data, sources []*file) {
	entry := members[0].file
	if lang.IsExecutable(entry.language) {
		return nil, nil
	}
	home, have := entry.home, map[*file]bool{}
	if module := w.moduleOf(entry); module != nil {
		home = module.dir
	}
	for _, m := range members {
		have[m.file] = true
	}
	isNear := func(f *file) bool { return !have[f] && f.fault == "" && f.isIn(home, entry) }
	isFor := func(m match) bool { return m.ids == nil || slices.Contains(m.ids, id) }
	othersHomes := map[string]bool{}
	for _, f := range w.files {
		othersHomes[f.home] = f.home != entry.home && !isFor(f.folders)
		switch {
		case !isNear(f) || !isFor(f.match) || entry.isAfter(f):
		case f.language != nil && f.family() != entry.family(): // to this program it can only be data
			if start, _ := f.read(4); !lang.StartsBinary(start) && lang.MayBeData(f.name, f.size()) {
				data = append(data, f)
			}
		case f.together() && (w.isOtherProgram(id, f, entry) || f.aside && !entry.aside && f.dir != entry.dir):
		case !f.together() && f.tooling && !entry.tooling:
		default:
			sources = append(sources, f)
		}
	}
	for _, f := range w.others {
		if isNear(f) && !othersHomes[f.home] && lang.MayBeData(f.name, f.size()) &&
			!otherArchive().MatchString(f.name) {
			data = append(data, f)
		}
	}
	return data, sources
}

// isOtherProgram reports whether a source's main function keeps it from being built with
// an entry. Where a driver starts the program, each part may have one for testing.
func (w *work) isOtherProgram(id string, f, entry *file) bool {
	repeats := func(name string) bool {
		return !strings.EqualFold(name, "main") && slices.Contains(entry.outline().Defines(), name)
	}
	return f.outline().Main && (!w.includesCode(id) || slices.ContainsFunc(f.outline().Defines(), repeats))
}

// codeOf returns a program's sources without their comments.
func codeOf(members []member) string {
	var code strings.Builder
	for _, m := range members {
		if m.fault == "" {
			source, _ := m.read(longestScan)
			code.WriteString(members[0].syntax().WithoutComments(text.Decode(source)))
		}
	}
	return code.String()
}

// quotedIn returns the parts of the paths that code may hold in its strings.
func quotedIn(code string) map[string]bool {
	parts := map[string]bool{}
	for part := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(`"'/\`, r) }) {
		parts[part] = true
	}
	return parts
}

// opened returns the files and folders that hold no source, and that a program names
// in a string. Where whose they are is not known, that makes them the program's.
func (w *work) opened(members []member) (data []member) {
	if len(w.others) == 0 {
		return nil
	}
	quoted, seen := quotedIn(codeOf(members)), map[*node]bool{}
	for _, f := range w.files {
		seen[f.top] = true
	}
	for _, f := range w.others {
		if !seen[f.top] && quoted[f.top.name] {
			data, seen[f.top] = append(data, member{f, f.name}), true
		}
	}
	return data
}

// with returns a program's members, followed by as many of the companions as a
// program has room for, the smallest first.
func with(members []member, companions []*file) []member {
	sizes := map[*file]int64{}
	for _, f := range companions {
		sizes[f] = f.size()
	}
	bySize := slices.Clone(companions)
	slices.SortStableFunc(bySize, func(a, b *file) int { return cmp.Compare(sizes[a], sizes[b]) })
	fits, total := map[*file]bool{}, int64(0)
	for i, f := range bySize {
		total += sizes[f]
		fits[f] = total <= lang.LargestTotal && len(members)+i < lang.MostFiles
	}

	all, taken := slices.Clone(members), map[string]bool{}
	for _, m := range members {
		taken[path.Join(m.dir, m.as)] = true
	}
	add := func(f *file, name string) {
		if place := path.Join(f.dir, name); fits[f] && !taken[place] {
			all, taken[place] = append(all, member{f, name}), true
		}
	}
	// Data may be opened by the name that it has, or by the one that it had before
	// a browser or Canvas marked it.
	for _, f := range companions {
		if f.language != nil || f.upload > 0 {
			add(f, f.base)
		}
	}
	for _, f := range companions {
		if f.language == nil {
			add(f, f.name)
		}
	}
	for _, f := range companions {
		add(f, f.base)
	}
	return all
}

// widen gives a program its fuller forms. It returns a file that one of them lacks
// because it cannot be had, or nil.
func (w *work) widen(found *Submission, id string, members []member) (lacked *file, err error) {
	data, sources := w.companions(id, members)
	fullest := members
	for _, companions := range [][]*file{data, slices.Concat(sources, data)} {
		all := with(members, companions)
		if len(all) == len(fullest) {
			continue
		}
		for _, m := range all[len(members):] {
			if w.bytesLeft -= m.size(); w.bytesLeft < 0 {
				const tooMuch = "this contestant's programs and data come to more than %v: remove what is not needed"
				m.fault = fmt.Sprintf(tooMuch, personLimits.Total)
				return m.file, nil
			}
		}
		whole, fault, err := w.prepare(all)
		if err != nil {
			return nil, err
		}
		if fault != "" {
			return all[slices.IndexFunc(all, func(m member) bool { return m.fault != "" })].file, nil
		}
		found.Whole = &whole
		found, fullest = &whole, all
	}
	return w.leftOut(members, fullest), nil
}

// leftOut returns a file that a program names, and is not given where it looks, or nil.
func (w *work) leftOut(members, given []member) *file {
	if len(w.others) == 0 {
		return nil
	}
	code, top, found := codeOf(members), topOf(given), map[string]bool{}
	quoted := quotedIn(code)
	isUnsaid := func(folder string) bool { return folder != "" && !quoted[folder] }
	// The working folder is laid out like the top one, and has nothing above it.
	fromSource := members[0].syntax().FindsOwnPath(code)
	for _, m := range given {
		astray := quoted[".."] || slices.ContainsFunc(strings.Split(strings.TrimPrefix(m.dir, top), "/"), isUnsaid)
		found[m.as] = found[m.as] || fromSource || !astray
	}
	for _, f := range w.others {
		if !found[f.base] && path.Ext(f.base) != "" && !lang.IsTrialFile(f.base) && quoted[f.base] {
			f.outcome = "the program names it, but is given no document, archive or large file, " +
				"and none from outside its working folder: grade this one by hand"
			return f
		}
	}
	return nil
}
