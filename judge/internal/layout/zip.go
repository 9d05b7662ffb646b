package layout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

var zipLimits = archive.Limits{Total: 2 << 30, File: 512 << 20, Entries: mostEntries, Depth: deepest}

// Zip loads the problem in a zip, which it unpacks into the cache once. The
// problem's paths lead there, and stay valid until the cache is closed. Its Dir is
// what users know by the zip's name.
func Zip(ctx context.Context, path string, store *cache.Cache, settings config.Config) problem.Entry {
	entry := problem.Entry{ID: ZipID(filepath.Base(path)), Dir: path, Zip: path}
	entry.Err = checkEntry(path)
	if entry.Err != nil {
		return entry
	}
	var unpacked string
	unpacked, entry.Err = unpack(ctx, path, store, settings.Encoding)
	if entry.Err != nil {
		return entry
	}
	entry.Dir, entry.Err = unwrap(unpacked)
	if entry.Err != nil {
		return entry
	}
	l, _ := detect(entry.Dir)
	p, err := load(l, entry.Dir, unpacked, settings)
	if err != nil {
		entry.Err = errors.Join(err, unreadableName(entry.Dir, settings.Encoding))
		return entry
	}
	if p.Title == p.ID {
		p.Title = entry.ID
	}
	p.ID = entry.ID
	p.SaveDir = ""
	p.LoadedFrom = append(p.LoadedFrom, path)
	entry.Problem = p
	return entry
}

// unreadableName reports a file whose name is not UTF-8, so that no settings file can name it.
func unreadableName(dir string, encoding text.Encoding) (found error) {
	filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !utf8.ValidString(entry.Name()) {
			found = fault.About(path, "the name %s %w", text.Safe(path), text.EncodingError{Stated: encoding})
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func unpack(ctx context.Context, path string, store *cache.Cache, encoding text.Encoding) (string, error) {
	if err := userfile.Check(path); err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > int64(zipLimits.Total) {
		return "", fault.Of(path, "is larger than %v",
			zipLimits.Total).WithFix("unpack it yourself, and give the folder")
	}
	hash, err := cache.HashFile(path)
	if err != nil {
		return "", err
	}
	// With the name in the key, two copies of a zip can be told apart in reports.
	key := cache.KeyOf(hash, filepath.Base(path), encoding.String())
	return store.Dir(ctx, "packages", key, func(dir string) error {
		if err := archive.Extract(ctx, path, dir, zipLimits, encoding); err != nil {
			return err
		}
		if now, err := cache.HashFile(path); err != nil || now != hash {
			return fault.Of(path, "changed while it was being read").WithFix("run the command again")
		}
		return nil
	})
}

// unwrap goes down through the folders that only wrap a problem.
func unwrap(dir string) (string, error) {
	var above string // settings or a checker in a folder that was passed through
	for !isProblem(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return dir, err
		}
		var folders []string
		for _, entry := range entries {
			if entry.IsDir() && !listing.IsClutter(entry.Name()) {
				folders = append(folders, filepath.Join(dir, entry.Name()))
			}
		}
		if len(folders) > 1 {
			folders = slices.DeleteFunc(folders, func(folder string) bool { return !isProblem(folder) })
		}
		switch len(folders) {
		case 0:
			return dir, fault.Of(dir, "holds no problem in a format that is known").
				WithFix("zip the folder of one problem, with its tests")
		case 1:
			// Bare tests are a problem only if nothing above them belongs to it.
			for _, entry := range entries {
				if path := filepath.Join(dir, entry.Name()); above == "" && path != folders[0] && judgesTests(path) {
					above = path
				}
			}
			dir = folders[0]
		default:
			return dir, fault.Of(dir, "holds several problems, such as %s and %s",
				filepath.Base(folders[0]), filepath.Base(folders[1])).WithFix("unpack it into problems/")
		}
	}
	if l, sure := detect(dir); above != "" && l.TestsSuffice && sure != marked {
		return filepath.Dir(above), fault.Of(above, "would not apply to the tests in %s", dir).
			WithFix("put them beside it, or in testdata/")
	}
	return dir, nil
}

// judgesTests reports whether a file is named as a checker or as settings are.
func judgesTests(path string) bool {
	return roleOf(path, nil) != "" || otherSettings().MatchString(filepath.Base(path)) && !userfile.IsFolder(path)
}

// isProblem is also true of another judge's problem, so that its settings are named.
func isProblem(dir string) bool {
	l, sure := detect(dir)
	return sure != unknown || refuseForeignSettings(l, dir) != nil
}
