package lang

import (
	"cmp"
	"context"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

// rules is what the judge does for a language beyond running the commands of its table
// entry. A language's file embeds [plain], replaces the methods that differ, and adds
// itself to rulesByKind or rulesByID.
type rules interface {
	// helper returns the ID of a language whose toolchain this one needs, or "".
	helper() string
	// libraryFolders returns patterns, below a toolchain's home, for what sources can import.
	libraryFolders() []string

	// dialect corrects the language that extensions gave, and sets its alternative.
	dialect(code Code, languages config.Languages, found *survey)
	// read returns the source with its key.
	read(ctx context.Context, b *Builder, code Code, found survey) (*Source, error)
	// decode returns one of a source's files as UTF-8.
	decode(s *Source, name string, data []byte) []byte
	// fileName returns the base name that the toolchain needs a source to have, or "".
	fileName(language *config.Language, f file, alone bool) string
	// suit edits an author's sources so that they can be built with a driver.
	suit(j *joint) error
	// arrange returns those of a folder's sources to compile, the one that starts first.
	arrange(s *Source, sources, all []file) ([]file, error)

	// bringNamed brings in, for [Code.Own], the files that one of a source's names. It lies in folder.
	bringNamed(s *Source, name, folder string) error
	// debugOptions are added to the build command for [Own.Debug], and suitDebug then makes
	// any other change to the source or its toolchain.
	debugOptions() []string
	suitDebug(s *Source)

	// standardOptions asks the compiler for a version of the language, such as "17".
	standardOptions(standard string) []string
	// compile builds the files in the folder sources into p.dir, or returns why it cannot.
	compile(ctx context.Context, b *Builder, p *Program, sources string) (failure string, err error)
	// snapshot returns the hook with which the source's runs can share a start-up, or nil.
	snapshot(ctx context.Context, b *Builder, s *Source) *sandbox.Snapshot
}

var (
	rulesByKind = map[config.Kind]rules{}
	rulesByID   = map[string]rules{} // for languages of no kind
)

func rulesOf(language *config.Language) rules {
	if language.Kind != "" {
		return rulesByKind[language.Kind]
	}
	return cmp.Or[rules](rulesByID[language.ID], plain{})
}

// plain is the rules of a language that its table entry describes in full.
type plain struct{}

func (plain) helper() string { return "" }

func (plain) libraryFolders() []string { return nil }

func (plain) dialect(_ Code, languages config.Languages, found *survey) {
	found.language = byFirstLine(languages, found.language, found.files)
}

func (plain) read(ctx context.Context, b *Builder, code Code, found survey) (*Source, error) {
	s, err := b.readWithoutKey(ctx, code, found)
	if err != nil {
		return nil, err
	}
	return b.withKey(s), nil
}

func (plain) decode(s *Source, name string, data []byte) []byte { return s.decodeStated(name, data) }

func (plain) fileName(*config.Language, file, bool) string { return "" }

func (plain) arrange(s *Source, sources, all []file) ([]file, error) {
	if !s.Toolchain.Together {
		return s.soleStart(sources)
	}
	sources = withoutPasted(sources, all)
	start := s.code.starts(sources)[0]
	if s.code.isEntry(start) { // the other main functions are other programs'
		sources = where(sources, func(f file) bool { return !hasMain(f) })
	}
	return startingWith(start, sources), nil
}

func (plain) bringNamed(*Source, string, string) error { return nil }

func (plain) debugOptions() []string { return nil }

func (plain) suitDebug(*Source) {}

func (plain) snapshot(context.Context, *Builder, *Source) *sandbox.Snapshot { return nil }

func (plain) standardOptions(string) []string { return nil }

func (plain) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	failure, _, err := b.tryStandards(ctx, p, p.buildCommand(sources))
	return failure, err
}
