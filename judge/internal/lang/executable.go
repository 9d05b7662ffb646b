package lang

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"runtime"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// This file serves programs that are built already, and scripts with a #! line.

const largestExecutable = 128 << 20

func init() { rulesByKind[config.ExecutableKind] = executableRules{} }

type executableRules struct{ plain }

// libraryFolders allows for a script in Python.
func (executableRules) libraryFolders() []string { return pythonRules{}.libraryFolders() }

func (r executableRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	if p.scripted {
		return b.compileScripted(ctx, p, sources)
	}
	return r.plain.compile(ctx, b, p, sources)
}

// IsExecutable reports whether a language, which may be nil, is that of built programs and scripts.
func IsExecutable(language *config.Language) bool {
	return language != nil && language.Kind == config.ExecutableKind
}

// StartsScript reports whether the start of a file is a #! line.
func StartsScript(data []byte) bool {
	const enough = 64
	return bytes.HasPrefix(text.Decode(data[:min(len(data), enough)]), []byte("#!"))
}

// StartsBinary reports whether the start of a file is that of a Linux executable.
func StartsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

func isBinary(path string) bool {
	start, _ := readLimited(path, int64(len(elf.ELFMAG)))
	return StartsBinary(start)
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
	native := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]
	if file.Machine != native || file.Class != elf.ELFCLASS64 {
		return fmt.Sprintf("the executable is built for %s, not for this machine's 64-bit %s",
			strings.TrimPrefix(file.Machine.String(), "EM_"), runtime.GOARCH)
	}
	return ""
}
