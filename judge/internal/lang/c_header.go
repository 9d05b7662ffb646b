package lang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// This file precompiles bits/stdc++.h, on which most of a short C++ build is spent.
//
// The precompiled header is only put where GCC looks, and only for a source that
// opens by including it. It is made from text of the judge's own, and is read-only
// to builds. A build that fails with it is done again without.

const (
	commonHeader = "bits/stdc++.h"
	headersKind  = "headers"
)

// Making the header takes as long as three builds without it, and each build with
// it takes about a quarter as long.
const (
	// habit is how many builds by earlier commands show that more will come.
	habit = 3
	// buildsWhileMaking is how many builds each other slot does before the header is ready.
	buildsWhileMaking = 3
	// buildsToPayBack is how many builds with the header save what making it costs.
	buildsToPayBack = 5
)

var opensWithHeader = memo.Regexp(`\A(?:\s|//[^\n]*[^\\\n]\n|//\n|/\*(?:[^*]|\*+[^*/])*\*+/)*` +
	`#[ \t]*include[ \t]*<` + regexp.QuoteMeta(commonHeader) + `>`)

// A third of a build with the header goes on templates that four rare parts of the library
// instantiate. leanStart leaves those out by their include guards, and rareName matches
// every name that they declare.
const leanStart = `#define _GLIBCXX_REGEX 1
#define _GLIBCXX_FILESYSTEM 1
#define _GLIBCXX_FUTURE 1
#define _GLIBCXX_BITS_SPECFUN_H 1
`

var rareName = memo.Regexp(`regex|[cs]match|sub_match|match_results|filesystem|future|promise|async|launch|` +
	`packaged_task|beta|bessel|neumann|ellint|expint|hermite|laguerre|legendre|riemann_zeta|airy_|hyperg`)

// headerStart returns the text to precompile before the header. Only a user's own program,
// which is built over and over, gets the lean one: a class shares one header.
func (s *Source) headerStart() string {
	if s.code.Own.Within == "" || rareName().MatchString(strings.Join(s.code.Own.Macros, " ")) {
		return ""
	}
	for _, content := range s.files {
		if rareName().Match(content) {
			return ""
		}
	}
	return leanStart
}

// A header is one Builder's knowledge of the precompiled header.
type header struct {
	mu     sync.Mutex
	dirs   map[cache.Key]string // "" if it cannot be made
	making bool
	// postponed makes a header that a build has gone without.
	postponed func(context.Context)

	expected        []Code // not looked at yet
	announced, seen int    // this command's sources that can use it
}

// Expect says which programs are going to be built, so that work which pays only
// over many builds can be done at the first.
func (b *Builder) Expect(codes []Code) {
	b.header.mu.Lock()
	defer b.header.mu.Unlock()
	b.header.expected = codes
}

// pays counts one more source that could use the header, and reports whether to
// make it now.
func (h *header) pays(b *Builder, key cache.Key) bool {
	const kind = "header-uses"
	enough := buildsToPayBack + buildsWhileMaking*(b.Pool.Slots()-1)
	for ; len(h.expected) > 0 && h.announced < enough; h.expected = h.expected[1:] {
		if code := h.expected[0]; code.Language == "cpp" {
			if data, _ := readLimited(code.Path, largestSource); opensWithHeader().Match(text.Decode(data)) {
				h.announced++
			}
		}
	}
	// The count outlives a command, as a contestant builds one source at a time.
	var uses int
	b.Cache.Load(kind, key, &uses)
	earlier := uses - h.seen
	h.seen++
	b.Cache.Store(kind, key, uses+1)
	return earlier >= habit || max(h.seen, h.announced) >= enough
}

// useHeader reports whether it gave the command the precompiled header that suits words.
func (b *Builder) useHeader(ctx context.Context, p *Program, words []string, command *sandbox.Command) bool {
	t := p.Toolchain
	if t.ID != "cpp" || !t.isGCC() || len(p.units) != 1 || !opensWithHeader().Match(p.files[p.units[0]]) {
		return false
	}
	dir := b.headerDir(ctx, t, words, p.headerStart())
	if dir == "" {
		return false
	}
	command.Env = []string{"CPLUS_INCLUDE_PATH=" + dir}
	command.Readable = []string{dir}
	return true
}

// headerDir returns the folder of the precompiled header, or "" if there is none
// yet. Other builds go on without it while it is being made.
func (b *Builder) headerDir(ctx context.Context, t *Toolchain, words []string, start string) string {
	h := &b.header
	key := cache.KeyOf(t.identity, t.libraries.common, fmt.Sprintf("%q %q", words, t.readable), b.Judge, start)
	fill := func(ctx context.Context, dir string) error { return b.makeHeader(ctx, t, words, start, dir) }
	h.mu.Lock()
	defer h.mu.Unlock()
	if dir, known := h.dirs[key]; known || h.making {
		return dir
	}
	switch {
	case b.Cache.Has(headersKind, key):
	case b.Postpones:
		if h.postponed == nil {
			h.postponed = func(ctx context.Context) { b.storeHeader(ctx, key, fill) }
		}
		return ""
	case !h.pays(b, key):
		return ""
	}
	return b.storeHeader(ctx, key, fill)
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

// storeHeader is called with the header locked, and unlocks it while it works.
func (b *Builder) storeHeader(ctx context.Context, key cache.Key, fill func(context.Context, string) error) string {
	h := &b.header
	h.making = true
	h.mu.Unlock()
	dir, err := b.Cache.Dir(ctx, headersKind, key, func(dir string) error { return fill(ctx, dir) })
	h.mu.Lock()
	h.making = false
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
func (b *Builder) makeHeader(ctx context.Context, t *Toolchain, words []string, start, dir string) error {
	const name = "header.hpp"
	// GCC reads the second file where it cannot use the precompiled one.
	err := writeFiles(dir, map[string][]byte{
		name:         []byte(start + "#include <" + commonHeader + ">\n"),
		commonHeader: []byte("#pragma GCC system_header\n#include_next <" + commonHeader + ">\n"),
	})
	if err != nil {
		return err
	}
	// Whatever the command leaves in this folder is tried as the header.
	precompiled := filepath.Join(dir, commonHeader+".gch")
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
