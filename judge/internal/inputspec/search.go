package inputspec

import (
	"bytes"
	"context"
	"hash/maphash"

	"cairn/judge/internal/inputspec/internal/num"
)

// Effort is counted in bytes handled, and a call of fails costs callEffort on
// top. The limit ends a search that keeps making slow progress: it allows about
// 16,000 calls on small inputs or 500 on inputs of 2 MB.
const (
	maxEffort  = 1 << 30
	callEffort = 64 << 10
	// leastPatience is how many misses in a row end a quick pass, or any pass over a large input.
	leastPatience = 8
)

// A search holds the smallest failing input so far and rations the calls of fails.
type search struct {
	ctx    context.Context
	fails  func([]byte) bool
	best   []byte
	seed   maphash.Seed
	seen   map[uint64]bool
	effort int
	misses int // offers since the last success or the start of the pass
	wins   int
}

func newSearch(ctx context.Context, input []byte, fails func([]byte) bool) *search {
	s := &search{ctx: ctx, fails: fails, best: input, seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
	s.seen[maphash.Bytes(s.seed, input)] = true
	return s
}

func (s *search) over() bool { return s.effort >= maxEffort || s.ctx.Err() != nil }

// patience is how many misses in a row are worth the time at the current size.
func (s *search) patience() int { return min(max((256<<10)/(len(s.best)+1), leastPatience), 256) }

// tired reports whether the current pass should give way to the next.
func (s *search) tired() bool { return s.misses > 4*s.patience() || s.over() }

// offer makes a copy of candidate the best if it is smaller than current, new,
// valid and failing. Smaller means shorter, or as long and earlier in byte order.
func (s *search) offer(candidate, current []byte, valid func([]byte) bool) bool {
	s.misses++
	s.effort += len(candidate)/2 + 256
	if len(candidate) > len(current) || len(candidate) == len(current) && bytes.Compare(candidate, current) >= 0 {
		return false
	}
	hash := maphash.Bytes(s.seed, candidate)
	if s.seen[hash] {
		return false
	}
	s.seen[hash] = true
	if !valid(candidate) || s.over() {
		return false
	}
	s.effort += len(candidate)/2 + callEffort
	if !s.fails(bytes.Clone(candidate)) {
		return false
	}
	s.best, s.misses = bytes.Clone(candidate), 0
	s.wins++
	return true
}

// dropChunks removes halves of a list, then quarters, and so on down to single
// elements. It leaves a chunk size after patience misses in a row. One element
// that matters among n is isolated in at most 2·log2(n) calls of drop.
func (s *search) dropChunks(patience int, length func() int, drop func(from, to int) bool) {
	for size := length(); size > 0 && !s.over(); {
		size = (min(size, length()) + 1) / 2
		for from, misses := 0, 0; from < length() && misses < patience && !s.over(); {
			to := min(from+size, length())
			if to-from == length() && size > 1 {
				break
			}
			if drop(from, to) {
				misses = 0
			} else {
				from, misses = to, misses+1
			}
		}
		if size == 1 {
			return
		}
	}
}

// descend looks for the least x below start for which try succeeds, given that
// start would. It needs few calls when nothing just below start works, and
// follows faults that need every second or third number.
func (s *search) descend(start num.Int, try func(x num.Int) bool) {
	probes := 2
	if s.patience() > leastPatience {
		probes = 6
	}
	for x := num.Zero; x.Less(start.Min(num.Of(probes))); x = x.Plus(1) {
		if s.over() || try(x) {
			return
		}
	}
	for stride := 1; stride <= 3 && !s.over(); stride++ {
		if next := start.Plus(-stride); !next.Less(num.Of(probes)) && try(next) {
			steps := next.Div(num.Of(stride))
			rest := next.Sub(steps.Mul(num.Of(stride)))
			s.bisect(steps, func(k num.Int) bool { return try(k.Mul(num.Of(stride)).Add(rest)) })
			return
		}
	}
	for _, divisor := range []num.Int{num.Of(10), num.Of(2)} {
		for next := start.Div(divisor); num.Of(probes).Less(next) && !s.over() && try(next); next = start.Div(divisor) {
			start = next
		}
	}
}

// bisect finds where try starts to succeed between zero and good, first by
// number of bits, so that a small answer is cheap however large good is.
func (s *search) bisect(good num.Int, try func(x num.Int) bool) {
	for bad := num.Of(-1); num.One.Less(good.Sub(bad)) && !s.over(); {
		mid := good.Add(bad).Half()
		if low, high := bad.Max(num.Zero).BitLen(), good.BitLen(); high-low > 2 {
			mid = num.Pow2((low + high) / 2)
		}
		if try(mid) {
			good = mid
		} else {
			bad = mid
		}
	}
}
