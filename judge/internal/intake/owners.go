package intake

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
)

// This file decides whose each file is. Taking two people for one loses a grade
// unseen, while taking one for two shows as an extra row, so doubt leans that way.

// A place is a folder or zip whose contents may be several people's.
type place struct {
	home      string // its absolute path, which stands for whoever owns the rest
	hint      string // the problem that it is named after
	solutions bool
	zips      int // how many it is inside
	turn      int // of the path that led to it
}

func (s *search) placeOf(root *node) place {
	if s.isSolutions(root) {
		return place{home: absolute(s.Solutions), solutions: true, turn: root.turn}
	}
	return place{home: s.readable(absolute(root.disk)), hint: s.plainlyNamed(root.name), turn: root.turn}
}

func (s *search) isSolutions(dir *node) bool {
	solutions, err := os.Stat(s.Solutions)
	info, otherErr := os.Stat(dir.disk)
	return err == nil && otherErr == nil && os.SameFile(solutions, info)
}

// plainlyNamed returns the problem that a download or its folder is named after.
// A letter or a number may as well be a section's or a week's.
func (s *search) plainlyNamed(name string) string {
	for _, name := range append([]string{name}, assignmentsIn(name)...) {
		if id := s.problems.exact(name); id != "" && !isWeak(wordsOf(name)) {
			return id
		}
	}
	return ""
}

func (s *search) enter(at place, n *node) place {
	inner := place{home: path.Join(at.home, n.stem()), zips: at.zips, turn: at.turn}
	inner.hint = cmp.Or(s.plainlyNamed(n.stem()), at.hint)
	if n.named && n.zip {
		inner.turn = n.turn
	}
	if n.zip {
		inner.zips++
	}
	return inner
}

// person returns the person of an origin. Each turn has its own, so that work under
// one path does not compete with work under another.
func (s *search) person(origin string, at place, p person) *person {
	if known := s.byOrigin[origin]; known == nil || known.turn != at.turn {
		p.origin, p.turn = origin, at.turn
		s.byOrigin[origin], s.people = &p, append(s.people, &p)
	}
	return s.byOrigin[origin]
}

// give hands a node to the person whom a name in a place stands for, or with no
// name, to the place's own.
func (s *search) give(at place, name string, n *node) {
	if name == "" && at.solutions {
		s.disown(n, "it is not in a contestant's folder")
		return
	}
	folder := path.Join(at.home, name)
	p := s.person(folder, at, person{
		sender: sender{name: path.Base(folder)}, folder: folder, download: path.Dir(folder),
		inSolutions: at.solutions, loose: name == "",
	})
	n.hint, p.tops = at.hint, append(p.tops, n)
}

func (s *search) disown(n *node, reason string) { s.nobody.skip(n, cmp.Or(n.fault, reason)) }

// distribute gives everything in a folder or an opened zip to people.
func (s *search) distribute(dir *node, at place) {
	if dir.fault != "" {
		s.disown(dir, "")
	}
	var files, holders []*node
	for _, n := range dir.children {
		if n.isClutter() {
			s.nobody.skip(n, clutter(n.name))
		}
	}
	people := len(s.people)
	delivered, rest := s.deliveries(dir)
	s.deliver(delivered, at)
	for _, n := range rest {
		if n.folder && !n.inZip && !at.solutions && n.name == path.Base(s.Solutions) && s.isSolutions(n) {
			n.turn = at.turn
			s.distribute(n, s.placeOf(n))
		} else if n.holdsFiles() {
			holders = append(holders, n)
		} else {
			files = append(files, n)
		}
	}
	alone := len(holders) == 1 && len(s.people) == people && !slices.ContainsFunc(files, s.isSource)
	if !at.solutions && s.areByProblem(holders) {
		for _, n := range holders {
			s.distribute(n, place{home: at.home, hint: s.problems.exact(n.name), zips: at.zips, turn: at.turn})
		}
		holders = nil
	}
	holders = slices.DeleteFunc(holders, func(n *node) bool { return s.unwrap(n, at, alone) })
	own := map[*node]bool{}
	if !at.solutions {
		own = s.ownPrograms(dir, at, files, holders)
		holders = slices.DeleteFunc(holders, func(n *node) bool { return own[n] })
		if s.areOwn(dir, at, holders) {
			for _, n := range holders {
				own[n] = true
			}
			holders = nil
		}
	}
	for _, n := range holders {
		if n.zip {
			s.give(at, cmp.Or(s.problems.personIn(n.stem()), n.stem()), n)
		} else {
			s.give(at, n.name, &node{name: ".", shown: n.shown, folder: true, fault: n.fault, children: n.children})
		}
	}
	for _, n := range dir.children {
		if own[n] {
			s.give(at, "", n)
		}
	}
	files = slices.DeleteFunc(files, func(n *node) bool { return own[n] })
	s.distributeFiles(at, files, len(delivered) > 0 || len(s.people) > people)
}

