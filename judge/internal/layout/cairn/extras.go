package cairn

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file reads what a test gives a program besides its input: arguments and data files.

var (
	// likeExtra matches the path, in a folder of tests, of a file that seems meant as a test's extra.
	likeExtra = memo.Regexp(`(?i)[/._-](arg[sv]?|arguments|cmd)([\d/._-]|$)|[/._-]files?/`)
	// likeCommand matches the program's own name, or a redirection to or from a file.
	likeCommand = memo.Regexp(`^\./(a\.out|\w+)(\s|$)|(^|\s)[<>]\s*[\w./-]+\.\pL+(\s|$)`)
	quoted      = memo.Regexp(`\\.|'[^']*'|"(\\.|[^"])*"`)
)

// takeExtras removes each NAME.args and NAME.files from a listing, and returns them by
// their NAME in lower case.
func takeExtras(found *listing.Folder) map[string][]string {
	extras := map[string][]string{}
	take := func(names []string, endings ...string) []string {
		return slices.DeleteFunc(names, func(name string) bool {
			for _, ending := range endings {
				if stem, ok := strings.CutSuffix(strings.ToLower(name), ending); ok {
					extras[listing.TestName(stem)] = append(extras[listing.TestName(stem)], name)
					return true
				}
			}
			return false
		})
	}
	found.Others, found.Folders = take(found.Others, ".args", ".args.txt"), take(found.Folders, ".files")
	return extras
}

// withExtras gives each pair its extras, and adds a pair for those that are a test alone.
func withExtras(dir string, pairs []listing.Pair, extras map[string][]string) ([]listing.Pair, [][]string, error) {
	own := make([][]string, len(pairs))
	byNumber := map[string]string{}
	for i, pair := range pairs {
		name := listing.TestName(pair.Input)
		if pair.Input == "" {
			name = strings.TrimSuffix(pair.Answer, ".txt")
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		own[i] = extras[strings.ToLower(name)]
		delete(extras, strings.ToLower(name))
		if number := strings.TrimLeft(strings.ToLower(name), "input/_-0"); own[i] == nil {
			byNumber[number] = name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		if meant := byNumber[strings.TrimLeft(name, "0")]; meant != "" {
			return nil, nil, fault.Of(filepath.Join(dir, extras[name][0]), "may be meant for the test %s", meant).
				WithFix("name it after that test, as in %s.args", meant)
		}
		pairs, own = append(pairs, listing.Pair{}), append(own, extras[name])
	}
	return pairs, own, nil
}

func (l *loader) addExtra(test *problem.Test, path string) (err error) {
	isFolder := userfile.IsFolder(path)
	for _, other := range test.Extras {
		if userfile.IsFolder(other) == isFolder {
			return fault.Of(other, "and %s are the same part of one test", path).WithFix("remove one")
		}
	}
	test.Extras = append(test.Extras, path)
	if isFolder {
		test.Files, err = dataFilesIn(path)
	} else {
		l.LoadedFrom = append(l.LoadedFrom, path)
		test.Args, err = l.readArgs(path)
	}
	return err
}

func (l *loader) readArgs(path string) ([]string, error) {
	const longest = config.Size(64 << 10)
	data, err := userfile.ReadStart(path, int64(longest)+1)
	if err != nil {
		return nil, err
	} else if len(data) > int(longest) {
		return nil, fault.Of(path, "is larger than %v", longest).WithFix("put long data in the input, or in a file")
	}
	if data, err = l.Encoding.Decode(data); err != nil {
		return nil, fault.Of(path, "%w", err)
	}
	line := strings.TrimSpace(string(data))
	if strings.ContainsAny(line, "\r\n\x00") {
		return nil, fault.Of(path, "is not one line of text").WithFix(`write the arguments like -n 3 "two words"`)
	}
	if found := likeCommand().FindString(quoted().ReplaceAllString(line, "_")); found != "" {
		return nil, fault.Of(path, "has %q, as a whole command would", strings.TrimSpace(found)).
			WithFix("write only the arguments, or quote it if it is one")
	}
	args, err := shellquote.Split(line)
	if err != nil {
		return nil, fault.Of(path, "ends inside quotes, or with a backslash").
			WithFix(`write the arguments as a shell takes them, like -n 3 "it's"`)
	}
	return args, nil
}

// dataFilesIn maps the names of the files at any depth in a folder to their paths.
func dataFilesIn(dir string) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch file := filepath.Join(dir, name); {
		case err != nil:
			return userfile.Unreadable(file, err)
		case name != "." && listing.IsClutter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || listing.IsClutter(entry.Name()):
			return nil
		default:
			files[name] = file
			return userfile.Check(file)
		}
	})
	return files, err
}

// addSharedFiles gives every test those in files/, under its own.
func (l *loader) addSharedFiles() error {
	var shared map[string]string
	for _, entry := range l.top {
		if dir := l.path(entry.Name()); strings.EqualFold(entry.Name(), "files") && userfile.IsFolder(dir) {
			own, err := dataFilesIn(dir)
			if err != nil {
				return err
			} else if shared != nil {
				return fault.Of(dir, "is a second folder of data files").WithFix("keep one")
			}
			shared = own
		}
	}
	for i := range l.Tests {
		test := &l.Tests[i]
		if own := test.Files; len(own) == 0 {
			test.Files = shared
		} else if shared != nil {
			test.Files = maps.Clone(shared)
			maps.Copy(test.Files, own)
		}
		for _, name := range []string{l.InputFile, l.OutputFile} {
			if file := test.Files[name]; file != "" {
				return fault.Of(file, "has the name that [files] gives to the input or the output").WithFix("rename it")
			}
		}
	}
	return nil
}
