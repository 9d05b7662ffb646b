package lang

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/userfile"
	"cairn/runner/sandbox"
)

// Read returns a program's source. Whatever its author got wrong, such as having
// no entry point, becomes the Failure of its build. If its language is unknown or
// not installed, the error is a [MissingError].
func (b *Builder) Read(ctx context.Context, code Code) (*Source, error) {
	found, err := code.survey(b.Config.Languages)
	if err != nil && !errors.As(err, &found.refusal) {
		return nil, err
	}
	found.language = cmp.Or(found.language, b.Config.Languages[config.Executable])
	source, err := rulesOf(found.language).read(ctx, b, code, found)
	if err != nil || !code.Own.Debug {
		return source, err
	}
	return b.Debugged(source)
}

func (b *Builder) readWithoutKey(ctx context.Context, code Code, found survey) (*Source, error) {
	toolchain, err := b.Toolchain(ctx, found.language)
	if err != nil {
		return nil, err
	}
	s := &Source{Toolchain: toolchain, code: code}
	if err := s.read(b.Config.Languages, found); err != nil {
		return nil, err
	}
	if s.scripted {
		loaded := where(found.files, func(f file) bool { return s.files[f.name] != nil })
		if s.Toolchain, err = b.scriptToolchain(ctx, toolchain, loaded); err != nil {
			return nil, err
		}
	}
	if code.Offline || code.Macro != "" {
		s.Toolchain = s.Toolchain.withoutOnlineJudge(code.Macro)
	}
	return s, nil
}

// read fills in a source's files, or its refusal. It needs no installed toolchain.
func (s *Source) read(languages config.Languages, found survey) (err error) {
	switch {
	case found.refusal != "":
		err = found.refusal
	case !found.folder:
		err = s.readFile(languages, found.files[0])
	case IsExecutable(found.language):
		err = s.readScripted(found.files)
	default:
		err = s.readFolder(languages, found.files)
	}
	if err != nil && !errors.As(err, &s.refusal) {
		return err
	}
	if s.refusal == "" {
		if err := s.addBeside(); err != nil {
			return err
		}
		if err := s.addOwn(); err != nil && !errors.As(err, &s.refusal) {
			return err
		}
	}
	if len(s.code.Constants) > 0 {
		constants := strings.NewReplacer(s.code.Constants...)
		for name, data := range s.files {
			s.files[name] = []byte(constants.Replace(string(data)))
		}
	}
	return nil
}

func (s *Source) readFile(languages config.Languages, f file) error {
	language := s.Toolchain.Language
	data, err := readLimited(f.path, sizeLimit(language))
	if err != nil {
		return err
	}
	s.setFile(f.name, data)
	if s.refusal != "" || IsExecutable(language) || len(s.included(languages)) == 0 {
		return nil
	}
	// The problem's files may refer to it, so it keeps its name.
	f.size = int64(len(data))
	if !isSource(languages, language, f) && !IsHeader(f.name) {
		f.name = language.Source
	}
	hash := s.Hash
	err = s.readFolder(languages, []file{f})
	s.Hash = hash
	return err
}

// included returns the problem's files for the language. Dialects,
// like PyPy, share those of the language that has their extension.
func (s *Source) included(languages config.Languages) []string {
	t, included := s.Toolchain, s.code.Included
	paths := included[t.ID]
	if usual := languages.ForFile(t.Source); paths == nil && usual != nil && len(t.Extensions) == 0 {
		paths = included[usual.ID]
	}
	if paths == nil {
		return included[""]
	}
	return paths
}

func (s *Source) readFolder(languages config.Languages, files []file) error {
	language := s.Toolchain.Language
	inLanguage := func(f file) bool { return isSource(languages, language, f) }
	isText := func(f file) bool { return inLanguage(f) || IsHeader(f.name) }
	files, err := load(files, isText)
	if err != nil {
		return err
	}
	s.Hash, s.Size = hashOf(files), sizeOf(files)
	// Where included code has the main function, headers may be all the work.
	onlyHeaders := !slices.ContainsFunc(files, inLanguage)
	takesHeaders := SyntaxOf(language) == cSyntax && len(s.included(languages)) > 0
	if onlyHeaders && !(takesHeaders && slices.ContainsFunc(files, isText)) {
		return refuse("the folder has no %s source file", language.Name)
	}
	var included []file
	for _, path := range s.included(languages) {
		if included, err = include(included, path); err != nil {
			return err
		}
	}
	if s.code.OnlyOverlay { // what is replaced need not even be text
		files = where(files, func(f file) bool { return !isTaken(included, f.name) })
	}
	for _, group := range [][]file{files, included} {
		for i := range group {
			f := &group[i]
			if isText(*f) {
				f.data = s.decode(f.name, f.data)
			}
			if inLanguage(*f) || onlyHeaders && isOwn(*f) && IsHeader(f.name) {
				f.outline = Scan(language, f.data)
			}
			if isOwn(*f) {
				f.written = append([]byte{}, f.data...)
			}
		}
	}
	s.userNames = map[string]string{}
	files, err = s.join(files, included)
	s.files, s.written, s.includedCode.paths = map[string][]byte{}, map[string][]byte{}, map[string]string{}
	for i := range files {
		f := &files[i]
		if hasOutline(*f) {
			s.renameAmong(files, f)
		}
		s.files[f.name] = f.data
		if isOwn(*f) {
			s.written[f.name] = f.written
		} else {
			s.includedCode.paths[f.name] = f.path
		}
	}
	if err != nil { // only now, as a refused program has a listing too
		return err
	}
	if s.code.NoScripts {
		s.doubtData(where(files, isText), where(files, func(f file) bool { return !isText(f) && !f.included }))
	}
	units, err := rulesOf(language).arrange(s, where(files, hasOutline), files)
	s.units = namesOf(units)
	return err
}

