package sandbox

import (
	"maps"
	"slices"
	"syscall"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// This file compiles a policy into a seccomp filter. The kernel turns the filter
// into machine code again for every run, at a cost that grows with its length. So
// the calls that are simply allowed are bits in a mask, and each action has one
// instruction that all its rules share.

// An assembly is a filter, written from its last instruction to its first, as
// jumps go only forwards.
type assembly struct {
	reversed []bpf.Instruction
	actions  map[uint32]label
}

// A label is an index in assembly.reversed.
type label int

// before puts instructions in front of all so far, and returns where they start.
func (a *assembly) before(instructions ...bpf.Instruction) label {
	for _, instruction := range slices.Backward(instructions) {
		a.reversed = append(a.reversed, instruction)
	}
	return label(len(a.reversed) - 1)
}

func (a *assembly) branch(test bpf.JumpTest, value uint32, then, otherwise label) label {
	distance := func(to label) uint8 {
		skipped := len(a.reversed) - 1 - int(to)
		if skipped > 255 {
			panic("sandbox: a seccomp jump is too long")
		}
		return uint8(skipped)
	}
	return a.before(bpf.JumpIf{Cond: test, Val: value, SkipTrue: distance(then), SkipFalse: distance(otherwise)})
}

// A rule adds code that ends by returning a seccomp action.
type rule func(*assembly) label

var (
	allow   = returns(unix.SECCOMP_RET_ALLOW)
	refuse  = fails(unix.EPERM)
	pretend = fails(0) // report success and do nothing
)

func fails(errno syscall.Errno) rule { return returns(unix.SECCOMP_RET_ERRNO | uint32(errno)) }
func ask(q question) rule            { return returns(unix.SECCOMP_RET_TRACE | uint32(q)) }

func returns(action uint32) rule {
	return func(a *assembly) label {
		if _, written := a.actions[action]; !written {
			a.actions[action] = a.before(bpf.RetConstant{Val: action})
		}
		return a.actions[action]
	}
}

// whereAllowed is r, but for the calls that r allows, which go on to then.
func whereAllowed(r, then rule) rule {
	return func(a *assembly) label {
		allowed, replacement := allow(a), then(a)
		a.actions[unix.SECCOMP_RET_ALLOW] = replacement
		start := r(a)
		a.actions[unix.SECCOMP_RET_ALLOW] = allowed
		return start
	}
}

// A condition adds code that goes on at one of two labels.
type condition func(a *assembly, then, otherwise label) label

func when(holds condition, then, otherwise rule) rule {
	return func(a *assembly) label { return holds(a, then(a), otherwise(a)) }
}

// Offsets in struct seccomp_data, on a little-endian machine.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

func load(offset int) bpf.Instruction { return bpf.LoadAbsolute{Off: uint32(offset), Size: 4} }

// argIs tests the low half of an argument, which is all that the kernel reads
// of an int.
func argIs(index int, values ...uint32) condition {
	return oneOf(values, load(argsOffset+8*index))
}

func maskedArgIs(index int, mask uint32, values ...uint32) condition {
	return oneOf(values, load(argsOffset+8*index), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: mask})
}

func oneOf(values []uint32, fetch ...bpf.Instruction) condition {
	return func(a *assembly, then, otherwise label) label {
		for _, value := range values {
			otherwise = a.branch(bpf.JumpEqual, value, then, otherwise)
		}
		return a.before(fetch...)
	}
}

// argAmong is argIs for many values, all below 32.
func argAmong(index int, values ...uint32) condition {
	var mask uint32
	for _, value := range values {
		mask |= 1 << value
	}
	return func(a *assembly, then, otherwise label) label {
		a.branch(bpf.JumpBitsSet, mask, then, otherwise)
		small := a.before(bpf.TAX{}, bpf.LoadConstant{Dst: bpf.RegA, Val: 1}, bpf.ALUOpX{Op: bpf.ALUOpShiftLeft})
		a.branch(bpf.JumpGreaterOrEqual, 32, otherwise, small)
		return a.before(load(argsOffset + 8*index))
	}
}

// argBelow tests a whole 64-bit argument.
func argBelow(index int, bound uint32) condition {
	return func(a *assembly, then, otherwise label) label {
		a.branch(bpf.JumpGreaterOrEqual, bound, otherwise, then)
		a.branch(bpf.JumpEqual, 0, a.before(load(argsOffset+8*index)), otherwise)
		return a.before(load(argsOffset + 8*index + 4))
	}
}

// A policy gives the rule for each system call, by number.
type policy map[uint32]rule

func (p policy) set(r rule, numbers ...uint32) {
	for _, number := range numbers {
		p[number] = r
	}
}

// compile returns the filter. Unlisted calls, and all those of another
// architecture (32-bit and x32 included), get the fallback.
func (p policy) compile(fallback rule) (*unix.SockFprog, error) {
	isNative := oneOf([]uint32{auditArch}, load(archOffset))
	raw, err := bpf.Assemble(assemble(when(isNative, p.dispatch(fallback), fallback)))
	if err != nil {
		return nil, err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, instruction := range raw {
		filter[i] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	return &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}, nil
}

func assemble(r rule) []bpf.Instruction {
	a := &assembly{actions: map[uint32]label{}}
	start := r(a)
	code := a.reversed[:start+1]
	slices.Reverse(code)
	return code
}

// dispatch returns the rule that picks a call's own by its number.
func (p policy) dispatch(fallback rule) rule {
	return func(a *assembly) label {
		allowed, next := allow(a), fallback(a)
		masks, starts := map[uint32]uint32{}, map[uint32]label{}
		for _, number := range slices.Sorted(maps.Keys(p)) {
			starts[number] = p[number](a)
			if starts[number] == allowed {
				masks[number/32] |= 1 << (number % 32)
			} else {
				next = a.branch(bpf.JumpEqual, number, starts[number], next)
			}
		}
		if len(masks) == 0 {
			return a.before(load(numberOffset))
		}
		others := a.before(load(numberOffset))

		// X holds the number's bit, and A the index of its mask.
		next = others
		for _, index := range slices.Backward(slices.Sorted(maps.Keys(masks))) {
			a.branch(bpf.JumpBitsSet, masks[index], allowed, others)
			next = a.branch(bpf.JumpEqual, index, a.before(bpf.TXA{}), next)
		}
		next = a.before(
			bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: 31}, bpf.TAX{},
			bpf.LoadConstant{Dst: bpf.RegA, Val: 1}, bpf.ALUOpX{Op: bpf.ALUOpShiftLeft}, bpf.TAX{},
			load(numberOffset), bpf.ALUOpConstant{Op: bpf.ALUOpShiftRight, Val: 5})

		// The kernel skips the filter for a call that comparisons alone allow.
		for _, frequent := range []uint32{unix.SYS_READ, unix.SYS_WRITE} {
			if start, listed := starts[frequent]; listed {
				next = a.branch(bpf.JumpEqual, frequent, start, next)
			}
		}
		return a.before(load(numberOffset))
	}
}
