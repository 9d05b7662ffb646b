package search

import (
	"fmt"
	"strconv"
	"strings"

	"cairn/judge/internal/inputspec"
)

// An Origin is where an input comes from: a test, the input spec, or else the generator.
// A seed must keep its origin from one version to the next, as users replay seeds.
type Origin struct {
	Test     string // its name
	Seed     uint64
	FromSpec bool
	Size     inputspec.Size // for the spec
	Mode     []string       // the generator's arguments after the seed
}

// Args returns the generator's arguments.
func (o Origin) Args() []string { return append([]string{strconv.FormatUint(o.Seed, 10)}, o.Mode...) }

// Given words the generator's arguments for a message.
func (o Origin) Given() string {
	if len(o.Mode) == 0 {
		return fmt.Sprint("given the seed ", o.Seed)
	}
	return "given the arguments " + strings.Join(o.Args(), " ")
}

// Origin returns how a seed's input is made. The spec and the generator take turns.
func (in *Inputs) Origin(seed uint64) Origin {
	if in.Spec != nil && (!in.HasGenerator() || seed%2 == 1) {
		size := sizeFor(seed)
		size.Lengths, size.Values = min(size.Lengths, in.MaxSize), min(size.Values, in.MaxSize)
		return Origin{Seed: seed, FromSpec: true, Size: size}
	}
	call := seed
	if in.Spec != nil {
		call /= 2
	}
	// Small inputs are quick, so four in five are small.
	if call%5 == 4 {
		return Origin{Seed: seed, Mode: in.Modes[call/5%uint64(len(in.Modes))]}
	}
	usual := in.UsualModes()
	return Origin{Seed: seed, Mode: usual[(call-call/5)%uint64(len(usual))]}
}

// SizeCycle is the number of seeds in which the spec's inputs grow from tiny to its bounds.
const SizeCycle = 100

// sizeFor spends most of a cycle where inputs are cheap and a brute force can follow.
func sizeFor(seed uint64) inputspec.Size {
	step := int(seed % SizeCycle)
	ramp := step * 29 / 70
	if step >= 90 {
		ramp = min(64+(step-90)*5, inputspec.MaxSize)
	} else if step >= 70 {
		ramp = 30 + (step-70)*3/2
	}
	// Overflow needs only a few large values, and ties need many small ones.
	const few, small = 10, 5
	switch {
	case step > 10 && step%10 == 3:
		return inputspec.Size{Lengths: min(ramp, few), Values: inputspec.MaxSize}
	case step > 10 && step%10 == 8 && step < 90:
		return inputspec.Size{Lengths: min(ramp, few), Values: 25 + step*2/3}
	case step > 40 && step%10 == 5:
		return inputspec.Size{Lengths: ramp, Values: small}
	}
	return inputspec.Size{Lengths: ramp, Values: ramp}
}

// Spread reorders the turns of each cycle, so that a search that gets few still meets all sizes.
func Spread(turn int) int {
	const stride = 37 // has no factor in common with SizeCycle
	return turn - turn%SizeCycle + turn*stride%SizeCycle
}
