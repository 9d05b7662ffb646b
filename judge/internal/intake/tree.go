package intake

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// The limits that docs/submissions.md states.
var (
	downloadLimits = archive.Limits{File: 64 << 20, Entries: 500_000, Depth: 32, Total: 2 << 30}
	personLimits   = archive.Limits{File: 64 << 20, Entries: 10_000, Depth: 32, Total: 256 << 20}
)

const deepestZip = 3 // zips within zips, for one person or around a class

// A node is a file, folder or zip, on disk or in a zip. A tar, 7z or rar counts as a zip.
type node struct {
	name  string // without a course download's prefix
	shown string // as the user knows it
	// The file on disk that is this node or, if entry is set, that holds it.
	disk  string
	entry *archive.Entry

	folder, zip, inZip bool
	named              bool   // on the command line
	fault              string // why it cannot be used
	children           []*node
	file               *os.File // an opened zip's
	unpacked           int64    // the bytes that opening it took, if it had to be unpacked whole
	*unpacker
	allowance *allowance // of what is in a zip

	receipt *Receipt // of an entry of a course download
	attempt attempt
	upload  int    // Canvas's attachment ID, which grows with time
	turn    int    // of a root or a named zip: its path's place on the command line
	hint    string // the problem that its place among others' files names
}

func (n *node) holdsFiles() bool { return n.folder || n.zip }

// stem is the name without the extension.
func (n *node) stem() string {
	if n.folder {
		return n.name
	}
	return strings.TrimSuffix(n.name, cmp.Or(archiveEnding().FindString(n.name), path.Ext(n.name)))
}

// A browser may mark a second download as hw.tar (1).gz.
var archiveEnding = memo.Regexp(`(?i)\.(zip|7z|rar|tar|tgz|tbz2?|tar[^.\pL]*\.(gz|bz2))$`)

var generated = memo.Regexp(`^(__pycache__|node_modules|venv|site-packages|CMakeFiles|cmake-build-.*|.*\.dSYM)$`)

// clutter returns why a name is not looked into, or "".
func clutter(name string) string {
	switch {
	case strings.HasPrefix(name, ".") || name == "__MACOSX" || strings.EqualFold(name, "Thumbs.db") ||
		strings.EqualFold(name, "desktop.ini"):
		return "hidden files and folders are not graded"
	case generated().MatchString(name):
		return "what build tools made is not graded"
	}
	return ""
}

func (n *node) isClutter() bool { return !n.named && clutter(n.name) != "" }

func (n *node) setKind(mode fs.FileMode) {
	switch {
	case mode.IsDir():
		n.folder = true
	case mode&fs.ModeSymlink != 0 && n.inZip:
		n.fault = "links are not followed; zip the file itself"
	case mode&fs.ModeSymlink != 0:
		// It could lead to the reference, or to someone else's work.
		n.fault = "links are not followed; put a copy here, or give the link itself as a path"
	case !mode.IsRegular() && !n.inZip:
		n.fault = "it is not a regular file"
	default:
		n.zip = archiveEnding().MatchString(n.name) || n.named && path.Ext(n.name) == "" && archive.IsZip(n.disk)
	}
}

// roots returns the folders whose contents are to be given to people. A path
// that is not such a folder comes in its parent, with only the others named there.
func (s *search) roots(paths []string) (roots []*node, err error) {
	var named []*node
	for turn, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fault.About(path, "%w", err)
		}
		// What is named is seen first, so that it is not skipped as a link or as
		// hidden when the folder that holds it is named too.
		if s.visit(path) {
			n := s.onDisk(path)
			n.named, n.turn = true, turn
			n.setKind(info.Mode())
			named = append(named, n)
		}
	}
	parents := map[[2]string]*node{}
	for _, n := range named {
		if n.folder {
			s.readFolder(n)
		}
		// Files that are named together share a turn, as they may be one program or one download.
		turn, zip, apart := turnOf(n, named), n.zip, ""
		if _, inSolutions := s.belowSolutions(n.disk); inSolutions && n.folder {
			apart = n.disk
		}
		isNew := true
		for range s.levelsToRoot(n) {
			dir := filepath.Join(n.disk, "..")
			key := [2]string{absolute(dir), apart}
			parent, known := parents[key]
			if !known {
				parent = s.onDisk(dir)
				parent.folder, parent.named, parent.turn, parents[key] = true, true, turn, parent
			}
			if isNew {
				parent.children = append(parent.children, n)
			}
			if !zip {
				parent.turn = turn
			}
			n, isNew = parent, !known
		}
		if isNew {
			roots = append(roots, n)
		}
	}
	slices.SortStableFunc(roots, func(a, b *node) int { return cmp.Compare(a.turn, b.turn) })
	return roots, nil
}

// turnOf returns a named path's turn, which for a file in a named folder is that folder's.
func turnOf(n *node, named []*node) int {
	for _, other := range named {
		if other.folder && !n.holdsFiles() {
			if _, inside := relative(other.disk, n.disk); inside {
				return other.turn
			}
		}
	}
	return n.turn
}

func (s *search) onDisk(path string) *node {
	name := filepath.Base(path)
	if name == "." || name == ".." {
		name = filepath.Base(absolute(path))
	}
	return &node{name: s.readable(name), shown: s.readable(path), disk: path, unpacker: s.unpacker}
}

// readable returns a path with the names that are not UTF-8 read in the stated code page.
func (s *search) readable(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	names := strings.Split(path, "/")
	for i, name := range names {
		if !utf8.ValidString(name) {
			names[i] = archive.ConvertName(name, s.Encoding)
		}
	}
	return strings.Join(names, "/")
}

