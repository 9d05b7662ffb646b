package export

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/fault"
)

// This file puts a package on disk.

// manifestName lists the hashes of an export's files, as sha256sum does. By it a
// later export knows that it would replace nobody's work. The format ignores it.
const manifestName = "judge-export.sha256"

// formerManifestName is in older exports. The format allows no such name.
const formerManifestName = ".judge-export"

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (f file) sum() string {
	if f.path == "" {
		return hashOf(f.data)
	}
	return f.hash
}

func (p *Package) manifest() (list []byte) {
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		list = fmt.Appendf(list, "%s  %s\n", p.files[name].sum(), name)
	}
	return list
}

// IsZip reports whether a package of that name is a zip, and not a folder.
func IsZip(target string) bool {
	return slices.Contains([]string{".zip", ".kpp"}, strings.ToLower(filepath.Ext(target)))
}

// CheckTarget returns an error unless a package can be put at target with no loss:
// there is nothing, an empty folder or file, or an export that nobody has changed.
func CheckTarget(target string) error {
	info, err := os.Stat(target)
	if _, absent := os.Lstat(target); errors.Is(absent, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	foreign := fault.Of(target, "exists and is not an earlier export, so it is left as it is").
		WithFix("choose another name, or remove it")
	var content fs.FS = os.DirFS(target)
	switch {
	case !IsZip(target) && info.IsDir():
		if entries, err := os.ReadDir(target); len(entries) == 0 {
			return err
		}
	case !IsZip(target) || !info.Mode().IsRegular():
		return foreign
	case info.Size() == 0:
		return nil
	default:
		archive, err := zip.OpenReader(target)
		if err != nil {
			return foreign
		}
		defer archive.Close()
		content = archive
	}
	list := manifestName
	if _, err := fs.Stat(content, list); err != nil {
		list = formerManifestName
	}
	if info, err := fs.Stat(content, list); err != nil || !info.Mode().IsRegular() {
		return foreign
	}
	manifest, err := fs.ReadFile(content, list)
	if err != nil {
		return err
	}
	return fs.WalkDir(content, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == list || entry.Name() == ".DS_Store" {
			return err
		}
		hash := sha256.New()
		if entry.Type().IsRegular() {
			f, err := content.Open(name)
			if err != nil {
				return err
			}
			defer f.Close()
			if _, err := io.Copy(hash, f); err != nil {
				return err
			}
		}
		if !bytes.Contains(manifest, fmt.Appendf(nil, "%x  %s\n", hash.Sum(nil), name)) {
			return fault.Of(target, "is an earlier export, but %s in it has been changed or added since, "+
				"and would be lost", name).WithFix("choose another name, or remove the export")
		}
		return nil
	})
}

// Write puts the package at target, whole or not at all, if [CheckTarget] allows.
func (p *Package) Write(ctx context.Context, target string) error {
	place := filepath.Clean(target)
	if real, err := filepath.EvalSymlinks(place); err == nil {
		place = real
	}
	if err := os.MkdirAll(filepath.Dir(place), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(place), ".judge-export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	files := maps.Clone(p.files)
	files[manifestName] = file{data: p.manifest()}
	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	write := writeFolder
	if IsZip(target) {
		write = writeZip
	}
	if err := write(ctx, fresh, files); err != nil {
		return err
	}
	if err := CheckTarget(target); err != nil {
		return err
	}
	// A folder cannot be renamed over another.
	if info, err := os.Stat(place); err == nil && info.IsDir() {
		if err := os.Rename(place, old); err != nil {
			return err
		}
	}
	if err = os.Rename(fresh, place); err != nil {
		os.Rename(old, place)
	}
	return err
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func (f file) writeTo(ctx context.Context, out io.Writer) error {
	if ctx.Err() != nil || f.path == "" {
		_, err := out.Write(f.data)
		return errors.Join(ctx.Err(), err)
	}
	in, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer in.Close()
	hash := sha256.New()
	if _, err = io.Copy(io.MultiWriter(out, hash), in); err == nil && fmt.Sprintf("%x", hash.Sum(nil)) != f.hash {
		err = fault.Of(f.path, "changed while it was being read").WithFix("run the command again")
	}
	return err
}

func writeFolder(ctx context.Context, dir string, files map[string]file) error {
	for name, f := range files {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode()|0o666)
		if err != nil {
			return err
		}
		if err := errors.Join(f.writeTo(ctx, out), out.Close()); err != nil {
			return err
		}
	}
	return nil
}

// writeZip puts problem.yaml at the top, and gives folders entries of their own.
// DOMjudge needs both.
func writeZip(ctx context.Context, target string, files map[string]file) error {
	out, err := os.Create(target)
	if err != nil {
		return err
	}
	defer out.Close()
	for _, name := range slices.Collect(maps.Keys(files)) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			files[dir+"/"] = file{executable: true}
		}
	}
	archive := zip.NewWriter(out)
	fixedTime := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		mode := files[name].mode()
		if strings.HasSuffix(name, "/") {
			mode |= fs.ModeDir
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			err = files[name].writeTo(ctx, entry)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), out.Sync(), out.Close())
}
