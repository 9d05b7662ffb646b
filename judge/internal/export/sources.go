package export

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"cairn/judge/internal/lang"
)

// addSources adds what the problem gives to contestants' programs and to
// contestants, and the generators for the record.
func (j *job) addSources() {
	for id, folder := range j.p.Included {
		if id == "" {
			id = "default"
		}
		j.addCopy("include/"+languageCode(id), folder)
	}
	j.addAttachments()

	names := map[string]string{}
	var calls []string
	for _, p := range j.plan.folders() {
		for i, index := range p.tests {
			test := &j.p.Tests[index]
			if test.Input != "" {
				continue
			}
			code := j.set.Generator(test).Code
			if names[code.Path] == "" {
				names[code.Path] = j.addGenerator(code)
			}
			calls = append(calls, p.paths[i]+": "+names[code.Path]+" "+quoteAll(test.GeneratorArgs))
		}
	}
	if len(calls) > 0 {
		j.add("generators/README.txt", []byte("Each of these inputs was made by a generator, with these arguments.\n\n"+strings.Join(calls, "\n")+"\n"))
	}
}

// addGenerator returns the generator's name in the package. Nothing runs it there,
// so it may be a built executable, which is only named.
func (j *job) addGenerator(code lang.Code) string {
	name := j.freeName("generators", filepath.Base(code.Path), "generator")
	aside := &job{Exporter: j.Exporter, Package: &Package{files: map[string]file{}}, p: j.p}
	if p := aside.read(code); p != nil {
		for _, inside := range p.names() {
			target := "generators/" + p.ownName(inside)
			if p.isFolder {
				target = "generators/" + name + "/" + inside
			} else if inside == p.Units[0] {
				target = "generators/" + name
			}
			if allowedPath().MatchString(target) {
				j.add(target, p.content(inside))
			}
		}
	}
	return name
}

// addAttachments copies the folder of files for contestants. No loader has vetted
// it, so a link there could put any file of this machine into the package.
func (j *job) addAttachments() {
	dir, linked := filepath.Join(j.p.Dir, "attachments"), false
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			linked = true
			j.faultf("%s is a link, which is not followed among attachments: put the file in its place", path)
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		if j.fault(err); err == nil && !linked {
			j.addCopy("attachments", dir)
		}
	}
}
