package lang

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/samefile"
	"cairn/judge/internal/userfile"
)

// This file serves [Code.Own] for C and C++. A header may lie anywhere, so each gets a
// made-up name beside the source, and the lines that name it are edited to suit.

// namedHeader also matches comments and strings, to pass over them.
var namedHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?m:^)\x{feff}?[ \t]*#[ \t]*include|\b__has_include[ \t]*\()[ \t]*` +
		`("[^"\n]+"|<[^>\n]+>)|` + cSyntax.quotes().String())
})

func (cRules) bringNamed(s *Source, name, folder string) error {
	if !isCFile(name) {
		return nil
	}
	var edited []byte
	data, end := s.files[name], 0
	for _, at := range namedHeader().FindAllSubmatchIndex(data, -1) {
		if at[2] < 0 {
			continue
		}
		header, err := s.bringHeader(name, string(data[at[2]:at[3]]), folder)
		if err != nil {
			return err
		}
		if header != "" {
			up := strings.Repeat("../", strings.Count(name, "/"))
			edited = fmt.Appendf(edited, `%s"%s%s"`, data[end:at[2]], up, header)
			end = at[3]
		}
	}
	s.files[name] = append(edited, data[end:]...)
	return nil
}

func isCFile(name string) bool {
	return IsHeader(name) || syntaxes[strings.ToLower(path.Ext(name))] == cSyntax
}

// bringHeader returns the new name of what a file includes, as "x.h" or <x.h>. It
// returns "" to leave that to the compiler.
func (s *Source) bringHeader(from, named, folder string) (string, error) {
	wanted := strings.ReplaceAll(named[1:len(named)-1], `\`, "/")
	// A folder's files find each other, and the problem's header is taken before the author's copy.
	inFolder := userfile.IsFolder(s.code.Path) && !strings.HasPrefix(from, ".")
	isMeant := func(name string) bool {
		matches := name == path.Join(path.Dir(from), wanted) || strings.HasSuffix("/"+name, "/"+wanted)
		return matches && (inFolder || s.written[name] == nil)
	}
	if slices.ContainsFunc(s.names(), isMeant) {
		return "", nil
	}
	if named[0] == '<' {
		folder = ""
	}
	f, found := s.findOwn(wanted, folder)
	// A private file that is no code could be given away by the compiler's message about it.
	isCode := isCFile(f.real) || samefile.Enclosing(f.real, s.code.Own.Libraries) != ""
	if !found || !isCode || userfile.IsFolder(f.real) {
		return "", nil
	}
	if name := s.brought[f.real]; name != "" {
		return name, nil
	}
	name := fmt.Sprintf(".own%d.h", len(s.brought)+1)
	s.userNames[name] = filepath.Clean(f.path)
	beside, _ := filepath.Split(f.path)
	return name, s.bring(f, name, beside)
}

// addMacros defines [Own.Macros].
func (s *Source) addMacros() error {
	var options []string
	for _, macro := range s.code.Own.Macros {
		options = append(options, "-D"+macro)
	}
	if options == nil {
		return nil
	}
	return s.addOptions("-D", options)
}