// levelsToRoot counts the folders between a named path and the one that tells
// whose it is.
func (s *search) levelsToRoot(n *node) int {
	if below, ok := s.belowSolutions(n.disk); ok && below == "." {
		return 0
	} else if ok {
		return strings.Count(below, "/") + 1
	}
	elements := strings.Split(absolute(n.disk), "/")
	isSites := func(name string) bool { return moodleName().MatchString(name) || brightspaceName().MatchString(name) }
	if i := slices.IndexFunc(elements, isSites); i >= 0 {
		return len(elements) - i
	} else if n.folder {
		return 0
	}
	return 1
}

// visit reports whether a path is met for the first time.
func (s *search) visit(path string) bool {
	path = absolute(path)
	first := !s.seen[path]
	s.seen[path] = true
	return first
}

func (s *search) readFolder(dir *node) {
	entries, err := os.ReadDir(dir.disk)
	if err != nil {
		dir.fault = "the folder cannot be read: " + cause(err)
	} else if len(entries) == 0 && !dir.named {
		dir.fault = emptyFolder
	}
	for _, entry := range entries {
		path := filepath.Join(dir.disk, entry.Name())
		if !s.visit(path) || s.ctx.Err() != nil {
			continue
		}
		n := s.onDisk(path)
		if n.setKind(entry.Type()); n.folder && !n.isClutter() {
			s.readFolder(n)
		}
		dir.children = append(dir.children, n)
	}
}

const emptyFolder = "the folder is empty"

// open lists a zip's contents as its children, or sets its fault. It returns the
// number of entries.
func (n *node) open(limits archive.Limits) int {
	n.release()
	entries, err := n.list(limits)
	if err == nil {
		err = n.charge(n.shown+"/", listingCost(n.shown, entries))
	}
	if err != nil {
		n.fault = err.Error()
		return 0
	}
	folders := map[string]*node{".": n}
	add := func(parent *node, name string) *node {
		child := &node{name: name, shown: parent.shown + "/" + name, disk: n.disk, inZip: true, unpacker: n.unpacker}
		parent.children = append(parent.children, child)
		return child
	}
	var folder func(name string) *node
	folder = func(name string) *node {
		if folders[name] == nil {
			folders[name] = add(folder(path.Dir(name)), path.Base(name))
			folders[name].folder = true
		}
		return folders[name]
	}
	for i, e := range entries {
		switch {
		case e.Stray:
			// Its first folder still tells whose it is.
			parent := n
			if first, _, nested := strings.Cut(e.Name, "/"); nested && filepath.IsLocal(first) &&
				!strings.HasSuffix(first, ":") {
				parent = folder(first)
			}
			fault := fmt.Sprintf("the entry %.200q: %v", e.Name, e.Fault)
			parent.children = append(parent.children, &node{shown: parent.shown, inZip: true, fault: fault})
		case e.Mode.IsDir():
			folder(e.Name)
		default:
			child := add(folder(path.Dir(e.Name)), path.Base(e.Name))
			child.entry = &entries[i]
			if e.Fault != nil {
				child.fault = e.Fault.Error()
			}
			child.allowance = n.allowance
			if n.entry == nil {
				child.allowance = newAllowance(&entries[i])
			}
			child.setKind(e.Mode)
		}
	}
	for _, dir := range folders {
		slices.SortStableFunc(dir.children, func(a, b *node) int { return text.NaturalCompare(a.name, b.name) })
		if len(dir.children) == 0 {
			dir.fault = emptyFolder
		}
	}
	if len(entries) == 0 {
		n.fault = "the zip is empty"
	}
	return len(entries)
}

func (n *node) list(limits archive.Limits) ([]archive.Entry, error) {
	content, err := n.content()
	if err != nil {
		return nil, err
	} else if !archive.IsStream(content) {
		return archive.List(content, content.Size(), limits, n.encoding)
	}
	if n.file != nil {
		defer n.file.Close()
	}
	if n.file, err = n.stage.spool(); err != nil {
		return nil, fmt.Errorf("it cannot be unpacked: %w", err)
	}
	if !n.named {
		limits = personLimits // it may be a class's, but is more likely one person's
	}
	n.allowance = cmp.Or(n.allowance, &allowance{left: mostGrowth * content.Size()})
	return archive.Unpack(content, n.file, limits, n.encoding, func(total int64) error {
		n.unpacked = total
		return cmp.Or(n.ctx.Err(), n.charge(n.shown+"//", total))
	})
}

// content returns a zip's bytes. One on disk stays open as the node's file.
func (n *node) content() (*io.SectionReader, error) {
	if n.entry != nil {
		data, err := n.read(n.entry.Size + 1)
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
	}
	var info fs.FileInfo
	var err error
	if n.file, err = os.Open(n.disk); err == nil {
		info, err = n.file.Stat()
	}
	if err != nil {
		return nil, fmt.Errorf("it cannot be read: %s", cause(err))
	}
	return io.NewSectionReader(n.file, 0, info.Size()), nil
}

// release lets go of the opened zips at and below the node.
func (n *node) release() {
	for _, child := range n.children {
		child.release()
	}
	if n.file != nil {
		n.file.Close()
	}
	if n.zip {
		n.children, n.file = nil, nil
	}
}

func (n *node) reader() (io.ReadCloser, error) {
	if n.entry != nil {
		if err := n.chargeEntry(); err != nil {
			return nil, err
		}
		return n.entry.Open()
	}
	return os.Open(n.disk)
}

// read returns the start of a file.
func (n *node) read(most int64) ([]byte, error) {
	r, err := n.reader()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, most))
	return data, cmp.Or(err, r.Close())
}
