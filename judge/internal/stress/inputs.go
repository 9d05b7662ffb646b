package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// An origin is how one input is made.
type origin struct {
	seed       uint64
	fromFormat bool
	size       inputspec.Size // for the format
	mode       []string       // the generator's arguments after the seed
}

// tiny reports whether slowness on the input is a fault, even in a brute force.
func (o origin) tiny() bool { return o.fromFormat && max(o.size.Lengths, o.size.Values) <= 2 }

func (o origin) args() []string {
	return append([]string{strconv.FormatUint(o.seed, 10)}, o.mode...)
}

func (o origin) arguments() string {
	if len(o.mode) == 0 {
		return fmt.Sprint("the seed ", o.seed)
	}
	return "the arguments " + strings.Join(o.args(), " ")
}

// inputs turns seeds into inputs.
type inputs struct {
	*Hunt
	// The ways in which the problem's test plan calls its generator, and those
	// of them that give small inputs. Neither is empty.
	modes, smallModes [][]string
}

func newInputs(h *Hunt) *inputs {
	const small = 4 << 10
	in := &inputs{Hunt: h}
	for _, test := range h.tests {
		args := test.Origin.GeneratorArgs
		if h.Generator.Path != h.Problem.Generator.Path || test.Origin.Generator.Exists() || len(args) == 0 ||
			slices.ContainsFunc(in.modes, func(mode []string) bool { return slices.Equal(mode, args[1:]) }) {
			continue
		}
		in.modes = append(in.modes, args[1:])
		if test.Input.Size <= small {
			in.smallModes = append(in.smallModes, args[1:])
		}
	}
	if len(in.modes) == 0 {
		in.modes = [][]string{nil}
	}
	if len(in.smallModes) == 0 {
		in.smallModes = in.modes
	}
	return in
}

func (in *inputs) origin(seed uint64) origin {
	if in.Format != nil && (!in.Generator.Exists() || seed%2 == 1) {
		size := sizeFor(seed)
		size.Lengths, size.Values = min(size.Lengths, in.MaxSize), min(size.Values, in.MaxSize)
		return origin{seed: seed, fromFormat: true, size: size}
	}
	turn := seed
	if in.Format != nil {
		turn /= 2
	}
	// Small inputs are quick, so four in five are small.
	if turn%5 == 4 {
		return origin{seed: seed, mode: in.modes[turn/5%uint64(len(in.modes))]}
	}
	return origin{seed: seed, mode: in.smallModes[(turn-turn/5)%uint64(len(in.smallModes))]}
}

const sizeCycle = 100

// sizeFor grows from tiny to the format's bounds in each hundred seeds, and
// spends most of them where inputs are cheap and a brute force can follow.
func sizeFor(seed uint64) inputspec.Size {
	step := int(seed % sizeCycle)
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

// make returns a valid input.
func (in *inputs) make(ctx context.Context, o origin) (input []byte, err error) {
	maker := "the generator " + in.Generator.Path + ", given " + o.arguments() + ","
	if o.fromFormat {
		maker = fmt.Sprint("the format, with the seed ", o.seed, ",")
		if input, err = in.Format.Generate(o.seed, o.size); err != nil {
			return nil, fmt.Errorf("the input format: %w", err)
		}
	} else if input, err = in.generate(ctx, o); err != nil {
		return nil, err
	}
	for _, validator := range in.Validators {
		if o.fromFormat && validator == in.Format {
			continue
		}
		if err := validator.Validate(bytes.NewReader(input)); err != nil {
			return nil, in.withInput(ctx, fmt.Sprintf("%s made an input that the input format refuses: %v; correct one of the two", maker, err), input)
		}
	}
	err = in.validate(ctx, input, in.model)
	if invalid := new(testset.Invalid); errors.As(err, &invalid) && o.fromFormat {
		return nil, errPassedOver
	} else if errors.As(err, &invalid) {
		return nil, in.withInput(ctx, fmt.Sprintf("%s made an input that is not valid: %v; correct one of the two", maker, err), input)
	}
	return input, err
}

// errPassedOver is for an input that fits the format, but breaks a rule that only
// a validator program knows.
var errPassedOver = errors.New("the input is not valid")

func (in *inputs) generate(ctx context.Context, o origin) ([]byte, error) {
	input, result, err := in.run(ctx, &in.generator, runner.Test{}, 0, in.generator.job.Limits.Output, o.args()...)
	switch {
	case err != nil:
		return nil, err
	case result.Verdict != runner.AC:
		return nil, in.blameGenerator(o, result)
	case len(trimEnd(input)) == 0:
		return nil, fmt.Errorf("the generator %s printed nothing when given %s: it must write one input to standard output", in.Generator.Path, o.arguments())
	}
	return input, nil
}

// checkSeeding warns about a generator whose output does not follow from its seed.
func (h *Hunt) checkSeeding(ctx context.Context) error {
	const seedsToDiffer = 12
	if !h.Generator.Exists() {
		return nil
	}
	h.show(func() string { return "checking the generator" })
	const advice = "seed its random numbers with its first argument"
	for _, mode := range slices.Concat(h.inputs.smallModes, h.inputs.modes) {
		var first []byte
		for i := range uint64(seedsToDiffer + 1) {
			// The first seed comes twice.
			input, err := h.inputs.generate(ctx, origin{seed: h.Seed + max(i, 1) - 1, mode: mode})
			switch {
			case err != nil:
				// The search meets it in its turn, unless a failure comes first.
				return ctx.Err()
			case i == 0:
				first = input
			case bytes.Equal(input, first):
			case i == 1:
				h.warn("the generator %s ignores its seed: it gave two different inputs for one, so a failure cannot be replayed; %s", text.Safe(h.Generator.Path), advice)
				return nil
			default:
				return nil
			}
		}
	}
	h.warn("the generator %s ignores its seed: %d seeds gave the same input; %s", text.Safe(h.Generator.Path), seedsToDiffer, advice)
	return nil
}
