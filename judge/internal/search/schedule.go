package search

import (
	"fmt"
	"strings"

	"cairn/judge/internal/inputspec"
)

// An Origin is where an input comes from: a test, the input spec, or else a generator.
// A seed must keep its origin from one version to the next, as users replay seeds.
type Origin struct {
	Test     string // its name
	Seed     uint64
	FromSpec bool
	Worst    bool           // it is one of the spec's worst inputs
	Size     inputspec.Size // for the spec
	Mode     Mode           // for a generator
}

// Args returns the generator's arguments.
func (o Origin) Args() []string { return o.Mode.Generator.Args(o.Seed, o.Mode.Args) }

// Given words the generator's arguments for a message.
func (o Origin) Given() string {
	if len(o.Mode.Args) == 0 {
		return fmt.Sprint("given the seed ", o.Seed)
	}
	return "given the arguments " + strings.Join(o.Args(), " ")
}

// Origin returns how a seed's input is made. The spec and the generator take turns.
func (in *Inputs) Origin(seed uint64) Origin {
	if in.Spec != nil && isWorst(seed) {
		size := inputspec.Size{Lengths: in.MaxSize, Values: in.MaxSize}
		return Origin{Seed: seed, FromSpec: true, Worst: true, Size: size}
	}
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

// The spec's worst inputs have seeds of their own, so that one replays whatever the other flags are.
const firstWorst, worstSeeds = 9_000_000_001, 1_000_000_000 - 1

func isWorst(seed uint64) bool { return seed >= firstWorst && seed-firstWorst < worstSeeds }

// HuntingSeed returns the seed of a turn in a search for crashes and overruns. The seeds count up from
// first, with a worst input after each until all shapes have come twice, and then in one turn of ten.
func HuntingSeed(first uint64, turn int) uint64 {
	const early = 2 * inputspec.WorstShapes
	worstBefore := func(turn int) uint64 { return uint64(min(turn/2, early) + max(turn-2*early, 0)/10) }
	switch {
	case isWorst(first):
		return first + uint64(turn)
	case worstBefore(turn+1) > worstBefore(turn):
		return firstWorst + (max(first, 1)-1+worstBefore(turn))%worstSeeds
	}
	return first + uint64(turn) - worstBefore(turn)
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
