package doctor

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// probeName is the name under which the judge's own executable plays an
// untrusted program, so that trying the guards needs no compiler.
const probeName = "cairn-doctor-probe"

// escaped is what a probe prints when its attempt worked.
const escaped = "escaped"

func init() {
	if len(os.Args) != 3 || filepath.Base(os.Args[0]) != probeName {
		return
	}
	if attempt(os.Args[1], os.Args[2]) == nil {
		fmt.Print(escaped)
	}
	os.Exit(0)
}

func installProbe(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	image, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, probeName), image, 0o755)
}

// attempt does one thing that a guard should stop. Each is bounded, in case
// nothing does.
func attempt(action, target string) (err error) {
	const mebibyte = 1 << 20
	switch action {
	case "nothing":
	case "read":
		_, err = os.ReadFile(target)
	case "measure":
		_, err = os.Stat(target)
	case "write":
		err = os.WriteFile(target, []byte("changed"), 0o666)
	case "connect":
		_, err = net.DialTimeout("tcp", target, time.Second)
	case "signal":
		pid, _ := strconv.Atoi(target)
		err = syscall.Kill(pid, 0)
	case "detach":
		child := exec.Command(os.Args[0], "sleep", target)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		err = child.Start()
	case "sleep":
		time.Sleep(3 * time.Second)
	case "compute":
		for began := time.Now(); time.Since(began) < 10*time.Second; {
			runtime.Gosched()
		}
	case "allocate":
		memory := make([]byte, 256*mebibyte)
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		time.Sleep(time.Second)
	case "print":
		_, err = os.Stdout.Write(make([]byte, 16*mebibyte))
	case "fill":
		err = os.WriteFile("large", make([]byte, 16*mebibyte), 0o666)
	case "multiply":
		for range 100 {
			go func() {
				runtime.LockOSThread()
				time.Sleep(time.Second)
			}()
		}
		time.Sleep(time.Second)
	}
	return err
}
