package lang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// This file precompiles the header that a C++ source opens with, if that is bits/stdc++.h or
// iostream. Most of a short build is spent on it.
//
// The precompiled header is only put where GCC looks. It is made from text of the judge's
// own, and is read-only to builds. A build that fails with it is done again without.

const headersKind = "headers"

// Making the header takes as long as three builds without it, or less, and each build
// with it takes a fifth to two thirds as long.
const (
	// habit is how many builds by earlier commands show that more will come.
	habit = 3
	// buildsWhileMaking is how many builds each other slot does before the header is ready.
	buildsWhileMaking = 3
	// buildsToPayBack is how many builds with the header save what making it costs.
	buildsToPayBack = 5
)

var opensWithHeader = memo.Regexp(`\A(?:\s|//[^\n]*[^\\\n]\n|//\n|/\*(?:[^*]|\*+[^*/])*\*+/)*` +
	`#[ \t]*include[ \t]*<(bits/stdc\+\+\.h|iostream)>`)

// A third of a build with bits/stdc++.h goes on templates that four rare parts of the library
// instantiate. leanStart leaves those out by their include guards, and rareName matches
// every name that they declare.
const leanStart = `#define _GLIBCXX_REGEX 1
#define _GLIBCXX_FILESYSTEM 1
#define _GLIBCXX_FUTURE 1
#define _GLIBCXX_BITS_SPECFUN_H 1
`

var rareName = memo.Regexp(`regex|[cs]match|sub_match|match_results|filesystem|future|promise|async|launch|` +
	`packaged_task|beta|bessel|neumann|ellint|expint|hermite|laguerre|legendre|riemann_zeta|airy_|hyperg`)

// An opening is what can be precompiled of a source. The zero value is nothing.
type opening struct {
	name  string // of the header
	start string // the text before it
}

// openingOf looks at a source, and at whatever else is built with it.
func openingOf(source []byte, others ...[]byte) opening {
	match := opensWithHeader().FindSubmatch(source)
	if match == nil {
		return opening{}
	}
	o := opening{name: string(match[1])}
	if o.name != "iostream" && !rareName().Match(source) && !slices.ContainsFunc(others, rareName().Match) {
		o.start = leanStart
	}
	return o
}

func (s *Source) opening() opening {
	macros := []byte(strings.Join(s.code.Own.Macros, " "))
	return openingOf(s.files[s.units[0]], append(slices.Collect(maps.Values(s.files)), macros)...)
}

// A header is one Builder's knowledge of precompiled headers.
type header struct {
	mu     sync.Mutex
	dirs   map[cache.Key]string // "" if it cannot be made
	making bool
	turns  chan struct{} // holds a token for each C++ build under way
	// postponed makes a header that a build has gone without.
	postponed func(context.Context)

	expected        []Code          // not looked at yet
	announced, seen map[opening]int // this command's sources
}

func (h *header) expect(codes []Code) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.expected = codes
}

// pays counts one more source that could use the header, and reports whether to
// make it now.
func (h *header) pays(b *Builder, o opening, key cache.Key) bool {
	const kind = "header-uses"
	if h.seen == nil {
		h.announced, h.seen = map[opening]int{}, map[opening]int{}
	}
	enough := buildsToPayBack + buildsWhileMaking*(b.Pool.Slots()-1)
	for ; len(h.expected) > 0 && h.announced[o] < enough; h.expected = h.expected[1:] {
		if code := h.expected[0]; code.Language == "cpp" {
			data, _ := readLimited(code.Path, largestSource)
			h.announced[openingOf(text.Decode(data))]++
		}
	}
	// The count outlives a command, as a contestant builds one source at a time.
	var uses int
	b.Cache.Load(kind, key, &uses)
	earlier := uses - h.seen[o]
	h.seen[o]++
	b.Cache.Store(kind, key, uses+1)
	return earlier >= habit || max(h.seen[o], h.announced[o]) >= enough
}

// awaitTurn keeps a build from looking for its header until it can start. One that looked
// earlier would go without a header that is ready by the time it has a slot.
func (h *header) awaitTurn(slots int) (end func()) {
	h.mu.Lock()
	if h.turns == nil {
		h.turns = make(chan struct{}, slots)
	}
	h.mu.Unlock()
	h.turns <- struct{}{}
	return func() { <-h.turns }
}

