// Package archive reads zips, tars, 7zs and rars that strangers made.
//
// Extract unpacks a whole zip, or refuses it at its first fault. List and
// Entry.Save go entry by entry, so that a faulty one costs only itself. Unpack is
// List for the other formats.
//
// Nothing is written outside the folder that the caller gives, and no entry
// yields more bytes than its stated Size, so limits that are checked against
// the zip's directory hold for the real bytes too. Errors name the fix.
package archive

import (
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// Limits bound what is unpacked. All must be set, but List does not use Total.
type Limits struct {
	Total   config.Size // all files together
	File    config.Size // one file
	Entries int
	Depth   int // elements in an entry's name
}

// An Entry is a file, folder or link in a zip.
type Entry struct {
	// Name is in NFC, with slashes, and in UTF-8 unless its code page is not stated.
	// Unless there is a Fault, it is clean and local, and no other entry has it.
	Name     string
	Mode     fs.FileMode
	Size     int64
	Packed   int64 // its bytes in the zip, or its share of a stream's
	Modified time.Time
	// Fault is why the entry cannot be read, as far as the directory shows.
	Fault error
	// Stray reports that the Fault is in the Name, which is then as the zip has it.
	Stray bool

	file    *zip.File
	spooled bool // Unpack has done the work
}

// IsZip reports whether a path is a regular file that starts like a zip.
func IsZip(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, err = io.ReadFull(file, magic[:])
	return err == nil && slices.Contains([]string{"PK\x03\x04", "PK\x05\x06", "PK\x07\x08"}, string(magic[:]))
}

const methodBzip2 = 12

// List reads a zip's directory, and unpacks nothing. Of the limits, it applies
// Entries to the zip, and File and Depth to each entry. The entries read from r.
// The encoding is that of names that are not UTF-8.
func List(r io.ReaderAt, size int64, limits Limits, encoding text.Encoding) ([]Entry, error) {
	// The directory is held in memory, so an endless one is cut short.
	const directoryBytesPerEntry, searchedForEnd = 1 << 10, 1 << 17
	metered := &meter{r, int64(limits.Entries)*directoryBytesPerEntry + searchedForEnd}
	reader, err := zip.NewReader(metered, size)
	switch {
	case metered.left < 0, reader != nil && len(reader.File) > limits.Entries:
		return nil, limits.tooMany()
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, errors.New("it is damaged, cut short or not an archive: download it or zip it again")
	}
	metered.left = math.MaxInt64
	reader.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser {
		return io.NopCloser(bzip2.NewReader(r))
	})

	var entries []Entry
	for i, name := range decodeNames(reader.File, encoding) {
		file := reader.File[i]
		e := Entry{Mode: file.Mode() &^ fs.ModeDir, Size: int64(min(file.UncompressedSize64, math.MaxInt64)),
			Modified: file.Modified, file: file}
		e.Packed = int64(min(file.CompressedSize64, uint64(size)))
		// The raw name can mislead: a GBK character may end in a backslash.
		if isFolderName(name) || file.Mode().IsDir() && e.Size == 0 {
			e.Mode, e.Size = fs.ModeDir, 0
		}
		e.Name, e.Fault = cleanName(name, limits.Depth)
		if e.Name == "." && !e.Mode.IsDir() {
			e.Fault = errors.New("it has no name: zip the files again")
		}
		e.Stray = e.Fault != nil
		if !e.Stray && !e.Mode.IsDir() {
			e.Fault = e.check(limits)
		}
		if e.Name != "." || !e.Mode.IsDir() {
			entries = append(entries, e)
		}
	}
	markOverlaps(entries)
	return markClashes(entries, limits)
}

func (l Limits) tooMany() error {
	return fmt.Errorf("it holds more than %d entries: zip only the files that are needed", l.Entries)
}

// Effort is what unpacking an entry counts for, in bytes. bzip2 decodes a whole block,
// however little of it the entry says that it holds.
func (e Entry) Effort() int64 {
	const block = 128 << 10
	if e.spooled {
		return 0
	} else if e.file.Method == methodBzip2 {
		return max(e.Size, block)
	}
	return e.Size
}

