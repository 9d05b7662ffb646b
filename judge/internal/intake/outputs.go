package intake

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// This file finds the submissions to output-only problems, which are a file for each test.

var outputsLanguage = &config.Language{ID: evaluate.Outputs, Name: evaluate.Outputs}

var (
	outputEnding = memo.Regexp(`(?i)(\.in\.(out|output|ans))?(\.(out|output|ans|txt))*$`)
	// Contestants are given the inputs, and may hand them back.
	inputName   = memo.Regexp(`(?i)(^|[^a-z])(in|inp|inputs?)($|[^a-z])`)
	notes       = memo.Regexp(`(?i)readme|notes?|report`)
	outputWords = set("out output outputs ans answer answers")
)

// An outputIndex knows one problem's tests by the names of their outputs.
type outputIndex struct {
	Problem
	own     map[string]bool // the words of its names
	byKey   map[[2]string][]int
	folders map[string]bool // in the outputs' names, in lower case
	deepest int
}

func newOutputIndex(p Problem) *outputIndex {
	x := &outputIndex{Problem: p, own: map[string]bool{}, byKey: map[[2]string][]int{}, folders: map[string]bool{}}
	for _, w := range wordsOf(p.ID) {
		x.own[w.text] = !w.number
	}
	for test, names := range p.Outputs {
		for _, name := range names {
			parts := strings.Split(name, "/")
			x.deepest = max(x.deepest, len(parts))
			for _, folder := range parts[:len(parts)-1] {
				x.folders[strings.ToLower(folder)] = true
			}
			for _, key := range x.keysOf(name) {
				if !slices.Contains(x.byKey[key], test) {
					x.byKey[key] = append(x.byKey[key], test)
				}
			}
		}
	}
	return x
}

// keysOf returns ever looser readings of a name: without its ending; without case,
// separators and leading zeros; and without words that any output's name may have.
func (x *outputIndex) keysOf(name string) [][2]string {
	stem := outputEnding().ReplaceAllString(name, "")
	words := wordsOf(stem)
	telling := slices.DeleteFunc(slices.Clone(words), func(w word) bool { return outputWords[w.text] || x.own[w.text] })
	keys := [][2]string{{"exact", stem}, {"words", joined(words)}, {"telling", joined(telling)}}
	return slices.DeleteFunc(keys, func(key [2]string) bool { return key[1] == "" })
}

// testsOf returns the tests that a file's name fits best, with as many of its folders as fit.
func (x *outputIndex) testsOf(f *file, names ...string) []int {
	folders := strings.FieldsFunc(f.dir, func(r rune) bool { return r == '/' })
	if inputName().MatchString(path.Base(f.dir)) && !x.folders[strings.ToLower(path.Base(f.dir))] {
		return nil
	}
	for _, name := range names {
		for depth := min(len(folders), x.deepest-1); depth >= 0; depth-- {
			parts := append(slices.Clone(folders[len(folders)-depth:]), name)
			// The folder 1 and the file 1.out say nothing of a test called 1-1.
			if depth > 0 && !x.folders[strings.ToLower(parts[0])] {
				continue
			}
			for _, key := range x.keysOf(strings.Join(parts, "/")) {
				if tests := x.byKey[key]; tests != nil {
					return tests
				}
			}
		}
	}
	return nil
}

func newOutputIndexes(problems []Problem) map[string]*outputIndex {
	indexes := map[string]*outputIndex{}
	for _, p := range problems {
		if p.Outputs != nil {
			indexes[p.ID] = newOutputIndex(p)
		}
	}
	return indexes
}

// holdsOutputs reports whether a folder's name is one for outputs, and so nobody's.
func (c *catalogue) holdsOutputs(name string) bool {
	for _, x := range c.outputs {
		if lower := strings.ToLower(name); x.folders[lower] || outputWords[lower] {
			return true
		}
	}
	return false
}

// placeOutput returns the problems that a file's surroundings give it. Its own name is
// a test's, which may be a letter or a number as a problem's is.
func (w *work) placeOutput(f *file) (ids []string) {
	all := w.takesAll(w.owner.inSolutions)
	for _, n := range f.chain {
		m := w.problems.match(w.unsigned(n.stem()))
		for _, id := range m.ids {
			if n != f.node && !(m.weak && all) || !m.weak && w.problems.outputs[id] != nil {
				ids = append(ids, id)
			}
		}
	}
	switch {
	case ids == nil && f.top.hint != "":
		return []string{f.top.hint}
	case ids == nil && all:
		return w.Selected
	}
	return ids
}

