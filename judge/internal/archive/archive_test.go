package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/text"
)

var limits = Limits{Total: 3 << 10, File: 2 << 10, Entries: 8, Depth: 4}

type member struct {
	name, data string
	mode       fs.FileMode
	edit       func(*zip.FileHeader)
}

func link(name, target string) member {
	return member{name: name, data: target, mode: fs.ModeSymlink}
}

func edited(edit func(*zip.FileHeader)) []member {
	return []member{{name: "x", data: "some text", edit: edit}}
}

func zipOf(t testing.TB, members ...member) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, m := range members {
		size := uint64(len(m.data))
		header := &zip.FileHeader{Name: m.name, CRC32: crc32.ChecksumIEEE([]byte(m.data)), CompressedSize64: size, UncompressedSize64: size}
		if header.SetMode(m.mode | 0o644); m.edit != nil {
			m.edit(header)
		}
		to, err := w.CreateRaw(header)
		if err != nil {
			t.Fatal(err)
		}
		io.WriteString(to, m.data)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// extract unpacks into top/in/out, and checks that nothing else appears in top.
func extract(ctx context.Context, t *testing.T, data []byte) (string, error) {
	top := t.TempDir()
	zipPath, dir := filepath.Join(top, "a.zip"), filepath.Join(top, "in", "out")
	if err := os.WriteFile(zipPath, data, 0o644); err != nil {
		t.Fatal(err)
	}
	failure := Extract(ctx, zipPath, dir, limits, "")
	filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		if path != zipPath && !strings.HasPrefix(path, dir) && !strings.HasPrefix(dir, path) {
			t.Errorf("%s was written", path)
		}
		if failure != nil && entry.Type() == fs.ModeSymlink {
			t.Errorf("the link %s was left", path)
		}
		return nil
	})
	return dir, failure
}

