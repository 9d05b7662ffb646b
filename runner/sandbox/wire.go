package sandbox

import (
	"bytes"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// setup is the first message to a worker.
type setup struct {
	Isolation Isolation
	Hidden    []string
	TempDirs  []string // where the worker may make its folder, best first
	DropRoot  bool     // programs run as nobody
	Portable  bool
}

func newSetup(level Isolation, hidden []string, portable bool) setup {
	temp, _ := filepath.Abs(os.TempDir())
	if home, err := os.UserHomeDir(); err == nil {
		hidden = append(hidden, home)
	}
	return setup{
		Isolation: level,
		Hidden:    hidden,
		TempDirs:  []string{temp, "/tmp", "/var/tmp", "/dev/shm"},
		DropRoot:  level != None && canDropRoot(),
		Portable:  portable,
	}
}

// greeting answers setup.
type greeting struct {
	Gaps []string
	Err  string
}

// maxNamedFiles bounds Command.Data and Command.Collect, which travel as descriptors.
const maxNamedFiles = 8

// request asks for one run. Its standard input, output and error travel with it,
// followed by a descriptor for each of Data.
type request struct {
	ID                  uint64
	Args, Env, Readable []string
	Program, Keep       string
	KeepAlways          bool
	Data, Collect       []string
	Files               map[string]string
	Limits              Limits
	Refusals            refusals
	Snapshot            *Snapshot

	toKeep bool // it is the worker's own, for a snapshot's start-up
}

// moreArgs returns those that follow the snapshot's own.
func (r *request) moreArgs() []string { return r.Args[len(r.Snapshot.Args):] }

// refusals are the calls that a command wants to fail, which others may make.
type refusals struct{ Threads, Writes bool }

// reply answers request. A descriptor for each of Collected travels with it.
type reply struct {
	Result        Result
	Collected     []string
	Cancelled     bool
	Err           string
	NotExecutable bool
}

// A wire carries messages and descriptors over a blocking Unix socket.
type wire struct {
	fd       int
	outgoing bytes.Buffer
	encoder  *gob.Encoder
	decoder  *gob.Decoder
	control  []byte
	received []int
}

func newWire(fd int) *wire {
	w := &wire{fd: fd, control: make([]byte, unix.CmsgSpace((3+maxNamedFiles)*4))}
	w.encoder = gob.NewEncoder(&w.outgoing)
	w.decoder = gob.NewDecoder(w)
	return w
}

func (w *wire) send(message any, fds ...int) error {
	w.outgoing.Reset()
	if err := w.encoder.Encode(message); err != nil {
		return err
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	for data := w.outgoing.Bytes(); len(data) > 0; {
		n, err := unix.SendmsgN(w.fd, data, rights, nil, 0)
		if err == unix.EINTR {
			continue
		}
		if err != nil {
			return err
		}
		data, rights = data[n:], nil
	}
	return nil
}

// receive decodes the next message and returns the descriptors sent with it.
func (w *wire) receive(message any) ([]int, error) {
	w.received = nil
	err := w.decoder.Decode(message)
	return w.received, err
}

// Read feeds the decoder and sets descriptors aside.
func (w *wire) Read(p []byte) (int, error) {
	n, controlLen, _, _, err := unix.Recvmsg(w.fd, p, w.control, 0)
	for err == unix.EINTR {
		n, controlLen, _, _, err = unix.Recvmsg(w.fd, p, w.control, 0)
	}
	if err != nil {
		return 0, err
	}
	if n == 0 {
		return 0, io.EOF
	}
	messages, err := unix.ParseSocketControlMessage(w.control[:controlLen])
	if err != nil {
		return 0, err
	}
	for i := range messages {
		fds, err := unix.ParseUnixRights(&messages[i])
		if err != nil {
			return 0, err
		}
		for _, fd := range fds {
			unix.CloseOnExec(fd)
		}
		w.received = append(w.received, fds...)
	}
	return n, nil
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		unix.Close(fd)
	}
}

func asFiles(fds []int) (files []*os.File) {
	for _, fd := range fds {
		files = append(files, os.NewFile(uintptr(fd), "received"))
	}
	return files
}

func closeFiles(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// absolute returns the paths as a worker, whose working folder differs, needs
// them. Empty ones stay empty.
func absolute(paths []string) ([]string, error) {
	result := make([]string, len(paths))
	for i, path := range paths {
		if path == "" {
			continue
		}
		var err error
		if result[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return result, nil
}
