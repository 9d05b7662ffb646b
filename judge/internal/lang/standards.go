package lang

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

// This file builds a source under each standard of its language that it may be
// written in, the newest first, and chooses the message to show if none takes it.

// buildCommands returns the commands to try in turn. Those past the first sure ones
// are worth trying only while the message matches the language's FallbackIf.
func buildCommands(language *config.Language, standard string) (commands [][]string, sure int) {
	if options := standardOptions(language.ID, standard); options != nil {
		commands = append(commands, withOptions(language.Build, options))
	}
	commands = append(commands, language.Build)
	if len(language.Previous) > 0 {
		commands = append(commands, withOptions(language.Build, language.Previous))
	}
	sure = len(commands)
	for _, options := range language.Fallbacks {
		commands = append(commands, withOptions(language.Build, options))
	}
	return commands, sure
}

// standardOptions returns those that ask a compiler for a [Code.Standard].
func standardOptions(language, standard string) []string {
	if _, err := strconv.ParseUint(standard, 10, 8); err != nil {
		return nil
	}
	switch language {
	case "c":
		return []string{"-std=gnu" + standard}
	case "cpp":
		return []string{"-std=gnu++" + standard}
	case "java":
		return []string{"--release", standard}
	}
	return nil
}

// withOptions adds options to a command. One that names a standard takes the place of
// the command's own, which the compiler may not know.
func withOptions(command, options []string) []string {
	isStandard := func(word string) bool {
		return strings.HasPrefix(word, "-std=") || strings.HasPrefix(word, "--edition=")
	}
	if slices.ContainsFunc(options, isStandard) {
		command = slices.DeleteFunc(slices.Clone(command), isStandard)
	}
	return slices.Concat(command, options)
}

// compileWith runs the language's build commands until one succeeds.
func (b *Builder) compileWith(ctx context.Context, p *Program, sources string, command sandbox.Command) (string, error) {
	command.Files, command.Keep = map[string]string{}, p.dir
	for name := range p.files {
		command.Files[name] = filepath.Join(sources, name)
	}
	commands, sure := buildCommands(p.Toolchain.Language, p.standard)
	if b.compileWithHeader(ctx, p, commands[0], command) {
		return "", nil
	}
	var failure, last string
	for i, words := range commands {
		if i >= sure && !regexp.MustCompile(p.Toolchain.FallbackIf).MatchString(last) {
			break
		}
		message, stopped, err := b.step(ctx, p.Source, p.keepingC(words), command)
		if message == "" || err != nil {
			return "", err
		}
		if i == 0 || isNearer(message, failure) {
			failure = message
		}
		if stopped {
			return failure, nil
		}
		last = message
	}
	return b.compileAsCpp(ctx, p, failure)
}

// errorPlace matches where an error is, as GCC and Clang, rustc, javac and Free Pascal say it.
var errorPlace = memo.Regexp(`(?m)^(\S.*?:\d+)(:\d+)?: (?:fatal )?error|^error.*\n *--> (.*)|` +
	`^(\S.*?\(\d+,\d+\)) (?:Error|Fatal)`)

func errorPlaces(message string) (places []string) {
	for _, match := range errorPlace().FindAllStringSubmatch(message, -1) {
		places = append(places, strings.Join(match[1:], ""))
	}
	return places
}

// isNearer reports whether a message comes from a standard that suits the source
// better than the best so far: it drops some complaints, and adds none.
func isNearer(message, best string) bool {
	if refusedStandard().MatchString(best) {
		return true
	}
	places, known := errorPlaces(message), errorPlaces(best)
	if strings.HasSuffix(best, cutMark) {
		// What lay past the cut is not known, so the first complaint decides.
		return len(places) > 0 && len(known) > 0 && places[0] != known[0] && slices.Contains(known, places[0])
	}
	isNew := func(place string) bool { return !slices.Contains(known, place) }
	return len(places) > 0 && len(places) < len(known) && !slices.ContainsFunc(places, isNew)
}

// refusedStandard matches the message of a compiler that is older than the standard asked of it.
var refusedStandard = memo.Regexp(`\A(\S+: )?error: .*(-std=|--edition|edition \d+ is unstable|release version)`)

// A file named .C is C++ to compilers, and C to those who write names in capitals.
// It is C++ if it looks it. Otherwise it is C, unless it builds only as C++.

var cppSign = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*<(\w+|bits/stdc\+\+\.h)>|` +
	`\busing\s+namespace\b|\bstd::|\btemplate\s*<|\bclass\s+\w+\s*[{:]|\bauto\s+\w+\s*=`)

func isCapitalC(f file) bool { return path.Ext(f.name) == ".C" }

// hasCapitalC takes the files that [Code.survey] gives.
func (c Code) hasCapitalC(files []file) bool {
	return files == nil && isCapitalC(file{name: c.Path}) || slices.ContainsFunc(files, isCapitalC)
}

func looksLikeCpp(f file) bool {
	if !isCapitalC(f) && !IsHeader(f.name) {
		return false
	}
	data, _ := readLimited(f.path, largestSource)
	return cppSign().Match(javaNoise().ReplaceAll(data, []byte(" ")))
}

// keepingC stops a C compiler from going by the name .C.
func (s *Source) keepingC(words []string) []string {
	named := slices.ContainsFunc(s.units, func(name string) bool { return isCapitalC(file{name: name}) })
	if named && s.Toolchain.ID == "c" && words[0] == "{tool}" {
		return slices.Insert(slices.Clone(words), 1, "-xc")
	}
	return words
}

// compileAsCpp gives a .C that has failed as C another chance.
func (b *Builder) compileAsCpp(ctx context.Context, p *Program, failure string) (string, error) {
	if p.asCpp == nil || p.asCpp.refusal != "" {
		return failure, nil
	}
	other := Program{Source: p.asCpp, dir: p.dir}
	if err := b.compile(ctx, &other); err != nil || other.Failure == "" {
		return "", err
	}
	if message := other.Rename(other.Failure); len(errorPlaces(message)) < len(errorPlaces(failure)) {
		return message, nil
	}
	return failure, nil
}
