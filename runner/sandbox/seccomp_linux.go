package sandbox

import (
	"maps"
	"slices"
	"syscall"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// This file compiles a policy into a seccomp filter. The kernel compiles the
// filter again for every run, so it is kept short: a binary search over ranges
// of call numbers.

// A rule is code that ends by returning a seccomp action.
type rule []bpf.Instruction

var (
	allow   = rule{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	refuse  = fails(unix.EPERM)
	pretend = fails(0) // report success and do nothing
)

func fails(errno syscall.Errno) rule {
	return rule{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
}

func ask(q question) rule {
	return rule{bpf.RetConstant{Val: unix.SECCOMP_RET_TRACE | uint32(q)}}
}

// A condition is code that falls through when it holds, and otherwise skips
// the given number of instructions past its end.
type condition func(skip int) []bpf.Instruction

func when(holds condition, then, otherwise rule) rule {
	return slices.Concat(rule(holds(len(then))), then, otherwise)
}

// Offsets in struct seccomp_data, on a little-endian machine.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

func load(offset int) bpf.Instruction { return bpf.LoadAbsolute{Off: uint32(offset), Size: 4} }

func distance(instructions int) uint8 {
	if instructions > 255 {
		panic("sandbox: a seccomp jump is too long")
	}
	return uint8(instructions)
}

// argIs tests the low half of an argument, which is all that the kernel reads
// of an int.
func argIs(index int, values ...uint32) condition {
	return oneOf(values, load(argsOffset+8*index))
}

func maskedArgIs(index int, mask uint32, values ...uint32) condition {
	return oneOf(values, load(argsOffset+8*index), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: mask})
}

func oneOf(values []uint32, fetch ...bpf.Instruction) condition {
	return func(skip int) []bpf.Instruction {
		code := slices.Clone(fetch)
		for i, value := range values {
			jump := bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipTrue: distance(len(values) - 1 - i)}
			if i == len(values)-1 {
				jump.SkipFalse = distance(skip)
			}
			code = append(code, jump)
		}
		return code
	}
}

// argBelow tests a whole 64-bit argument.
func argBelow(index int, bound uint32) condition {
	return func(skip int) []bpf.Instruction {
		return []bpf.Instruction{
			load(argsOffset + 8*index + 4),
			bpf.JumpIf{Cond: bpf.JumpEqual, Val: 0, SkipFalse: distance(skip + 2)},
			load(argsOffset + 8*index),
			bpf.JumpIf{Cond: bpf.JumpGreaterOrEqual, Val: bound, SkipTrue: distance(skip)},
		}
	}
}

// A policy gives the rule for each system call, by number.
type policy map[uint32]rule

func (p policy) set(r rule, numbers ...uint32) {
	for _, number := range numbers {
		p[number] = r
	}
}

// A span is the call numbers from first up to the next span's first.
type span struct {
	first uint32
	rule  rule
}

// compile returns the filter. Unlisted calls, and all those of another
// architecture (32-bit and x32 included), get the fallback.
func (p policy) compile(fallback rule) (*unix.SockFprog, error) {
	var spans []span
	for number := range slices.Max(slices.Collect(maps.Keys(p))) + 2 {
		r, listed := p[number]
		if !listed {
			r = fallback
		}
		if len(spans) == 0 || !slices.Equal(spans[len(spans)-1].rule, r) {
			spans = append(spans, span{number, r})
		}
	}
	raw, err := bpf.Assemble(slices.Concat(
		rule{load(archOffset), bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: distance(len(fallback))}},
		fallback, rule{load(numberOffset)}, search(spans)))
	if err != nil {
		return nil, err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, instruction := range raw {
		filter[i] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	return &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}, nil
}

func search(spans []span) rule {
	if len(spans) == 1 {
		return spans[0].rule
	}
	middle := len(spans) / 2
	below := search(spans[:middle])
	jump := bpf.JumpIf{Cond: bpf.JumpGreaterOrEqual, Val: spans[middle].first, SkipTrue: distance(len(below))}
	return slices.Concat(rule{jump}, below, search(spans[middle:]))
}
