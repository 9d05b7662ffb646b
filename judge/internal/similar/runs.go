package similar

import (
	"hash/fnv"
	"iter"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
)

// A program is a work as it is compared.
type program struct {
	*Work
	tokens []token

	place     int    // among the problem's works
	voter     int    // the same for one author's works; 0 if it has no say in what is common
	size      int    // how many different shortest runs it has of its own
	nearest   []link // the most alike first
	tooLittle bool
}

// A token is a [lang.Token] without its text.
type token struct {
	kind     uint32 // a hash of the text; 0 for every name
	from, to int32
	file     uint16
	recurs   uint8 // how many tokens back the same name is, or 0
	starts   bool  // no run goes on into it, so the order of functions is nothing to them
	given    bool  // it is in starter code, or in a passage that most of the class has
}

func newProgram(work *Work, most int) *program {
	p := &program{Work: work}
	hash := fnv.New32a()
	for place, file := range work.Files {
		tokens, last := lang.Tokens(file.Language, file.Text, most-len(p.tokens)), map[string]int{}
		p.tokens = slices.Grow(p.tokens, len(tokens))
		for i, t := range tokens {
			made := token{from: int32(t.From), to: int32(t.To), file: uint16(place), starts: t.Starts || i == 0}
			if !t.IsName {
				hash.Reset()
				hash.Write([]byte(t.Text))
				made.kind = hash.Sum32()
			} else if i == 0 || tokens[i-1].Text != "." { // a field may share a variable's name by chance
				if at, seen := last[t.Text]; seen {
					made.recurs = uint8(min(i-at, math.MaxUint8))
				}
				last[t.Text] = i
			}
			p.tokens = append(p.tokens, made)
		}
	}
	return p
}

// A run is the hash of some consecutive tokens.
type run uint64

const shortestRun = 4

// runs yields each run of a length, with its tokens' place. A function that is shorter is one run.
func (p *program) runs(length int) iter.Seq2[run, span] {
	return func(yield func(run, span) bool) {
		for from, end := 0, 0; from < len(p.tokens); from = end {
			for end++; end < len(p.tokens) && !p.tokens[end].starts; {
				end++
			}
			n := min(length, end-from)
			for at := from; at+n <= end && n >= shortestRun; at++ {
				hash := run(n)
				for i, t := range p.tokens[at : at+n] {
					if hash ^= run(t.kind) << 8; int(t.recurs) <= i {
						hash ^= run(t.recurs)
					}
					hash *= 0x9e3779b97f4a7c15
					hash ^= hash >> 32
				}
				if !yield(hash, span{at, at + n}) {
					return
				}
			}
		}
	}
}

// A span is some consecutive tokens of a program.
type span struct{ from, to int }

func isGiven(t token) bool { return t.given }
func isOwn(t token) bool   { return !t.given }

// ownRuns returns the different runs of a length that are not wholly given.
func (p *program) ownRuns(length int) []run {
	own := make([]run, 0, len(p.tokens))
	for r, at := range p.runs(length) {
		if slices.ContainsFunc(p.tokens[at.from:at.to], isOwn) {
			own = append(own, r)
		}
	}
	slices.Sort(own)
	return slices.Compact(own)
}

// give marks the runs of a length that are not the author's own.
func (p *program) give(length int, given func(run) bool) {
	for r, at := range p.runs(length) {
		if given(r) {
			giveAll(p.tokens[at.from:at.to])
		}
	}
}

func giveAll(tokens []token) {
	for i := range tokens {
		tokens[i].given = true
	}
}

// passages matches parts of two programs one to one, the long ones first, and returns
// them in the order of the first program.
func passages(a, b *program) (found [][2]Passage) {
	shortest := max(6, a.runLength(), b.runLength())
	// A token that is matched is marked as given, in these copies.
	a = &program{Work: a.Work, tokens: slices.Clone(a.tokens)}
	b = &program{Work: b.Work, tokens: slices.Clone(b.tokens)}
	isFree := func(p *program, at span) bool { return !slices.ContainsFunc(p.tokens[at.from:at.to], isGiven) }
	goesOn := func(p *program, i int) bool { return i < len(p.tokens) && !p.tokens[i].starts && !p.tokens[i].given }
	var matches [][2]span
	for _, length := range []int{8 * shortest, 3 * shortest, shortest} {
		places := map[run][]span{}
		for r, at := range b.runs(length) {
			places[r] = append(places[r], at)
		}
		for r, x := range a.runs(length) {
			for len(places[r]) > 0 && isFree(a, x) {
				y := places[r][0]
				if places[r] = places[r][1:]; !isFree(b, y) {
					continue
				}
				for goesOn(a, x.to) && goesOn(b, y.to) && a.tokens[x.to].kind == b.tokens[y.to].kind {
					x.to, y.to = x.to+1, y.to+1
				}
				giveAll(a.tokens[x.from:x.to])
				giveAll(b.tokens[y.from:y.to])
				matches = append(matches, [2]span{x, y})
			}
		}
	}
	const mostPassages = 200
	matches = matches[:min(len(matches), mostPassages)]
	slices.SortFunc(matches, func(x, y [2]span) int { return x[0].from - y[0].from })
	for _, match := range matches {
		found = append(found, [2]Passage{a.passage(match[0]), b.passage(match[1])})
	}
	return found
}

func (p *program) passage(at span) Passage {
	file := p.Files[p.tokens[at.from].file]
	from, to := int(p.tokens[at.from].from), int(p.tokens[at.to-1].to)
	line := 1 + strings.Count(file.Text[:from], "\n")
	return Passage{file.Name, line, line + strings.Count(file.Text[from:to], "\n"), from, to}
}
