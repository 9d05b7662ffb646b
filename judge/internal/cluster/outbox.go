package cluster

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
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
		if tree.Hash != "" {
			hashes = append(hashes, tree.Hash)
		}
		hashes = slices.AppendSeq(hashes, maps.Values(tree.Files))
	}
	return hashes
}

// An outbox holds the files that a batch may have to send. They are copies, so an
// edit during the batch cannot mix two versions.
type outbox struct {
	dir   string
	paths sync.Map // by hash
}

// A packedProblem is a problem whose files are in the outbox.
type packedProblem struct {
	manifest string       // its hash
	hashes   []string     // of all that a worker may fetch
	needs    requirements // for the problem's own programs
}

func (o *outbox) addProblem(g *grade.Grader, set *testset.Set, limits config.Limits) (p packedProblem, err error) {
	m := manifest{
		Settings: settingsOf(g.Builder.Config), Stated: set.Stated,
		Limits: limits, Scoring: g.Scoring, AllTests: g.AllTests, Dialogue: g.Dialogue,
	}
	if err := m.setTask(*set.Task); err != nil {
		return p, err
	}
	for _, test := range set.Tests {
		m.Tests = append(m.Tests, manifestTest{test.TestRules, test.Input.Hash, test.Answer.Hash, test.Key, test.Doubt})
		for _, data := range []testset.Data{test.Input, test.Answer} {
			if err := o.addData(data); err != nil {
				return p, err
			}
			p.hashes = append(p.hashes, data.Hash)
		}
	}
	for _, code := range m.programs() {
		code.Beside = slices.DeleteFunc(code.Beside, userfile.IsFolder) // as building does
		if p.needs, err = p.needs.with(*code, g.Builder.Config.Languages); err != nil {
			return p, err
		}
	}
	if m.Files, err = o.addPaths(func(f pathMapper) { f.manifest(&m) }); err != nil {
		return p, err
	}
	p.manifest, err = o.add(bytes.NewReader(encode(m)))
	p.hashes = append(append(p.hashes, m.Files.hashes()...), p.manifest)
	return p, err
}

// addPaths copies in every path that visit gives to its mapper, which changes none.
func (o *outbox) addPaths(visit func(pathMapper)) (added trees, err error) {
	added = trees{}
	isWhole := map[string]bool{} // a program's file may have been cut short
	visit(func(path string, isData bool) string {
		if whole, has := isWhole[path]; err == nil && (!has || isData && !whole) {
			added[path], err = o.addTree(path, isData)
			isWhole[path] = isData
		}
		return path
	})
	return added, err
}

// addTree copies in all of some data, or as much of a program as building reads.
func (o *outbox) addTree(path string, isData bool) (t tree, err error) {
	var names []string
	most := int64(math.MaxInt64)
	if !isData {
		names, most, err = lang.Extent(path)
	} else if userfile.IsFolder(path) {
		names, err = fs.Glob(os.DirFS(path), "*")
	}
	if err != nil {
		return t, fault.In(path, "%w", err)
	}
	if !userfile.IsFolder(path) {
		t.Hash, err = o.addFile(path, most)
		return t, err
	}
	t.Files = map[string]string{}
	for _, name := range names {
		if t.Files[name], err = o.addFile(filepath.Join(path, name), most); err != nil {
			break
		}
	}
	return t, err
}

func (o *outbox) addFile(path string, most int64) (hash string, err error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", fault.Of(path, "is not a regular file")
	}
	return o.add(io.LimitReader(file, most))
}

// addData copies test data in, unless the cache has it as a file.
func (o *outbox) addData(data testset.Data) error {
	if data.File != "" {
		o.paths.LoadOrStore(data.Hash, data.File)
		return nil
	}
	content, err := data.Bytes()
	if err == nil {
		_, err = o.add(bytes.NewReader(content))
	}
	return err
}

func (o *outbox) add(content io.Reader) (hash string, err error) {
	file, err := os.CreateTemp(o.dir, "")
	if err != nil {
		return "", err
	}
	hash, err = copyHashed(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if _, had := o.paths.LoadOrStore(hash, file.Name()); had {
		os.Remove(file.Name())
	}
	return hash, nil
}

func copyHashed(to io.Writer, from io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, sum), from)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
