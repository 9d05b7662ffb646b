package problem

import "cairn/judge/internal/config"

// Loose describes a problem that has no setter, and is made of what lies beside a source.
type Loose struct {
	// Stated are those of its limits that are no guess.
	Stated config.Limits
	// Folders are where its tests were looked for.
	Folders []string
	// These name a file which says that such a program judges it. Only the user can supply one.
	WantsChecker, WantsInteractor string
}

// AssumesLimits reports whether a limit is a guess, once those given lie over the problem's.
func (p *Problem) AssumesLimits(given config.Limits) bool {
	if p.Loose == nil {
		return false
	}
	stated := given.Over(p.Loose.Stated)
	return stated.Time == 0 || stated.Memory == 0
}
