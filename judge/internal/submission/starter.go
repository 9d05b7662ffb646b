package submission

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A starter is the files that students were handed for one problem.
type starter map[fingerprint]bool

// A fingerprint is the same for a file however an editor or a download saved it.
type fingerprint [sha256.Size]byte

func (n *node) fingerprint() (fingerprint, error) {
	const longestRead = 4 << 20
	data, err := n.read(longestRead)
	// Decoding would make all the characters of an unknown code page alike.
	if decoded := text.Decode(data); !bytes.ContainsRune(decoded, utf8.RuneError) {
		data = decoded
	}
	return sha256.Sum256(bytes.TrimRight(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), " \t\n")), err
}

func readStarters(problems []Problem) (map[string]starter, error) {
	starters := map[string]starter{}
	for _, p := range problems {
		if !config.IsFolder(p.Starter) {
			continue
		}
		starters[p.ID] = starter{}
		err := fs.WalkDir(os.DirFS(p.Starter), ".", func(name string, entry fs.DirEntry, err error) error {
			file := &node{disk: filepath.Join(p.Starter, name)}
			if err != nil || entry.IsDir() || config.CheckFile(file.disk) != nil {
				return err
			}
			sum, err := file.fingerprint()
			starters[p.ID][sum] = true
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", p.Starter, err)
		}
	}
	return starters, nil
}
