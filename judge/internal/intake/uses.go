package intake

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// This file tells a program of several files from several programs. A file joins
// a program only if the program needs it: a stray draft must not break a build.

// Of one person's files with one name, no more than these are looked at.
const mostCompared = 200

// Files can use each other only if they are of one kind. Most are alone in
// theirs, and need not be read.
type kind struct{ within, language string }

func (f *file) kind() kind {
	if f.isC() {
		return kind{f.within, "c"}
	}
	return kind{f.within, f.language.ID}
}

// index names the files, and lists them by name with the newest first.
func (w *work) index() {
	w.byName, w.kin = map[string][]*file{}, map[kind]int{}
	for _, f := range w.files {
		w.kin[f.kind()]++
		w.identify(f)
	}
	for _, f := range w.others {
		w.identify(f)
		if f.base == "go.mod" {
			w.modules = append(w.modules, f)
		}
	}
	for _, files := range [][]*file{w.files, w.others, w.modules} {
		slices.SortStableFunc(files, newerFirst)
	}
	for _, f := range w.files {
		stem := strings.TrimSuffix(f.base, path.Ext(f.base))
		names := []string{f.base, f.name, stem}
		if stem == "__init__" || stem == "mod" || stem == "index" {
			names = append(names, path.Base(f.dir))
		}
		for _, name := range slices.Compact(names) {
			w.byName[strings.ToLower(name)] = append(w.byName[strings.ToLower(name)], f)
		}
	}
}

// newerFirst puts first the copy of a helper that a program is built with.
func newerFirst(a, b *file) int {
	return cmp.Or(
		falseFirst(a.handed != nil, b.handed != nil),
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
	if w.kin[f.kind()] == 1 {
		return nil
	}
	add := func(other *file) {
		if other != nil && other != f && (other.base != f.base || other.dir != f.dir) {
			used = append(used, member{other, other.base})
		}
	}
	facts := w.factsOf(f)
	for _, include := range facts.includes {
		name := path.Base(include)
		other := nearest(f, w.byName[strings.ToLower(name)], func(other *file) bool {
			return other.isC() && path.Ext(name) != "" && (path.Join(f.dir, include) == path.Join(other.dir, name) || !forOthers(f, other) && other.aside == f.aside)
		})
		if other == nil || other == f {
			continue
		}
		used = append(used, member{other, name})
		// The header's own source, which may hold what no name shows, like operators.
		add(nearest(other, w.byName[strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))], func(source *file) bool {
			return other.language == nil && source.language != nil && source.isC() && !w.factsOf(source).main && !forOthers(f, source) &&
				(source.fault != "" || slices.ContainsFunc(w.factsOf(source).includes, func(own string) bool { return path.Base(own) == name }) &&
					!slices.ContainsFunc(w.defines(source), func(symbol string) bool { return defined[symbol] }))
		}))
	}
	for _, name := range slices.Concat(facts.imports, facts.inside) {
		for _, other := range w.imported(f, name) {
			add(other)
		}
	}
	if f.together() {
		for _, other := range w.definers(f, defined) {
			add(other)
		}
	}
	for _, other := range w.packages(f) {
		add(other)
	}
	return used
}

// moduleOf returns the go.mod of the module that a file is in, or nil.
func (w *work) moduleOf(f *file) *file {
	return nearest(f, w.modules, func(module *file) bool { return f.isGo() && f.isIn(module.dir, module) })
}

// packages returns the sources that a Go module's main function can import.
func (w *work) packages(f *file) (found []*file) {
	module := w.moduleOf(f)
	if module == nil || !w.factsOf(f).main {
		return nil
	}
	taken := map[string]bool{}
	for _, other := range w.files {
		isTest := strings.HasSuffix(other.base, "_test.go")
		if !other.isGo() || isTest || other.dir == f.dir || !other.isIn(module.dir, f) {
			continue
		}
		if place := path.Join(other.dir, other.base); !taken[place] && (other.fault != "" || w.factsOf(other).library) {
			found, taken[place] = append(found, other), true
		}
	}
	return found
}

