// Package workspace finds what a command line names: settings, problems, submissions
// and other files. It opens the cache and the sandboxes that hide them from programs.
//
// A [Workspace] reads its settings once. To see changes, open another: any number may
// be open at a time. It prints nothing, and is not safe for concurrent use.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/sandbox"
)

// Options say which workspace to open.
type Options struct {
	Dir string
	// Chosen says that the user named Dir. Otherwise it is from [Find].
	Chosen bool
	// Encoding, if set, overrides the settings and every problem's.
	Encoding text.Encoding
	// OnWarning is given each warning, unescaped.
	OnWarning func(message string)
}

// A Workspace is a folder with problems/, solutions/ and config.toml, any of which it may lack.
type Workspace struct {
	Options
	Config config.Config

	names display.Names
	store *cache.Cache
	pools []*sandbox.Pool
}

// Close ends the sandboxes and releases the cache, in which the files of zips lie.
// It can only warn, as by now a command's results are safe.
func (w *Workspace) Close() {
	for _, pool := range w.pools {
		if err := pool.Close(); err != nil {
			w.Warn("%v", err)
		}
	}
	if w.store != nil {
		if err := w.store.Close(); err != nil {
			w.Warn("%v", err)
		}
	}
}

// Cache returns the cache, which stays open until the workspace is closed.
func (w *Workspace) Cache() (_ *cache.Cache, err error) {
	if w.store == nil {
		w.store, err = w.OpenCache()
	}
	return w.store, err
}

// OpenCache returns a further handle on the cache, for the caller to close. Any
// goroutine may call it.
func (w *Workspace) OpenCache() (*cache.Cache, error) {
	dir, err := cache.DefaultDir()
	if err != nil {
		return nil, err
	}
	return cache.Open(dir, int64(w.Config.CacheSize))
}

// Names returns the names of the workspace's files, and of those in the problems loaded so far.
func (w *Workspace) Names() display.Names { return w.names }

// Warn gives a warning, with its paths as users know them.
func (w *Workspace) Warn(format string, args ...any) {
	w.OnWarning(w.names.Text(fmt.Sprintf(format, args...)))
}

// Join returns a path in the workspace.
func (o Options) Join(names ...string) string {
	return filepath.Join(o.Dir, filepath.Join(names...))
}

// isAbove reports whether the workspace was found above the current folder.
func (o Options) isAbove() bool { return !o.Chosen && strings.HasPrefix(o.Dir, "..") }

// Locate finds a path from the command line: in a problem's zip, in a workspace that the
// user has named, or else from the current folder.
func (w *Workspace) Locate(path string) (string, error) {
	if path == "" {
		return "", errors.New("an argument is empty where a path or a problem belongs")
	}
	if file := w.names.Unpacked(path); userfile.Exists(file) {
		return file, nil
	}
	if inside := w.Join(path); !w.isAbove() && !filepath.IsAbs(path) && userfile.Exists(inside) {
		if samefile.Differ(inside, path) {
			w.Warn("%s is taken to be %s; for the one in the current folder, give its full path", path, inside)
		}
		return inside, nil
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fault.Of(path, "does not exist")
	} else if err != nil {
		return "", err
	}
	return filepath.Clean(path), nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
