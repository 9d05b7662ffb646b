package lang

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/sandbox"
)

// The bounds on a program of several files.
const (
	mostEntries  = 5000 // looked at, leftovers included
	MostFiles    = 500
	deepestPath  = 16
	longestPath  = 1000
	LargestTotal = 16 << 20
)

// A refusal is a mistake of a program's author that shows before any build. It becomes
// the build's Failure.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error {
	return refusal(text.Safe(fmt.Sprintf(format, args...)))
}

// A file is one of a program's files.
type file struct {
	name     string // within the program, with slashes
	path     string
	size     int64
	data     []byte
	included bool     // it is the problem's, not the author's
	driver   bool     // it is included, and starts the program
	written  []byte   // the data as its author wrote it; nil in a file that is not theirs
	outline  *Outline // of a source that has been read
}

func (f file) stem() string { return userfile.Stem(f.name) }

func (f file) extension() string { return strings.ToLower(path.Ext(f.name)) }

func namesOf(files []file) (names []string) {
	for _, f := range files {
		names = append(names, f.name)
	}
	return names
}

func where[T any](files []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(files), func(f T) bool { return !keep(f) })
}

var (
	leftoverFile = memo.Regexp(`(?i)^(a\.out|readme(\.(txt|rst))?|go\.sum|.*(_test\.go|~|` +
		`\.(o|obj|a|so|gch|class|jar|exe|dll|pdb|ppu|pyc|bak|md|pdf|docx?|zip|rar|7z|png|jpe?g)))$`)
	leftoverFolders = []string{"__pycache__", "__MACOSX", "CMakeFiles"}
)

// IsLeftover reports whether a file's name shows that it is no part of a program: it is
// a compiler's output, a document or a unit test.
func IsLeftover(name string) bool { return leftoverFile().MatchString(name) }

// IsGeneratedMark reports whether a file shows that a build tool filled its folder.
func IsGeneratedMark(name string) bool {
	return slices.Contains([]string{"CACHEDIR.TAG", "pyvenv.cfg", "project.assets.json"}, name)
}

// listFolder returns the regular files below a folder, and the links to such
// files, in order of name. Hidden and generated folders are left out.
func listFolder(root string) ([]file, error) {
	var files []file
	room := mostEntries
	var list func(folder string) error
	list = func(folder string) error {
		names, err := someNames(filepath.Join(root, folder), room+1)
		if err != nil {
			return err
		}
		if folder != "" && slices.ContainsFunc(names, IsGeneratedMark) {
			return nil
		}
		room -= len(names)
		if room < 0 {
			return refuse("the folder has more than %d entries", mostEntries)
		}
		for _, base := range names {
			name := path.Join(folder, base)
			if strings.HasPrefix(base, ".") || name == sandbox.KeepDir || slices.Contains(leftoverFolders, base) {
				continue
			}
			if strings.Count(name, "/") > deepestPath || len(name) > longestPath {
				return refuse("%.60s... is nested too deeply", name)
			}
			full := filepath.Join(root, name)
			if info, err := os.Lstat(full); err != nil {
				return err
			} else if info.IsDir() {
				if err := list(name); err != nil {
					return err
				}
			} else if info, err := os.Stat(full); err == nil && info.Mode().IsRegular() {
				files = append(files, file{name: name, path: full, size: info.Size()})
			}
		}
		return nil
	}
	err := list("")
	return files, placed(err)
}

func someNames(folder string, most int) ([]string, error) {
	dir, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(most)
	if err == io.EOF {
		err = nil
	}
	slices.Sort(names)
	return names, err
}

func withoutLeftovers(files []file) []file {
	return where(files, func(f file) bool { return !IsLeftover(path.Base(f.name)) })
}

// load reads the files that a program needs, and then as many of the others as
// there is room for, the smallest first. They may be data, or just clutter.
func load(files []file, needed func(file) bool) ([]file, error) {
	others := where(files, func(f file) bool { return !needed(f) })
	slices.SortStableFunc(others, func(a, b file) int { return int(a.size - b.size) })
	var loaded []file
	var total int64
	for _, f := range append(where(files, needed), others...) {
		var err error
		total += f.size
		switch {
		case f.size > largestSource:
			err = refuse("%s is larger than %s", f.name, config.Size(largestSource))
		case total > LargestTotal:
			err = refuse("the program is larger than %s", config.Size(LargestTotal))
		case len(loaded) == MostFiles:
			err = refuse("the program has more than %d files", MostFiles)
		}
		if err != nil && needed(f) {
			return nil, err
		} else if err != nil {
			break
		}
		if f.data, err = readLimited(f.path, largestSource); err != nil {
			return nil, err
		}
		loaded = append(loaded, f)
	}
	slices.SortFunc(loaded, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return loaded, nil
}

// readLimited reads a regular file, or enough of it to show that it is larger
// than limit.
func readLimited(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, placed(err)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Of(path, "is not a regular file")
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, placed(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	return data, placed(err)
}

// placed makes the system's error about a user's file a fault of that file.
func placed(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.About(failed.Path, "%w", err)
	}
	return err
}

// clash reports whether two names cannot both be files in one folder.
func clash(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/")
}

// writeFiles puts files in a folder, apart from those whose place is taken.
func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		target := filepath.Join(dir, name)
		if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, data, 0o644))
		if err != nil {
			return err
		}
	}
	return nil
}
