package lang

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file tells the faults of included code from the author's. One that a missing or
// misspelt function could cause as well is only a [Snag].

// includedCode is what a [Source] knows of the problem's part in it.
type includedCode struct {
	paths   map[string]string // by the name that the compiler sees
	driver  string            // its path, if the author's files were fitted to one
	defined []string
	// independent says that it names no file of the author's.
	independent bool
	// aloof says that it seems to take nothing from the author's files.
	aloof bool
	// unmet is set if the source is refused for want of something that it imports.
	unmet Snag
}

// reachesAtRunTime matches the ways to find code that no compiler or import shows.
var reachesAtRunTime = memo.Regexp(`\b(forName|loadClass|GetTypes?|Assembly|dlsym|weak|` +
	`importlib|__import__|runpy|exec|subprocess|glob|listdir|scandir|readdirSync|vm)\b`)

// checkReach notes how the included code reaches the author's fitted files. Where only an
// import could, the lack of one is a fault: every submission would get the same mark.
func (j *joint) checkReach() error {
	code := &j.includedCode
	code.driver, code.independent = j.driver.path, len(j.needs) == 0
	code.aloof = !slices.ContainsFunc(j.needs, func(n need) bool { return !n.library || j.isMet(n) })
	for _, f := range where(j.included, hasOutline) {
		code.defined = append(code.defined, f.outline.Defines()...)
		isNamed := func(own file) bool { return strings.Contains(f.outline.text, own.name) }
		if reachesAtRunTime().MatchString(f.outline.text) || slices.ContainsFunc(j.own, isNamed) {
			code.aloof = false
		}
	}
	if j.Toolchain.Together {
		code.aloof = code.aloof && !slices.ContainsFunc(where(j.own, hasOutline), j.serves)
	} else if code.aloof && j.syntax().needs != nil {
		return fault.Of(code.driver, "imports no module that the submission could be").
			WithFix("import one that is not the language's own, and keep any solution out of the included files")
	}
	return nil
}

var (
	// firstError matches a file and what a compiler or an interpreter says of it.
	firstError = memo.Regexp(`(?m)^(?:\./)?(?:([^\s:(]+)(?::\d+:\d+|:\d+|\(\d+,\d+\)):? ` +
		`((?:fatal )?error.*|Error:.*|Fatal:.*)|([^\s:]+\.go):\d+:\d+: (.*))|` +
		`^ *File "([^"]+)", line \d+\n(?: .*\n)*(\w+Error.*)|^([^\s:]+):\d+\n(?:.*\n){1,4}(SyntaxError.*)`)
	// These name the file after the error.
	firstErrorBefore = memo.Regexp(`(?m)^(error.*)\n *--> ([^\s:]+)|^Sorry: (.*) \((\S+), line \d+\)`)
	// ownSyntax matches the errors that no other file can cause, unless it is pasted in.
	// GCC also expects a ")" after an unknown type among a constructor's parameters.
	ownSyntax = memo.Regexp(`^(Syntax|Indentation|Tab)Error|^syntax error|^expected '|not terminated|and not used|` +
		`^\w+: (Syntax error|[Ee]xpecting |expected (one of |declaration |[‘'\x60][^\w\s)]|.\). before .[;{])|` +
		`\S+ expected$|stray |missing terminating|unterminated |unclosed |illegal (start|char)|` +
		`reached end of file|not a statement)|^error: .* delimiter|^error CS(1002|1525)`)
)

// errorIn returns the file and the words of a message's first error that has a place.
func errorIn(failure string) (name, words string) {
	if match := firstErrorBefore().FindStringSubmatch(failure); match != nil {
		return match[2] + match[4], match[1] + match[3]
	}
	if match := firstError().FindStringSubmatch(failure); match != nil {
		return match[1] + match[3] + match[5] + match[7], match[2] + match[4] + match[6] + match[8]
	}
	return "", ""
}

// blameIncluded returns an error if the included code is at fault for how a build went.
func (b *Builder) blameIncluded(ctx context.Context, p *Program) error {
	code, isC := p.includedCode, SyntaxOf(p.Toolchain.Language) == cSyntax
	name, words := errorIn(p.Failure)
	isBroken := code.paths[name] != "" && (ownSyntax().MatchString(words) || isC && code.independent)
	if code.aloof && p.Toolchain.Together || isBroken && isC {
		alone, err := b.Build(ctx, b.withKey(p.withoutAuthor()))
		if err != nil {
			return err
		}
		if alone.Failure == "" && code.aloof {
			return fault.Of(code.driver, "builds without a submission, and so tests none").
				WithFix("keep the solution out of the included files")
		}
		// C's includes and macros carry an author's mistake into other files.
		isBroken = isBroken && (!isC || strings.Contains(alone.Failure, words))
	}
	if isBroken {
		return fault.Of(code.paths[name], "does not build, whatever is submitted: correct it\n%s", p.Failure)
	}
	p.Snag = p.buildSnag(p.Failure)
	if code.paths[name] != "" && lacksImport().MatchString(p.Snag.Sign) {
		return fault.Of(code.paths[name], "uses a library that it does not import or include: add that\n%s", p.Failure)
	}
	return nil
}

// withoutAuthor returns the included code alone. In C the author's files stay, empty, to be included.
func (s *Source) withoutAuthor() *Source {
	alone := &Source{Toolchain: s.Toolchain, code: s.code, files: maps.Clone(s.files)}
	for name := range s.files {
		if SyntaxOf(s.Toolchain.Language) == cSyntax && s.written[name] != nil {
			alone.files[name] = []byte("\n")
		} else if s.written[name] != nil {
			delete(alone.files, name)
		}
	}
	alone.units = where(s.units, func(name string) bool { return alone.files[name] != nil })
	return alone
}

var definedTwice = memo.Regexp("multiple definition of [`‘'](\\w+)|" +
	"error: redefinition of [‘'](?:[^'’(\n]* )?(\\w+)|" +
	`: (\w+) redeclared in this block`)

// sharedName returns the likely cause of a failed build with a driver, as a line, or "".
func (s *Source) sharedName(failure string) string {
	match := definedTwice().FindStringSubmatch(failure)
	if match == nil {
		return ""
	}
	name := strings.Join(match[1:], "")
	if !slices.Contains(s.includedCode.defined, name) {
		return ""
	}
	return fmt.Sprintf("the problem's own code defines %s too: rename or remove the submission's\n", text.Safe(name))
}
