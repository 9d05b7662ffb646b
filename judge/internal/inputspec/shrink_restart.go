package inputspec

import (
	"bytes"

	"cairn/judge/internal/inputspec/internal/num"
)

// Some faults rest on a coincidence, such as an exclusive or of 999 values
// being zero, that almost every edit destroys. Meeting the same coincidence
// again in a small random input is far likelier than preserving it.

const (
	longInput      = 128 // bytes
	maxRestartRoom = 8 << 10
)

func (s *shrinker) restartIfLong() {
	for wins := -1; len(s.best) > longInput && s.wins > wins; {
		wins = s.wins
		if s.restart(); s.wins > wins {
			s.cutQuickly()
		}
	}
}

// restart offers generated inputs until one fails. A long input may give way to
// one with more cases, as more cases give more chances and are easy to cut.
func (s *shrinker) restart() {
	long := len(s.best) > longInput
	tries, sizes := 40, 20
	if long {
		tries, sizes = 150, MaxSize
	}
	for i := 0; i < tries && s.mayRestart && !s.over(); i++ {
		s.restarts++
		size := Size{}.plus(i * sizes / tries)
		if size.Values >= 30 && i%8 == 0 {
			size = Size{Lengths: size.Lengths / 10, Values: MaxSize}
		}
		g := newGenerator(s.format, s.restarts, size)
		g.room = num.Of(min(len(s.best), maxRestartRoom))
		ok := g.attempt(size)
		s.effort += g.work
		if len(g.out) > 4*maxRestartRoom || g.work > maxWork/100 {
			s.mayRestart = false // the format has no small inputs to offer
		}
		if ok && (long || bytes.Count(g.out, []byte("\n")) <= bytes.Count(s.current, []byte("\n"))) && s.adopt(g.out) {
			return
		}
	}
	// A vain search for a long input is not repeated in every round.
	s.mayRestart = s.mayRestart && !long
}
