package lang

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// A Source is a program ready to be built.
type Source struct {
	Toolchain *Toolchain
	// Key covers everything that decides what building it gives, and how that is started.
	Key cache.Key
	// Hash is the SHA-256 of the source as its author saved it, in hexadecimal.
	// For a folder, it is that of the list of its files' hashes and names.
	Hash string
	// Size is that of the author's files, in bytes.
	Size int64
	// Doubt, if set, says why the program may not mean what its author wrote: it has
	// text in a code page that is not known. Its failures prove nothing.
	Doubt error
	// CPython is the same under CPython, if PyPy was the problem's choice and not the author's.
	CPython *Source

	includedCode includedCode

	code      Code
	files     map[string][]byte // by the name that the compiler sees
	units     []string          // the files that it is given; the first has the entry point
	userNames map[string]string // what their author called the files that were renamed
	written   map[string][]byte // the files that are not included, before any edit; nil for a lone file
	driven    bool              // included code starts it
	scripted  bool              // it has build or run scripts
	asCpp     *Source           // the same as C++, if it is named .C and taken for C
	refusal   refusal           // why it is not worth building

	brought     map[string]string // the names of the files that [Code.Own] added, by their real paths
	broughtSize int
}

const largestSource = 4 << 20

func sizeLimit(language *config.Language) int64 {
	if IsExecutable(language) {
		return largestExecutable
	}
	return largestSource
}

// setFile makes one file the whole program. It is built under the language's
// name for it, so that copies under other names share a build.
func (s *Source) setFile(userName string, data []byte) {
	language := s.Toolchain.Language
	s.Hash, s.Size = fmt.Sprintf("%x", sha256.Sum256(data)), int64(len(data))
	switch limit := sizeLimit(language); {
	case s.Size > limit:
		s.refusal = refusal(fmt.Sprintf("the file is larger than %s", config.Size(limit)))
		data = nil
	case IsExecutable(language) && !StartsScript(data):
		s.refusal = refusal(checkBinary(data))
	default:
		data = s.decode(userName, data)
		if len(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))) == 0 {
			s.refusal = "the file is empty"
		}
	}
	name := cmp.Or(rulesOf(language).fileName(language, file{name: userName, data: data}, true), language.Source)
	s.files = map[string][]byte{name: data}
	s.units = []string{name}
	s.userNames = map[string]string{name: userName}
}

// withKey gives a complete source its key.
func (b *Builder) withKey(s *Source) *Source {
	t, code := s.Toolchain, s.code
	// A build that was not confined may have read anything.
	confined := b.Pool.Isolation() != sandbox.None
	parts := []string{
		b.Judge, t.identity, t.libraries.stateFor(s.files), string(s.refusal),
		fmt.Sprintf("%q %q %q %q %q %q", t.Kind, t.Build, t.Previous, t.Fallbacks, t.FallbackIf, t.Link),
		fmt.Sprintf("%q %q %q %v %v", t.Run, t.Env, t.readable, t.offline, confined),
		fmt.Sprintf("%v %v %v %v %v", b.Config.Build, t.TimeFactor, t.BuildFactor, code.BuildTime, code.BuildMemory),
		fmt.Sprintf("%q %q %q %v %v", s.units, code.Entry, code.Standard, s.scripted, s.driven),
	}
	for _, other := range []*Source{s.asCpp, s.CPython} {
		if other != nil {
			parts = append(parts, other.Key.String())
		}
	}
	for _, name := range s.names() {
		parts = append(parts, name, string(s.files[name]))
	}
	s.Key = cache.KeyOf(parts...)
	return s
}

func (s *Source) names() []string { return slices.Sorted(maps.Keys(s.files)) }

// FileNames returns the names of the files that are built, which stay beside the
// program. One that runs as it is has none to give.
func (s *Source) FileNames() []string {
	if IsExecutable(s.Toolchain.Language) && !s.scripted {
		return nil
	}
	return s.names()
}

// IsScripted reports whether the program is started by its own run script.
func (s *Source) IsScripted() bool { return s.scripted }

// values returns the placeholders that the source decides.
func (s *Source) values(memory int64) values {
	v := values{memory: memory}
	folders := map[string]bool{".": true}
	for name := range s.files {
		folders[path.Dir(name)] = true
	}
	v.folders = slices.Sorted(maps.Keys(folders))
	for _, name := range s.units {
		if strings.ContainsAny(name[:1], "-@+") { // a compiler would take it for options
			name = "./" + name
		}
		v.sources = append(v.sources, name)
	}
	if s.files[s.setupName()] != nil {
		v.sources = append(v.sources, s.setupName())
	}
	return v
}

// Rename puts the author's names for files in place of the compiler's, where a
// message points at a line.
func (s *Source) Rename(message string) string {
	for _, name := range slices.Sorted(maps.Keys(s.userNames)) {
		if !strings.Contains(message, name) {
			continue
		}
		// Not the end of a longer name, nor output that a WA quotes.
		own := regexp.QuoteMeta(name)
		place := regexp.MustCompile(`(^|[\s(/])` + own + `(:|\(\d)|(")` + own + `(", line \d)`)
		userName := strings.ReplaceAll(text.Safe(s.userNames[name]), "$", "$$")
		message = place.ReplaceAllString(message, "${1}${3}"+userName+"${2}${4}")
	}
	return message
}
