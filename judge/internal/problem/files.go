package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// addTestFiles adds the tests in one of the problem's folders, then those in
// its subfolders.
func (p *Problem) addTestFiles(folder string) error {
	const deepest = 8 // links can make a loop
	dir := filepath.Join(p.Dir, folder)
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if strings.Count(folder, "/") > deepest {
		return fmt.Errorf("%s is nested too deeply: does a link lead back to its own folder?", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return config.Unreadable(dir, err)
	}
	files := map[string]map[string]string{} // by name, then extension
	var subfolders []string
	for _, entry := range entries {
		name, file := entry.Name(), filepath.Join(dir, entry.Name())
		if IsClutter(name) {
			continue
		}
		kind := entry.Type()
		if kind == fs.ModeSymlink {
			info, err := os.Stat(file)
			if err != nil {
				return config.Unreadable(file, err)
			}
			kind = info.Mode()
		}
		stem, extension := strings.TrimSuffix(name, filepath.Ext(name)), strings.ToLower(filepath.Ext(name))
		switch {
		case kind.IsDir():
			subfolders = append(subfolders, name)
		case extension == ".txt" && isTestExtension(filepath.Ext(stem)):
			return fmt.Errorf("%s is not read as a test: rename it to %s", file, stem)
		case extension == ".md", extension == ".interaction":
		case !isTestExtension(extension):
			p.unused(file, "a test is NAME.in, with NAME.ans or NAME.out")
		case files[stem][extension] != "":
			return fmt.Errorf("%s and %s are the same part of one test: remove one", files[stem][extension], file)
		default:
			if err := config.CheckFile(file); err != nil {
				return err
			}
			if files[stem] == nil {
				files[stem] = map[string]string{}
			}
			files[stem][extension] = file
		}
	}
	for _, stem := range slices.SortedFunc(maps.Keys(files), text.NaturalCompare) {
		test := Test{Name: path.Join(folder, stem), Sample: strings.HasPrefix(folder, "samples"), Input: files[stem][".in"], Answer: files[stem][".ans"]}
		if out := files[stem][".out"]; test.Answer == "" {
			test.Answer = out
		} else if out != "" {
			p.unused(out, stem+".ans is the answer")
		}
		if test.Input == "" {
			return fmt.Errorf("%s has no input: add %s.in, or remove the answer", test.Answer, stem)
		}
		p.Tests = append(p.Tests, test)
	}
	slices.SortFunc(subfolders, text.NaturalCompare)
	for _, name := range subfolders {
		if err := p.addTestFiles(path.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

func isTestExtension(extension string) bool {
	return slices.Contains([]string{".in", ".ans", ".out"}, strings.ToLower(extension))
}
