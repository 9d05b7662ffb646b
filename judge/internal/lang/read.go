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
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// Read returns a program's source. Whatever its author got wrong, such as having
// no entry point, becomes the Failure of its build. If its language is unknown or
// not installed, the error is a [MissingError].
func (b *Builder) Read(ctx context.Context, code Code) (*Source, error) {
	if code.mayUsePyPy(b.Config.Languages) {
		return b.readPython(ctx, code)
	}
	return b.read(ctx, code)
}

func (b *Builder) read(ctx context.Context, code Code) (*Source, error) {
	language, files, failed := code.survey(b.Config.Languages)
	if _, refused := failed.(refusal); failed != nil && !refused {
		return nil, failed
	}
	toolchain, err := b.Toolchain(ctx, cmp.Or(language, b.Config.Languages[config.Executable]))
	if err != nil {
		return nil, err
	}
	s := &Source{
		Toolchain: toolchain, path: code.Path, entry: code.Entry, standard: code.Standard, encoding: code.Encoding,
		least: config.BuildLimits{Time: code.BuildTime, Memory: code.BuildMemory},
	}
	switch {
	case failed != nil:
		err = failed
	case files == nil && !userfile.IsFolder(code.Path):
		err = b.readFile(s, code)
	case language.Kind == config.ExecutableKind:
		err = b.readScripted(ctx, s, files)
	default:
		err = b.readFolder(s, code, files)
	}
	if err == nil || errors.As(err, &s.refusal) {
		err = s.addBeside(code.Beside)
	}
	if err != nil {
		return nil, err
	}
	if code.ForWindows && s.refusal == "" && (toolchain.ID == "c" || toolchain.ID == "cpp") {
		for _, unit := range s.units {
			s.files[unit] = withoutWindowsSpellings(s.files[unit])
		}
	}
	if code.Offline {
		s.Toolchain = s.Toolchain.withoutOnlineJudge()
	}
	if toolchain.ID == "c" && code.hasCapitalC(files) {
		code.Language = "cpp"
		if s.asCpp, err = b.read(ctx, code); err != nil && !errors.As(err, new(*MissingError)) {
			return nil, err
		}
	}
	s.replace(code.Constants)
	return b.seal(s), nil
}

func (s *Source) replace(constants []string) {
	if len(constants) == 0 {
		return
	}
	replacer := strings.NewReplacer(constants...)
	for name, data := range s.files {
		s.files[name] = []byte(replacer.Replace(string(data)))
	}
}

func (b *Builder) readFile(s *Source, code Code) error {
	name := filepath.Base(code.Path)
	data, err := readLimited(code.Path, sizeLimit(s.Toolchain.Language))
	if err != nil {
		return err
	}
	s.setFile(name, data)
	if s.refusal != "" || s.Toolchain.Kind == config.ExecutableKind || b.includedFolder(code, s.Toolchain.Language) == "" {
		return nil
	}
	// The problem's files may refer to it, so it keeps its name.
	own := file{name: name, path: code.Path, size: int64(len(data))}
	if !isSource(b.Config.Languages, s.Toolchain.Language, own) {
		own.name = s.Toolchain.Source
	}
	hash := s.Hash
	err = b.readFolder(s, code, []file{own})
	s.Hash = hash
	return err
}

// includedFolder returns the problem's files for a language, or "". Dialects,
// like PyPy, share those of the language that has their extension.
func (b *Builder) includedFolder(code Code, language *config.Language) string {
	folder := code.Included[language.ID]
	if usual := b.Config.Languages.ForFile(language.Source); folder == "" && usual != nil && len(language.Extensions) == 0 {
		folder = code.Included[usual.ID]
	}
	return cmp.Or(folder, code.Included[""])
}

func (b *Builder) readFolder(s *Source, code Code, files []file) error {
	language := s.Toolchain.Language
	inLanguage := func(f file) bool { return isSource(b.Config.Languages, language, f) }
	isText := func(f file) bool { return inLanguage(f) || IsHeader(f.name) }
	files, err := load(files, isText)
	if err != nil {
		return err
	}
	if s.Hash, s.Size = hashOf(files), sizeOf(files); !slices.ContainsFunc(files, inLanguage) {
		return refuse("the folder has no %s source file", language.Name)
	}
	if folder := b.includedFolder(code, language); folder != "" {
		if files, err = include(files, folder); err != nil {
			return err
		}
	}
	s.files, s.userNames = map[string][]byte{}, map[string]string{}
	for i, f := range files {
		if isText(f) {
			files[i].data = s.decode(f.name, f.data)
		}
	}
	for i, f := range files {
		if language.Kind == config.JavaKind && inLanguage(f) {
			class := publicClass(f.data)
			name := path.Join(path.Dir(f.name), class+".java")
			if class != "" && !slices.ContainsFunc(files, func(other file) bool { return clash(other.name, name) }) {
				files[i].name, s.userNames[path.Base(name)] = name, path.Base(f.name)
			}
		}
		s.files[files[i].name] = f.data
	}
	if code.NoScripts {
		s.doubtData(where(files, isText), where(files, func(f file) bool { return !isText(f) && !f.included }))
	}
	units, err := code.arrange(language, where(files, inLanguage), files)
	if mains := where(units, hasMain); len(mains) > 1 && language.Together && !language.OnJVM() {
		s.hint = text.Safe(listed(mains)) + " each have a main function, and a program has only one"
	}
	s.units = namesOf(units)
	return err
}

// include lays a problem's folder over a program's files. A fault in that folder
// is not the author's.
func include(files []file, folder string) ([]file, error) {
	added, err := listFolder(folder)
	if err == nil {
		added, err = load(added, func(file) bool { return true })
	}
	if err != nil {
		return nil, fault.About(folder, "include %s: %v", folder, err)
	}
	for _, f := range added {
		f.included = true
		files = append(where(files, func(own file) bool { return !clash(own.name, f.name) }), f)
	}
	return files, nil
}

// addBeside adds files under their base names, unless the program has its own.
func (s *Source) addBeside(paths []string) error {
	if s.refusal != "" {
		return nil
	}
next:
	for _, beside := range paths {
		name := filepath.Base(beside)
		for own := range s.files {
			if clash(own, name) {
				continue next
			}
		}
		if info, err := os.Stat(beside); err == nil && info.IsDir() || name == "out" {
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

func sizeOf(files []file) (size int64) {
	for _, f := range files {
		size += int64(len(f.data))
	}
	return size
}
