package layout

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/cairn"
	"cairn/judge/internal/layout/hydro"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
)

// files has contents by name, where "-> TARGET" makes a link.
type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f files) under(folder string) files {
	moved := files{}
	for name, content := range f {
		moved[folder+name] = content
	}
	return moved
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t *testing.T) string {
	top := t.TempDir()
	for name, content := range f {
		path := filepath.Join(top, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			check(t, os.Symlink(strings.ReplaceAll(target, "$TOP", top), path))
		} else {
			check(t, os.WriteFile(path, []byte(content), 0o666))
		}
	}
	return top
}

func (f files) loadZip(t *testing.T) problem.Entry {
	path := filepath.Join(t.TempDir(), "Sum.ZIP")
	file, err := os.Create(path)
	check(t, err)
	writer := zip.NewWriter(file)
	for name, content := range f {
		header := &zip.FileHeader{Name: name}
		content, isLink := strings.CutPrefix(content, "-> ")
		if isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		entry, err := writer.CreateHeader(header)
		check(t, err)
		fmt.Fprint(entry, content)
	}
	check(t, writer.Close())
	check(t, file.Close())
	store, err := cache.Open(t.TempDir(), 0)
	check(t, err)
	t.Cleanup(func() { store.Close() })
	return Zip(t.Context(), path, store, settings)
}

var (
	settings = config.Default()

	icpcFiles    = files{"problem.yaml": "", "data/secret/1.in": "1\n", "data/secret/1.ans": "1\n"}
	ownFiles     = files{"tests/1.in": "1\n", "tests/1.ans": "1\n"}
	plainFiles   = files{"1.in": "1\n", "1.out": "1\n"}
	polygonFiles = files{"tests/01": "1\n", "tests/01.a": "1\n",
		"problem.xml": `<problem short-name="sum"><judging><testset name="tests">
		<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
		<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
		<tests><test method="manual"/></tests></testset></judging><assets><checker name="std::wcmp.cpp" type="testlib"/></assets></problem>`}
)

func TestEveryLayoutLoadsFromAFolderAndAZip(t *testing.T) {
	for _, c := range []struct {
		input string
		files files
	}{
		{"data/secret/1.in", icpcFiles},
		{"data/secret/1.in", files{"data/secret/1.in": "1\n", "data/secret/1.ans": "1\n"}},
		{"data/secret/1.in", icpcFiles.with(files{"tests/2.in": ""})},
		{"tests/1.in", ownFiles},
		{"tests/1.in", ownFiles.with(files{"problem.yaml": "", "submissions/a.c": "", "data/1.in": "",
			"data/1.ans": ""})},
		{"tests/1.in", ownFiles.with(icpcFiles).with(files{"problem.toml": ""})},
		{"1.in", plainFiles},
		{"testdata/1.in", plainFiles.under("testdata/").with(files{"problem.yaml": "title: Sum"})},
		{"tests/01", polygonFiles},
	} {
		wrapped := c.files.under("a/b/").with(files{"__MACOSX/a/._b": "", "a/README.txt": "", ".DS_Store": ""})
		for i, e := range []problem.Entry{Folder(c.files.write(t), settings), c.files.loadZip(t), wrapped.loadZip(t)} {
			if e.Err != nil || e.Problem.Tests[0].Input != filepath.Join(e.Dir, c.input) ||
				i > 0 && (e.ID != "Sum" || e.Problem.SaveDir != "") {
				t.Errorf("%v, form %d: got %+v", c.files, i, e)
			}
		}
	}
}

func TestZipsThatAreRefused(t *testing.T) {
	for want, f := range map[string]files{
		"holds several problems":      icpcFiles.under("all/a/").with(ownFiles.under("all/b/")),
		"holds no problem":            {"a/notes.txt": ""},
		"leads to nothing in the zip": icpcFiles.with(files{"data/secret/1.in": "-> ../../../private"}),
		"../escape":                   icpcFiles.with(files{"../escape": ""}),
		strings.Repeat("d/", deepest): icpcFiles.with(files{strings.Repeat("d/", deepest+1) + "x": ""}),
	} {
		if e := f.loadZip(t); !strings.Contains(fmt.Sprint(e.Err), want) || e.ID != "Sum" {
			t.Errorf("got %s: %v, want %s", e.ID, e.Err, want)
		}
	}
}

