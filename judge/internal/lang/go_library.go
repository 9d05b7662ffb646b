package lang

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// The go command cannot build without a cache that it may write to, and an
// empty one costs many seconds. So the standard library is compiled outside the
// sandbox, where only package names reach the go command, and each submission
// is compiled and linked against a read-only copy of it.

var (
	plainImport  = memo.Regexp(`^[a-z][a-z0-9]*(/[a-z][a-z0-9]*)*$`)
	closedImport = memo.Regexp(`^(cmd|vendor)(/|$)|(^|/)(internal|testdata)(/|$)`)
)

func isStandardGo(t *Toolchain, name string) bool {
	return plainImport().MatchString(name) && !closedImport().MatchString(name) &&
		userfile.Exists(filepath.Join(t.home, "src", name))
}

type noSuchPackage struct{ name string }

func (e *noSuchPackage) Error() string {
	return fmt.Sprintf("cannot import %.100q: only the standard library is available, "+
		"and the packages of a module that comes with its go.mod", e.name)
}

// goLibraryKind is a part of the cache that Go builds can read, so it must hold
// nothing but the standard library.
const goLibraryKind = "go-library"

// A goLibrary is the state of the search for compiled standard packages.
type goLibrary struct {
	mu       sync.Mutex // one go command at a time: each uses every core
	ownCache string     // stands in for a GOCACHE that does not work
}

// A goPackage is the part of go list's output that matters here.
type goPackage struct {
	ImportPath string
	Export     string // the compiled archive
	Deps       []string
	GoFiles    []string
	Error      *struct{ Err string }
}

// goArchives returns the archive of each package and of all that they import.
// An entry of the cache holds one package's archive and its list of those.
func (b *Builder) goArchives(ctx context.Context, t *Toolchain, imports []string) (map[string]string, error) {
	b.goLibrary.mu.Lock()
	defer b.goLibrary.mu.Unlock()
	listed := map[string]goPackage{}
	archives := map[string]string{}
	for queue := slices.Clone(imports); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if archives[name] != "" || name == "unsafe" {
			continue
		}
		entry, err := b.Cache.Dir(ctx, goLibraryKind, cache.KeyOf(t.identity, name), func(entry string) error {
			if len(listed) == 0 {
				if err := b.listGo(ctx, t, imports, listed); err != nil {
					return err
				}
			}
			return listed[name].save(name, entry)
		})
		if err != nil {
			return nil, err
		}
		deps, err := os.ReadFile(filepath.Join(entry, "deps"))
		if err != nil {
			return nil, err
		}
		archives[name] = filepath.Join(entry, "package.a")
		queue = append(queue, strings.Fields(string(deps))...)
	}
	return archives, nil
}

func (p goPackage) save(name, entry string) error {
	// Package builtin has files, but only as documentation.
	if len(p.GoFiles) == 0 || name == "builtin" {
		return &noSuchPackage{name}
	}
	if p.Export == "" {
		return fmt.Errorf("compile Go's package %s: %v", name, p.Error)
	}
	archive, err := os.ReadFile(p.Export)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(entry, "package.a"), archive, 0o644),
		os.WriteFile(filepath.Join(entry, "deps"), []byte(strings.Join(p.Deps, "\n")), 0o644))
}

// listGo compiles standard packages. The user's own build cache usually has
// them already.
func (b *Builder) listGo(ctx context.Context, t *Toolchain, imports []string, listed map[string]goPackage) error {
	temp, err := b.Cache.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	args := []string{"list", "-e", "-export", "-deps", "-json=ImportPath,Export,Deps,GoFiles,Error"}
	list := exec.CommandContext(ctx, t.Path, append(args, imports...)...)
	list.Dir = "/"
	list.Env = []string{
		"GOENV=off", "GO111MODULE=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0", "GOPATH=" + temp, "GOTMPDIR=" + temp,
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "GOCACHE"} {
		list.Env = append(list.Env, name+"="+os.Getenv(name))
	}
	if b.goLibrary.ownCache != "" {
		list.Env = append(list.Env, "GOCACHE="+b.goLibrary.ownCache)
	}
	var complaint bytes.Buffer
	list.Stderr = &complaint
	list.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	list.Cancel = func() error { return syscall.Kill(-list.Process.Pid, syscall.SIGKILL) }
	output, err := list.Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil; {
		var p goPackage
		if err = decoder.Decode(&p); err == nil {
			listed[p.ImportPath] = p
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == io.EOF && listed["runtime"].Export != "":
		return nil
	case b.goLibrary.ownCache != "":
		return fmt.Errorf("compile Go's standard library: %v\n%s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	if b.goLibrary.ownCache, err = b.Cache.TempDir(); err != nil {
		return err
	}
	return b.listGo(ctx, t, imports, listed)
}
