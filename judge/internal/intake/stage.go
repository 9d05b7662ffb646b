package intake

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A stage is the temporary folder that programs are unpacked or copied into.
type stage struct {
	makeDir func() (string, error)
	root    *os.Root
	count   int
}

// next returns the name of an unused folder under root.
func (s *stage) next() (string, error) {
	if s.root == nil {
		dir, err := s.makeDir()
		if err != nil {
			return "", err
		}
		if s.root, err = os.OpenRoot(dir); err != nil {
			return "", err
		}
	}
	s.count++
	return strconv.Itoa(s.count), nil
}

// spool returns an empty file that is gone once it is closed.
func (s *stage) spool() (*os.File, error) {
	name, err := s.next()
	if err != nil {
		return nil, err
	}
	defer s.root.Remove(name)
	return s.root.Create(name)
}

func (s *stage) close() {
	if s.root != nil {
		s.root.Close()
	}
}

// prepare puts a program where it can be built: a folder holds its members and
// nothing else. If one cannot be had, fault says why. An error is the judge's own,
// such as a full disk.
func (w *work) prepare(members []member) (found Submission, fault string, err error) {
	entry := members[0]
	found = Submission{Path: entry.disk, Name: entry.shown, Language: entry.language, Receipt: receiptOf(members)}
	if len(members) == 1 && entry.entry == nil && entry.name == filepath.Base(entry.disk) {
		return found, "", nil
	}
	dir, err := w.stage.next()
	if err != nil {
		return found, "", err
	}
	top := topOf(members)
	taken, listed := map[string]bool{}, map[*file]bool{}
	for _, m := range members {
		below := strings.TrimPrefix(strings.TrimPrefix(m.dir, top), "/")
		name := path.Join(below, m.as)
		if taken[name] { // part-1.c and part-2.c are both needed
			name = path.Join(below, m.name)
		}
		if taken[name] = true; m.fault == "" {
			if err := w.unpack(m.node, path.Join(dir, name)); err != nil {
				return found, "", err
			}
		}
		if m.fault != "" {
			return found, fmt.Sprintf("it needs %s, which is not graded either: %s", m.shown, m.fault), nil
		}
		found.Entry = cmp.Or(found.Entry, name)
		if !listed[m.file] {
			found.Files, listed[m.file] = append(found.Files, m.shown), true
		}
	}
	found.Path = filepath.Join(w.stage.root.Name(), dir)
	if len(members) == 1 {
		found.Path, found.Entry, found.Files = filepath.Join(found.Path, found.Entry), "", nil
	}
	return found, "", nil
}

// topOf returns the innermost folder that holds all of a program.
func topOf(members []member) string {
	top := members[0].dir
	for _, m := range members {
		top = commonDir(top, m.dir)
	}
	return top
}

func (s *search) noteRead(path string) {
	if read := s.batch.Read; len(read) == 0 || read[len(read)-1] != path {
		s.batch.Read = append(read, path)
	}
}

// unpack saves a file on the stage, or else gives it a fault. An error is the judge's own.
func (w *work) unpack(n *node, name string) error {
	err := w.save(n, name)
	if w.ctx.Err() != nil || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		errors.Is(err, syscall.EMFILE) {
		return fmt.Errorf("unpack %s: %w", n.shown, cmp.Or(err, w.ctx.Err()))
	} else if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		n.fault = "it cannot be read: " + cause(pathErr)
	} else if err != nil {
		n.fault = err.Error()
	}
	return nil
}

func (w *work) save(n *node, name string) error {
	root := w.stage.root
	if n.entry != nil {
		if err := n.chargeEntry(); err != nil {
			return err
		}
		return n.entry.Save(w.ctx, root, name)
	}
	from, err := n.reader()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	copied, err := io.Copy(to, io.LimitReader(from, int64(personLimits.File)+1))
	if copied > int64(personLimits.File) {
		err = fmt.Errorf("it is larger than %v, the limit for one file", personLimits.File)
	}
	return cmp.Or(err, to.Close())
}
