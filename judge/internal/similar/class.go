package similar

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// A class is the programs for one problem.
type class struct {
	starter  *program
	programs []*program
	pairs    int // how many were compared
}

// A link is a pair, as the programs in it keep it.
type link struct {
	a, b       *program
	similarity float64
	tooLittle  bool
}

const (
	starterRun = 8  // so many tokens of starter code are that, wherever they stand
	commonRun  = 24 // and so many that most of the class has
	// A path's programs in one language are a class of their own too, if they have this
	// many authors. Each year and each language may have its own handout.
	leastAuthors = 12
	// A program has too little to tell with fewer own runs than this, or less weight in them.
	leastRuns, leastWeight = 50, 12
	// About this many of a problem's pairs are kept: each program's nearest.
	mostPairs = 10_000
)

// runLength is how many tokens must agree to count. The longer a program is, the longer
// are the runs of others that it has by chance.
func (p *program) runLength() int { return min(max(shortestRun, 2*bits.Len(uint(p.size))-12), 16) }

func (c *class) compare(ctx context.Context) error {
	c.chooseVoters()
	c.markGiven()
	var lengths []int
	for _, p := range c.programs {
		p.size = len(p.ownRuns(shortestRun))
		lengths = append(lengths, p.runLength())
	}
	slices.Sort(lengths)
	// The shortest runs tell which programs have too little, so they come first.
	for _, length := range slices.Compact(slices.Insert(lengths, 0, shortestRun)) {
		if err := c.compareBy(ctx, length); err != nil {
			return err
		}
	}
	return nil
}

// chooseVoters gives each author one say in what is common. Only two of the same program
// have one, so that a copy which most of the class hands in is still found.
func (c *class) chooseVoters() {
	copies, voters := map[run]int{}, map[string]int{}
	for place, p := range c.programs {
		p.place = place
		var whole run
		for r := range p.runs(shortestRun) {
			whole += r
		}
		if copies[whole]++; copies[whole] > 2 || whole == 0 {
			continue
		}
		if voters[p.Authors[0]] == 0 {
			voters[p.Authors[0]] = len(voters) + 1
		}
		p.voter = voters[p.Authors[0]]
	}
}

// A tally is how many voters have each run of one length.
type tally struct {
	voters int
	counts map[run]count
}

type count struct{ voters, last int32 }

func newTally(programs []*program, length int) tally {
	t, last := tally{counts: map[run]count{}}, 0
	for _, p := range slices.SortedFunc(slices.Values(programs), func(a, b *program) int { return a.voter - b.voter }) {
		if p.voter == 0 {
			continue
		} else if p.voter != last {
			t.voters, last = t.voters+1, p.voter
		}
		for r := range p.runs(length) {
			if n := t.counts[r]; n.last != int32(last) {
				t.counts[r] = count{n.voters + 1, int32(last)}
			}
		}
	}
	return t
}

// share returns how much of the class has a run, besides the two that are being compared.
func (t tally) share(r run) float64 {
	return float64(max(0, t.counts[r].voters-2)) / float64(max(1, t.voters-2))
}

func (c *class) markGiven() {
	type part struct {
		class    int
		language string
	}
	handed, parts := c.starterRuns(starterRun), map[part][]*program{}
	for _, p := range c.programs {
		p.give(starterRun, func(r run) bool { return handed[r] })
		at := part{p.Class, p.Files[0].Language.ID}
		parts[at] = append(parts[at], p)
	}
	markCommon := func(programs []*program, leastVoters int) {
		t := newTally(programs, commonRun)
		for _, p := range programs {
			p.give(commonRun, func(r run) bool { return t.voters >= leastVoters && t.share(r) > 0.5 })
		}
	}
	markCommon(c.programs, 0)
	for _, programs := range parts {
		if len(parts) > 1 {
			markCommon(programs, leastAuthors)
		}
	}
}

func (c *class) starterRuns(length int) map[run]bool {
	handed := map[run]bool{}
	for r := range c.starter.runs(length) {
		handed[r] = true
	}
	return handed
}

// compareBy compares the pairs whose longer program calls for runs of a length.
func (c *class) compareBy(ctx context.Context, length int) error {
	t, handed := newTally(c.programs, length), c.starterRuns(length)
	holders := map[run][]int32{} // the places of the programs so far that have it
	weights, shared := make([]float64, len(c.programs)), make([]float64, len(c.programs))
	bySize := slices.Clone(c.programs)
	slices.SortStableFunc(bySize, func(a, b *program) int { return a.size - b.size })
	for i, p := range bySize {
		if p.runLength() > length && length > shortestRun || ctx.Err() != nil {
			break
		}
		isDue := p.runLength() == length
		clear(shared)
		for _, r := range p.ownRuns(length) {
			if handed[r] {
				continue
			}
			weight, others := 1-t.share(r), holders[r]
			weights[p.place] += weight
			if p.runLength() <= length {
				holders[r] = append(others, int32(p.place))
			}
			if isDue {
				for _, place := range others {
					shared[place] += weight
				}
			}
		}
		if length == shortestRun {
			p.tooLittle = p.size < leastRuns || weights[p.place] < leastWeight
		}
		isAuthor := func(key string) bool { return slices.Contains(p.Authors, key) }
		for _, other := range bySize[:i] {
			if isDue && !slices.ContainsFunc(other.Authors, isAuthor) {
				c.link(p, other, shared[other.place], min(weights[p.place], weights[other.place]))
			}
		}
	}
	return ctx.Err()
}

// link offers a pair to both of its programs, which keep their nearest.
func (c *class) link(a, b *program, shared, weight float64) {
	if a.place > b.place {
		a, b = b, a
	}
	l := link{a: a, b: b, tooLittle: a.tooLittle || b.tooLittle}
	weight = max(weight, leastWeight)
	if l.tooLittle {
		weight *= 2
	}
	l.similarity = math.Round(shared/weight*1000) / 1000
	c.pairs++
	most := max(5, mostPairs/len(c.programs))
	for _, p := range []*program{a, b} {
		at := len(p.nearest)
		for at > 0 && p.nearest[at-1].similarity < l.similarity {
			at--
		}
		if at < most {
			p.nearest = slices.Insert(p.nearest[:min(len(p.nearest), most-1)], at, l)
		}
	}
}