var aboutTheClass = memo.Regexp(`(?i)\.(csv|tsv|xlsx?|ods|json|html?|md|toml|xml|log)$`)

// distributeFiles gives out the files that lie loose in a place.
func (s *search) distributeFiles(at place, files []*node, shared bool) {
	var others []*node
	byName := false
	for _, n := range files {
		name := s.problems.personIn(n.stem())
		gradable := at.hint != "" || s.takesAll(at.solutions) || s.problems.match(n.stem()).ids != nil
		switch source := s.isSource(n); {
		case at.solutions && shared:
			s.give(at, "", n) // contestants have folders here
		case source && name != "" && gradable:
			s.give(at, name, n)
			byName = true
		case source:
			s.give(at, "", n)
		default:
			others = append(others, n)
		}
	}
	for _, n := range others {
		name := s.problems.personIn(n.stem())
		switch {
		case name != "" && (s.byOrigin[path.Join(at.home, name)] != nil ||
			otherArchive().MatchString(n.name) || byName && !aboutTheClass().MatchString(n.name)):
			s.give(at, name, n)
		case (shared || byName) && s.byOrigin[at.home] == nil, n.name == "":
			s.disown(n, "it is not in a contestant's folder")
		default:
			s.give(at, "", n)
		}
	}
}

// sectionWord matches the names of classes whose students are different people.
var sectionWord = memo.Regexp(`(?i)^(class|section)([ _-]?\d+|[ _-]\pL)$|班$`)

var classWord = memo.Regexp(`(?i)^(class|section|submissions|students|downloads?)([ _-]?\d+|[ _-]\pL)?$|班$`)

// unwrap distributes a folder or zip that holds several people's work, and
// reports whether it is one.
func (s *search) unwrap(n *node, at place, alone bool) bool {
	if n.zip && (n.fault != "" || at.zips == deepestZip) {
		return false
	} else if n.zip {
		n.open(downloadLimits)
	}
	inner, content := s.enter(at, n), n
	for only := sole(content); only != nil && only.folder && s.senders(content) == 0; only = sole(content) {
		content = only
	}
	switch senders := s.senders(content); {
	case n.fault != "":
		return false
	case senders > 1, senders == 1 && !at.solutions && (alone || n.named):
	case at.solutions:
		n.release()
		return false
	case n.named && n.zip:
		if name, ids := s.problems.personIn(n.stem()), s.problems.match(n.stem()).ids; name != "" &&
			len(ids) == 1 && !s.holdsPeople(content) {
			inner.home, inner.hint = path.Join(at.home, name), ids[0] // ann_nim.zip
		}
	case (alone || classWord().MatchString(n.stem())) && s.holdsPeople(content):
	case alone && at.zips > 0 && sole(content) != nil && sole(content).zip && s.problems.personIn(n.stem()) == "":
	default:
		n.release()
		return false
	}
	s.distribute(n, inner)
	return true
}

