package sandbox

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// interpret returns a function that runs a filter on a call.
func interpret(t *testing.T, code []bpf.Instruction) func(arch, number uint32, args ...uint64) uint32 {
	machine, err := bpf.NewVM(code)
	if err != nil {
		t.Fatal(err)
	}
	return func(arch, number uint32, args ...uint64) uint32 {
		// The interpreter reads words in network order.
		var call [64]byte
		binary.BigEndian.PutUint32(call[numberOffset:], number)
		binary.BigEndian.PutUint32(call[archOffset:], arch)
		for i, arg := range args {
			binary.BigEndian.PutUint64(call[argsOffset+8*i:], arg<<32|arg>>32)
		}
		action, err := machine.Run(call[:])
		if err != nil {
			t.Fatal(err)
		}
		return uint32(action)
	}
}

func disassemble(filter []unix.SockFilter) (code []bpf.Instruction) {
	for _, i := range filter {
		code = append(code, bpf.RawInstruction{Op: i.Code, Jt: i.Jt, Jf: i.Jf, K: i.K}.Disassemble())
	}
	return code
}

func compiled(t *testing.T, p policy, fallback rule) []bpf.Instruction {
	filter, err := p.compile(fallback)
	if err != nil {
		t.Fatal(err)
	}
	return disassemble(unsafe.Slice(filter.Filter, filter.Len))
}

func TestFilterGivesEveryCallItsOwnRule(t *testing.T) {
	const x32 = 1 << 30
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		level  Isolation
		wanted refusals
	}{{Landlock, refusals{}}, {None, refusals{}}, {Landlock, refusals{true, true}}, {None, refusals{true, true}}} {
		rules, unlisted := policyFor(c.level, c.wanted)
		filter, fallback := interpret(t, compiled(t, rules, unlisted)), interpret(t, assemble(unlisted))
		for number := range uint32(1100) {
			own := fallback
			if r, listed := rules[number]; listed {
				own = interpret(t, assemble(r))
			}
			for range 50 {
				var args [6]uint64
				for i := range args {
					args[i] = random.Uint64() >> random.IntN(80)
				}
				if got, want := filter(auditArch, number, args[:]...), own(auditArch, number, args[:]...); got != want {
					t.Fatalf("call %d%x: got %#x, want %#x", number, args, got, want)
				}
			}
			for _, got := range []uint32{filter(unix.AUDIT_ARCH_I386, number), filter(auditArch, number|x32),
				filter(auditArch, ^number)} {
				if want := fallback(0, 0); got != want {
					t.Fatalf("a foreign call %d: got %#x, want %#x", number, got, want)
				}
			}
		}
	}
}

func TestFilterReadsArguments(t *testing.T) {
	const allowed, failed, asked = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO, unix.SECCOMP_RET_TRACE
	const private = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS
	filter := interpret(t, compiled(t, confiningPolicy(), fails(unix.ENOSYS)))
	for _, call := range []struct {
		number uint32
		args   []uint64
		want   uint32
	}{
		{unix.SYS_MMAP, []uint64{0, largeAllocation - 1, unix.PROT_WRITE, private}, allowed},
		{unix.SYS_MMAP, []uint64{0, largeAllocation, unix.PROT_WRITE, private}, asked | uint32(aboutAllocation)},
		{unix.SYS_MMAP, []uint64{0, 1 << 32, unix.PROT_WRITE, private}, asked | uint32(aboutAllocation)},
		{unix.SYS_MMAP, []uint64{0, 1 << 32, unix.PROT_NONE, private}, allowed},
		{unix.SYS_MMAP, []uint64{0, 1, unix.PROT_READ, unix.MAP_SHARED | unix.MAP_ANONYMOUS},
			asked | uint32(aboutSharedMemory)},
		{unix.SYS_FCNTL, []uint64{0, unix.F_DUPFD}, allowed},
		{unix.SYS_FCNTL, []uint64{0, unix.F_SETFL}, allowed},
		{unix.SYS_FCNTL, []uint64{0, unix.F_SETLK}, failed | uint32(unix.EPERM)},
		{unix.SYS_MADVISE, []uint64{0, 1, unix.MADV_NORMAL}, allowed},
		{unix.SYS_MADVISE, []uint64{0, 1, unix.MADV_WIPEONFORK}, allowed},
		{unix.SYS_MADVISE, []uint64{0, 1, unix.MADV_PAGEOUT}, failed | uint32(unix.EINVAL)},
		{unix.SYS_MADVISE, []uint64{0, 1, 32 + unix.MADV_DONTNEED}, failed | uint32(unix.EINVAL)},
		{unix.SYS_CLONE, []uint64{uint64(unix.SIGCHLD)}, allowed},
		{unix.SYS_CLONE, []uint64{unix.CLONE_UNTRACED}, failed | uint32(unix.EPERM)},
		{unix.SYS_SENDTO, []uint64{3, 1, 1, 0, 0}, allowed},
		{unix.SYS_SENDTO, []uint64{3, 1, 1, 0, 1 << 32}, failed | uint32(unix.EPERM)},
		{unix.SYS_PTRACE, nil, failed | uint32(unix.ENOSYS)},
	} {
		if got := filter(auditArch, call.number, call.args...); got != call.want {
			t.Errorf("call %d%x: got %#x, want %#x", call.number, call.args, got, call.want)
		}
	}
}

func TestRefusalsLetNothingMoreThrough(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	usual := interpret(t, compiled(t, confiningPolicy(), fails(unix.ENOSYS)))
	rules, fallback := policyFor(Namespaces, refusals{true, true})
	narrowed := interpret(t, compiled(t, rules, fallback))
	for number := range uint32(500) {
		for range 100 {
			var args [6]uint64
			for i := range args {
				args[i] = random.Uint64() & random.Uint64() >> random.IntN(70)
			}
			got, was := narrowed(auditArch, number, args[:]...), usual(auditArch, number, args[:]...)
			if got != was && was != unix.SECCOMP_RET_ALLOW {
				t.Fatalf("call %d%x: got %#x in place of %#x", number, args, got, was)
			}
		}
	}
}