// isOutput reports whether a file is plainly an output, and so no other problem's program.
func (w *work) isOutput(f *file) bool {
	if len(w.problems.outputs) == 0 {
		return false
	}
	return slices.ContainsFunc(w.placeOutput(f), func(id string) bool {
		return w.problems.outputs[id] != nil && w.problems.outputs[id].testsOf(f, f.name) != nil
	})
}

// brokenProblemOf returns the broken problem that a file may be an output for, or "".
func (w *work) brokenProblemOf(f *file) string {
	for _, p := range w.Problems {
		if p.Broken && outputEnding().FindString(f.name) != "" && slices.Contains(w.placeOutput(f), p.ID) {
			return p.ID
		}
	}
	return ""
}

// outputs is [work.submission] for an output-only problem.
func (w *work) outputs(x *outputIndex, graded map[*file]bool) (Submission, error) {
	byTest := make([][]*file, len(x.Outputs))
	var doubts, unplaced, unmatched, shut []*file
	for _, f := range w.others {
		ids := w.placeOutput(f)
		tests := x.testsOf(f, f.name, w.without(copyMark(), f.node))
		switch {
		case ids != nil && !slices.Contains(ids, x.ID), strings.HasSuffix(f.fault, "is empty"):
		case f.holdsFiles(), otherArchive().MatchString(f.name), tests == nil && f.fault != "":
			shut = append(shut, f)
		case tests == nil && ids != nil:
			unmatched = append(unmatched, f)
		case tests == nil:
		case ids == nil:
			unplaced = append(unplaced, f)
		case len(tests) > 1:
			f.outcome, doubts = "it could be the output of several tests; "+x.naming(tests[0]), append(doubts, f)
		default:
			byTest[tests[0]] = append(byTest[tests[0]], f)
		}
	}
	found := Submission{Problem: x.ID, Language: outputsLanguage, turn: w.owner.turn}
	unread, err := w.stageOutputs(&found, byTest, graded)
	if err != nil {
		return found, err
	}
	doubts = slices.Concat(doubts, unread, x.misnamed(unmatched, byTest, found.Path == ""))
	if slices.ContainsFunc(byTest, func(files []*file) bool { return files == nil }) {
		doubts = append(doubts, shut...)
	}
	found.slight = found.Path == "" && len(doubts) == 0
	found.unplaced = found.slight
	if found.unplaced {
		for _, f := range unplaced {
			f.outcome = fmt.Sprintf("it names no problem; put it in a folder called %s, or pick one with -p", x.ID)
		}
		doubts = unplaced
	}
	for _, f := range w.files {
		if slices.Equal(w.problemsOf(f), []string{x.ID}) {
			f.outcome = x.ID + " takes outputs, and no program"
		}
	}
	for _, f := range doubts {
		found.Doubts = append(found.Doubts, Skipped{Path: f.shown, Reason: f.whySkipped()})
		found.Name = cmp.Or(found.Name, f.shown)
	}
	return found, nil
}

func (x *outputIndex) naming(test int) string { return "name each as in " + x.Outputs[test][0] }

// misnamed says why files that fit no test are not graded. It returns those that may be
// meant for a test with no output: by their numbers, or as nothing else was handed in.
func (x *outputIndex) misnamed(unmatched []*file, byTest [][]*file, alone bool) (doubts []*file) {
	numbers := func(name string) string {
		return joined(slices.DeleteFunc(wordsOf(path.Base(name)), func(w word) bool { return !w.number }))
	}
	wanted := map[string]bool{}
	for test, files := range byTest {
		if files == nil {
			wanted[numbers(x.Outputs[test][0])] = true
		}
	}
	for _, f := range unmatched {
		f.outcome = "it is the output of no test; " + x.naming(0)
		isLikeOne := outputEnding().FindString(f.name) != "" || x.testsOf(f, f.stem()) != nil
		stem := outputEnding().ReplaceAllString(f.name, "")
		if !isLikeOne || inputName().MatchString(stem) || inputName().MatchString(path.Base(f.dir)) {
			continue
		}
		if own := numbers(f.name); own != "" && wanted[own] || alone && !notes().MatchString(f.name) {
			doubts = append(doubts, f)
		}
	}
	return doubts
}