// useHeader reports whether it gave the command the precompiled header that suits words.
func (b *Builder) useHeader(ctx context.Context, p *Program, words []string, command *sandbox.Command) bool {
	t := p.Toolchain
	if t.ID != "cpp" || !t.isGCC() || len(p.units) != 1 {
		return false
	}
	dir := b.headerDir(ctx, t, words, p.opening())
	if dir == "" {
		return false
	}
	command.Env = []string{"CPLUS_INCLUDE_PATH=" + dir}
	command.Readable = []string{dir}
	return true
}

// headerDir returns the folder of the precompiled header, or "" if there is none
// yet. Other builds go on without it while it is being made.
func (b *Builder) headerDir(ctx context.Context, t *Toolchain, words []string, o opening) string {
	if o.name == "" {
		return ""
	}
	h := &b.header
	key := cache.KeyOf(t.identity, t.libraries.common, fmt.Sprintf("%q %q %q", words, t.readable, o), b.Judge)
	fill := func(ctx context.Context, dir string) error { return b.makeHeader(ctx, t, words, o, dir) }
	h.mu.Lock()
	defer h.mu.Unlock()
	if dir, known := h.dirs[key]; known {
		return dir
	}
	switch {
	case b.Cache.Has(headersKind, key):
		return b.storeHeader(ctx, key, fill) // which only has to check it
	case h.making:
		return ""
	case b.Postpones:
		if h.postponed == nil {
			h.postponed = func(ctx context.Context) { b.newHeader(ctx, key, fill) }
		}
		return ""
	case !h.pays(b, o, key):
		return ""
	}
	return b.newHeader(ctx, key, fill)
}

// CatchUp does what [Builder.Postpones] has put off. Builds may go on meanwhile.
func (b *Builder) CatchUp(ctx context.Context) {
	h := &b.header
	h.mu.Lock()
	defer h.mu.Unlock()
	if work := h.postponed; work != nil && !h.making {
		h.postponed = nil
		work(ctx)
	}
}

// newHeader is storeHeader for one that takes seconds to make.
func (b *Builder) newHeader(ctx context.Context, key cache.Key, fill func(context.Context, string) error) string {
	b.header.making = true
	defer func() { b.header.making = false }()
	return b.storeHeader(ctx, key, fill)
}

// storeHeader is called with the header locked, and unlocks it while it works.
func (b *Builder) storeHeader(ctx context.Context, key cache.Key, fill func(context.Context, string) error) string {
	h := &b.header
	h.mu.Unlock()
	dir, err := b.Cache.Dir(ctx, headersKind, key, func(dir string) error { return fill(ctx, dir) })
	h.mu.Lock()
	if h.dirs == nil {
		h.dirs = map[cache.Key]string{}
	}
	// A search path cannot name a folder with a colon.
	if err != nil || strings.Contains(dir, ":") {
		dir = ""
	}
	if ctx.Err() == nil {
		h.dirs[key] = dir
	}
	return dir
}

// makeHeader gives the language's own build command a header in place of a source.
func (b *Builder) makeHeader(ctx context.Context, t *Toolchain, words []string, o opening, dir string) error {
	const name = "header.hpp"
	// GCC reads the second file where it cannot use the precompiled one.
	err := writeFiles(dir, map[string][]byte{
		name:   []byte(o.start + "#include <" + o.name + ">\n"),
		o.name: []byte("#pragma GCC system_header\n#include_next <" + o.name + ">\n"),
	})
	if err != nil {
		return err
	}
	// Whatever the command leaves in this folder is tried as the header.
	precompiled := filepath.Join(dir, o.name+".gch")
	if err := os.Mkdir(precompiled, 0o755); err != nil {
		return err
	}
	source := &Source{Toolchain: t, units: []string{name}, code: Code{BuildTime: 3 * b.Config.Build.Time}}
	command := sandbox.Command{Files: map[string]string{name: filepath.Join(dir, name)}, Keep: precompiled}
	failure, _, err := b.step(ctx, source, words, command)
	if err == nil && failure != "" {
		return errors.New(failure)
	}
	return err
}
