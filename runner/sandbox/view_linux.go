package sandbox

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemPaths are what every program may read: libraries, headers and tools,
// but not the places where people keep work (/usr/src, /usr/share, /opt) or
// settings (/etc).
var systemPaths = []string{
	"/bin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include",
	"/usr/local/lib", "/usr/local/lib64", "/usr/local/include",
	"/etc/ld.so.cache", "/etc/alternatives",
	"/nix/store", "/gnu/store",
}

// devices are the ones that a program may open. /dev/zero is not among them,
// as mapping it yields shared memory that the filter cannot see.
var devices = []string{"/dev/null", "/dev/random", "/dev/urandom"}

// standardStreams name descriptors 0, 1 and 2.
var standardStreams = []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}

// A view is the part of the machine's files that a program can read.
type view struct {
	paths []string          // free of links; none lies inside another
	links map[string]string // the links that lead to them
}

// viewKey identifies the view of some paths. Mounts and rules hold on to the
// folders that they were made for, so one that has been replaced needs new ones.
func viewKey(readable []string) string {
	var key []byte
	for _, path := range readable {
		if slices.Contains(systemPaths, path) {
			continue // every view has it
		}
		var stat unix.Stat_t
		unix.Stat(path, &stat)
		key = binary.NativeEndian.AppendUint64(append(append(key, path...), 0), stat.Ino)
	}
	return string(key)
}

// newView returns the readable paths without the hidden ones. Neither mounts
// nor Landlock rules can subtract, so a folder that holds something hidden is
// replaced by its other entries.
func newView(readable, hidden []string) view {
	v := view{links: map[string]string{}}
	var realHidden []string
	for _, path := range hidden {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			realHidden = append(realHidden, real)
		}
	}
	for _, path := range readable {
		if real, ok := v.resolve(path); ok {
			v.carve(real, realHidden)
		}
	}
	slices.Sort(v.paths)
	all := slices.Compact(v.paths)
	v.paths = nil
	for _, path := range all {
		if !v.covers(path) {
			v.paths = append(v.paths, path)
		}
	}
	for link := range v.links {
		if v.covers(link) {
			delete(v.links, link)
		}
	}
	return v
}

func (v *view) covers(path string) bool {
	return slices.ContainsFunc(v.paths, func(dir string) bool { return inside(path, dir) })
}

// shows reports whether a program may know of a path, which has no link before its last part.
func (v *view) shows(path string) bool {
	return v.covers(path) || slices.Contains(v.paths, path) || v.links[path] != "" ||
		slices.Contains(devices, path) || path == "/proc/self" || path == "/dev/fd"
}

// inside reports whether path lies strictly below dir.
func inside(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return found && path != dir && strings.HasPrefix(rest, "/")
}

// resolve returns the real path, and records the links on the way to it.
func (v *view) resolve(path string) (string, bool) {
	const maxLinks = 40
	real, rest := "/", strings.Split(path, "/")
	for followed := 0; len(rest) > 0; {
		next := filepath.Join(real, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		if err != nil {
			return "", false
		}
		if info.Mode()&os.ModeSymlink == 0 {
			real = next
			continue
		}
		target, err := os.Readlink(next)
		followed++
		if err != nil || followed > maxLinks {
			return "", false
		}
		v.links[next] = target
		if filepath.IsAbs(target) {
			real = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return real, path != ""
}

func (v *view) carve(path string, hidden []string) {
	if slices.Contains(hidden, path) {
		return
	}
	if !slices.ContainsFunc(hidden, func(h string) bool { return inside(h, path) }) {
		v.paths = append(v.paths, path)
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if target, err := os.Readlink(child); err == nil {
			v.links[child] = target
		} else if entry.IsDir() || entry.Type().IsRegular() {
			v.carve(child, hidden)
		}
	}
}

// closedToNobody reports whether permission bits keep the user nobody from part of it.
func (v *view) closedToNobody(fromRoot bool) bool {
	return slices.ContainsFunc(v.paths, func(path string) bool { return !openToNobody(path, fromRoot) })
}
