package lang

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// A Source is a file ready to be built.
type Source struct {
	Toolchain *Toolchain
	// Key covers everything that decides what building it gives.
	Key cache.Key
	// Hash is the SHA-256 of the source as its author saved it, in hexadecimal.
	Hash string

	userName  string // what its author called the file
	buildName string // what the compiler is told
	data      []byte
	refusal   string // why it is not worth building
}

func sizeLimit(language *config.Language) int64 {
	if language.Kind == config.ExecutableKind {
		return 128 << 20
	}
	return 4 << 20
}

var codingDeclaration = regexp.MustCompile(`\A((?:[ \t\f]*(?:#.*)?\n)??)[ \t\f]*#.*coding[:=].*`)

var gbkName = regexp.MustCompile(`(?i)coding[:=][ \t]*(gbk|gb2312|gb18030|cp936)\b`)

// declaresGBK settles a Python source whose bytes fit both encodings. Editors
// save UTF-8 under a stale declaration too, but then Chinese takes three bytes.
func declaresGBK(data []byte) bool {
	return gbkName.Match(codingDeclaration.Find(data)) && utf8.Valid(data) &&
		!bytes.ContainsFunc(data, func(r rune) bool { return utf8.RuneLen(r) > 2 })
}

func (b *Builder) newSource(t *Toolchain, name string, data []byte) *Source {
	s := &Source{Toolchain: t, userName: name, buildName: t.Source, data: data, Hash: fmt.Sprintf("%x", sha256.Sum256(data))}
	switch limit := sizeLimit(t.Language); {
	case int64(len(data)) > limit:
		s.data, s.refusal = nil, fmt.Sprintf("the file is larger than %s", config.Size(limit))
	case t.Kind == config.ExecutableKind && !bytes.HasPrefix(text.Decode(data[:min(len(data), 64)]), []byte("#!")):
		s.refusal = checkBinary(data)
	default:
		if t.Kind == config.PythonKind && declaresGBK(data) {
			data = text.DecodeGBK(data)
		}
		if s.data = text.Decode(data); len(bytes.TrimSpace(s.data)) == 0 {
			s.refusal = "the file is empty"
		}
	}
	switch t.Kind {
	case config.PythonKind:
		// Whatever encoding the file declares, it is UTF-8 by now. The
		// declaration may be on either of the first two lines.
		for range 2 {
			s.data = codingDeclaration.ReplaceAll(s.data, []byte("${1}#"))
		}
	case config.JavaKind:
		if class := publicClass(s.data); class != "" {
			s.buildName = class + ".java"
		}
	}
	// A build that was not confined may have read anything.
	confined := b.Pool.Isolation() != sandbox.None
	s.Key = cache.KeyOf(b.Judge, t.identity, t.libraries, fmt.Sprintf("%q %q %q %q %v %v %v", t.Kind, t.Build, t.Link, t.readable, b.Config.Build, t.TimeFactor, confined),
		s.buildName, s.refusal, string(s.data))
	return s
}

// Identify returns the language of a file that was named as a program: the one
// that its extension gives, or else that of executables if it is one, like a.out.
func Identify(languages config.Languages, path string) (*config.Language, error) {
	if language := languages.ForFile(path); language != nil {
		return language, nil
	}
	if file, err := elf.Open(path); err == nil {
		file.Close()
		if language := languages.ForFile(""); language != nil {
			return language, nil
		}
	}
	return nil, fmt.Errorf("%s: %s", path, languages.Unknown(path))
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

// Rename puts the author's name for the file in place of the compiler's, where
// a message points at a line.
func (s *Source) Rename(message string) string {
	if !strings.Contains(message, s.buildName) {
		return message
	}
	// Not the end of a longer name, nor output that a WA quotes.
	own := regexp.QuoteMeta(s.buildName)
	place := regexp.MustCompile(`(^|[\s(/])` + own + `(:)|(")` + own + `(", line \d)`)
	return place.ReplaceAllString(message, "${1}${3}"+strings.ReplaceAll(text.Safe(s.userName), "$", "$$")+"${2}${4}")
}