const library = "class Validator {};"

var beside = files{"private.txt": "PRIVATE", "private.pdf": "PRIVATE", "private.h": "PRIVATE",
	"private/1.in": "PRIVATE", "pkg2/1.in": "PRIVATE",
	"pkg/.git/config": "PRIVATE", "pkg/.env": "PRIVATE", "other/validation.h": "PRIVATE", "lib/validation.h": library,
	".lib/validation.h": library}

func TestLinksThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		base         files
		link, target string
	}{
		{icpcFiles, "data/secret/1.in", "../../../private.txt"},
		{icpcFiles, "data/secret/1.in", "../../../pkg2/1.in"},
		{icpcFiles, "data/secret/1.ans", "$TOP/private.txt"},
		{icpcFiles, "data/secret/1.in", "../../.git/config"},
		{icpcFiles, "data/secret/1.in", "../../.env"},
		{icpcFiles, "data/secret/1.in", "../../../lib/validation.h"},
		{icpcFiles, "data/secret/1.files/x.pdf", "../../../../private.pdf"},
		{icpcFiles, "data/secret/more", "../../../private"},
		{icpcFiles, "data/sample", "../.."},
		{icpcFiles, "problem.yaml", "../private.txt"},
		{icpcFiles, ".timelimit", "../private.txt"},
		{icpcFiles, "statement/problem.en.md", "../../private.txt"},
		{icpcFiles, "output_validator/private.h", "../../private.h"},
		{icpcFiles, "output_validator/validation.h", "../../private.h"},
		{icpcFiles, "output_validator/validation.h", "../../other/validation.h"},
		{icpcFiles, "output_validator/validation.h", "../../.lib/validation.h"},
		{icpcFiles, "include/default", "../../private"},
		{icpcFiles.with(files{"problem.pdf": "-> ../private.pdf"}), "data/secret/1.in", "../../problem.pdf"},
		{icpcFiles, "generators/figure.png", "../../private.txt"},
		{icpcFiles, ".figures/a.png", "../../private.txt"},
		{icpcFiles, "figure.pdf", "../private.pdf"},
		{plainFiles, "1.in", "../private.txt"},
		{polygonFiles, "tests/01", "../../private.txt"},
	} {
		dir := filepath.Join(beside.with(c.base.with(files{c.link: "-> " + c.target}).under("pkg/")).write(t), "pkg")
		got := fmt.Sprint(Folder(dir, settings).Err)
		if !strings.HasPrefix(got, filepath.Join(dir, c.link)+" is a link to ") ||
			!strings.Contains(got, "outside the package or hidden") || strings.Contains(got, "PRIVATE") {
			t.Errorf("%s -> %s: got %s", c.link, c.target, got)
		}
	}
}

