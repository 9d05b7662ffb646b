package lang

import (
	"bytes"
	"debug/elf"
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
// several languages, gives a plain error, though [Builder.Read] makes it a CE.
func (c Code) Identify(languages config.Languages) (*config.Language, error) {
	language, _, err := c.survey(languages)
	if _, refused := err.(refusal); refused {
		err = fault.In(c.Path, "%w", err)
	}
	return language, err
}

// survey returns the code's language and, if it is a folder, its files. The
// language may be known despite a refusal.
func (c Code) survey(languages config.Languages) (language *config.Language, files []file, err error) {
	if language = languages[c.Language]; language == nil && c.Language != "" {
		return nil, nil, unknown(c.Language, fault.In(c.Path, "no language has the id %q", c.Language).
			WithFix("add the language to config.toml"))
	}
	if !userfile.IsFolder(c.Path) {
		if language == nil {
			language = languages.ForFile(c.Path)
		}
		if language == nil && isELF(c.Path) {
			language = languages.ForFile("")
		}
		if language == nil {
			return nil, nil, unknownFile(languages, c.Path)
		}
		return dialect(languages, language, []file{{name: filepath.Base(c.Path), path: c.Path}}), nil, nil
	}
	if files, err = listFolder(c.Path); err != nil {
		return language, nil, err
	}
	if (language == nil || language.Kind == config.ExecutableKind) && !c.NoScripts && slices.ContainsFunc(files, isScript) {
		return languages[config.Executable], files, nil
	}
	files = withoutLeftovers(files)
	if language == nil || language.Kind == config.ExecutableKind {
		if language, err = c.languageOf(languages, files); err != nil {
			return nil, nil, err
		}
	}
	return dialect(languages, language, files), files, nil
}

func isELF(path string) bool {
	start, _ := readLimited(path, int64(len(elf.ELFMAG)))
	return bytes.HasPrefix(start, []byte(elf.ELFMAG))
}

func unknown(name string, cause error) error {
	return &MissingError{Language: &config.Language{ID: name, Name: name}, Reason: cause.Error(), unknown: cause}
}

func unknownFile(languages config.Languages, path string) error {
	return unknown(filepath.Ext(path), fault.In(path, "%s", languages.Unknown(path)))
}

var dataFile = memo.Regexp(`(?i)(^|/)[^./]*$|\.(txt|in|out|ans|dat|csv|log|json|xml|ya?ml|toml|ini|cfg|lock|html?|tex)$`)

// languageOf returns the language that a folder's files are in.
func (c Code) languageOf(languages config.Languages, files []file) (*config.Language, error) {
	found := map[string][]file{}
	for _, f := range files {
		if language := languages.ForFile(f.name); language != nil && f.extension() != "" {
			found[language.ID] = append(found[language.ID], f)
		}
	}
	if found["cpp"] != nil {
		found["cpp"] = append(found["cpp"], found["c"]...)
		delete(found, "c")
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
		chosen := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.ContainsFunc(found[id], decides) })
		if len(chosen) == 1 {
			return languages[chosen[0]], nil
		}
	}
	return nil, refuse("the files are in several languages (%s and %s); keep only one program's, or name its first file main", found[ids[0]][0].name, found[ids[1]][0].name)
}

// dialect returns the language that the first line of a source asks for, such
// as PyPy in place of Python, or C++ for a .C that looks it, or else the given one.
// A language that its files' extension would not give was chosen on purpose, and stays.
func dialect(languages config.Languages, language *config.Language, files []file) *config.Language {
	const longestLine = 256
	if language.ID == "c" && slices.ContainsFunc(files, isCapitalC) && slices.ContainsFunc(files, looksLikeCpp) {
		return languages["cpp"]
	}
	if language.Kind == "" {
		return language
	}
	for _, other := range languages.Sorted() {
		if other.Kind != language.Kind || other.FirstLine == "" {
			continue
		}
		pattern := regexp.MustCompile(other.FirstLine)
		for _, f := range files {
			// An extension such as .py2 has already named a dialect.
			if !slices.Contains(language.Extensions, f.extension()) || language.FirstLine != "" && f.extension() != filepath.Ext(other.Source) {
				continue
			}
			start, _ := readLimited(f.path, longestLine)
			if line, _, _ := strings.Cut(string(text.Decode(start)), "\n"); pattern.MatchString(line) {
				return other
			}
		}
	}
	return language
}

// isSource reports whether a file of a folder is in the language.
func isSource(languages config.Languages, language *config.Language, f file) bool {
	if strings.EqualFold(filepath.Ext(language.Source), f.extension()) {
		return true
	}
	own := languages.ForFile(f.name)
	return own != nil && (own.ID == language.ID || own.Kind != "" && own.Kind == language.Kind || own.ID == "c" && language.ID == "cpp")
}