func TestExtract(t *testing.T) {
	dir, err := extract(t.Context(), t, zipOf(t,
		member{name: "./"}, member{name: `data\`}, link("second", "first/1.in"), link("first", "data"),
		member{name: `data\1.in`, data: "1"}, member{name: "data//1.in", data: "1"}, member{name: "empty"},
		member{name: "run", data: "#!", mode: 0o111 | fs.ModeSetuid}))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(filepath.Join(dir, "second")); string(data) != "1" {
		t.Errorf("the link gives %q, %v", data, err)
	}
	for name, want := range map[string]fs.FileMode{"run": 0o100, "empty": 0} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode()&(0o100|fs.ModeSetuid) != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if !IsZip(filepath.Join(dir, "../../a.zip")) || IsZip(filepath.Join(dir, "run")) || IsZip(dir) {
		t.Error("IsZip is wrong")
	}
}

func TestRefusals(t *testing.T) {
	big := strings.Repeat("x", 2<<10)
	for name, test := range map[string]struct {
		members []member
		want    string
	}{
		"parent":           {[]member{{name: "a/../../x"}}, "a/../../x: its path leads outside"},
		"backslashes":      {[]member{{name: `..\x`}}, "leads outside"},
		"absolute":         {[]member{{name: "/x"}}, "leads outside"},
		"drive":            {[]member{{name: `C:\x`}}, "leads outside"},
		"NUL":              {[]member{{name: "a\x00b"}}, "NUL"},
		"half a character": {[]member{{name: "\xd5\x5c1.in"}}, "--encoding"},
		"implied folders":  {[]member{{name: "a/a/a/x"}, {name: "b/a/a/x"}, {name: "c/a/a/x"}, {name: "d/a/a/x"}, {name: "e/a/a/x"}}, "more than 8 entries"},
		"no name":          {[]member{{name: "", data: "x"}}, "no name"},
		"deep":             {[]member{{name: "a/b/c/d/e"}}, "more than 4 levels"},
		"long":             {[]member{{name: strings.Repeat("n", 300)}}, "too long"},
		"twice":            {[]member{{name: "x", data: "1"}, {name: "x", data: "2"}}, "later entry"},
		"file and folder":  {[]member{{name: "x"}, {name: "x/y"}}, "x: a folder"},
		"device":           {[]member{{name: "x", mode: fs.ModeDevice}}, "device"},
		"big file":         {[]member{{name: "x", data: big + "x"}}, "more than 2KB"},
		"big in all":       {[]member{{name: "x", data: big}, {name: "y", data: big}}, "more than 3KB"},
		"many":             {slices.Repeat([]member{{name: "x"}}, 9), "more than 8 entries"},
		"endless":          {slices.Repeat([]member{{name: "x"}}, 9000), "more than 8 entries"},
		"link out":         {[]member{link("x", "../../a.zip")}, "x: it is a link"},
		"absolute link":    {[]member{link("x", "/")}, "it is a link"},
		"dangling link":    {[]member{link("x", "y")}, "it is a link"},
		"link via a link":  {[]member{{name: "d/"}, link("a/b/up", "../../d"), link("x", "a/b/up/../..")}, "x: it is a link"},
		"through a link":   {[]member{link("x", ".."), {name: "x/y"}}, "x: a folder"},
		"link loop":        {[]member{link("a/x", "..")}, "folder that holds it"},
		"encrypted":        {edited(func(h *zip.FileHeader) { h.Flags |= 1 }), "without a password"},
		"method":           {edited(func(h *zip.FileHeader) { h.Method = 14 }), "LZMA"},
		"checksum":         {edited(func(h *zip.FileHeader) { h.CRC32++ }), "x: it is damaged"},
		"not deflate":      {edited(func(h *zip.FileHeader) { h.Method = zip.Deflate }), "x: it is damaged"},
		"understated":      {edited(func(h *zip.FileHeader) { h.UncompressedSize64 = 2 }), "more than its stated size"},
		"overstated":       {edited(func(h *zip.FileHeader) { h.UncompressedSize64 = 20 }), "damaged"},
		"overflowing":      {edited(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 63 }), "more than 2KB"},
		"overlap":          {append(edited(func(h *zip.FileHeader) { h.CompressedSize64 = 99 }), member{name: "y"}), "x: its data overlaps"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := extract(t.Context(), t, zipOf(t, test.members...))
			if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "a.zip: ") {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
	whole := zipOf(t, member{name: "x"})
	if _, err := extract(t.Context(), t, whole[:len(whole)-9]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a zip: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := extract(ctx, t, whole); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestGrowthIsRefusedBeforeAnythingIsUnpacked(t *testing.T) {
	top := t.TempDir()
	bomb := zipOf(t, edited(func(h *zip.FileHeader) { h.Method, h.UncompressedSize64 = methodBzip2, 500<<20 })...)
	if err := os.WriteFile(filepath.Join(top, "a.zip"), bomb, 0o644); err != nil {
		t.Fatal(err)
	}
	roomy := Limits{Total: 2 << 30, File: 512 << 20, Entries: 8, Depth: 4}
	err := Extract(t.Context(), filepath.Join(top, "a.zip"), filepath.Join(top, "out"), roomy, "")
	if made, _ := os.ReadDir(top); err == nil || !strings.Contains(err.Error(), "1100 times its size") || len(made) != 1 {
		t.Errorf("%v, and there are %v", err, made)
	}
}

func TestListGoesOn(t *testing.T) {
	data := zipOf(t, member{name: "../x"}, member{name: "x", data: "old"}, member{name: "x", data: "new"}, link("y", "/"))
	entries, err := List(bytes.NewReader(data), int64(len(data)), limits, "")
	if err != nil || len(entries) != 4 || entries[0].Fault == nil || entries[1].Fault == nil || entries[3].Mode.Type() != fs.ModeSymlink {
		t.Fatalf("%+v, %v", entries, err)
	}
	r, err := entries[2].Open()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); string(got) != "new" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}

func TestNames(t *testing.T) {
	unicodePath := func(raw, name string) []byte {
		field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(raw)))
		return append(field, name...)
	}
	for name, test := range map[string]struct {
		raw, want string
		extra     []byte
		encoding  text.Encoding
	}{
		"UTF-8, unmarked":            {raw: "张三 José", want: "张三 José"},
		"macOS":                      {raw: "Jose\u0301", want: "Jos\u00e9"},
		"GBK":                        {raw: "\xd5\xc5\xc8\xfd/a.c", want: "张三/a.c", encoding: "gbk"},
		"GBK that forms UTF-8":       {raw: "\xd5\xc5\xc8\xfd \xd0\xbb\xc7\xbf", want: "张三 谢强", encoding: "gbk"},
		"GBK with a backslash":       {raw: "\xd5\xc5\xd5\x5c\\a.c", want: "张誠/a.c", encoding: "gbk"},
		"UTF-8 though GBK is stated": {raw: "李四", want: "李四", encoding: "gbk"},
		"Cyrillic":                   {raw: "\x9e\xab\xef.py", want: "Юля.py", encoding: "ibm866"},
		"Shift JIS, unstated":        {raw: "\x94\x5c\x93o\\a.c", want: "\x94\x5c\x93o/a.c"},
		"nothing stated":             {raw: "\xd5\xc5\xc8\xfd 李四", want: "\xd5\xc5\xc8\xfd 李四"},
		"not in what is stated":      {raw: "Jos\x82", want: "Jos\x82", encoding: "gbk"},
		"Unicode path":               {raw: "?", want: "Юля", extra: unicodePath("?", "Юля")},
		"stale Unicode path":         {raw: "new", want: "new", extra: unicodePath("old", "Юля")},
	} {
		var files []*zip.File
		for raw := range strings.SplitSeq(test.raw, " ") {
			files = append(files, &zip.File{FileHeader: zip.FileHeader{Name: raw, Extra: test.extra}})
		}
		if got := strings.Join(decodeNames(files, test.encoding), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func FuzzList(f *testing.F) {
	f.Add(zipOf(f, member{name: "a/b", data: "text"}, link("c", "a")))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := List(bytes.NewReader(data), int64(len(data)), limits, "")
		for _, e := range entries {
			if r, err := e.Open(); err == nil {
				if n, _ := io.Copy(io.Discard, r); n > e.Size || n > int64(limits.File) || !filepath.IsLocal(e.Name) {
					t.Errorf("%q gave %d bytes", e.Name, n)
				}
			}
		}
	})
}
