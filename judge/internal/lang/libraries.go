package lang

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// This file notices when a library is installed, removed or edited, as that can change
// a verdict. It goes by the size and times of every file. A folder of installed
// packages, such as site-packages, can hold too many to look at for each command, so the
// files within its packages count only for a source that names one of them.

// libraries is the state of all that a toolchain's sources can import.
type libraries struct {
	common string          // covers all but the insides of installed packages
	names  map[string]bool // of the installed packages, in lower case
	whole  func() string   // covers their insides
}

var (
	packageFolder = memo.Regexp(`^/usr/include$|/(site|dist)-packages$|/node_modules$|^/usr/share/nodejs$|/zoneinfo$`)
	// The standard library's own headers lie among installed packages, and every program uses them.
	standardHeaders = memo.Regexp(`^(c\+\+|bits|sys|.*-linux-.*)$|` +
		`^(std\w+|assert|complex|ctype|errno|fcntl|fenv|inttypes|` +
		`limits|locale|malloc|math|memory|pthread|setjmp|signal|strings?|tgmath|time|unistd|w?ctype|wchar)\.h$`)
	// No program imports these, and Python rewrites the first by itself.
	neverImported = memo.Regexp(`/(__pycache__|\.git)$|/lib/py[^/]*/(test|idlelib|lib2to3|config-[^/]*)$`)

	hiddenImport = memo.Regexp(`\b(__import__|importlib)\b|[;:][ \t]*(import|from)[ \t]`)
	namedPath    = memo.Regexp(`(?:^-?\w*|[=:,\s])(/[^\s:,*]+)`)
	systemFolder = memo.Regexp(`^(/usr(/local)?)?/(lib(64)?|include|share)/`)
)

// findLibraries looks at the language's usual folders, those that its commands name,
// and those that it exposes.
func (t *Toolchain) findLibraries(exposed []string) libraries {
	patterns := rulesOf(t.Language).libraryFolders()
	if t.Kind == "" {
		patterns = append(patterns, "include")
	}
	if t.Kind != config.PythonKind && strings.HasPrefix(filepath.Base(t.Path), "py") {
		patterns = append(patterns, pythonRules{}.libraryFolders()...)
	}
	roots := slices.Clone(exposed)
	linked := []string{"c", "stdc++"}
	for _, word := range slices.Concat(t.Build, t.Link, t.Run, t.Env) {
		if name, ok := strings.CutPrefix(word, "-l"); ok {
			linked = append(linked, name)
		}
		for _, match := range namedPath().FindAllStringSubmatch(word, -1) {
			if systemFolder().MatchString(match[1]) { // any other must be exposed to be read
				roots = append(roots, filepath.Clean(match[1]))
			}
		}
	}
	homes := append(t.homes(), "/usr", "/usr/local")
	slices.Sort(homes)
	homes = slices.Compact(homes)
	roots = append(roots, inEach(homes, patterns)...)
	for _, folder := range inEach(homes, []string{"lib", "lib64", "lib/*-linux-*"}) {
		for _, name := range linked {
			stem := filepath.Join(folder, "lib"+name)
			roots = append(roots, stem+".a", stem+".so", stem+".so.6")
		}
	}

	first := stampList{names: map[string]bool{}, seen: map[string]bool{}}
	for _, root := range roots {
		first.visit(root, true)
	}
	return libraries{cache.KeyOf(first.stamps...).String(), first.names, sync.OnceValue(func() string {
		rest := stampList{seen: map[string]bool{}}
		for _, folder := range first.packages {
			rest.visit(folder, true)
		}
		return cache.KeyOf(rest.stamps...).String()
	})}
}

// A stampList has the sizes and times of files. With names, it lists installed packages
// there and in packages, and does not look into them.
type stampList struct {
	stamps   []string
	seen     map[string]bool
	names    map[string]bool
	packages []string
}

// visit follows a link to a folder if it is the root, or leads among the system's libraries.
func (s *stampList) visit(path string, isRoot bool) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		// Unlike the modification time, the change time cannot be set back.
		s.stamps = append(s.stamps, fmt.Sprint(path, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()))
		return
	}
	identity := fmt.Sprint(stat.Dev, stat.Ino)
	if s.seen[identity] || !isRoot && (neverImported().MatchString(path) || leadsAway(path)) {
		return
	}
	s.seen[identity] = true
	entries, _ := os.ReadDir(path)
	holdsPackages := s.names != nil && packageFolder().MatchString(path)
	for _, entry := range entries {
		name := entry.Name()
		inside := filepath.Join(path, name)
		if holdsPackages && !standardHeaders().MatchString(name) && name != "__pycache__" {
			stem, _, _ := strings.Cut(strings.TrimPrefix(name, "@"), ".")
			s.names[strings.ToLower(stem)] = true
			if !entry.Type().IsRegular() && userfile.IsFolder(inside) {
				s.stamps = append(s.stamps, inside)
				s.packages = append(s.packages, inside)
				continue
			}
		}
		s.visit(inside, false)
	}
}

func leadsAway(path string) bool {
	if _, err := os.Readlink(path); err != nil {
		return false
	}
	real, _ := filepath.EvalSymlinks(path)
	return !systemFolder().MatchString(real)
}

// with returns the libraries of two toolchains together.
func (l libraries) with(other libraries) libraries {
	names := maps.Clone(l.names)
	maps.Copy(names, other.names)
	return libraries{l.common + other.common, names, func() string { return l.whole() + other.whole() }}
}

// stateFor changes when a library that the files may use does.
func (l libraries) stateFor(files map[string][]byte) string {
	for _, data := range files {
		if len(l.names) > 0 && len(data) <= largestSource && l.areNamedIn(data) {
			return l.common + l.whole()
		}
	}
	return l.common
}

func (l libraries) areNamedIn(source []byte) bool {
	words := importWord().FindAllString(strings.Join(anyImport().FindAllString(string(source), -1), " "), -1)
	for _, included := range includesIn(string(source)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(included, "/usr/include/"), "/")
		if !standardHeaders().MatchString(name) {
			stem, _, _ := strings.Cut(name, ".")
			words = append(words, stem)
		}
	}
	return hiddenImport().Match(source) ||
		slices.ContainsFunc(words, func(word string) bool { return l.names[strings.ToLower(word)] })
}
