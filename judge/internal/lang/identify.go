package lang

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// Identify returns the code's language, whether or not its toolchain is
// installed. A built program, like a.out, and a folder with build or run scripts
// have the language of executables. If the language is not among those given,
// the error is a [MissingError]. A folder with no source, or with sources in
// several languages, is a fault here, though [Builder.Read] makes it a CE.
func (c Code) Identify(languages config.Languages) (*config.Language, error) {
	found, err := c.survey(languages)
	return found.language, c.asFault(err)
}

// asFault makes a refusal a fault of the program's, and leaves other errors alone.
func (c Code) asFault(err error) error {
	if _, refused := err.(refusal); refused {
		return fault.In(c.Path, "%w", err)
	}
	return err
}

// A survey is what the names and first lines of a program's files tell.
type survey struct {
	language *config.Language
	// alternative is another language that it may be built in, such as PyPy for Python.
	alternative *config.Language
	folder      bool
	files       []file // not yet read
	refusal     refusal
}

func (s survey) asAlternative() survey {
	s.language, s.alternative = s.alternative, nil
	return s
}

// survey may find the language even if it returns a refusal.
func (c Code) survey(languages config.Languages) (found survey, err error) {
	found = survey{language: cmp.Or(languages[c.Language], forValidators[c.Language]),
		folder: userfile.IsFolder(c.Path)}
	if found.language == nil && c.Language != "" {
		cause := fault.In(c.Path, "no language has the id %q", c.Language).WithFix("add the language to config.toml")
		return found, unknown(c.Language, cause)
	}
	if found.folder {
		found.files, err = listFolder(c.Path)
	} else {
		found.files = []file{{name: filepath.Base(c.Path), path: c.Path}}
	}
	undecided := found.language == nil || found.folder && IsExecutable(found.language)
	switch {
	case err != nil:
	case !found.folder && undecided:
		found.language, err = languageOfFile(languages, c.Path)
	case !found.folder:
	case undecided && !c.NoScripts && slices.ContainsFunc(found.files, isScript):
		found.language = languages[config.Executable]
		return found, nil
	case undecided:
		found.files = withoutLeftovers(found.files)
		found.language, err = c.languageOfFolder(languages, found.files)
	default:
		found.files = withoutLeftovers(found.files)
	}
	if err == nil {
		rulesOf(found.language).dialect(c, languages, &found)
	}
	return found, err
}

func unknown(name string, cause error) error {
	return &MissingError{Language: &config.Language{ID: name, Name: name}, Reason: cause.Error(), unknown: cause}
}

func unknownFile(languages config.Languages, path string) error {
	return unknown(filepath.Ext(path), fault.In(path, "%s", languages.Unknown(path)))
}

func languageOfFile(languages config.Languages, path string) (*config.Language, error) {
	language := languages.ForFile(path)
	if language == nil && isBinary(path) {
		language = languages.ForFile("")
	}
	if language == nil {
		return nil, unknownFile(languages, path)
	}
	return language, nil
}

var dataFile = memo.Regexp(`(?i)(^|/)[^./]*$|\.(txt|in|out|ans|dat|csv|log|json|xml|ya?ml|toml|ini|cfg|lock|html?|tex)$`)

func (c Code) languageOfFolder(languages config.Languages, files []file) (*config.Language, error) {
	found := map[string][]file{}
	for _, f := range files {
		if language := languages.ForFile(f.name); language != nil && f.extension() != "" {
			found[language.ID] = append(found[language.ID], f)
		}
	}
	for id := range found {
		for other := range found {
			if id != other && Builds(languages[id], languages[other]) {
				found[id] = append(found[id], found[other]...)
				delete(found, other)
			}
		}
	}
	ids := slices.Sorted(maps.Keys(found))
	if len(ids) == 0 {
		for _, f := range files {
			if !dataFile().MatchString(f.name) && !IsHeader(f.name) {
				return nil, unknownFile(languages, f.path)
			}
		}
		return nil, refuse("the folder has no source file")
	}
	// Beside a program there is often a script that tests it.
	for _, decides := range []func(file) bool{func(file) bool { return true }, c.isEntry, isNamedMain} {
		isOut := func(id string) bool { return !slices.ContainsFunc(found[id], decides) }
		if chosen := slices.DeleteFunc(slices.Clone(ids), isOut); len(chosen) == 1 {
			return languages[chosen[0]], nil
		}
	}
	return nil, refuse("the files are in several languages (%s and %s); "+
		"keep only one program's, or name its first file main", found[ids[0]][0].name, found[ids[1]][0].name)
}

// byFirstLine returns the language of the same kind that a source's first line asks for,
// such as PyPy in place of Python, or else the given one. A language that its files'
// extension would not give was chosen on purpose, and stays.
func byFirstLine(languages config.Languages, language *config.Language, files []file) *config.Language {
	for _, other := range languages.Sorted() {
		if other.Kind == "" || other.Kind != language.Kind || other.FirstLine == "" {
			continue
		}
		asksForOther := regexp.MustCompile(other.FirstLine)
		for _, f := range files {
			// An extension such as .py2 has already named a dialect.
			isSettled := language.FirstLine != "" && f.extension() != filepath.Ext(other.Source)
			if slices.Contains(language.Extensions, f.extension()) && !isSettled &&
				asksForOther.MatchString(firstLine(f)) {
				return other
			}
		}
	}
	return language
}

func firstLine(f file) string {
	const longest = 256
	start, _ := readLimited(f.path, longest)
	line, _, _ := strings.Cut(string(text.Decode(start)), "\n")
	return line
}

// HasCode reports whether a folder holds a source or a header in a language. One that
// cannot be listed gets the benefit of the doubt, as reading it will say why.
func HasCode(languages config.Languages, language *config.Language, folder string) bool {
	files, err := listFolder(folder)
	return err != nil || slices.ContainsFunc(files, func(f file) bool {
		return isSource(languages, language, f) || IsHeader(f.name) && SyntaxOf(language).Linking == ByDeclaration
	})
}

// isSource reports whether a file of a folder is in the language.
func isSource(languages config.Languages, language *config.Language, f file) bool {
	if strings.EqualFold(filepath.Ext(language.Source), f.extension()) {
		return true
	}
	own := languages.ForFile(f.name)
	return own != nil && (Builds(language, own) || own.Kind != "" && own.Kind == language.Kind)
}
