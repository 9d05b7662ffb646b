package librarychecker

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file gathers each program with its headers. They lie all over the problem and
// its repository, and a build has them in one folder.

const paramsName = "params.h"

var commonNames = []string{"testlib.h", "random.h", "fastio.h"}

// commonHeaders returns the repository's headers, which lie two folders above a problem.
// It follows no link, lest a package have some other file read in their name.
func commonHeaders(dir string) (paths []string) {
	common := filepath.Join(dir, "..", "..", "common")
	if info, err := os.Lstat(common); err != nil || !info.IsDir() {
		return nil
	}
	for _, name := range commonNames {
		if info, err := os.Lstat(filepath.Join(common, name)); err == nil && info.Mode().IsRegular() {
			paths = append(paths, filepath.Join(common, name))
		}
	}
	return paths
}

// need returns the path of a file that the problem must have.
func (l *loader) need(name string) (string, error) {
	file, err := listing.Inside(l.Dir, name)
	if err != nil {
		return "", fault.In(l.Noted.SettingsFile, "%w", err)
	}
	if !userfile.Exists(file) {
		return "", l.Incomplete(l.Noted.SettingsFile, "it lacks %s; add it", file)
	}
	return file, userfile.Check(file)
}

// program returns a source with all that it includes, directly or not.
func (l *loader) program(name string) (code lang.Code, err error) {
	code.BuildTime = loading.BuildTime
	if code.Path, err = l.need(name); err != nil || path.Ext(name) != ".cpp" {
		return code, err
	}
	code.Standard = "17"
	byName := map[string]string{}
	for queue := []string{code.Path}; len(queue) > 0; queue = queue[1:] {
		for _, written := range l.includesOf(queue[0]) {
			header, err := l.locate(queue[0], written)
			if err != nil {
				return code, err
			} else if header == "" {
				continue
			}
			base := path.Base(written)
			if quoted := `"` + written + `"`; base != written && !slices.Contains(code.Constants, quoted) {
				code.Constants = append(code.Constants, quoted, `"`+base+`"`)
			}
			switch other := byName[base]; {
			case other == header:
			case other != "":
				return code, fault.Of(code.Path, "includes both %s and %s, and headers of one name are not supported",
					other, header).WithFix("rename one")
			case len(byName) == lang.MostFiles:
				return code, fault.Of(code.Path, "includes more than %d files", lang.MostFiles).WithFix("merge some")
			case header == filepath.Join(l.Dir, paramsName):
				code.Texts = map[string]string{paramsName: l.params}
			default:
				code.Beside, queue = append(code.Beside, header), append(queue, header)
			}
			byName[base] = header
		}
	}
	return code, nil
}

var quotedInclude = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"`)

func (l *loader) includesOf(file string) []string {
	names, known := l.includes[file]
	if !known {
		data, _ := userfile.ReadStart(file, lang.LargestTotal)
		for _, match := range quotedInclude().FindAllSubmatch(text.Decode(data), -1) {
			names = append(names, string(match[1]))
		}
		l.includes[file] = names
	}
	return names
}

// locate returns the file that another includes, or "" to leave the name to the compiler.
func (l *loader) locate(from, written string) (string, error) {
	near := filepath.Join(filepath.Dir(from), written)
	below, _ := filepath.Rel(l.Dir, near)
	if below == paramsName || filepath.IsLocal(below) && userfile.Check(near) == nil {
		return near, nil
	}
	if !slices.Contains(commonNames, written) {
		return "", nil
	}
	for _, header := range commonHeaders(l.Dir) {
		if filepath.Base(header) == written {
			return header, nil
		}
	}
	if own := filepath.Join(l.Dir, "common", written); userfile.Check(own) == nil {
		return own, nil
	}
	return "", l.Incomplete(from, "%s needs common/%s, which is in no plain file two folders above the problem; "+
		"copy common/ from library-checker-problems into %s", from, written, l.Dir)
}
