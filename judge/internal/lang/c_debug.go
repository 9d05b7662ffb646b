package lang

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/explain"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

// This file has the sanitizers and the warnings of C and C++.

// debugOptions leaves out the checks that stop programs which work, or hide a better report.
func (cRules) debugOptions() []string {
	return []string{
		"-Og", "-g1", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE", "-D_GLIBCXX_DEBUG",
		"-fsanitize=address,undefined", "-fno-sanitize-recover=all",
		"-fno-sanitize=alignment,nonnull-attribute,object-size,vla-bound,vptr",
	}
}

// sanitizerSetup is built with the program, as C or as C++. Sanitizers learn their settings
// and the stack's bounds from /proc, which Landlock hides. The stack gets less than the memory
// limit, so that an endless recursion is reported before it is stopped.
const sanitizerSetup = `#include <sys/resource.h>
#include <sanitizer/common_interface_defs.h>
#ifdef __cplusplus
extern "C" {
#endif
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
#define EARLY __attribute__((no_sanitize_address, no_sanitize_undefined))
EARLY const char *__asan_default_options(void) { return "` + explain.SanitizerSettings + `"; }
EARLY const char *__ubsan_default_options(void) { return "` + explain.SanitizerSettings + `"; }
#ifdef __cplusplus
}
#endif
EARLY __attribute__((constructor(101))) static void set_up_stack(void) {
	const rlim_t largest = 1 << 30;
	struct rlimit stack;
	char *top = (char *)__builtin_frame_address(0) + 4096;
	void *saved;
	getrlimit(RLIMIT_STACK, &stack);
	stack.rlim_cur = stack.rlim_cur / 3 * 2 < largest ? stack.rlim_cur / 3 * 2 : largest;
	setrlimit(RLIMIT_STACK, &stack);
	__sanitizer_start_switch_fiber(&saved, top - stack.rlim_cur, stack.rlim_cur);
	__sanitizer_finish_switch_fiber(saved, 0, 0);
}
`

// setupName is that of [sanitizerSetup] among a source's files.
func (s *Source) setupName() string { return ".debug" + path.Ext(s.Toolchain.Source) }

func (cRules) suitDebug(s *Source) {
	// The sanitizers' libraries are shared ones, and lines are found by the symbols.
	s.Toolchain.Build = where(s.Toolchain.Build, func(word string) bool { return word != "-static" && word != "-s" })
	s.files[s.setupName()] = []byte(sanitizerSetup)
}

var missingSanitizer = memo.Regexp(`cannot (find|open) \S*(asan|ubsan)|libclang_rt\.|sanitizer/common_interface_defs\.h`)

// checkSanitizers returns an error if a build failed for want of them.
func (s *Source) checkSanitizers(failure string) error {
	if !s.Toolchain.debug || !missingSanitizer().MatchString(failure) {
		return nil
	}
	return fmt.Errorf("--debug needs the sanitizers' libraries, which %s lacks: install libasan and libubsan "+
		"(on Fedora: dnf install libasan libubsan; for Clang on Debian or Ubuntu: apt install libclang-rt-dev)",
		s.Toolchain.Path)
}

// compileWithWarnings reports whether it built the program, with the precompiled header if
// that serves. Asking for warnings can only make a compiler refuse more, and then the
// language's own commands decide. It keeps the warnings either way.
func (b *Builder) compileWithWarnings(ctx context.Context, p *Program, command sandbox.Command) bool {
	commands, _ := buildCommands(p.Toolchain.Language, p.code.Standard)
	words := commands[0]
	if p.Toolchain.ID == "cpp" {
		defer b.header.awaitTurn(b.Pool.Slots())()
	}
	hasHeader := b.useHeader(ctx, p, words, &command)
	if p.Toolchain.isGCCOrClang() && words[0] == "{tool}" {
		// The command's own options come later, and so prevail.
		rest := where(words[1:], func(word string) bool { return word != "-w" })
		words = slices.Concat(words[:1], explain.WarningOptions(), rest)
	} else if !hasHeader {
		return false
	}
	const room = 256 << 10
	printed := &messageBuffer{room: room}
	command.Stderr = printed
	failure, _, err := b.try(ctx, p.Source, words, command, buildScratchLimit)
	p.Warnings = explain.Warnings(string(printed.data), func(name string) string { return string(p.ownText(name)) })
	return failure == "" && err == nil
}

func (t *Toolchain) isGCC() bool { return strings.Contains(t.identity, "Free Software Foundation") }

func (t *Toolchain) isGCCOrClang() bool { return t.isGCC() || strings.Contains(t.Version, "clang") }