func TestSettingsCannotNameWhatLinksCannot(t *testing.T) {
	for _, path := range []string{"../private.txt", ".git/config", ".env", "problem.pdf"} {
		f := polygonFiles.with(files{"problem.pdf": "-> ../private.pdf"})
		f["problem.xml"] = strings.Replace(f["problem.xml"], `<assets>`,
			`<files><resources><file path="`+path+`"/></resources></files><assets>
			<solutions><solution tag="main"><source path="`+path+`" type="cpp.g++17"/></solution></solutions>`, 1)
		if got := fmt.Sprint(Folder(filepath.Join(beside.with(f.under("pkg/")).write(t), "pkg"),
			settings).Err); !strings.Contains(got, path) {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestLinksThatAreAllowed(t *testing.T) {
	top := beside.with(files{"shortcut": "-> pkg"}).with(icpcFiles.with(files{
		"data/secret/2.in": "-> 1.in", "data/secret/2.ans": "-> $TOP/pkg/data/secret/1.ans",
		"data/sample": "-> secret", "unused": "-> nowhere",
		"input_validators/v/v.cpp": "", "input_validators/v/validation.h": "-> ../../../lib/validation.h",
		"problem.pdf": "-> ../private.pdf",
	}).under("pkg/")).write(t)
	t.Chdir(filepath.Join(top, "shortcut"))
	for _, dir := range []string{filepath.Join(top, "pkg"), filepath.Join(top, "shortcut"), ".", "../pkg"} {
		if e := Folder(dir, settings); e.Err != nil || len(e.Problem.Tests) != 4 || len(e.Problem.Statements) != 0 ||
			!strings.Contains(fmt.Sprint(e.Problem.Warnings), "problem.pdf is not read") {
			t.Errorf("%s: got %+v", dir, e)
		}
	}
}

func TestTreesThatAreRefused(t *testing.T) {
	// Each level has ten links to the next, so few files make a vast tree.
	vast := files{"level9/x": ""}
	for i := range 90 {
		vast[fmt.Sprintf("level%d/%d", i/10, i%10)] = fmt.Sprint("-> ../level", i/10+1)
	}
	nothing := func(string) error { return nil }
	for want, c := range map[string]struct {
		files files
		spoil func(file string) error
	}{
		"is a link to a folder that holds it": {files{"data/secret/loop": "-> .."}, nothing},
		"is a link to nothing": {files{"data/secret/2.in": "-> 2.ans", "data/secret/2.ans": "-> 2.in"},
			nothing},
		"is nested more than":        {files{strings.Repeat("d/", deepest+1) + "x": ""}, nothing},
		"has more than 100000 files": {vast, nothing},
		"is larger than 2GB":         {nil, func(file string) error { return os.Truncate(file, 3<<30) }},
		"is not a regular file": {nil,
			func(file string) error { return syscall.Mkfifo(file+".yaml", 0o666) }},
	} {
		dir := icpcFiles.with(c.files).write(t)
		check(t, c.spoil(filepath.Join(dir, "data/secret/1.in")))
		if got := fmt.Sprint(Folder(dir, settings).Err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPointerIsNotATest(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0", 64) + "\nsize 5\n"
	e := Folder(files{"1.in": "1", "1.out": pointer}.write(t), config.Default())
	if !strings.Contains(fmt.Sprint(e.Err), "1.out is a Git LFS pointer") {
		t.Errorf("the error is %v", e.Err)
	}
}

func TestUnwrappingLeavesNoCheckerBehind(t *testing.T) {
	tests := files{"1.in": "1", "1.out": "1"}.under("sum/cases/")
	check(t, tests.with(files{"sum/README.md": ""}).loadZip(t).Err)
	for _, name := range []string{"sum/checker.cpp", "sum/problem.yaml"} {
		if e := tests.with(files{name: ""}).loadZip(t); !strings.Contains(fmt.Sprint(e.Err), name+" would not apply") {
			t.Errorf("%s: the error is %v", name, e.Err)
		}
	}
}

func TestIDs(t *testing.T) {
	dir := files{"p/x": "", "p10/x": "", "p9.zip": "", ".git/x": "", "__MACOSX/x": "", "README.md": ""}.write(t)
	if ids, err := IDs(dir); err != nil || !slices.Equal(ids, []string{"p", "p9", "p10"}) {
		t.Errorf("got %q, %v", ids, err)
	}
}

func TestOneMoreFileChangesTheLayout(t *testing.T) {
	for _, c := range []struct {
		want  *loading.Layout
		base  files
		names string
	}{
		{hydro.Layout, plainFiles, "statement.md problem.yaml"},
		{cairn.Layout, plainFiles, "problem.toml samples/1.in tests/1.in generator.py reference.go"},
		{cairn.Layout, plainFiles, "domjudge-problem.ini"},
		{icpc.Layout, plainFiles, "data/secret/1.in data/sample/1.in"},
		{cairn.Layout, polygonFiles, "problem.toml"},
		{cairn.Layout, files{"a.out": "", "input.txt": "", "test/1.in": "", "config.yaml": "theme: dark"},
			"statement.md"},
	} {
		for name := range strings.FieldsSeq(c.names) {
			if got, _ := detect(c.base.with(files{name: ""}).write(t)); got != c.want {
				t.Errorf("%q with %s is taken for the layout of %s", c.base, name, got.Settings)
			}
		}
	}
}
