package intake

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// This file tells a program of several files from several programs. A file joins
// a program only if the program needs it: a stray draft must not break a build.

// Of one person's files with one name, no more than these are looked at.
const mostCompared = 200

// A family is the files that can use each other: those of one zip and one language. Most
// files are alone in theirs, and need not be read.
type family struct {
	within   string
	language *config.Language // nil for the languages that share headers
}

func (f *file) family() family {
	if f.hasHeaders() {
		return family{within: f.within}
	}
	return family{f.within, f.language}
}

func (w *work) isAlone(f *file) bool { return w.familySizes[f.family()] == 1 }

// index names the files, and lists them by name with the newest first.
func (w *work) index() {
	w.byName = map[string][]*file{}
	w.familySizes = map[family]int{}
	for _, f := range w.files {
		w.familySizes[f.family()]++
		w.identify(f)
	}
	for _, f := range w.others {
		w.identify(f)
		if f.base == lang.ModuleFile {
			w.modules = append(w.modules, f)
		}
	}
	for _, files := range [][]*file{w.files, w.others, w.modules} {
		slices.SortStableFunc(files, newerFirst)
	}
	for _, f := range w.files {
		module := path.Base(f.syntax().ModuleOf(path.Join(f.dir, f.base)))
		for _, name := range slices.Compact([]string{f.base, f.name, f.baseStem(), module}) {
			name = strings.ToLower(name)
			w.byName[name] = append(w.byName[name], f)
		}
	}
}

func (f *file) baseStem() string { return strings.TrimSuffix(f.base, path.Ext(f.base)) }

// called returns the files that an import or an include may mean by a name.
func (w *work) called(name string) []*file { return w.byName[strings.ToLower(name)] }

