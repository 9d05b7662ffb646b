package intake

import (
	"slices"
	"strings"
)

// This file deals with downloads that hold every attempt. Students hand in one problem
// at a time, or only the file that they mended, so a later attempt replaces the files
// and the programs that it has, and not all that came before.

// An attempt is one time that a person handed in work. It is zero where a site gives only the last.
type attempt struct {
	assignment string
	stamp      string // its time or number, as the download writes it
	order      int64  // greater for a later one, or 0 if the stamp cannot be read
}

// dropReplaced skips the files that a person handed in again under the same name.
func (p *person) dropReplaced() {
	keyOf := func(n *node) [2]string { return [2]string{n.attempt.assignment, strings.ToLower(n.name)} }
	latest, unread := map[[2]string]*node{}, map[string]string{}
	for _, top := range p.tops {
		if other := latest[keyOf(top)]; other == nil || top.attempt.order > other.attempt.order {
			latest[keyOf(top)] = top
		}
		if top.attempt.stamp != "" && top.attempt.order == 0 {
			unread[top.attempt.assignment] = top.attempt.stamp
		}
	}
	unordered := map[string]bool{}
	for _, top := range p.tops {
		if stamp, ok := unread[top.attempt.assignment]; ok && stamp != top.attempt.stamp {
			unordered[top.attempt.assignment] = true
		}
	}
	p.tops = slices.DeleteFunc(p.tops, func(top *node) bool {
		if unordered[top.attempt.assignment] {
			top.fault = "the date " + unread[top.attempt.assignment] +
				" cannot be read, so the latest attempt is not " +
				"known: remove the earlier ones, or download again with the site in English"
			top.name, top.folder, top.attempt.order = ".", true, 0 // it stands for any problem
			return false
		}
		later := latest[keyOf(top)]
		if later.attempt.order > top.attempt.order {
			p.skip(top, "it is from an earlier attempt, and "+later.shown+" takes its place")
		}
		return later.attempt.order > top.attempt.order
	})
}

func (f *file) isAfter(other *file) bool { return f.top.attempt.order > other.top.attempt.order }

// laterAnswers returns the files that cannot be judged for a problem, and that may have
// been handed in to replace all of its programs.
func (c claims) laterAnswers(id string, programs []*file) []*file {
	isVague := func(f *file) bool { return f.match.fit < named && !f.isNotebook() }
	answers := slices.Concat(c.strays, slices.DeleteFunc(slices.Clone(c.oddments[id]), isVague))
	return slices.DeleteFunc(answers, func(f *file) bool {
		return len(programs) == 0 || f.tooling || slices.ContainsFunc(programs, func(p *file) bool {
			return !f.isAfter(p) || f.top.attempt.assignment != p.top.attempt.assignment
		})
	})
}

const fromEarlierAttempt = "is from an earlier attempt"

// superseded returns a test of whether one of the files, whose name fits the problem at
// least so well, is from a later attempt than a program and is no part of it.
func (w *work) superseded(files []*file, least fit) func(*file) bool {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		return f.top.attempt.order == 0 || f.match.fit < least || least == named && (f.tooling || f.isBuilt())
	})
	return func(f *file) bool {
		if !slices.ContainsFunc(files, func(other *file) bool { return other.isAfter(f) }) {
			return false
		}
		parts := map[*file]bool{}
		if f.language != nil {
			for _, m := range w.members(f) {
				parts[m.file] = true
			}
		}
		return slices.ContainsFunc(files, func(other *file) bool { return other.isAfter(f) && !parts[other] })
	}
}