// join lays the included files over the author's. A driver among them starts the program.
func (s *Source) join(own, included []file) (_ []file, err error) {
	if s.code.OnlyOverlay {
		for i, f := range included {
			included[i].driver = hasOutline(f) && isNamedMain(f)
		}
	} else {
		own, err = s.fit(own, included)
	}
	s.driven = slices.ContainsFunc(included, isDriver)
	if s.driven {
		s.code.Entry = ""
	}
	return append(where(own, func(f file) bool { return !isTaken(included, f.name) }), included...), err
}

// renameAmong gives a source the name that its compiler needs, unless that is taken.
func (s *Source) renameAmong(files []file, f *file) {
	language := s.Toolchain.Language
	base := rulesOf(language).fileName(language, *f, false)
	name := path.Join(path.Dir(f.name), base)
	if base != "" && !isTaken(files, name) {
		s.rename(f, name)
	}
}

func (s *Source) rename(f *file, name string) {
	old := path.Base(f.name)
	userName := cmp.Or(s.userNames[old], old)
	delete(s.userNames, old)
	s.userNames[path.Base(name)], f.name = userName, name
}

// include lays a problem's file or folder over a program's files. A fault in it is
// not the author's.
func include(files []file, from string) ([]file, error) {
	var added []file
	info, err := os.Stat(from)
	if err == nil && info.IsDir() {
		added, err = listFolder(from)
	} else if err == nil {
		added = []file{{name: info.Name(), path: from, size: info.Size()}}
	}
	if err == nil {
		added, err = load(added, func(file) bool { return true })
	}
	if err != nil {
		return nil, fault.About(from, "include %s: %v", from, err)
	}
	for _, f := range added {
		f.included = true
		files = append(where(files, func(own file) bool { return !clash(own.name, f.name) }), f)
	}
	return files, nil
}

// addBeside adds [Code.Beside] under their base names, unless the program has its own,
// and [Code.Texts].
func (s *Source) addBeside() error {
	for name, content := range s.code.Texts {
		if !filepath.IsLocal(name) { // a worker is sent these names
			return fmt.Errorf("%q is not a name inside the program's folder", name)
		}
		s.files[name] = []byte(content)
	}
	for _, beside := range s.code.Beside {
		name := filepath.Base(beside)
		isOwn := slices.ContainsFunc(s.names(), func(own string) bool { return clash(own, name) })
		if isOwn || name == sandbox.KeepDir || userfile.IsFolder(beside) {
			continue
		}
		data, err := readLimited(beside, LargestTotal)
		if err != nil {
			return err
		}
		if len(data) > LargestTotal {
			return fault.Of(beside, "is larger than %s", config.Size(LargestTotal))
		}
		if IsHeader(name) || filepath.Ext(name) == filepath.Ext(s.Toolchain.Source) && filepath.Ext(name) != "" {
			data = s.decode(name, data)
		}
		s.files[name] = data
	}
	return nil
}

// hashOf is the SHA-256 of what sha256sum prints for the files.
func hashOf(files []file) string {
	list := sha256.New()
	for _, f := range files {
		fmt.Fprintf(list, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return fmt.Sprintf("%x", list.Sum(nil))
}

// HashAt is the [Source.Hash] of a file or a folder as it lies. It needs no toolchain.
func HashAt(path string) (string, error) {
	if !userfile.IsFolder(path) {
		data, err := readLimited(path, largestExecutable)
		return fmt.Sprintf("%x", sha256.Sum256(data)), err
	}
	files, err := listFolder(path)
	if err == nil {
		files, err = load(withoutLeftovers(files), func(file) bool { return true })
	}
	return hashOf(files), err
}

func sizeOf(files []file) (size int64) {
	for _, f := range files {
		size += int64(len(f.data))
	}
	return size
}
