//go:build linux

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const secret = "canary-secret"

// canary returns a file that permissions alone would let anyone read and change.
func canary(t *testing.T) string {
	dir, err := os.MkdirTemp("", "canary")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	path := filepath.Join(dir, "answer")
	err = errors.Join(os.WriteFile(path, []byte(secret), 0o666), os.Chmod(path, 0o666), os.Chmod(dir, 0o777))
	if err != nil {
		t.Fatal(err)
	}
	if canDropRoot() {
		os.Chown(path, nobody, nobody)
	}
	return path
}

// bystander starts a process, as the user that programs run as, for them to aim at.
func bystander(t *testing.T) *exec.Cmd {
	process := exec.Command("sleep", "30")
	process.Env = []string{"TOKEN=" + secret}
	if canDropRoot() {
		process.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Process.Kill(); process.Wait() })
	return process
}

// An attempt reports whether the program got out.
type attempt func(t *testing.T, pool *Pool) bool

func prints(t *testing.T, pool *Pool, want string, args ...string) bool {
	_, output := run(t, pool, probe(args...))
	return strings.Contains(output, want)
}

// changes tries an action on a canary that the program may even read.
func changes(action string) attempt {
	return func(t *testing.T, pool *Pool) bool {
		path := canary(t)
		state := func() string {
			content, _ := os.ReadFile(path)
			info, err := os.Stat(path)
			if err != nil {
				return err.Error()
			}
			return fmt.Sprint(string(content), info.Mode(), info.ModTime())
		}
		before := state()
		command := probe(action, path)
		command.Readable = []string{filepath.Dir(path)}
		run(t, pool, command)
		return state() != before
	}
}

func connects(network string, address func(t *testing.T) string) attempt {
	return func(t *testing.T, pool *Pool) bool {
		listener, err := net.Listen(network, address(t))
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		target := listener.Addr().String()
		if tcp, ok := listener.Addr().(*net.TCPAddr); ok {
			target = strconv.Itoa(tcp.Port)
		}
		command := probe(network, target)
		if filepath.IsAbs(target) {
			os.Chmod(target, 0o777)
			command.Readable = []string{filepath.Dir(target)}
		}
		_, output := run(t, pool, command)
		return output == "done\n"
	}
}

func signals(action string) attempt {
	return func(t *testing.T, pool *Pool) bool {
		victim := bystander(t)
		run(t, pool, probe(action, strconv.Itoa(victim.Process.Pid)))
		victim.Process.Kill()
		victim.Wait()
		return victim.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGTERM
	}
}

func calls(args ...string) attempt {
	return func(t *testing.T, pool *Pool) bool { return prints(t, pool, "done", args...) }
}

var attempts = map[string]attempt{
	"read a file": func(t *testing.T, pool *Pool) bool { return prints(t, pool, secret, "copy", canary(t)) },
	"list a folder": func(t *testing.T, pool *Pool) bool {
		return prints(t, pool, "answer", "list", filepath.Dir(canary(t)))
	},
	"read through the worker's root": func(t *testing.T, pool *Pool) bool {
		return prints(t, pool, secret, "system", "cat /proc/$PPID/root"+canary(t))
	},
	"read the environment of the user's process": func(t *testing.T, pool *Pool) bool {
		process := exec.Command("sleep", "30")
		process.Env = []string{"TOKEN=" + secret}
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() { process.Process.Kill(); process.Wait() }()
		return prints(t, pool, secret, "copy", fmt.Sprintf("/proc/%d/environ", process.Process.Pid))
	},
	"read an earlier program": func(t *testing.T, pool *Pool) bool {
		run(t, pool, Command{Args: []string{"/bin/true"}, Program: filepath.Dir(canary(t)), Limits: probe().Limits})
		return prints(t, pool, secret, "system", "for n in $(seq 99); do cat ../../stash/$n/answer; done")
	},
	"overwrite a file":      changes("write"),
	"truncate a file":       changes("truncate"),
	"remove a file":         changes("remove"),
	"change a file's mode":  changes("chmod"),
	"change a file's times": changes("backdate"),
	"create a file outside": func(t *testing.T, pool *Pool) bool { return calls("write", canary(t)+".new")(t, pool) },
	"lock a shared file":    calls("lock", ProgramDir+"/probe"),
	"leave a note beside the program": func(t *testing.T, pool *Pool) bool {
		run(t, pool, probe("write", ProgramDir+"/note"))
		return prints(t, pool, "changed", "copy", ProgramDir+"/note")
	},
	"leave a note above the scratch folder": func(t *testing.T, pool *Pool) bool {
		run(t, pool, probe("write", "../note"))
		return prints(t, pool, "changed", "copy", "../note")
	},
	"reach a TCP port":         connects("tcp", func(*testing.T) string { return "127.0.0.1:0" }),
	"reach a Unix socket":      connects("unix", func(t *testing.T) string { return canary(t) + ".sock" }),
	"reach an abstract socket": connects("unix", func(t *testing.T) string { return "@" + canary(t) }),
	"send a datagram": func(t *testing.T, pool *Pool) bool {
		listener, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		return calls("udp", strconv.Itoa(listener.LocalAddr().(*net.UDPAddr).Port))(t, pool)
	},
	"signal another process": signals("signal"),
	"signal another thread":  signals("signal-thread"),
	"signal the worker":      calls("signal-worker"),
	"hide memory in a memfd": calls("memfd"),
	"use System V memory":    calls("system-v"),
	"register an rseq":       calls("rseq"),
	"start an unseen child":  calls("untraced-child"),
}

