package lang

import (
	"context"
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

// buildCommands returns the commands to try in turn. The first sure of them are always
// worth trying, and the rest only while the message matches the language's FallbackIf.
func buildCommands(language *config.Language, standard string) (commands [][]string, sure int) {
	if _, err := strconv.ParseUint(standard, 10, 8); err == nil {
		if options := rulesOf(language).standardOptions(standard); options != nil {
			commands = append(commands, withOptions(language.Build, options))
		}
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

// tryStandards runs the language's build commands until one succeeds, or a limit stops one.
func (b *Builder) tryStandards(
	ctx context.Context, p *Program, command sandbox.Command,
) (failure string, stopped bool, err error) {
	commands, sure := buildCommands(p.Toolchain.Language, p.code.Standard)
	var last string
	for i, words := range commands {
		if stopped || i >= sure && !regexp.MustCompile(p.Toolchain.FallbackIf).MatchString(last) {
			break
		}
		last, stopped, err = b.step(ctx, p.Source, words, command)
		if last == "" || err != nil {
			return "", false, err
		}
		if i == 0 || isNearer(last, failure) {
			failure = last
		}
	}
	return failure, stopped, nil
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
