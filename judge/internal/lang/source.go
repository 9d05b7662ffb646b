package lang

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"maps"
	"path"
	"regexp"
	"runtime"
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

	path      string             // Code.Path
	encoding  text.Encoding      // Code.Encoding
	files     map[string][]byte  // by the name that the compiler sees
	units     []string           // the files that it is given; the first has the entry point
	userNames map[string]string  // what their author called the files that were renamed
	entry     string             // Code.Entry
	standard  string             // Code.Standard
	least     config.BuildLimits // Code.BuildTime and Code.BuildMemory
	scripted  bool
	asCpp     *Source // the same as C++, if it is named .C and taken for C
	hint      string  // the likely cause, should the build fail
	refusal   refusal // why it is not worth building
}

const largestSource = 4 << 20

func sizeLimit(language *config.Language) int64 {
	if language.Kind == config.ExecutableKind {
		return 128 << 20
	}
	return largestSource
}

// setFile makes one file the whole program. It is built under the language's
// name for it, so that copies under other names share a build.
func (s *Source) setFile(userName string, data []byte) {
	t := s.Toolchain
	s.Hash, s.Size = fmt.Sprintf("%x", sha256.Sum256(data)), int64(len(data))
	switch limit := sizeLimit(t.Language); {
	case int64(len(data)) > limit:
		data, s.refusal = nil, refusal(fmt.Sprintf("the file is larger than %s", config.Size(limit)))
	case t.Kind == config.ExecutableKind && !bytes.HasPrefix(text.Decode(data[:min(len(data), 64)]), []byte("#!")):
		s.refusal = refusal(checkBinary(data))
	default:
		if data = s.decode(userName, data); len(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))) == 0 {
			s.refusal = "the file is empty"
		}
	}
	name := t.Source
	if t.Kind == config.JavaKind {
		if class := publicClass(data); class != "" {
			name = class + ".java"
		}
	} else if extension := strings.ToLower(path.Ext(userName)); t.Kind == config.NodeKind && slices.Contains(t.Extensions, extension) {
		name = strings.TrimSuffix(name, path.Ext(name)) + extension
	}
	s.files, s.units, s.userNames = map[string][]byte{name: data}, []string{name}, map[string]string{name: userName}
}

// seal gives a complete source its key.
func (b *Builder) seal(s *Source) *Source {
	t := s.Toolchain
	// A build that was not confined may have read anything.
	confined := b.Pool.Isolation() != sandbox.None
	parts := []string{b.Judge, t.identity, t.libraries.stateFor(s.files), string(s.refusal),
		fmt.Sprintf("%q %q %q %q %v %v %v", t.Kind, t.Build, t.Link, t.readable, b.Config.Build, t.TimeFactor, confined),
		fmt.Sprintf("%q %q %v %q %q %v %v", t.Fallbacks, t.FallbackIf, t.BuildFactor, s.units, s.entry, s.least, s.scripted),
		fmt.Sprintf("%q %q %q %q %v", t.Previous, s.standard, t.Run, t.Env, t.offline),
	}
	for _, other := range []*Source{s.asCpp, s.CPython} {
		if other != nil {
			parts = append(parts, other.Key.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		parts = append(parts, name, string(s.files[name]))
	}
	s.Key = cache.KeyOf(parts...)
	return s
}

// FileNames returns the names of the files that are built, which stay beside the
// program. One that runs as it is has none to give.
func (s *Source) FileNames() []string {
	if s.Toolchain.Kind == config.ExecutableKind && !s.scripted {
		return nil
	}
	return slices.Sorted(maps.Keys(s.files))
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
	return v
}

// checkBinary says why a file cannot be run as it is, or returns "".
func checkBinary(data []byte) string {
	const advice = "; a source file needs its language's extension"
	if runtime.GOOS != "linux" {
		return "" // the kernel will say
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil || (file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN) || file.Entry == 0 {
		return "a file with no extension must be a Linux executable or start with #!" + advice
	}
	if native := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]; file.Machine != native || file.Class != elf.ELFCLASS64 {
		return fmt.Sprintf("the executable is built for %s, not for this machine's 64-bit %s", strings.TrimPrefix(file.Machine.String(), "EM_"), runtime.GOARCH)
	}
	return ""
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
		message = place.ReplaceAllString(message, "${1}${3}"+strings.ReplaceAll(text.Safe(s.userNames[name]), "$", "$$")+"${2}${4}")
	}
	return message
}
