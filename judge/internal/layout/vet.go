package layout

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// The link rule: a package's files are those inside it that are not hidden. A problem
// in Cairn's own layout may also use those of the other problems of its workspace.
// A link to anything else is refused, with two exceptions that real repositories
// need. A link to a validator library is followed, and a package's link named
// problem.pdf is left unread.

// The bounds on a package's tree, with links to folders followed.
const (
	mostEntries  = 100_000
	deepest      = 32
	largestFile  = config.Size(2 << 30)
	largestTotal = config.Size(32 << 30)
)

// libraries are the public headers that packages share, each with a name that
// every version of it defines.
var libraries = map[string]string{
	"validation.h": "class Validator", "validate.h": "init_io", "testlib.h": "registerValidation",
}

// A vetter holds one package to the link rule and the bounds.
type vetter struct {
	dir      string
	boundary string // a real, absolute path
	// workspace is the real path of the one that the problem is in, or "".
	workspace string
	// isNative says that the folder is also where a setter works, so it may hold pipes,
	// and hidden or generated folders that nothing reads.
	isNative bool
	granted  []string // files outside that the loader may name, though no link may lead to them
	entries  int
	counted  map[string]int // the entries below each folder that is done, by its real path
	size     config.Size
}

// problemsFolderOf returns the folder that lists a problem, if that is a workspace's problems/.
func problemsFolderOf(path string) string {
	absolute, _ := filepath.Abs(path)
	if parent := filepath.Dir(absolute); filepath.Base(parent) == "problems" {
		return parent
	}
	return ""
}

// checkEntry refuses a problem of a workspace if it, or problems/ itself, is a link
// that leads out of that folder.
func checkEntry(path string) error {
	problems := problemsFolderOf(path)
	real, err := realPath(path)
	if problems == "" || err != nil {
		return nil // the loader names a link to nothing
	}
	workspace, err := realPath(filepath.Dir(problems))
	below, _ := filepath.Rel(filepath.Join(workspace, "problems"), real)
	if err == nil && filepath.IsLocal(below) && below != "." && (!isHidden(below) || below == filepath.Base(path)) {
		return nil
	}
	return fault.Of(path, "leads through a link to %s, which is outside the workspace's problems or hidden", real).
		WithFix("put a copy in place of the link, or name the problem by that path")
}

func vet(dir, boundary string, isNative bool) (*vetter, error) {
	real, err := realPath(boundary)
	if err != nil {
		return nil, userfile.Unreadable(boundary, err)
	}
	v := &vetter{dir: dir, boundary: real, isNative: isNative, counted: map[string]int{}}
	if problems := problemsFolderOf(dir); problems != "" {
		v.workspace, _ = realPath(filepath.Dir(problems))
	}
	return v, v.walk(dir, nil)
}

func realPath(path string) (string, error) {
	// Links come first, as ".." after one does not undo it.
	real, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(real) {
		return real, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, real), err
}

// walk vets a folder. Above has the real paths of those that led to it.
func (v *vetter) walk(dir string, above []string) error {
	real, err := realPath(dir)
	switch count, done := v.counted[real]; {
	case err != nil:
		return userfile.Unreadable(dir, err)
	case done:
		return v.count(count)
	case slices.Contains(above, real):
		return fault.Of(dir, "is a link to a folder that holds it").WithFix("remove it")
	case len(above) > deepest:
		return fault.Of(dir, "is nested more than %d folders deep", deepest).WithFix("move it up, or remove it")
	}
	folder, err := os.Open(dir)
	if err != nil {
		return userfile.Unreadable(dir, err)
	}
	defer folder.Close()
	names, err := folder.Readdirnames(mostEntries + 1)
	if err != nil && err != io.EOF {
		return userfile.Unreadable(dir, err)
	}
	before := v.entries
	if err := v.count(len(names)); err != nil {
		return err
	}
	slices.Sort(names)
	for _, name := range names {
		if v.isNative && len(above) == 0 &&
			(strings.HasPrefix(name, ".") || listing.IsToolFolder(filepath.Join(dir, name))) {
			continue
		}
		if err := v.visit(filepath.Join(dir, name), append(above, real)); err != nil {
			return err
		}
	}
	v.counted[real] = v.entries - before
	return nil
}

