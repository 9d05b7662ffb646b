package layout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/plain"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

var zipLimits = archive.Limits{Total: 2 << 30, File: 512 << 20, Entries: mostEntries, Depth: deepest}

// Zip loads the problem in a zip, which it unpacks into the cache once. The
// problem's paths lead there, and stay valid until the cache is closed. Its Dir is
// what users know by the zip's name.
func Zip(ctx context.Context, path string, store *cache.Cache, settings config.Config) problem.Entry {
	var entry problem.Entry
	if err := checkEntry(path); err != nil {
		entry = broken(path, err)
	} else if unpacked, err := unpack(ctx, path, store, settings.Encoding); err != nil {
		entry = broken(path, err)
	} else if dir, err := unwrap(unpacked); err != nil {
		entry = broken(dir, err)
	} else {
		entry = formatOf(dir).loadWithin(dir, unpacked, settings)
		if entry.Err != nil {
			entry.Err = errors.Join(entry.Err, unreadableName(dir, settings.Encoding))
		}
	}
	entry.ID, entry.Zip = problem.ZipID(filepath.Base(path)), path
	if p := entry.Problem; p != nil {
		if p.Title == p.ID {
			p.Title = entry.ID
		}
		p.ID, p.SaveDir, p.LoadedFrom = entry.ID, "", append(p.LoadedFrom, path)
	}
	return entry
}

// unreadableName reports a file whose name is not UTF-8, so that no settings file can name it.
func unreadableName(dir string, encoding text.Encoding) (found error) {
	filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !utf8.ValidString(entry.Name()) {
			found = fmt.Errorf("the name %s %w", text.Safe(path), text.EncodingError{Stated: encoding})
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
		return "", fmt.Errorf("%s is larger than %v: unpack it yourself, and give the folder", path, zipLimits.Total)
	}
	hash, err := cache.HashFile(path)
	if err != nil {
		return "", err
	}
	// With the name in the key, two copies of a zip can be told apart in reports.
	return store.Dir(ctx, "packages", cache.KeyOf(hash, filepath.Base(path), encoding.String()), func(dir string) error {
		if err := archive.Extract(ctx, path, dir, zipLimits, encoding); err != nil {
			return err
		}
		if now, err := cache.HashFile(path); err != nil || now != hash {
			return fmt.Errorf("%s changed while it was being read: run the command again", path)
		}
		return nil
	})
}

// unwrap goes down through the folders that only wrap a problem.
func unwrap(dir string) (string, error) {
	var above string
	for !isProblem(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return dir, err
		}
		var folders []string
		for _, entry := range entries {
			if entry.IsDir() && !problem.IsClutter(entry.Name()) {
				folders = append(folders, filepath.Join(dir, entry.Name()))
			}
		}
		if len(folders) > 1 {
			folders = slices.DeleteFunc(folders, func(folder string) bool { return !isProblem(folder) })
		}
		switch len(folders) {
		case 0:
			return dir, fmt.Errorf("%s holds no problem in a format that is known: zip the folder of one problem, with its tests", dir)
		case 1:
			// Bare tests are a problem only if nothing above them belongs to it.
			for _, entry := range entries {
				if path := filepath.Join(dir, entry.Name()); above == "" && path != folders[0] && judgesTests(path) {
					above = path
				}
			}
			dir = folders[0]
		default:
			return dir, fmt.Errorf("%s holds several problems, such as %s and %s: unpack it into problems/", dir, filepath.Base(folders[0]), filepath.Base(folders[1]))
		}
	}
	if above != "" && (plain.Detect(dir) || formatOf(dir) == own && !userfile.Exists(filepath.Join(dir, "problem.toml"))) {
		return filepath.Dir(above), fmt.Errorf("%s would not apply to the tests in %s: put them beside it, or in testdata/", above, dir)
	}
	return dir, nil
}

// judgesTests reports whether a file is named as a checker or as settings are.
func judgesTests(path string) bool {
	return roleOf(path, nil) != "" || otherSettings().MatchString(filepath.Base(path)) && !userfile.IsFolder(path)
}

// isProblem is also true of another judge's problem, so that its settings are named.
func isProblem(dir string) bool {
	return problem.Detect(dir) || formatOf(dir) != own || own.refuseForeignSettings(dir) != nil
}