// newerFirst puts first the copy of a helper that a program is built with.
func newerFirst(a, b *file) int {
	return cmp.Or(
		falseFirst(a.handed != nil, b.handed != nil),
		cmp.Compare(b.top.attempt.order, a.top.attempt.order),
		cmp.Compare(b.top.upload, a.top.upload),
		falseFirst(a.isSpare(), b.isSpare()),
		cmp.Compare(b.copyNumber(), a.copyNumber()),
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

// A member is a file of a program, under the name that the program knows it by.
type member struct {
	*file
	as string
}

// nearest returns the file that fits and is the fewest folders from another, in
// the same zip, or nil. Of equals the first wins.
func nearest(from *file, files []*file, fits func(*file) bool) (best *file) {
	least := 0
	for _, f := range files[:min(len(files), mostCompared)] {
		if f.within != from.within || f.withheld || !fits(f) {
			continue
		}
		shared := commonDir(from.dir, f.dir)
		if distance := depth(from.dir) + depth(f.dir) - 2*depth(shared); best == nil || distance < least {
			best, least = f, distance
		}
	}
	return best
}

func depth(dir string) int {
	if dir == "" {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

func commonDir(a, b string) string {
	for a != "" && !strings.HasPrefix(b+"/", a+"/") {
		a = a[:max(0, strings.LastIndex(a, "/"))]
	}
	return a
}

// isIn reports whether a file is in a folder or below it, in the same zip as another.
func (f *file) isIn(dir string, like *file) bool {
	return f.within == like.within && commonDir(dir, f.dir) == dir
}

// forOthers reports whether two files are named for different problems.
func forOthers(a, b *file) bool {
	return a.match.ids != nil && b.match.ids != nil && !slices.Equal(a.match.ids, b.match.ids)
}

// uses returns the files that one file needs, apart from names already defined.
func (w *work) uses(f *file, defined map[string]bool) (used []member) {
	if w.isAlone(f) {
		return nil
	}
	add := func(others ...*file) {
		for _, other := range others {
			if other != nil && other.place() != f.place() {
				used = append(used, member{other, other.base})
			}
		}
	}
	outline := f.outline()
	for _, include := range outline.Includes {
		if other := w.included(f, include); other != nil && other != f {
			used = append(used, member{other, path.Base(include)})
			add(w.sourceOfHeader(f, other, path.Base(include), defined))
		}
	}
	for _, name := range slices.Concat(outline.Imports, outline.Taken) {
		add(w.imported(f, name)...)
	}
	if f.together() {
		add(w.definers(f, defined)...)
	}
	add(w.packages(f)...)
	return used
}

// place is the same for the copies of a file.
func (f *file) place() string { return path.Join(f.dir, f.base) }

// included returns the file that an include means, or nil. One that is not where the
// path leads must not seem to be another program's.
func (w *work) included(f *file, include string) *file {
	name := path.Base(include)
	return nearest(f, w.called(name), func(other *file) bool {
		isThere := path.Join(f.dir, include) == path.Join(other.dir, name)
		return other.hasHeaders() && path.Ext(name) != "" && (isThere || !forOthers(f, other) && other.aside == f.aside)
	})
}

// sourceOfHeader returns the source named like a header that f includes, or nil. It may
// hold what no name shows, such as operators.
func (w *work) sourceOfHeader(f, header *file, name string, defined map[string]bool) *file {
	if header.language != nil {
		return nil
	}
	isHeader := func(include string) bool { return path.Base(include) == name }
	isDefined := func(symbol string) bool { return defined[symbol] }
	return nearest(header, w.called(strings.TrimSuffix(name, path.Ext(name))), func(source *file) bool {
		if source.language == nil || !source.hasHeaders() || source.outline().Main || forOthers(f, source) {
			return false
		}
		outline := source.outline()
		return source.fault != "" ||
			slices.ContainsFunc(outline.Includes, isHeader) && !slices.ContainsFunc(outline.Defines(), isDefined)
	})
}

// moduleOf returns the file that marks the module which a source is in, or nil.
func (w *work) moduleOf(f *file) *file {
	return nearest(f, w.modules, func(module *file) bool { return f.hasPackages() && f.isIn(module.dir, module) })
}

// packages returns the sources that a module's main function can import.
func (w *work) packages(f *file) (found []*file) {
	module := w.moduleOf(f)
	if module == nil || !f.outline().Main {
		return nil
	}
	taken := map[string]bool{}
	for _, other := range w.files {
		if !other.hasPackages() || lang.IsLeftover(other.base) || other.dir == f.dir || !other.isIn(module.dir, f) {
			continue
		}
		if !taken[other.place()] && (other.fault != "" || other.outline().Library) {
			found = append(found, other)
			taken[other.place()] = true
		}
	}
	return found
}

// imported returns the modules that a word of an import line may mean: one beside
// the file, in a folder that the file's imports name too, or else above it.
func (w *work) imported(f *file, name string) (found []*file) {
	files := w.called(name)
	var above *file
	module := slices.Contains(f.outline().Imports, name)
	for _, other := range files[:min(len(files), mostCompared)] {
		folder := path.Base(other.dir)
		switch {
		case other.family() != f.family(), !strings.HasPrefix(other.base, name+".") && folder != name:
		case slices.ContainsFunc(found, func(newer *file) bool { return newer.place() == other.place() }):
		case slices.Contains(f.outline().Imports, folder), module && (other.dir == f.dir || folder == f.stem()):
			found = append(found, other)
		case module && commonDir(f.dir, other.dir) == other.dir:
			above = cmp.Or(above, other)
		}
	}
	if found == nil && above != nil {
		return []*file{above}
	}
	return found
}

// symbols lists the files that may serve others, by what they define.
func (w *work) symbols() map[string][]*file {
	if w.bySymbol != nil {
		return w.bySymbol
	}
	w.bySymbol = map[string][]*file{}
	for _, f := range w.files {
		var names []string
		switch {
		case !f.together() || w.isAlone(f):
		case f.language.OnJVM() && (f.fault != "" || f.outline().Main):
			names = []string{f.baseStem()} // a class may have a main, and still serve another
		case !f.outline().Main:
			names = f.outline().Defines()
		}
		for _, name := range names {
			w.bySymbol[name] = append(w.bySymbol[name], f)
		}
	}
	return w.bySymbol
}

func (f *file) markDefined(defined map[string]bool) {
	for _, name := range f.outline().Defines() {
		defined[name] = true
	}
}

// definers returns the files that define what a source mentions and lacks.
func (w *work) definers(f *file, defined map[string]bool) (found []*file) {
	if len(w.symbols()) == 0 {
		return nil
	}
	defined = maps.Clone(defined)
	f.markDefined(defined)
	for _, name := range f.outline().Names() {
		if defined[name] {
			continue
		}
		defined[name] = true
		other := nearest(f, w.bySymbol[name], func(other *file) bool {
			inReach := other.dir == f.dir || !f.hasPackages() && !forOthers(f, other)
			return lang.Builds(f.language, other.language) && other.aside == f.aside &&
				inReach && w.mayLink(f, other, name)
		})
		if other != nil {
			found = append(found, other)
			other.markDefined(defined)
		}
	}
	return found
}

// mayLink guards against a name that two files share by chance, such as n.
func (w *work) mayLink(f, other *file, name string) bool {
	own, theirs := f.outline(), other.outline()
	switch {
	case f.hasPackages():
		return !forOthers(f, other) || own.Borrows(name)
	case f.hasHeaders():
		// Nothing is defined twice, and what comes from elsewhere is declared first.
		return !overlap(own.Defines(), theirs.Defines()) && (own.Borrows(name) || w.headerDeclares(f, other, name))
	case other.fault != "" || !theirs.Main && !forOthers(f, other):
		return true
	}
	// The other file is a program too, so it must be plain that f uses its class.
	return slices.Contains(theirs.Defines(), name) && own.Borrows(name)
}

// headerDeclares reports whether f includes a header of the person's that declares a
// name, or that the other file includes too.
func (w *work) headerDeclares(f, other *file, name string) bool {
	return slices.ContainsFunc(f.outline().Includes, func(include string) bool {
		return slices.ContainsFunc(w.called(path.Base(include)), func(header *file) bool {
			return slices.Contains(other.outline().Includes, include) || header.outline().Borrows(name)
		})
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// members returns the files of the program that starts from one, that one first.
func (w *work) members(entry *file) (members []member) {
	have := map[*file]bool{}
	defined := map[string]bool{}
	add := func(m member) {
		members = append(members, m)
		have[m.file] = true
		if m.together() && !w.isAlone(m.file) && len(w.symbols()) > 0 {
			m.markDefined(defined)
		}
	}
	add(member{entry, entry.base})
	for i := 0; i < len(members); i++ {
		for _, used := range w.uses(members[i].file, defined) {
			// An older or newer copy of the entry is its rival, not its part.
			if !have[used.file] && used.place() != entry.place() {
				add(used)
			}
		}
	}
	if module := w.moduleOf(entry); module != nil {
		members = append(members, member{module, module.base})
	}
	return members
}

// entries returns the files that programs start from: those that no other uses.
// One that names no problem takes the problem that its parts name.
func (w *work) entries() (entries []*file) {
	uses := map[*file][]member{}
	named := map[*file][]string{}                          // the problems that a file's parts are named after
	parts, reached := map[string]bool{}, map[string]bool{} // by place
	for _, f := range w.files {
		uses[f] = w.uses(f, map[string]bool{})
		for _, used := range uses[f] {
			named[f] = append(named[f], used.match.ids...)
			used.used = true
		}
		named[f] = slices.Compact(slices.Sorted(slices.Values(named[f])))
		// A file that uses the answers to several problems is a menu, and they are not its parts.
		menu := f.match.ids == nil && len(named[f]) > 1
		for _, used := range uses[f] {
			if !used.canStart() || !menu && w.isPart(used.file, f) {
				parts[used.place()] = true
			}
		}
	}
	var reach func(f *file)
	reach = func(f *file) {
		reached[f.place()] = true
		for _, used := range uses[f] {
			if !reached[used.place()] {
				reach(used.file)
			}
		}
	}
	sources := slices.DeleteFunc(slices.Clone(w.files), func(f *file) bool {
		return f.language == nil || !f.syntax().MayStart(f.base)
	})
	for _, f := range sources {
		if !parts[f.place()] {
			entries = append(entries, f)
			reach(f)
		}
	}
	// Files that use each other in a circle start from the likeliest.
	sources = slices.DeleteFunc(sources, func(f *file) bool { return reached[f.place()] })
	slices.SortFunc(sources, func(a, b *file) int {
		return cmp.Or(likelierFirst(a, b), newerFirst(a, b))
	})
	for _, f := range sources {
		if !reached[f.place()] {
			entries = append(entries, f)
			reach(f)
		}
	}
	for _, f := range entries {
		if f.match.ids == nil && len(named[f]) == 1 {
			f.match = match{ids: named[f], fit: mentioned}
		}
	}
	entries = append(entries, w.headerEntries(entries)...)
	return slices.DeleteFunc(entries, func(f *file) bool { return f.fault != "" })
}

// headerEntries makes sources of the headers that are all the work for a problem which
// includes code, as where a class template is asked for.
func (w *work) headerEntries(entries []*file) (headers []*file) {
	for _, f := range w.files {
		if f.language != nil || !f.driven || f.handed != nil {
			continue
		}
		isRival := func(other *file) bool { return overlap(w.problemsOf(other), w.problemsOf(f)) }
		isPart := f.used && f.match.fit != named
		if !isPart && w.includesCode(w.problemsOf(f)...) && !slices.ContainsFunc(entries, isRival) {
			f.language = w.Languages["cpp"]
			headers = append(headers, f)
		}
	}
	return headers
}

// isPart reports whether being used by a file keeps another from being a program.
// It does not if it has a main of its own, or if the user may be only its test or
// its demonstration, or answers a different problem, or is from an earlier attempt.
func (w *work) isPart(used, by *file) bool {
	if used.outline().Main || by.aside && !used.aside || forOthers(used, by) || used.isAfter(by) {
		return false
	}
	return used.match.fit <= by.match.fit || strings.EqualFold(by.baseStem(), "main")
}