// stageOutputs gives a submission each test's one output, and returns the files that
// cannot be read or chosen between.
func (w *work) stageOutputs(found *Submission, byTest [][]*file, graded map[*file]bool) (doubts []*file, _ error) {
	var members []member
	dir := ""
	for test, files := range byTest {
		if len(files) == 0 {
			continue
		}
		f := files[0]
		if at := slices.IndexFunc(files, func(other *file) bool { return !f.isSameAs(other) }); at >= 0 {
			f.outcome = fmt.Sprintf("%s is for the same test, and differs; remove one", files[at].shown)
			files[at].outcome = fmt.Sprintf("%s is for the same test, and differs; remove one", f.shown)
			doubts = append(doubts, f, files[at])
			continue
		}
		var err error
		if dir == "" {
			if dir, err = w.stage.next(); err != nil {
				return nil, err
			}
		}
		if f.fault == "" && w.spend(f.node) {
			if err := w.unpack(f.node, evaluate.OutputFile(dir, test)); err != nil {
				return nil, err
			}
		}
		if f.fault != "" {
			w.stage.root.Remove(evaluate.OutputFile(dir, test))
			doubts = append(doubts, f)
			continue
		}
		for _, same := range files {
			graded[same], found.Files = true, append(found.Files, same.shown)
			members = append(members, member{file: same})
			w.noteRead(same.disk)
		}
	}
	if members != nil {
		found.Path, found.Receipt = filepath.Join(w.stage.root.Name(), dir), receiptOf(members)
		found.Name = w.holderOf(members)
	}
	return doubts, nil
}

func (f *file) isSameAs(other *file) bool {
	if f == other || f.fault != "" || other.fault != "" || max(f.size(), other.size()) > largestStarter {
		return f == other
	}
	own, err := f.fingerprint()
	others, otherErr := other.fingerprint()
	return err == nil && otherErr == nil && own == others
}

// holderOf names a folder or zip that has all the files: the first that is named after a
// problem, or else the outermost. With none, it names the first file.
func (w *work) holderOf(members []member) string {
	holders := slices.DeleteFunc(append([]*node{members[0].top}, members[0].chain...), func(n *node) bool {
		lacks := func(m member) bool { return m.top != n && !slices.Contains(m.chain, n) }
		return !n.holdsFiles() || slices.ContainsFunc(members, lacks)
	})
	if len(holders) == 0 {
		return members[0].shown
	}
	isNamed := func(n *node) bool { return w.problems.match(n.stem()).ids != nil }
	return holders[max(0, slices.IndexFunc(holders, isNamed))].shown
}

// FindOutputs returns the submission to an output-only problem that a file, a folder or
// a zip is. It has no Path and no Doubts if there are no outputs.
func (f Finder) FindOutputs(ctx context.Context, at string, p Problem) (Submission, error) {
	f.Problems, f.Selected, f.Picked = []Problem{p}, []string{p.ID}, true
	s, err := f.newSearch(ctx)
	if err != nil {
		return Submission{}, err
	}
	defer s.stage.close()
	top := s.onDisk(at)
	info, err := os.Stat(at)
	if err != nil {
		return Submission{}, fault.About(at, "%w", err)
	}
	top.named = true
	if top.setKind(info.Mode()); top.folder {
		s.readFolder(top)
	}
	owner := &person{tops: []*node{top}}
	if err := s.choose(owner); err != nil || len(owner.found) == 0 {
		return Submission{}, err
	}
	return owner.found[0], nil
}

// OutputsOf returns [Problem.Outputs].
func OutputsOf(p *problem.Problem) (names [][]string) {
	if p == nil || !evaluate.KindOf(&p.Task).TakesOutputs {
		return nil
	}
	for _, test := range p.Tests {
		own := test.OutputNames
		if own == nil {
			own = []string{path.Base(test.Name) + ".out"}
		}
		names = append(names, own)
	}
	return names
}