// sole returns the only thing in a folder, clutter aside, or nil.
func sole(dir *node) (only *node) {
	for _, n := range dir.children {
		if n.isClutter() {
			continue
		} else if only != nil {
			return nil
		}
		only = n
	}
	return only
}

// areByProblem reports whether folders are laid out as <problem>/<person>.
func (s *search) areByProblem(holders []*node) bool {
	return !slices.ContainsFunc(holders, func(n *node) bool { return n.zip || s.problems.exact(n.name) == "" }) &&
		slices.ContainsFunc(holders, func(n *node) bool { return s.senders(n) > 0 || s.holdsPeople(n) })
}

// holdsPeople reports whether a folder has several things named after people, and
// is not one person's program.
func (s *search) holdsPeople(dir *node) bool {
	var holders, sources int
	own := false
	for _, n := range dir.children {
		switch personal := s.problems.personIn(n.stem()) != ""; {
		case n.isClutter():
		case n.holdsFiles() && personal:
			holders++
		case s.isSource(n) && personal:
			sources++
		case s.isSource(n):
			own = true
		}
	}
	if own {
		return holders > 2
	}
	return holders+sources > 1 && (holders > 0 || !s.isOneProgram(dir.children))
}

// areOwn reports whether the folders in a place are parts of one person's work,
// like src/ or nim/, and not people.
func (s *search) areOwn(dir *node, at place, holders []*node) bool {
	if dir.zip && len(holders) == 1 && s.problems.personIn(path.Base(at.home)) != "" &&
		!classWord().MatchString(path.Base(at.home)) {
		return true
	}
	parts, byProblem := len(holders) == 1 && at.zips > 0, true
	for _, n := range holders {
		if s.problems.personIn(n.stem()) != "" {
			return false
		}
		// People may be called a and b, like problems, but their files say so.
		id := s.problems.exact(n.stem())
		byProblem = byProblem && id != "" && !slices.ContainsFunc(n.children, func(inner *node) bool {
			other := s.problems.exact(inner.stem())
			return other != "" && other != id
		})
		parts = parts || strings.EqualFold(n.name, "src") || s.problems.holdsOutputs(n.name)
	}
	return parts || byProblem
}

// A folder with more files than this is not searched for one person's program.
const mostFilesOfOne = 200

// plainFiles returns the sources at and below some nodes, or nil if there are many.
func (s *search) plainFiles(nodes []*node) *work {
	w := s.newWork(new(person))
	w.plain = true
	for _, n := range nodes {
		if w.gather(n, trail{top: n}); len(w.files) > mostFilesOfOne {
			return nil
		}
	}
	w.index()
	return w
}

func (s *search) isOneProgram(nodes []*node) bool {
	w := s.plainFiles(nodes)
	return w != nil && len(w.entries()) == 1
}

// ownPrograms returns what must stay with a place's own person, whatever it is
// called: the parts of a program that starts from a loose file named after nobody,
// or of the only program there is.
func (s *search) ownPrograms(dir *node, at place, files, holders []*node) map[*node]bool {
	own := map[*node]bool{}
	if !slices.ContainsFunc(files, func(n *node) bool { return s.isSource(n) || n.name == lang.ModuleFile }) {
		return own
	}
	w := s.plainFiles(slices.Concat(files, holders))
	if w == nil {
		return own
	}
	entries := w.entries()
	for _, entry := range entries {
		module := w.moduleOf(entry)
		isModule := module != nil && module.top == module.node && len(entries) == 1 && w.packages(entry) != nil
		if entry.top != entry.node && !isModule {
			continue
		}
		members := w.members(entry)
		members = append(members, w.opened(members)...)
		only := len(entries) == 1 &&
			(len(members) > 1 || at.zips > 0 && len(holders) == 0 && !classWord().MatchString(dir.stem()))
		if only || s.problems.personIn(entry.stem()) == "" {
			for _, member := range members {
				own[member.top] = true
			}
		}
	}
	return own
}
