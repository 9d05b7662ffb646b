package web

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// This file adds what tests consist of. The page holds all of those that somebody
// failed while it has room, and has a command for each of the others.

const (
	wholeBytes  = 1 << 20 // for one file
	wholesBytes = 4 << 20 // for the page
)

// addGiven gives the room to the smallest tests first.
func (b *builder) addGiven(sets []*testSet) {
	type entry struct {
		grade.Test
		problem []string // as arguments
		shown   *test
	}
	var entries []entry
	for _, set := range sets {
		for _, t := range set.terms.TestList {
			entries = append(entries, entry{t, set.terms.Args, &set.tests[set.indexes[t.Name]]})
		}
	}
	slices.SortStableFunc(entries, func(x, y entry) int {
		return cmp.Compare(x.Input.Size+x.Answer.Size, y.Input.Size+y.Answer.Size)
	})
	for _, e := range entries {
		start, err := e.Input.Start(excerptBytes + 1)
		if err != nil {
			continue
		}
		g := given{
			Input: startOf(string(start)), Files: each(e.Files, text.Safe),
			Args: text.Safe(shellWords(e.Args...)),
		}
		command := "judge show " + shellWords(e.problem...) + " " + shellWords(e.Name)
		name, failed := path.Base(e.Name), e.shown.Passed < e.shown.Ran
		g.Wholes = []whole{b.whole("input", name+".in", e.Input, failed, command)}
		if e.Answer.Size > 0 {
			g.Wholes = append(g.Wholes, b.whole("answer", name+".ans", e.Answer, failed, command+" --answer"))
		}
		e.shown.Given = b.store.add(g)
	}
}

func shellWords(words ...string) string { return strings.Join(each(words, text.ShellWord), " ") }

// whole holds data if that is wanted and there is room, and otherwise the command that prints it.
func (b *builder) whole(label, name string, data testset.Data, wanted bool, command string) whole {
	w := whole{Label: label, Name: text.Safe(name), Size: data.Size}
	if wanted && data.Size <= min(wholeBytes, b.room) {
		if content, err := data.Bytes(); err == nil {
			w.Data = b.store.add(content)
			b.room -= data.Size
			return w
		}
	}
	w.Command = text.Safe(command + " > " + text.ShellWord(name))
	return w
}