// imported returns the modules that a word of an import line may mean: one beside
// the file, in a folder that the file's imports name too, or else above it.
func (w *work) imported(f *file, name string) (found []*file) {
	files := w.byName[strings.ToLower(name)]
	var above *file
	module := slices.Contains(f.facts.imports, name)
	for _, other := range files[:min(len(files), mostCompared)] {
		folder := path.Base(other.dir)
		switch {
		case other.language != f.language || other.within != f.within || !strings.HasPrefix(other.base, name+".") && folder != name:
		case slices.ContainsFunc(found, func(newer *file) bool { return newer.dir == other.dir && newer.base == other.base }):
		case slices.Contains(f.facts.imports, folder), module && (other.dir == f.dir || folder == f.stem()):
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
	if w.bySymbol == nil {
		w.bySymbol = map[string][]*file{}
		for _, other := range w.files {
			if !other.together() || w.kin[other.kind()] == 1 {
				continue
			}
			// A class may have a main of its own, and still serve another.
			if class := strings.TrimSuffix(other.base, path.Ext(other.base)); other.language.OnJVM() && (other.fault != "" || w.factsOf(other).main) {
				w.bySymbol[class] = append(w.bySymbol[class], other)
			} else if !w.factsOf(other).main {
				for _, name := range w.defines(other) {
					w.bySymbol[name] = append(w.bySymbol[name], other)
				}
			}
		}
	}
	return w.bySymbol
}

// definers returns the files that define what a source mentions and lacks.
func (w *work) definers(f *file, defined map[string]bool) (found []*file) {
	if len(w.symbols()) == 0 {
		return nil
	}
	defined = maps.Clone(defined)
	note := func(f *file) {
		for _, name := range w.defines(f) {
			defined[name] = true
		}
	}
	note(f)
	for _, name := range identifier().FindAllString(f.facts.code, -1) {
		if defined[name] {
			continue
		}
		other := nearest(f, w.bySymbol[name], func(other *file) bool {
			return (other.language == f.language || other.language.ID == "c" && f.language.ID == "cpp") && other.aside == f.aside &&
				(other.dir == f.dir || f.language.Kind != config.GoKind && !forOthers(f, other)) && w.mayLink(f, other, name)
		})
		if defined[name] = true; other != nil {
			found = append(found, other)
			note(other)
		}
	}
	return found
}

// mayLink guards against a name that two files share by chance, such as n. In C
// what comes from elsewhere is declared first, and nothing is defined twice.
func (w *work) mayLink(f, other *file, name string) bool {
	switch {
	case f.language.Kind == config.GoKind:
		return !forOthers(f, other) || strings.Contains(f.facts.code, name+"(")
	case !f.isC() && (other.fault != "" || !w.factsOf(other).main && !forOthers(f, other)):
		return true
	case !f.isC(): // another program, which must be used as a class
		return slices.Contains(w.defines(other), name) && regexp.MustCompile(`\b(?:new|extends|implements)\s+`+name+`\b|\b`+name+`\s*(?:\.|::)`).MatchString(f.facts.code)
	case slices.ContainsFunc(w.defines(other), func(symbol string) bool { return slices.Contains(w.defines(f), symbol) }):
		return false
	}
	if slices.ContainsFunc(f.facts.includes, func(include string) bool {
		return w.byName[strings.ToLower(path.Base(include))] != nil && slices.Contains(other.facts.includes, include)
	}) {
		return true
	}
	declaration := regexp.MustCompile(`(?m)^\s*extern\b[^;]*\b` + name + `\b|^\w[^;(){}=\n]*\b` + name + `\s*\([^;{}]*\)\s*;`)
	return declaration.MatchString(f.facts.code) || f.language.ID == "c" && strings.Contains(f.facts.code, name+"(") ||
		slices.ContainsFunc(f.facts.includes, func(include string) bool {
			return slices.ContainsFunc(w.byName[strings.ToLower(path.Base(include))], func(h *file) bool { return declaration.MatchString(w.factsOf(h).code) })
		})
}

// members returns the files of the program that starts from one, that one first.
func (w *work) members(entry *file) []member {
	members, have, defined := []member{{entry, entry.base}}, map[*file]bool{entry: true}, map[string]bool{}
	add := func(f *file) {
		if have[f] = true; f.together() && w.kin[f.kind()] > 1 && len(w.symbols()) > 0 {
			for _, name := range w.defines(f) {
				defined[name] = true
			}
		}
	}
	add(entry)
	for i := 0; i < len(members); i++ {
		for _, used := range w.uses(members[i].file, defined) {
			// An older or newer copy of the entry is its rival, not its part.
			if !have[used.file] && (used.dir != entry.dir || used.base != entry.base) {
				members = append(members, used)
				add(used.file)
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
	// Copies of a file share their place.
	placeOf := func(f *file) string { return path.Join(f.dir, f.base) }
	uses, parts, reached := map[*file][]member{}, map[string]bool{}, map[string]bool{}
	named := map[*file][]string{}
	for _, f := range w.files {
		uses[f] = w.uses(f, map[string]bool{})
		for _, used := range uses[f] {
			named[f], used.used = append(named[f], used.match.ids...), true
		}
		named[f] = slices.Compact(slices.Sorted(slices.Values(named[f])))
		menu := f.match.ids == nil && len(named[f]) > 1
		for _, used := range uses[f] {
			if !w.canStart(used.file) || !menu && w.isPart(used.file, f) {
				parts[placeOf(used.file)] = true
			}
		}
	}
	var reach func(f *file)
	reach = func(f *file) {
		reached[placeOf(f)] = true
		for _, used := range uses[f] {
			if !reached[placeOf(used.file)] {
				reach(used.file)
			}
		}
	}
	sources := slices.DeleteFunc(slices.Clone(w.files), func(f *file) bool { return f.language == nil || f.base == "__init__.py" })
	for _, f := range sources {
		if !parts[placeOf(f)] {
			entries = append(entries, f)
			reach(f)
		}
	}
	// Files that use each other in a circle start from the likeliest.
	sources = slices.DeleteFunc(sources, func(f *file) bool { return reached[placeOf(f)] })
	slices.SortFunc(sources, func(a, b *file) int {
		return cmp.Or(likelierFirst(a, b), newerFirst(a, b))
	})
	for _, f := range sources {
		if !reached[placeOf(f)] {
			entries = append(entries, f)
			reach(f)
		}
	}
	for _, f := range entries {
		if f.match.ids == nil && len(named[f]) == 1 {
			f.match = match{ids: named[f], fit: mentioned}
		}
	}
	return slices.DeleteFunc(entries, func(f *file) bool { return f.fault != "" })
}

// isPart reports whether being used by a file keeps another from being a program.
// It does not if it has a main of its own, or if the user may be only its test or
// its demonstration, or answers a different problem.
func (w *work) isPart(used, by *file) bool {
	if w.factsOf(used).main || by.aside && !used.aside || forOthers(used, by) {
		return false
	}
	return used.match.fit <= by.match.fit || strings.EqualFold(strings.TrimSuffix(by.base, path.Ext(by.base)), "main")
}