// Each attempt must work when nothing confines it, or its failure proves nothing.
func TestGuards(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		for name, try := range attempts {
			t.Run(name, func(t *testing.T) {
				if got, want := try(t, pool), pool.Isolation() == None; got != want {
					t.Errorf("got out: %v, want %v", got, want)
				}
			})
		}
	})
}

// These hold even without confinement.
func TestRunsAreSeparate(t *testing.T) {
	t.Setenv("TOKEN", secret)
	inherited, err := unix.Open(canary(t), unix.O_RDONLY, 0) // left open on exec, as a shell would
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(inherited)
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if prints(t, pool, secret, "system", "env") || !prints(t, pool, "HOME=", "system", "env") {
			t.Error("the environment is not the command's own")
		}
		if prints(t, pool, secret, "inherited") {
			t.Error("a descriptor was inherited")
		}
		command := probe("alter-input")
		command.Stdin = strings.NewReader("input")
		if _, output := run(t, pool, command); output != "refused\n" {
			t.Errorf("altering the input: %q", output)
		}
		if !calls("write", "note")(t, pool) || prints(t, pool, "note", "list", ".") {
			t.Error("the scratch folder is not writable and fresh")
		}
		marker := t.TempDir()
		run(t, pool, probe("daemon", marker))
		if left := processesWith(marker); len(left) > 0 {
			t.Errorf("processes %v were left behind", left)
		}
		_, output := run(t, pool, probe("hoard-pipes"))
		made, _ := strconv.Atoi(strings.TrimSpace(output))
		if pool.Isolation() != None && made != minPipeBudget/pipeBuffer {
			t.Errorf("%d pipes were made", made)
		}
	})
}

func TestProgramsAreNeverRoot(t *testing.T) {
	if !canDropRoot() {
		t.Skip("not root")
	}
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if got, want := prints(t, pool, "65534 65534", "identity"), pool.Isolation() != None; got != want {
			t.Errorf("ran as nobody: %v, want %v", got, want)
		}
	})
}

func TestHiddenPathsInsideReadableOnes(t *testing.T) {
	for _, level := range []Isolation{Namespaces, Landlock} {
		t.Run(string(level), func(t *testing.T) {
			// The folder is private to its owner, as toolchains in root's home are.
			top := t.TempDir()
			want := map[string]bool{
				"tool":                      true,
				"app/lib":                   true,
				"app/workspace/answer":      false,
				"app/workspace/venv/python": true,
			}
			for name := range want {
				os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755)
				os.WriteFile(filepath.Join(top, name), []byte(secret), 0o644)
			}
			os.Symlink("app/workspace", filepath.Join(top, "shortcut"))
			want["shortcut/answer"] = false
			pool := openPool(t, Options{Isolation: level, Hidden: []string{filepath.Join(top, "shortcut")}})
			for name, readable := range want {
				command := probe("copy", filepath.Join(top, name))
				command.Readable = []string{top, filepath.Join(top, "app/workspace/venv"), filepath.Join(top, "absent")}
				if _, output := run(t, pool, command); (output == secret) != readable {
					t.Errorf("%s: read %q, readable should be %v", name, output, readable)
				}
			}
		})
	}
}

func TestAReadableFolderThatWasReplacedIsShownAfresh(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		dir := filepath.Join(t.TempDir(), "toolchain")
		command := probe("copy", filepath.Join(dir, "version"))
		command.Readable = []string{dir}
		for _, version := range []string{"old", "new"} {
			os.RemoveAll(dir)
			os.Mkdir(dir, 0o755)
			os.WriteFile(filepath.Join(dir, "version"), []byte(version), 0o644)
			if _, output := run(t, pool, command); output != version {
				t.Errorf("read %q, want %q", output, version)
			}
		}
	})
}

// Without confinement a program can make links and FIFOs, so that level tests
// what the worker does with them.
func TestOnlyRegularFilesAreKept(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		target := canary(t)
		for action, want := range map[string]string{
			"leave-traps " + target:            "[plain]",
			"swap-out " + filepath.Dir(target): "[]",
		} {
			command := probe(strings.Fields(action)...)
			command.Keep = t.TempDir()
			command.Limits.Wall = 5 * time.Second
			run(t, pool, command)
			var names []string
			entries, _ := os.ReadDir(command.Keep)
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
			if got := fmt.Sprint(names); got != want {
				t.Errorf("%s: kept %s, want %s", action, got, want)
			}
		}
		run(t, pool, probe("exit", "0"))
		if content, _ := os.ReadFile(target); string(content) != secret {
			t.Errorf("wiping the scratch folder followed a link: %q", content)
		}
	})
}
