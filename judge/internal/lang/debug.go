package lang

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/explain"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file serves those who ask why a program failed.

// Debugged returns the source as built with its language's checks, which stop it at its
// first fault. If the language has none, that is the source itself.
func (b *Builder) Debugged(s *Source) (*Source, error) {
	if s.Toolchain.debug || s.refusal != "" || !HasChecks(s.Toolchain.Language) {
		return s, nil
	}
	debugged := *s
	debugged.files = maps.Clone(s.files)
	if debugged.written == nil {
		debugged.written = map[string][]byte{s.units[0]: s.files[s.units[0]]}
	}
	if err := debugged.addOptions("--debug", rulesOf(s.Toolchain.Language).debugOptions()); err != nil {
		return nil, err
	}
	debugged.Toolchain.debug = true
	rulesOf(s.Toolchain.Language).suitDebug(&debugged)
	debugged.code.BuildTime = 3 * b.limitsOf(s).Time
	debugged.code.BuildMemory = 2 * b.limitsOf(s).Memory
	if s.asCpp != nil {
		debugged.asCpp, _ = b.Debugged(s.asCpp)
	}
	return b.withKey(&debugged), nil
}

// HasChecks reports whether [Builder.Debugged] changes a language's programs.
func HasChecks(language *config.Language) bool { return rulesOf(language).debugOptions() != nil }

// Widen returns the limits that allow for any checks.
func (t *Toolchain) Widen(limits runner.Limits) runner.Limits {
	if t.debug {
		limits.Time *= 10
		limits.Memory = 2*limits.Memory + 512<<20
	}
	return limits
}

// diagnose is [runner.Program.Diagnose].
func (s *Source) diagnose(stderr string) (fault, rest string) {
	return explain.Fault(stderr, func(name string) bool { return s.ownText(name) != nil })
}

// ownText returns a file as its author wrote it, or nil if it is the problem's or a library's.
func (s *Source) ownText(name string) []byte {
	if s.written == nil && slices.Contains(s.units, name) {
		return s.files[name]
	}
	return s.written[name]
}

// userName returns what its author calls one of the program's files.
func (s *Source) userName(name string) string {
	return path.Join(path.Dir(name), cmp.Or(s.userNames[path.Base(name)], path.Base(name)))
}

// Hints returns the lines that may be why the program fails as it does.
func (p Program) Hints(symptoms explain.Symptoms) []explain.Hint {
	if IsExecutable(p.Toolchain.Language) {
		return nil
	}
	symptoms.StatusCounts = symptoms.StatusCounts && !p.driven
	syntax := SyntaxOf(p.Toolchain.Language)
	onlyLineEnds := func(comment []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))
	}
	var hints []explain.Hint
	for _, name := range p.units {
		if p.ownText(name) != nil {
			code := syntax.editComments(p.files[name], onlyLineEnds)
			hints = append(hints, explain.Habits(name, string(code), syntax == cSyntax, symptoms)...)
		}
	}
	hints = explain.Few(append(hints, p.Warnings...))
	for i, hint := range hints {
		hints[i].File, hints[i].Message = text.Safe(p.userName(hint.File)), text.Safe(hint.Message)
	}
	return hints
}
