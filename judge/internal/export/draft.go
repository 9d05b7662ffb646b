package export

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// A draft is a package that is being made. It goes on past a fault, so as to name them all.
type draft struct {
	*Exporter
	*Package
	problem *problem.Problem
	kind    evaluate.Kind
	set     *testset.Prepared
	errs    []error
}

func newDraft(e *Exporter, p *problem.Problem, set *testset.Prepared) *draft {
	made := &Package{ID: p.ID, Title: p.Title, files: map[string]file{}}
	return &draft{Exporter: e, Package: made, problem: p, kind: evaluate.KindOf(&p.Task), set: set}
}

// decode returns one of the problem's files as UTF-8.
func (d *draft) decode(path string, data []byte) []byte {
	decoded, err := d.problem.Encoding.Decode(data)
	if err != nil {
		d.fail(fault.Of(path, "%w", err))
	}
	return decoded
}

func (d *draft) fail(err error) {
	if err != nil && !slices.ContainsFunc(d.errs, func(other error) bool { return other.Error() == err.Error() }) {
		d.errs = append(d.errs, err)
	}
}

func (d *draft) failf(format string, args ...any) { d.fail(fmt.Errorf(format, args...)) }

func (d *draft) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(d.Warnings, warning) {
		d.Warnings = append(d.Warnings, warning)
	}
}

var (
	allowedPath = memo.Regexp(`^(\w[\w.-]{0,254}(/|$))+$`)
	notAllowed  = memo.Regexp(`[^\w-]+`)
)

// allowedName returns a name like the given one that the format allows, with no dot.
func allowedName(name, otherwise string) string {
	const longest = 100
	name = strings.Trim(notAllowed().ReplaceAllString(name, "-"), "-")
	return cmp.Or(name[:min(len(name), longest)], otherwise)
}

// freeName returns an allowed name for a file or folder that dir lacks so far, even
// where case does not count. With its extension off, it is unlike the others too.
func (d *draft) freeName(dir, name, otherwise string) string {
	extension := path.Ext(name)
	if !allowedPath().MatchString("x" + extension) {
		extension = ""
	}
	stem := allowedName(strings.TrimSuffix(name, extension), otherwise)
	free := stem
	for n := 2; ; n++ {
		taken := false
		for other := range d.files {
			rest, shared := strings.CutPrefix(strings.ToLower(other), strings.ToLower(dir+"/"+free))
			taken = taken || shared && (rest == "" || rest[0] == '.' || rest[0] == '/')
		}
		if !taken {
			return free + extension
		}
		free = fmt.Sprintf("%s-%d", stem, n)
	}
}

func (d *draft) put(name string, f file) {
	if d.Target != Samples && !allowedPath().MatchString(name) {
		d.failf("%s is not a name that the format allows: "+
			"rename the file, using only A-Z, a-z, 0-9, _, . and -", name)
	}
	d.files[name] = f
}

func (d *draft) add(name string, data []byte) { d.put(name, file{data: data}) }

func (d *draft) addScript(name, script string) {
	d.put(name, file{data: []byte(script), executable: true})
}

func (d *draft) addYAML(name string, value any) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	d.fail(errors.Join(encoder.Encode(value), encoder.Close()))
	// DOMjudge refuses a file with no keys.
	if out.String() != "{}\n" {
		d.add(name, out.Bytes())
	}
}

// addCopy adds a file, or the files below a folder.
func (d *draft) addCopy(name, source string) {
	const deepest = 16 // links can make a loop
	entries, err := os.ReadDir(source)
	if err != nil || strings.Count(name, "/") > deepest {
		f := file{path: source}
		if err = userfile.Check(source); err == nil {
			f.hash, err = cache.HashFile(source)
		}
		d.fail(err)
		d.put(name, f)
		return
	}
	for _, entry := range entries {
		if !listing.IsClutter(entry.Name()) {
			d.addCopy(name+"/"+entry.Name(), filepath.Join(source, entry.Name()))
		}
	}
}

// addHandout copies a folder of files for contestants, if the problem has it. No loader
// has vetted it, so a link there could put any file of this machine into the package.
func (d *draft) addHandout(name string) {
	dir := filepath.Join(d.problem.Dir, name)
	linked := false
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			linked = true
			d.fail(fault.Of(path, "is a link, which is not followed among %s", name).
				WithFix("put the file in its place"))
		}
		return err
	})
	if err == nil && !linked {
		d.addCopy(name, dir)
	} else if !errors.Is(err, fs.ErrNotExist) {
		d.fail(err)
	}
}

// addData adds a test's input and answer.
func (d *draft) addData(name string, test testset.Test) {
	for extension, data := range map[string]testset.Data{".in": test.Input, ".ans": test.Answer} {
		if data.File != "" {
			d.put(name+extension, file{path: data.File, hash: data.Hash})
			continue
		}
		content, err := data.Bytes()
		d.fail(err)
		d.add(name+extension, content)
	}
}

// endLine returns text that ends with a newline, unless it is empty or binary.
func endLine(data []byte) []byte {
	if len(data) == 0 || data[len(data)-1] == '\n' || slices.Contains(data, 0) {
		return data
	}
	return append(slices.Clip(data), '\n')
}