func (v *vetter) count(entries int) error {
	v.entries += entries
	if v.entries > mostEntries {
		return fault.Of(v.dir, "has more than %d files and folders, with links followed", mostEntries).
			WithFix("remove those that the problem does not need")
	}
	return nil
}

func (v *vetter) visit(path string, above []string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return userfile.Unreadable(path, err)
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		v.size += config.Size(info.Size())
	} else if !v.holds(path) {
		if path == filepath.Join(v.dir, "problem.pdf") && !userfile.IsFolder(path) {
			return nil // checkLoaded sees that it is not used
		}
		target, _ := os.Readlink(path)
		return fault.Of(path, "is a link to %s, which is outside %s or hidden", target, v.inside()).
			WithFix("if the problem should have that, put a copy in place of the link")
	} else if info, err = os.Stat(path); err != nil {
		return nil // the loader knows whether it is missed
	}
	switch below, _ := filepath.Rel(v.dir, path); {
	case info.IsDir():
		return v.walk(path, above)
	case isHidden(below): // such as a socket or a pack in .git, which nothing reads
	case !info.Mode().IsRegular() && !v.isNative:
		return userfile.Check(path)
	case info.Size() > int64(largestFile):
		return fault.Of(path, "is larger than %v, the limit for one file", largestFile).
			WithFix("remove it, or make it smaller")
	case v.size > largestTotal:
		return fault.Of(v.dir, "is larger than %v, the limit for a package", largestTotal).
			WithFix("remove the files that the problem does not need")
	}
	return nil
}

// inside names the boundary.
func (v *vetter) inside() string {
	switch {
	case !v.isNative:
		return "the package"
	case v.workspace != "":
		return "the workspace's problems"
	}
	return "the problem's folder"
}

// holds reports whether a path leads to one of the package's own files, to a
// library, or to nothing.
func (v *vetter) holds(path string) bool {
	real, err := realPath(path)
	if err != nil {
		_, err := os.Stat(path)
		return err != nil
	}
	below, err := filepath.Rel(v.boundary, real)
	return err == nil && !isHidden(below) && (filepath.IsLocal(below) || v.isLibrary(filepath.Base(path), real))
}

// isHidden excepts the one dot file that packages have.
func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && !slices.Contains([]string{".", "..", ".timelimit"}, name)
	})
}

// isLibrary goes by the name alone within the workspace, where no contestant's file is one.
func (v *vetter) isLibrary(name, real string) bool {
	const largest = 1 << 20
	info, err := os.Stat(real)
	if err != nil || libraries[name] == "" || filepath.Base(real) != name ||
		!info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	if below, err := filepath.Rel(v.workspace, real); err == nil && filepath.IsLocal(below) {
		return !strings.HasPrefix(below, "solutions/")
	}
	data, _ := os.ReadFile(real)
	return bytes.Contains(data, []byte(libraries[name]))
}

// checkLoaded holds the paths that a loader returned to the link rule. A problem
// can do without a statement.
func (v *vetter) checkLoaded(p *problem.Problem) error {
	for _, language := range slices.Sorted(maps.Keys(p.Statements)) {
		if path := p.Statements[language]; !v.holds(path) {
			p.Warnings = append(p.Warnings, path+" is not read, as it leads outside the package")
			delete(p.Statements, language)
		}
	}
	held := map[string]bool{} // resolving each folder once saves most of the work
	for _, path := range p.Files() {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			folder, name := filepath.Split(path)
			held[folder] = held[folder] || v.holds(folder+".")
			if held[folder] && !isHidden(name) {
				continue
			}
		}
		if !v.holds(path) && !slices.Contains(v.granted, path) {
			return fault.Of(path, "is outside %s, or hidden", v.inside()).
				WithFix("if the problem should have it, copy it in, and name the copy")
		}
		// As a program, the whole folder would take in a problem.pdf that leads outside.
		if sameFile(path, v.dir) {
			return fault.Of(path, "is the whole package, where a program belongs").
				WithFix("name the program's own file or folder")
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
