package config

import (
	"cmp"
	"fmt"
	"strconv"
)

// Scoring says how a problem's tests become a score. A zero field is not set.
type Scoring struct {
	Mode  ScoringMode `toml:"mode"`
	Total Points      `toml:"total"`
	// Weight multiplies the score in a contestant's total.
	Weight *Weight `toml:"weight"`
}

// Over returns s, with base's value wherever s has none.
func (s Scoring) Over(base Scoring) Scoring {
	return Scoring{
		Mode:   cmp.Or(s.Mode, base.Mode),
		Total:  cmp.Or(s.Total, base.Total),
		Weight: cmp.Or(s.Weight, base.Weight),
	}
}

// A ScoringMode says what a submission gets when it fails some tests.
type ScoringMode string

// The scoring modes.
const (
	AllOrNothing ScoringMode = "all"
	Share        ScoringMode = "share"
)

// Set reads a command-line value.
func (m *ScoringMode) Set(text string) error {
	*m = ScoringMode(text)
	if *m != AllOrNothing && *m != Share {
		return fmt.Errorf(`unknown mode %q: use "all" (all or nothing) or "share" (the share of tests passed)`, text)
	}
	return nil
}

// UnmarshalTOML refuses an unknown mode.
func (m *ScoringMode) UnmarshalTOML(value any) error { return m.Set(fmt.Sprint(value)) }

// Type names the value in help.
func (ScoringMode) Type() string { return "mode" }

func (m ScoringMode) String() string { return string(m) }

// Points are a positive score.
type Points float64

// UnmarshalTOML refuses zero, which would otherwise read as "not set".
func (p *Points) UnmarshalTOML(value any) error {
	number, _ := value.(float64)
	if whole, ok := value.(int64); ok {
		number = float64(whole)
	}
	if !(number > 0 && number <= 1e9) {
		return fmt.Errorf("%#v is not a positive number of points: write it like 100", value)
	}
	*p = Points(number)
	return nil
}

// A Weight is zero or more.
type Weight float64

// Set reads a command-line value.
func (w *Weight) Set(text string) error {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(number >= 0 && number <= 1e9) {
		return fmt.Errorf("%q is not a weight: write a number from 0 up, like 2 or 0.25", text)
	}
	*w = Weight(max(number, 0)) // not -0
	return nil
}

// UnmarshalTOML refuses what is not a weight.
func (w *Weight) UnmarshalTOML(value any) error { return w.Set(fmt.Sprint(value)) }
