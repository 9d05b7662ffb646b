package loading

import (
	"cmp"

	"cairn/judge/internal/fault"
)

// Places are the [problem.Places] of a layout that has no input spec, for a loader
// to note as it reads. What is not written stays empty.
type Places struct {
	Dir, SettingsFile string
	Time              fault.Place
	Tolerances        map[Tolerance]string // files
}

// A Tolerance is of the Kind "absolute" or "relative". With no Test, it is for all.
type Tolerance struct{ Test, Kind string }

// Settings is the settings file, or else the folder.
func (p *Places) Settings() fault.Place { return fault.Place{File: cmp.Or(p.SettingsFile, p.Dir)} }

// TimeLimit is where the limit is stated.
func (p *Places) TimeLimit() fault.Place { return cmp.Or(p.Time, p.Settings()) }

// InputSpec is the settings, as there is none.
func (p *Places) InputSpec(int) fault.Place { return p.Settings() }

// Group is the settings, as no group has bounds on an input spec.
func (p *Places) Group(string) fault.Place { return p.Settings() }

// Tolerance is the file that states one, or else the folder.
func (p *Places) Tolerance(test, kind string) string {
	return cmp.Or(p.Tolerances[Tolerance{test, kind}], p.Tolerances[Tolerance{Kind: kind}], p.Dir)
}
