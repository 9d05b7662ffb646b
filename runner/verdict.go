package runner

import (
	"fmt"
	"slices"
)

// A Verdict is the judgement on a test or a submission. Its zero value is JE,
// so a result that was never filled in cannot pass for an accepted one.
type Verdict uint8

// The verdicts.
const (
	JE  Verdict = iota // the judge or the problem failed
	AC                 // accepted
	WA                 // wrong answer
	TLE                // time limit exceeded
	MLE                // memory limit exceeded
	OLE                // output limit exceeded
	RE                 // run-time error
	CE                 // compile error
)

var verdictNames = []string{JE: "JE", AC: "AC", WA: "WA", TLE: "TLE", MLE: "MLE", OLE: "OLE", RE: "RE", CE: "CE"}

// String returns the verdict's abbreviation, such as "AC".
func (v Verdict) String() string {
	if int(v) >= len(verdictNames) {
		return fmt.Sprintf("Verdict(%d)", v)
	}
	return verdictNames[v]
}

// MarshalText returns the verdict's abbreviation.
func (v Verdict) MarshalText() ([]byte, error) {
	if int(v) >= len(verdictNames) {
		return nil, fmt.Errorf("unknown verdict %d", v)
	}
	return []byte(verdictNames[v]), nil
}

// UnmarshalText reads a verdict's abbreviation.
func (v *Verdict) UnmarshalText(text []byte) error {
	index := slices.Index(verdictNames, string(text))
	if index < 0 {
		return fmt.Errorf("unknown verdict %q", text)
	}
	*v = Verdict(index)
	return nil
}
