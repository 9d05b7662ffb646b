package lang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

// A Toolchain is a language as it is installed on this machine.
type Toolchain struct {
	*config.Language
	Path    string // of the real tool, past any shim
	Version string // one line

	runtime    *Toolchain // the one that it runs on, as Kotlin does on Java
	home       string
	otherHomes []string // such as a virtual environment, or the Python under one
	readable   []string
	searched   []string // the folders at the front of PATH
	identity   string   // changes whenever the toolchain does
	libraries  libraries
	offline    bool // see Code.Offline
	debug      bool // see Builder.Debugged
}

// A MissingError says that a language's toolchain is not installed, or that the
// language is unknown. Then Language has only a name: its ID or extension.
type MissingError struct {
	Language *config.Language
	Reason   string

	unknown error // the fault of the file whose language is unknown
}

// Unwrap gives [fault.PlaceOf] the file whose language is unknown.
func (e *MissingError) Unwrap() error { return e.unknown }

func (e *MissingError) Error() string {
	if e.unknown != nil {
		return e.Reason
	}
	advice := fmt.Sprintf("install it, or set languages.%s.tool in %s", e.Language.ID, config.UserFile())
	return fmt.Sprintf("no %s toolchain: %s; %s", e.Language.Name, e.Reason, cmp.Or(e.Language.Install, advice))
}

func isMissing(err error) bool { return errors.As(err, new(*MissingError)) }

// homeFolders are the parts of a toolchain's home that programs may read. The
// whole of it would be too much when the home is /usr/local or ~/.local.
var homeFolders = []string{"bin", "lib", "lib64", "libexec", "include", "*-linux-*", "pyvenv.cfg"}

// literal returns the pattern that matches only the given path.
var literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace

// find completes a toolchain of which only the language and runtime are known.
func (t *Toolchain) find(ctx context.Context) (*Toolchain, error) {
	language := t.Language
	if len(language.Tool) > 0 {
		if err := t.locate(ctx); err != nil {
			return nil, err
		}
		t.readable = append(inEach(t.homes(), homeFolders), t.Path)
		t.searched = []string{filepath.Dir(t.Path)}
	}
	var exposed []string
	for _, pattern := range t.expand(language.Expose, values{}) {
		if rest, inHome := strings.CutPrefix(pattern, t.home); inHome {
			pattern = literal(t.home) + rest
		}
		matches, _ := filepath.Glob(pattern)
		exposed = append(exposed, matches...)
	}
	t.readable = append(t.readable, exposed...)
	t.libraries = t.findLibraries(exposed)
	var version string
	if len(language.Version) > 0 {
		var err error
		if version, err = t.ask(ctx, language.Version); err != nil {
			return nil, err
		}
		t.Version, _, _ = strings.Cut(version, "\n")
	}
	t.identity = fmt.Sprintf("%q %q", t.Path, version)
	if info, err := os.Stat(t.Path); err == nil {
		t.identity += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	if t.runtime != nil {
		t.join(t.runtime)
	}
	return t, nil
}

// variant returns a copy whose fields, and those of its language, can be replaced.
func (t *Toolchain) variant() *Toolchain {
	toolchain := *t
	toolchain.Language = new(*t.Language)
	return &toolchain
}

// join lets the toolchain's commands use another's too.
func (t *Toolchain) join(other *Toolchain) {
	t.readable = slices.Concat(t.readable, other.readable)
	t.searched = slices.Concat(t.searched, other.searched)
	t.identity += other.identity
	t.libraries = t.libraries.with(other.libraries)
}

func (t *Toolchain) homes() []string {
	if t.home == "" {
		return nil
	}
	return append([]string{t.home}, t.otherHomes...)
}

// inEach returns what the patterns match in each folder.
func inEach(folders, patterns []string) (paths []string) {
	for _, folder := range folders {
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(filepath.Join(literal(folder), pattern))
			paths = append(paths, matches...)
		}
	}
	return paths
}

