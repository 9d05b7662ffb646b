package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"cairn/judge/internal/doctor"
)

// withoutFeatures is the name under which this executable plays a poorer
// machine: "NAME FEATURES PROGRAM ARG..." runs the program under a seccomp
// filter that fails the calls of namespaces, and of landlock if it is listed.
const withoutFeatures = "judge-test-without"

func init() {
	if os.Args[0] != withoutFeatures {
		return
	}
	runtime.LockOSThread()
	err := refuseCalls(strings.Contains(os.Args[1], "landlock"))
	if err == nil {
		err = syscall.Exec(os.Args[2], os.Args[2:], os.Environ())
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(99)
}

func refuseCalls(landlock bool) error {
	const callOffset, firstArgOffset = 0, 16 // in struct seccomp_data
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	unless := func(test uint16, value uint32, skip uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: skip}
	}
	fail := func(errno unix.Errno) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	filter := []unix.SockFilter{
		load(callOffset),
		unless(unix.BPF_JEQ, unix.SYS_UNSHARE, 1), fail(unix.EPERM),
		unless(unix.BPF_JEQ, unix.SYS_CLONE3, 1), fail(unix.ENOSYS),
	}
	if landlock {
		filter = append(filter, unless(unix.BPF_JEQ, unix.SYS_LANDLOCK_CREATE_RULESET, 1), fail(unix.ENOSYS))
	}
	filter = append(filter,
		unless(unix.BPF_JEQ, unix.SYS_CLONE, 3),
		load(firstArgOffset), unless(unix.BPF_JSET, unix.CLONE_NEWUSER|unix.CLONE_NEWNS, 1), fail(unix.EPERM),
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func without(features string, command *exec.Cmd) *exec.Cmd {
	command.Args = append([]string{withoutFeatures, features, command.Path}, command.Args[1:]...)
	return command
}

func TestAutoFallsToLandlock(t *testing.T) {
	t.Parallel()
	need(t, "landlock")
	dir := sumWorkspace(t, nil)
	end := finish(t, without("namespaces", judgeCommand(t, dir, "grade", "--format", "json")))
	if r := end.report(t, 0); r.Isolation != "landlock" || verdictsOf(r) != "AC" || end.stderr != "" {
		t.Errorf("got %+v", end)
	}
	// A level that was asked for is never replaced.
	end = finish(t, without("namespaces",
		judgeCommand(t, dir, "run", "sum", "solutions/alice/sum", "--isolation", "namespaces")))
	if end.status != 2 || end.stdout != "" || !strings.Contains(end.stderr, `"namespaces" is not available`) {
		t.Errorf("got %+v", end)
	}
}

func TestWhereNothingConfines(t *testing.T) {
	t.Parallel()
	dir := sumWorkspace(t, files{
		"config.toml": `languages.own = { extensions = [".own"], run = ["/bin/cat"], sample = "x" }`,
		userConfig: `[languages]
		cpp.tool = ["no-such-compiler"]
		java.tool = ["no-such-compiler"]
		csharp.tool = ["no-such-compiler"]
		javascript.tool = ["no-such-compiler"]
		kotlin.tool = ["no-such-compiler"]
		pypy.tool = ["no-such-compiler"]
		rust.tool = ["no-such-compiler"]`,
	})
	judge := func(args ...string) ending {
		return finish(t, without("namespaces,landlock", judgeCommand(t, dir, append(args, "--format", "json")...)))
	}
	for _, args := range [][]string{
		{"grade"}, {"run", "sum", "solutions/alice/sum"}, {"verify"}, {"stress", "-p", "sum", "solutions/alice/sum"},
		{"export", "sum", "-o", "sum.zip"},
	} {
		end := finish(t, without("namespaces,landlock", judgeCommand(t, dir, args...)))
		if end.status != 2 || end.stdout != "" || !strings.Contains(end.stderr, "add --isolation none") {
			t.Errorf("%s should refuse: %+v", args[0], end)
		}
	}
	end := judge("grade", "--isolation", "none")
	if r := end.report(t, 0); r.Isolation != "none" || len(r.Gaps) == 0 || verdictsOf(r) != "AC" || end.stderr != "" {
		t.Errorf("grade should go on when told to, and say what is not enforced: %+v", end)
	}

	end = judge("doctor")
	var findings doctor.Report
	if err := json.Unmarshal([]byte(end.stdout), &findings); err != nil || end.status != 1 || findings.OK {
		t.Fatalf("doctor should find fault: %+v", end)
	}
	for _, level := range findings.Levels[:2] {
		if level.Available || level.Message == "" || level.Fix == "" {
			t.Errorf("doctor should say why not, and what to do: %+v", level)
		}
	}
	if strings.Contains(end.stdout, `"own"`) {
		t.Error("doctor ran the workspace's command unconfined")
	}

	files{userConfig: `isolation = "none"`}.writeTo(t, dir)
	end = judge("run", "sum", "solutions/alice/sum")
	if r := end.report(t, 0); r.Isolation != "none" || end.stderr != "" {
		t.Errorf("the user's own file should stand for the flag: %+v", end)
	}
}
