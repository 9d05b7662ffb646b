package cluster

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// trees has the content of files and folders, by their paths where the batch is
// graded. To a worker those paths are only names, for messages.
type trees map[string]tree

// A tree is a file or a folder.
type tree struct {
	Hash  string            // a file's
	Files map[string]string // a folder's hashes, by name
}

func (t trees) hashes() (hashes []string) {
	for _, tree := range t {
		if hashes = slices.AppendSeq(hashes, maps.Values(tree.Files)); tree.Hash != "" {
			hashes = append(hashes, tree.Hash)
		}
	}
	return hashes
}

// A mover gives the path to use in place of another. It is told whether that is
// data, or else part of a program.
type mover func(path string, data bool) string

func (move mover) code(c lang.Code) lang.Code {
	if !c.Exists() {
		return lang.Code{}
	}
	c.Path, c.Included, c.Beside = move(c.Path, false), move.values(c.Included, false), slices.Clone(c.Beside)
	for i, path := range c.Beside {
		c.Beside[i] = move(path, false)
	}
	return c
}

func (move mover) values(paths map[string]string, data bool) map[string]string {
	paths = maps.Clone(paths)
	for key, path := range paths {
		if path != "" {
			paths[key] = move(path, data)
		}
	}
	return paths
}

// A depot holds the files that a batch may have to send. They are copies, so an
// edit during the batch cannot mix two versions.
type depot struct {
	dir   string
	paths sync.Map // by hash
}

// keep copies content in, and returns its hash.
func (d *depot) keep(content io.Reader) (string, error) {
	file, err := os.CreateTemp(d.dir, "")
	if err != nil {
		return "", err
	}
	hash, err := copyHashed(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if _, twin := d.paths.LoadOrStore(hash, file.Name()); twin {
		os.Remove(file.Name())
	}
	return hash, nil
}

// keepData copies test data in, unless the cache has it as a file.
func (d *depot) keepData(data testset.Data) error {
	if data.File != "" {
		d.paths.LoadOrStore(data.Hash, data.File)
		return nil
	}
	content, err := data.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = d.keep(content)
	return err
}

func copyHashed(to io.Writer, from io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, sum), from)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func (d *depot) keepFile(path string, most int64) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	return d.keep(io.LimitReader(file, most))
}

// keepTree copies in all of some data, or as much of a program as building reads.
func (d *depot) keepTree(path string, data bool) (t tree, err error) {
	if data {
		t.Hash, err = d.keepFile(path, math.MaxInt64)
		return t, err
	}
	names, most, err := lang.Extent(path)
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	if !userfile.IsFolder(path) {
		t.Hash, err = d.keepFile(path, most)
		return t, err
	}
	t.Files = map[string]string{}
	for _, name := range names {
		if t.Files[name], err = d.keepFile(filepath.Join(path, name), most); err != nil {
			break
		}
	}
	return t, err
}

// gather keeps every path that visit shows to its mover, which moves nothing.
func (d *depot) gather(visit func(mover)) (found trees, err error) {
	found = trees{}
	whole := map[string]bool{}
	visit(func(path string, data bool) string {
		if _, kept := found[path]; err == nil && (!kept || data && !whole[path]) {
			found[path], err = d.keepTree(path, data)
			whole[path] = data
		}
		return path
	})
	return found, err
}
