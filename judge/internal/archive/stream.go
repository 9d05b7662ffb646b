package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/nwaples/rardecode/v2"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A tar, 7z or rar can be read in good time only from start to end. So it is copied once
// into a zip without compression, to which all the rules for zips apply.

// largestDictionary bounds the memory in which a 7z or rar is unpacked.
const largestDictionary = config.Size(64 << 20)

// A refusal is an error that says why an archive is not read. Any other is damage.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

var (
	errEncrypted  = refuse("it is encrypted: pack it again without a password")
	errParts      = refuse("it is one part of several: pack it again as one file")
	errDictionary = refuse("it needs a dictionary of more than %v: ask for a zip", largestDictionary)
)

type walker func(r *io.SectionReader, to *copier) error

// walkerOf goes by a file's start, as students rename archives to what the site accepts.
func walkerOf(r io.ReaderAt) walker {
	const tarMagicAt = 257
	start := make([]byte, tarMagicAt+len("ustar"))
	r.ReadAt(start, 0) // what is not read matches nothing
	has := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	switch {
	case has("PK\x03\x04"):
		return nil
	case string(start[tarMagicAt:]) == "ustar":
		return func(r *io.SectionReader, to *copier) error { return walkTar(bufio.NewReader(r), to) }
	case has("7z\xbc\xaf\x27\x1c"):
		return walk7z
	case has("Rar!\x1a\x07"):
		return walkRar
	case has("BZh"):
		return func(r *io.SectionReader, to *copier) error { return walkTar(bzip2.NewReader(r), to) }
	case has("\x1f\x8b"):
		return func(r *io.SectionReader, to *copier) error {
			unzipped, err := gzip.NewReader(r)
			if err != nil {
				return err
			}
			return walkTar(unzipped, to)
		}
	}
	return nil
}

// IsStream reports whether a file starts like a 7z, a rar, or a tar that may be compressed
// with gzip or bzip2. Those are for Unpack, and not for List.
func IsStream(r io.ReaderAt) bool { return walkerOf(r) != nil }

// Unpack is List for a stream. It unpacks all of it into the spool, which must be empty,
// and from which the entries read. So Total applies too. Before it unpacks more, it tells
// allow how many bytes that makes in all, and stops at its error.
func Unpack(r *io.SectionReader, spool *os.File, limits Limits, encoding text.Encoding,
	allow func(total int64) error) ([]Entry, error) {
	out := &spooler{file: spool}
	to := &copier{Writer: zip.NewWriter(out), limits: limits, allow: allow}
	err := to.copy(r)
	if out.err != nil {
		return nil, fmt.Errorf("it cannot be unpacked: %w", out.err)
	} else if why, ok := errors.AsType[refusal](err); ok {
		return nil, why.error
	} else if err != nil {
		return nil, errors.New("it is damaged or cut short: download it or pack it again")
	}
	entries, err := List(spool, out.size, limits, encoding)
	for i, e := range entries {
		entries[i].spooled = true
		if to.total > r.Size() {
			entries[i].Packed = e.Packed*r.Size()/to.total + 1
		}
	}
	return entries, err
}

// A spooler keeps the error of a full disk apart from those of a damaged archive.
type spooler struct {
	file *os.File
	size int64
	err  error
}

func (s *spooler) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.size, s.err = s.size+int64(n), cmp.Or(s.err, err)
	return n, err
}

// A copier writes a stream's entries into a zip.
type copier struct {
	*zip.Writer
	limits  Limits
	allow   func(total int64) error
	entries int
	total   int64
}

func (c *copier) copy(r *io.SectionReader) (err error) {
	defer func() {
		// One student's file must not end everyone's grading.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the decoder failed: %v", cause)
		}
	}()
	return cmp.Or(walkerOf(r)(r, c), c.Close())
}

// reserve must come before any bytes are decoded.
func (c *copier) reserve(bytes int64) error {
	if bytes < 0 || bytes > int64(c.limits.Total)-c.total {
		return refuse("it unpacks to more than %v: unpack it yourself, and keep what is needed", c.limits.Total)
	}
	c.total += bytes
	if err := c.allow(c.total); err != nil {
		return refusal{err}
	}
	return nil
}

// add copies an entry whose size is reserved. Of one that is too large it keeps only the size.
func (c *copier) add(name string, mode fs.FileMode, size int64, content io.Reader) error {
	if c.entries++; c.entries > c.limits.Entries {
		return refusal{c.limits.tooMany()}
	}
	header := &zip.FileHeader{Name: name}
	header.SetMode(mode)
	create, isKept := c.CreateHeader, size <= int64(c.limits.File)
	if !isKept {
		create, header.UncompressedSize64 = c.CreateRaw, uint64(size)
	}
	to, err := create(header)
	if err != nil {
		return err
	} else if !isKept {
		to = io.Discard
	}
	// Reading to the end checks the checksum.
	copied, err := io.Copy(to, io.LimitReader(content, size+1))
	if err == nil && copied != size {
		return io.ErrUnexpectedEOF
	}
	return err
}

// A reserver reserves what is read beyond the files' contents, such as a tar's headers.
type reserver struct {
	io.Reader
	to   *copier
	read int64
}

func (r *reserver) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.read += int64(n); r.read > r.to.total {
		if err := r.to.reserve(r.read - r.to.total); err != nil {
			return 0, err
		}
	}
	return n, err
}

func walkTar(r io.Reader, to *copier) error {
	stream := &reserver{Reader: r, to: to}
	files := tar.NewReader(stream)
	for {
		h, err := files.Next()
		if err == io.EOF {
			_, err = io.Copy(io.Discard, stream) // gzip's checksum comes last
			return err
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		mode := h.FileInfo().Mode()
		switch h.Typeflag {
		case tar.TypeXGlobalHeader:
			continue
		case tar.TypeLink:
			mode |= fs.ModeSymlink
		case tar.TypeFifo:
			mode = fs.ModeDevice // in a zip, a pipe has content
		}
		if !mode.IsRegular() {
			h.Size = 0
		}
		if err := to.reserve(h.Size); err != nil {
			return err
		}
		if err := to.add(h.Name, mode, h.Size, files); err != nil {
			return err
		}
	}
}

func walkRar(r *io.SectionReader, to *copier) error {
	files, err := rardecode.NewReader(r, rardecode.MaxDictionarySize(int64(largestDictionary)))
	for err == nil {
		var h *rardecode.FileHeader
		if h, err = files.Next(); err == io.EOF {
			return nil
		} else if err != nil {
			break
		}
		mode, size := h.Mode(), h.UnPackedSize
		var content io.Reader = files
		if h.LinkType != rardecode.LinkTypeNone || h.IsDir {
			size, content = 0, bytes.NewReader(nil)
		}
		if h.LinkType != rardecode.LinkTypeNone {
			mode = fs.ModeSymlink
		}
		// In a solid archive, even what is not read is decoded.
		if h.UnKnownSize {
			return refuse("it does not state its files' sizes: ask for a zip")
		} else if err = to.reserve(h.UnPackedSize); err == nil {
			err = to.add(h.Name, mode, size, content)
		}
	}
	switch {
	case errors.Is(err, rardecode.ErrArchiveEncrypted), errors.Is(err, rardecode.ErrArchivedFileEncrypted):
		return errEncrypted
	case errors.Is(err, rardecode.ErrMultiVolume), errors.Is(err, rardecode.ErrBadVolumeNumber),
		errors.Is(err, rardecode.ErrInvalidFileBlock), errors.Is(err, rardecode.ErrUnexpectedArcEnd):
		return errParts
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return errDictionary
	}
	return err
}
