package sandbox

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// A procFS reads what /proc says about tasks. It is for one user at a time.
type procFS struct {
	asNobody   bool // programs run as nobody
	workerPeak int64
	buffer     [16 << 10]byte
}

// read returns a task's file, valid until the next read, or nil.
func (p *procFS) read(tid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(tid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := unix.Read(fd, p.buffer[:])
	return p.buffer[:max(n, 0)]
}

// sizeField returns, in bytes, the line "label N kB" of a file.
func sizeField(file []byte, label string) int64 {
	_, rest, _ := bytes.Cut(file, []byte("\n"+label))
	number, _, _ := bytes.Cut(rest, []byte("kB"))
	kib, _ := strconv.ParseInt(string(bytes.TrimSpace(number)), 10, 64)
	return kib << 10
}

type memoryUse struct {
	peak     int64 // the kernel's high-water mark
	resident int64
	private  int64 // the part of resident that no file backs
	unlisted int64 // the part of resident that the kernel does not count as such
	stack    int64 // the most that the first thread's stack has been
}

func (p *procFS) memory(tid int) (memoryUse, bool) {
	status := p.read(tid, "status")
	resident := sizeField(status, "VmRSS:")
	// Swapped pages count, and so do page tables far beyond what the resident
	// pages need: reading untouched memory makes those and nothing else.
	unlisted := sizeField(status, "VmSwap:") + max(0, sizeField(status, "VmPTE:")-resident/128-1<<20)
	use := memoryUse{
		peak:     sizeField(status, "VmHWM:"),
		resident: resident + unlisted,
		private:  sizeField(status, "RssAnon:") + unlisted,
		unlisted: unlisted,
		stack:    sizeField(status, "VmStk:"),
	}
	return use, use.peak > 0
}

// combinedMemory returns what the tasks' processes hold together, counting a
// shared page once.
func (p *procFS) combinedMemory(tids []int) (total int64) {
	defer p.becomeProgramUser()()
	for _, tid := range tids {
		use, _ := p.memory(tid)
		if share := sizeField(p.read(tid, "smaps_rollup"), "Pss:"); share > 0 {
			total += share + use.unlisted
		} else if use, ok := p.memory(tid); ok {
			total += use.resident
		}
	}
	return total
}

// becomeProgramUser lets this thread read a program's private /proc files,
// which a container's root may not, and returns the way back.
func (p *procFS) becomeProgramUser() (restore func()) {
	if !p.asNobody || hasCapabilities(unix.CAP_SYS_PTRACE) {
		return func() {}
	}
	runtime.LockOSThread()
	sets := capabilities()
	group, _ := unix.SetfsgidRetGid(nobody)
	user, _ := unix.SetfsuidRetUid(nobody)
	// The change drops capabilities, and the reader must have any that the program kept.
	unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return func() {
		unix.Setfsuid(user)
		unix.Setfsgid(group)
		runtime.UnlockOSThread()
	}
}

// exceedsWorker reports whether size is clearly more than the worker has ever
// had resident.
func (p *procFS) exceedsWorker(size int64) bool {
	const margin = 2 << 20 // the kernel's counters are approximate
	if size > p.workerPeak+margin {
		use, _ := p.memory(os.Getpid())
		p.workerPeak = max(p.workerPeak, use.peak)
	}
	return size > p.workerPeak+margin
}

// waited returns how long a task has been ready to run without a CPU.
func (p *procFS) waited(tid int) time.Duration {
	fields := bytes.Fields(p.read(tid, "schedstat"))
	if len(fields) < 2 {
		return 0
	}
	nanoseconds, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	return time.Duration(nanoseconds)
}

// openFiles returns the files that a task has open, each once.
func (p *procFS) openFiles(tid int) map[fileID]unix.Stat_t {
	defer p.becomeProgramUser()()
	descriptors := "/proc/" + strconv.Itoa(tid) + "/fd/"
	entries, _ := os.ReadDir(descriptors)
	files := map[fileID]unix.Stat_t{}
	for _, entry := range entries {
		var file unix.Stat_t
		if unix.Stat(descriptors+entry.Name(), &file) == nil {
			files[fileID{file.Dev, file.Ino}] = file
		}
	}
	return files
}

type fileID struct{ device, inode uint64 }

// link returns where a link leads.
func (p *procFS) link(dir int, path string) (string, error) {
	n, err := unix.Readlinkat(dir, path, p.buffer[:])
	return string(p.buffer[:max(n, 0)]), err
}
