package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/text"
)

// Extract unpacks a zip into dir, which it creates. Executable bits are kept, and
// so are links that lead to something in the zip. Any faulty entry is an error
// that names the zip and the entry; dir may then hold some files, but no links.
func Extract(ctx context.Context, zipPath, dir string, limits Limits, encoding text.Encoding) error {
	file, err := os.Open(zipPath)
	if err != nil {
		return fault.About(zipPath, "%w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	entries, err := List(file, info.Size(), limits, encoding)
	if err == nil {
		err = checkAll(entries, info.Size(), limits, encoding)
	}
	if err == nil {
		err = saveAll(ctx, entries, dir)
	}
	if err != nil {
		return fault.In(zipPath, "%w", err)
	}
	return nil
}

// Extract refuses a zip that grows by more than this factor, unless it stays small.
// Deflate cannot, but bzip2 can put 500MB in as many bytes.
const mostGrowth, small = 1100, 32 << 20

func checkAll(entries []Entry, size int64, limits Limits, encoding text.Encoding) error {
	var total int64
	for _, e := range entries {
		if e.Fault != nil {
			return fmt.Errorf("%s: %w", e.Name, e.Fault)
		}
		if strings.Contains(e.Name, `\`) { // it may part two names, or not
			return fmt.Errorf("the name %s %w", text.Safe(e.Name), text.EncodingError{Stated: encoding})
		}
		if total += e.Size; total > int64(limits.Total) {
			return fmt.Errorf("it unpacks to more than %v: unpack it yourself, and give the folder", limits.Total)
		}
	}
	if total > max(small, mostGrowth*size) {
		return fmt.Errorf("it unpacks to more than %d times its size, as a zip bomb does: "+
			"if you trust it, unpack it yourself, and give the folder", mostGrowth)
	}
	return nil
}

func saveAll(ctx context.Context, entries []Entry, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var links []Entry
	for _, e := range entries {
		switch {
		case e.Mode&fs.ModeSymlink != 0:
			links = append(links, e)
		case e.Mode.IsDir():
			err = explain(root.MkdirAll(e.Name, 0o755))
		default:
			err = e.Save(ctx, root, e.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	// Links come last, so nothing is written through one. They are checked when
	// all exist, as one may lead through another.
	for _, step := range []func(Entry, *os.Root) error{Entry.link, Entry.checkLink} {
		for _, e := range links {
			if err := cmp.Or(ctx.Err(), step(e, root)); err != nil {
				for _, made := range links {
					root.Remove(made.Name)
				}
				return fmt.Errorf("%s: %w", e.Name, err)
			}
		}
	}
	return nil
}

// Save writes the entry's bytes as a new regular file under root, with its
// folders and its executable bit. It leaves no partial file.
func (e Entry) Save(ctx context.Context, root *os.Root, name string) error {
	from, err := e.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return explain(err)
	}
	mode := fs.FileMode(0o644)
	if e.Mode&0o111 != 0 {
		mode = 0o755
	}
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return explain(err)
	}
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(to, from, max(1, min(e.Size, 4<<20)))
		}
	}
	if err == io.EOF {
		err = nil
	}
	if err = cmp.Or(err, to.Close()); err != nil {
		root.Remove(name)
	}
	return err
}

func explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENAMETOOLONG):
		return errors.New("its name is too long for this file system: shorten it and zip it again")
	case errors.Is(err, fs.ErrExist):
		return errors.New("this file system takes it for another file of the zip: rename one and zip them again")
	}
	return err
}

var errLink = errors.New("it is a link that leads to nothing in the zip: zip the file itself (zip -r without -y does)")

func (e Entry) link(root *os.Root) error {
	const longestTarget = 4096
	if e.Size > longestTarget {
		return errLink
	}
	from, err := e.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	raw, err := io.ReadAll(from)
	if err != nil {
		return err
	}
	target := norm.NFC.String(string(raw))
	if target == "" || path.IsAbs(target) || strings.ContainsRune(target, 0) ||
		!filepath.IsLocal(path.Join(path.Dir(e.Name), target)) {
		return errLink
	}
	if err := root.MkdirAll(path.Dir(e.Name), 0o755); err != nil {
		return explain(err)
	}
	return explain(root.Symlink(target, e.Name))
}

func (e Entry) checkLink(root *os.Root) error {
	target, err := root.Stat(e.Name)
	if err != nil {
		return errLink
	}
	for dir := e.Name; dir != "." && target.IsDir(); {
		dir = path.Dir(dir)
		if above, err := root.Stat(dir); err == nil && os.SameFile(above, target) {
			return errors.New("it is a link to a folder that holds it: leave it out of the zip")
		}
	}
	return nil
}
