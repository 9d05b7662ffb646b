package lang

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// A Snag is a failure that shows in included code. That code may be the cause, or the author's:
// a name that is misspelt on either side gives the same message. The zero Snag is none.
type Snag struct {
	File string // as the compiler names it
	// Sign is the same for programs that fail alike: the name that is lacking, or else the error.
	Sign string
}

// PathOf returns the problem's own path for the file that has a snag.
func (i Included) PathOf(snag Snag) string {
	for _, included := range slices.Sorted(slices.Values(i.Paths())) {
		if within := filepath.Join(included, snag.File); userfile.Exists(within) {
			return within
		} else if filepath.Base(included) == snag.File {
			return included
		}
	}
	return snag.File
}

// includedOutline returns nil unless the name is that of an included file.
func (s *Source) includedOutline(name string) *Outline {
	if s.includedCode.paths[name] == "" {
		return nil
	}
	return Scan(s.Toolchain.Language, s.files[name])
}

// buildSnag reads a compiler's message, before [Source.Rename].
func (s *Source) buildSnag(failure string) Snag {
	name, words := errorIn(failure)
	missing := s.missingName(failure)
	if s.includedCode.paths[name] != "" {
		return Snag{name, cmp.Or(missing, words)}
	}
	if name == "" && missing != "" { // a linker gives no line
		for _, unit := range s.units {
			if o := s.includedOutline(unit); o != nil && slices.Contains(o.Names(), identifier().FindString(missing)) {
				return Snag{unit, missing}
			}
		}
	}
	return Snag{}
}

var crashPlace = memo.Regexp(` \(([^:()]+):\d+\)$`)

// RunSnag reads the message of a failed run, before [Source.Rename].
func (s *Source) RunSnag(message string) Snag {
	if len(s.includedCode.paths) == 0 {
		return Snag{}
	}
	if place := crashPlace().FindStringSubmatch(message); place != nil && s.written[place[1]] == nil {
		for _, name := range s.names() {
			// Some runtimes leave out the folder.
			if s.includedCode.paths[name] != "" && (name == place[1] || path.Base(name) == place[1]) {
				return Snag{name, message}
			}
		}
	}
	return Snag{}
}

var (
	// lacksImport matches a [Snag.Sign] about the standard means of input and output, which
	// no problem asks for. Some authors import them anyway, so their passing proves nothing.
	lacksImport = memo.Regexp(`^(error: [‘'])?(cin|cout|cerr|endl|stdin|stdout|stderr|EOF|printf|scanf|` +
		`Scanner|BufferedReader|InputStreamReader|StringTokenizer|PrintWriter|IOException|Arrays|` +
		`fmt|os|bufio|strconv|strings|sys|json|ast)($|['’] undeclared)|(member of|in namespace) [‘']std['’]`)
	nameError = memo.Regexp(`\bNameError: name '(\w+)'`)
)

// BlameDriver returns an error if a run failed for want of a name that is not the author's
// to give. A Python module has only its own names, unless it imports all of another's.
func (s *Source) BlameDriver(message string) error {
	snag := s.RunSnag(message)
	if snag.File == "" {
		return nil
	}
	match := nameError().FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	// Through eval, it may look for one of its imports among the author's names.
	name, o := match[1], s.includedOutline(snag.File)
	isOwn := !importsAll().MatchString(o.code) && !slices.Contains(o.Imports, name)
	if slices.Contains(o.Names(), name) && (isOwn || lacksImport().MatchString(name)) {
		line := strings.Trim(message[strings.LastIndexByte(message, ':'):], ":)")
		return fault.Of(s.includedCode.paths[snag.File], "uses %s on line %s, and does not define it", name, line).
			WithFix("import it, or correct the name")
	}
	return nil
}
