package intake

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A starter is the files that students were handed for one problem.
type starter map[fingerprint]bool

const largestStarter = 4 << 20

// A fingerprint is the same for a file however an editor or a download saved it.
type fingerprint [sha256.Size]byte

func (n *node) fingerprint() (fingerprint, error) {
	data, err := n.read(largestStarter + 1)
	// Decoding would make all the characters of an unknown code page alike.
	if decoded := text.Decode(data); !bytes.ContainsRune(decoded, utf8.RuneError) {
		data = decoded
	}
	return sha256.Sum256(bytes.TrimRight(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), " \t\n")), err
}

// handedFor returns the problems that have a file among their starter files.
func (s *search) handedFor(n *node) (ids []string) {
	if len(s.starters) == 0 || n.fault != "" || n.holdsFiles() || n.size() > largestStarter {
		return nil
	}
	sum, err := n.fingerprint()
	for id, handed := range s.starters {
		if err == nil && handed[sum] {
			ids = append(ids, id)
		}
	}
	return ids
}

// isStarter reports whether a program has nothing in it but a problem's starter
// files. Those may call on a source of the student's in ways that do not show.
func (w *work) isStarter(id string, entry *file) bool {
	if !slices.Contains(entry.handed, id) {
		return false
	}
	members := w.members(entry)
	_, sources := w.companions(id, members)
	for _, f := range sources {
		if f.together() {
			members = append(members, member{file: f})
		}
	}
	return !slices.ContainsFunc(members, func(m member) bool {
		return !slices.Contains(m.handed, id) && m.base != lang.ModuleFile
	})
}

func readStarters(problems []Problem) (map[string]starter, error) {
	starters := map[string]starter{}
	for _, p := range problems {
		if !userfile.IsFolder(p.Starter) {
			continue
		}
		starters[p.ID] = starter{}
		err := fs.WalkDir(os.DirFS(p.Starter), ".", func(name string, entry fs.DirEntry, err error) error {
			file := &node{disk: filepath.Join(p.Starter, name)}
			if err != nil || entry.IsDir() || userfile.Check(file.disk) != nil {
				return err
			}
			sum, err := file.fingerprint()
			starters[p.ID][sum] = true
			return err
		})
		if err != nil {
			return nil, fault.About(p.Starter, "read %s: %w", p.Starter, err)
		}
	}
	return starters, nil
}
