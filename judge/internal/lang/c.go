package lang

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

// This file serves C and C++.

const rawCString = `R"\(.*?(?:\)"|\z)`

var cSyntax = &Syntax{
	Linking: ByDeclaration,
	quotes:  slashQuotes(rawCString),
	// Any type may stand before it, or none. A call or a declaration ends in a semicolon.
	main: memo.Regexp(`(?:^|[^\w.>])main\s*\([^;]*(?:\{|\)\s*\w|\z)`),
	finish: func(o *Outline) {
		o.MayHaveMain = mainWord().MatchString(o.code)
		o.Includes = includesIn(o.text)
	},
	defines:  definedInC,
	borrows:  declares,
	needs:    quotedFiles,
	mainName: "main",
}

func init() {
	rulesByID["c"] = cRules{standardOption: "-std=gnu"}
	rulesByID["cpp"] = cRules{standardOption: "-std=gnu++"}
	for _, extension := range []string{".c", ".cpp", ".cc", ".cxx", ".c++"} {
		syntaxes[extension] = cSyntax
	}
}

var (
	headerFile  = memo.Regexp(`(?i)\.(h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp)$`)
	mainWord    = memo.Regexp(`\bmain\b`)
	includeLine = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`)
	// cDefinition matches a function's head, or a variable at the margin.
	cDefinition = memo.Regexp(`(?m)^(?:\w[\w:<>,*& \t]*?[ \t*&:])?(\w+)\s*\([^;{}]*\)[\s\w]*\{|` +
		`^\w[\w:<> \t]*[ \t*](\w+)(?:\[[^\]]*\])*\s*[=;]`)
	notDefining = memo.Regexp(`^(?:static|extern|using|typedef|return|if|for|while|switch|else|catch)\b`)
)

// IsHeader reports whether a file's name is that of a C or C++ header.
func IsHeader(name string) bool { return headerFile().MatchString(name) }

// Builds reports whether one language's compiler takes sources in another, as that of
// C++ takes C.
func Builds(language, other *config.Language) bool {
	return language.ID == other.ID || language.ID == "cpp" && other.ID == "c"
}

// includesIn returns the paths that a file includes.
func includesIn(source string) (paths []string) {
	for _, match := range includeLine().FindAllStringSubmatch(source, -1) {
		paths = append(paths, strings.ReplaceAll(match[1], `\`, "/"))
	}
	return paths
}

// quotedFiles returns what a file includes between quotes. A header may be the system's all the same.
func quotedFiles(f file, _ []file) (needs []need) {
	for _, name := range f.outline.Includes {
		if strings.Contains(f.outline.text, `"`+name+`"`) && path.Ext(name) != "" {
			needs = append(needs, need{file: path.Join(path.Dir(f.name), name), library: IsHeader(name)})
		}
	}
	return needs
}

func definedInC(o *Outline) (names []string) {
	for _, match := range cDefinition().FindAllStringSubmatch(o.code, -1) {
		// A static name serves no other source, but shows that a program lacks none of that name.
		if !notDefining().MatchString(match[0]) || o.Main && strings.HasPrefix(match[0], "static") {
			names = append(names, identifier().FindAllString(match[1]+match[2], -1)...)
		}
	}
	return names
}

// declares reports whether a source declares a name. In C, a call does that too.
func declares(o *Outline, name string) bool {
	declaration := `(?m)^\s*extern\b[^;]*\b` + name + `\b|^\w[^;(){}=\n]*\b` + name + `\s*\([^;{}]*\)\s*;`
	return o.language != nil && o.language.ID == "c" && o.calls(name) ||
		regexp.MustCompile(declaration).MatchString(o.code)
}

type cRules struct {
	plain
	standardOption string // comes before the standard's number
}

func (r cRules) standardOptions(standard string) []string {
	return []string{r.standardOption + standard}
}

func (cRules) snapshot(context.Context, *Builder, *Source) *sandbox.Snapshot {
	return &sandbox.Snapshot{AtEntry: true, MoreArgs: true}
}

var untypedMain = memo.Regexp(`([;}]\s*)(main\s*\([^;{}]*\)\s*\{)`)

// suit first gives main its type, which C++ lets no other function go without.
func (r cRules) suit(j *joint) error {
	for _, f := range j.sources {
		j.edit(f, untypedMain(), "${1}int ${2}")
	}
	return r.plain.suit(j)
}

// A file named .C is C++ to compilers, and C to those who write names in capitals.
// It is C++ if it looks it. Otherwise it is C, unless it builds only as C++.

func isCapitalC(name string) bool { return path.Ext(name) == ".C" }

var cppSign = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*<(\w+|bits/stdc\+\+\.h)>|` +
	`\busing\s+namespace\b|\bstd::|\btemplate\s*<|\bclass\s+\w+\s*[{:]|\bauto\s+\w+\s*=`)

func looksLikeCpp(f file) bool {
	if !isCapitalC(f.name) && !IsHeader(f.name) {
		return false
	}
	data, _ := readLimited(f.path, largestSource)
	return cppSign().MatchString(cSyntax.codeOf(string(data)))
}

func (cRules) dialect(_ Code, languages config.Languages, found *survey) {
	switch {
	case found.language.ID != "c" || !slices.ContainsFunc(namesOf(found.files), isCapitalC):
	case slices.ContainsFunc(found.files, looksLikeCpp):
		found.language = languages["cpp"]
	default:
		found.alternative = languages["cpp"]
	}
}

func (r cRules) read(ctx context.Context, b *Builder, code Code, found survey) (*Source, error) {
	s, err := b.readWithoutKey(ctx, code, found)
	if err != nil {
		return nil, err
	}
	if err := s.addMacros(); err != nil {
		return nil, err
	}
	if code.ForWindows && s.refusal == "" {
		for _, unit := range s.units {
			s.files[unit] = withoutWindowsSpellings(s.files[unit])
			if s.Toolchain.ID == "cpp" {
				s.files[unit] = withShortLong(s.files[unit])
			}
		}
	}
	// A C compiler must be told not to go by the name .C.
	if t := s.Toolchain; t.ID == "c" && slices.ContainsFunc(s.units, isCapitalC) &&
		slices.Index(t.Build, "{tool}") == 0 {
		s.Toolchain = t.variant()
		s.Toolchain.Build = slices.Insert(slices.Clone(t.Build), 1, "-xc")
	}
	if found.alternative != nil {
		s.asCpp, err = r.read(ctx, b, code, found.asAlternative())
		if err != nil && !isMissing(err) {
			return nil, err
		}
	}
	return b.withKey(s), nil
}

func (cRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	if b.compileWithWarnings(ctx, p, p.buildCommand(sources)) {
		return "", nil
	}
	failure, stopped, err := b.tryStandards(ctx, p, p.buildCommand(sources))
	err = cmp.Or(err, p.checkSanitizers(failure))
	if failure == "" || err != nil || stopped || p.asCpp == nil || p.asCpp.refusal != "" {
		return failure, err
	}
	other := Program{Source: p.asCpp, dir: p.dir}
	if err := b.compile(ctx, &other); err != nil || other.Failure == "" {
		p.Warnings = other.Warnings
		return "", err
	}
	if message := other.Rename(other.Failure); len(errorPlaces(message)) < len(errorPlaces(failure)) {
		return message, nil
	}
	return failure, nil
}