// locate finds the real tool and its home. Version managers put shims on PATH
// that read the user's files, and so cannot run confined.
func (t *Toolchain) locate(ctx context.Context) error {
	t.Path = lookPath(t.Tool)
	if t.Path == "" {
		return &MissingError{Language: t.Language, Reason: t.Tool[0] + " is not on PATH"}
	}
	if len(t.Locate) > 0 {
		output, err := t.ask(ctx, t.Locate)
		if err != nil {
			return err
		}
		var place string
		for line := range strings.Lines(output) {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), t.LocatePrefix); ok && filepath.IsAbs(rest) {
				if place != "" {
					t.otherHomes = append(t.otherHomes, place)
				}
				place = rest
			}
		}
		info, err := os.Stat(place)
		if err != nil {
			return &MissingError{Language: t.Language, Reason: t.Path + " does not say where it is installed"}
		}
		if info.IsDir() {
			place = filepath.Join(place, "bin", filepath.Base(t.Path))
		}
		t.Path = place
	}
	// Path keeps its own name, which some compilers go by.
	real, err := filepath.EvalSymlinks(t.Path)
	if err != nil {
		return &MissingError{Language: t.Language, Reason: err.Error()}
	}
	t.home = filepath.Dir(filepath.Dir(real))
	t.otherHomes = slices.DeleteFunc(slices.Compact(t.otherHomes), func(home string) bool { return home == t.home })
	return nil
}

// lookPath returns the first of the tools that is installed, passing over
// compiler caches, which would need a folder shared between builds.
func lookPath(tools []string) string {
	for _, tool := range tools {
		folders := filepath.SplitList(os.Getenv("PATH"))
		if filepath.IsAbs(tool) {
			folders = []string{"/"}
		}
		for _, folder := range folders {
			path := filepath.Join(folder, tool)
			if _, err := exec.LookPath(path); err != nil || !filepath.IsAbs(path) {
				continue
			}
			real, _ := filepath.EvalSymlinks(path)
			if !slices.Contains([]string{"ccache", "sccache", "distcc"}, filepath.Base(real)) {
				return path
			}
		}
	}
	return ""
}

// ask runs one of the language's own queries, unconfined. It runs outside the
// workspace, where no submitted file can choose a version for it.
func (t *Toolchain) ask(ctx context.Context, words []string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	args := t.expand(words, values{})
	query := exec.CommandContext(limited, args[0], args[1:]...)
	query.Dir = "/"
	query.WaitDelay = time.Second
	output, err := query.CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	text := strings.TrimSpace(string(output))
	if err != nil {
		first, _, _ := strings.Cut(text, "\n")
		reason := fmt.Sprintf("%s failed (%s)", args[0], cmp.Or(first, err.Error()))
		if limits := sandbox.ShellLimits(); limits != "" {
			return "", fmt.Errorf("%s; %s", reason, limits)
		}
		return "", &MissingError{Language: t.Language, Reason: reason}
	}
	return text, nil
}

// values are the placeholders that differ from one command to the next.
type values struct {
	sources, folders []string
	entry            string
	memory           int64
}

// expand fills in placeholders. A word with {source} or {folder} is repeated for
// each of them.
func (t *Toolchain) expand(words []string, v values) (expanded []string) {
	texts := map[string]string{
		"tool": t.Path, "home": t.home, "entry": v.entry, "program": sandbox.ProgramDir,
		"go_tools": filepath.Join(t.home, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH),
	}
	if t.runtime != nil {
		texts["runtime"] = t.runtime.home
	}
	const largestStack = 1 << 30 // the JVM refuses to start with more
	sizes := map[string]int64{"memory_mb": v.memory, "stack_mb": min(v.memory, largestStack)}
	fill := func(placeholder string) string {
		match := config.Placeholder().FindStringSubmatch(placeholder)
		size, isSize := sizes[match[1]]
		if !isSize {
			return texts[match[1]]
		}
		offset, _ := strconv.ParseInt(match[2], 10, 64)
		return strconv.FormatInt(max(size>>20+offset, size>>21, 1), 10)
	}
	for _, word := range words {
		name, each := "source", []string{""}
		if strings.Contains(word, "{folder}") && len(v.folders) > 0 {
			name, each = "folder", v.folders
		} else if strings.Contains(word, "{source}") && len(v.sources) > 0 {
			each = v.sources
		}
		for _, value := range each {
			texts[name] = value
			expanded = append(expanded, config.Placeholder().ReplaceAllStringFunc(word, fill))
		}
	}
	return expanded
}

// command is expand for a command line, whose first word may be a bare name.
func (t *Toolchain) command(words []string, v values) []string {
	args := t.expand(words, v)
	if !strings.Contains(args[0], "/") {
		args[0] = cmp.Or(lookPath(args[:1]), args[0])
	}
	return args
}

// environment is what both builds and runs get.
func (t *Toolchain) environment() []string {
	path := strings.Join(append(slices.Clip(t.searched), "/usr/bin", "/bin"), ":")
	settings := []string{"PATH=" + path, "LC_ALL=C.UTF-8"}
	if t.offline {
		return settings
	}
	return append(settings, "ONLINE_JUDGE=1")
}