// A meter fails once too much has been read.
type meter struct {
	io.ReaderAt
	left int64
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return m.ReaderAt.ReadAt(p, offset)
}

var errDamaged = errors.New("it is damaged: download it or zip it again")

func (e Entry) check(limits Limits) error {
	const encrypted = 1
	switch method := e.file.Method; {
	case e.file.Flags&encrypted != 0:
		return errors.New("it is encrypted: zip it again without a password")
	case method != zip.Store && method != zip.Deflate && method != methodBzip2:
		known := map[uint16]string{9: "Deflate64", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
		return fmt.Errorf("it is compressed with %s, which is not supported: zip it again with Deflate",
			cmp.Or(known[method], fmt.Sprint("method ", method)))
	case e.Mode.Type()&^(fs.ModeSymlink|fs.ModeNamedPipe) != 0: // zip marks what it read from a pipe as one
		return errors.New("it is a device or a socket: leave it out of the zip")
	case e.Size > int64(limits.File):
		return fmt.Errorf("it unpacks to more than %v, the limit for one file: leave it out or make it smaller",
			limits.File)
	}
	return nil
}

// markOverlaps faults each entry whose data runs into the next one's, which is
// how a small zip can hold the same bytes many times.
func markOverlaps(entries []Entry) {
	type span struct {
		start int64
		*Entry
	}
	var spans []span
	for i := range entries {
		if e := &entries[i]; e.Fault == nil && !e.Mode.IsDir() {
			if start, err := e.file.DataOffset(); err != nil {
				e.Fault = errDamaged
			} else {
				spans = append(spans, span{start, e})
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(spans); i++ {
		if before := spans[i-1]; before.file.CompressedSize64 > uint64(spans[i].start-before.start) {
			before.Fault = errors.New("its data overlaps another entry's, as in a zip bomb: zip the files again")
		}
	}
}

// markClashes faults entries that cannot all exist, and drops exact repeats. Of
// two files with one name the later stands, as it was added to replace the other.
// The folders that names only imply are bounded like entries.
func markClashes(entries []Entry, limits Limits) ([]Entry, error) {
	folders, last := map[string]bool{}, map[string]int{}
	for i, e := range entries {
		if e.Fault != nil {
			continue
		}
		last[e.Name] = i
		folders[e.Name] = folders[e.Name] || e.Mode.IsDir()
		for dir := path.Dir(e.Name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
		if len(folders) > 2*limits.Entries {
			return nil, limits.tooMany()
		}
	}
	var kept []Entry
	for i, e := range entries {
		switch final := entries[last[e.Name]]; {
		case e.Fault != nil:
		case folders[e.Name] && !e.Mode.IsDir():
			e.Fault = errors.New("a folder in the zip has the same name: rename one and zip them again")
		case last[e.Name] == i:
		case e.Mode.IsDir(), e.Mode == final.Mode && e.Size == final.Size && e.file.CRC32 == final.file.CRC32:
			continue
		default:
			e.Fault = errors.New("a later entry in the zip has the same name: zip the files afresh")
		}
		kept = append(kept, e)
	}
	return kept, nil
}

// Open returns the entry's bytes, or for a link its target. Reading fails unless
// they match the stated size and checksum.
func (e Entry) Open() (io.ReadCloser, error) {
	if e.Fault != nil {
		return nil, e.Fault
	}
	r, err := e.file.Open()
	if err != nil {
		return nil, errDamaged
	}
	return &content{r, e.Size}, nil
}

type content struct {
	io.ReadCloser
	left int64
}

func (c *content) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if c.left -= int64(n); c.left < 0 || errors.Is(err, zip.ErrFormat) {
		return 0, errors.New("it unpacks to more than its stated size, as in a zip bomb: zip it again")
	} else if err != nil && err != io.EOF {
		return n, errDamaged
	}
	return n, err
}
