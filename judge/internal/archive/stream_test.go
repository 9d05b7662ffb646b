package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var streamLimits = Limits{Total: 64 << 10, File: 2 << 10, Entries: 8, Depth: 4}

func tarOf(t testing.TB, members ...member) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Size: int64(len(m.data))}
		if m.mode == fs.ModeSymlink {
			header, m.data = &tar.Header{Name: m.name, Typeflag: tar.TypeLink, Linkname: m.data}, ""
		}
		if err := w.WriteHeader(header); err != nil {
			t.Fatal(err)
		}
		io.WriteString(w, m.data)
	}
	w.Close()
	return b.Bytes()
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

// A rarFile is one file in RAR 5, whose bytes are stored whatever its compression says.
type rarFile struct {
	name, data         string
	flags, compression uint64
	extra              string
}

func rarOf(files ...rarFile) []byte {
	const mainBlock, fileBlock, endBlock = 1, 2, 5
	const hasExtra, hasData, hasChecksum, unix = 1, 2, 4, 1
	numbers := func(b []byte, values ...uint64) []byte {
		for _, value := range values {
			b = binary.AppendUvarint(b, value)
		}
		return b
	}
	rar := []byte("Rar!\x1a\x07\x01\x00")
	add := func(header []byte, data string) {
		header = append(numbers(nil, uint64(len(header))), header...)
		rar = slices.Concat(binary.LittleEndian.AppendUint32(rar, crc32.ChecksumIEEE(header)), header, []byte(data))
	}
	add(numbers(nil, mainBlock, 0, 0), "")
	for _, f := range files {
		size := uint64(len(f.data))
		header := numbers(nil, fileBlock, hasExtra|hasData|f.flags, uint64(len(f.extra)), size, hasChecksum, size, 0o644)
		header = binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE([]byte(f.data)))
		add(append(numbers(header, f.compression, unix, uint64(len(f.name))), f.name+f.extra...), f.data)
	}
	add(numbers(nil, endBlock, 0, 0), "")
	return rar
}

// sevenZip returns a file that 7-Zip made of hw/, or of a million zeros.
func sevenZip(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".7z"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// unpacked lists a stream's files with their contents or faults, or returns its error.
func unpacked(t testing.TB, data []byte, allow func(int64) error) string {
	spool, err := os.Create(filepath.Join(t.TempDir(), "spool"))
	if err != nil {
		t.Fatal(err)
	}
	defer spool.Close()
	r := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	if !IsStream(r) {
		return "no stream"
	}
	entries, err := Unpack(r, spool, streamLimits, "", allow)
	if err != nil {
		return err.Error()
	}
	var files []string
	for _, e := range entries {
		if content, err := e.Open(); err != nil {
			files = append(files, fmt.Sprint(e.Name, ": ", err))
		} else if e.Mode.Type() == fs.ModeSymlink {
			files = append(files, e.Name+" is a link")
		} else if data, err := io.ReadAll(content); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		} else if !e.Mode.IsDir() {
			files = append(files, e.Name+"="+string(data))
		}
	}
	slices.Sort(files)
	return strings.Join(files, ", ")
}

func allowAll(int64) error { return nil }

func TestStreams(t *testing.T) {
	const sound = "hw/a.py=first, hw/empty=, hw/link is a link, hw/é.py=second"
	plain := tarOf(t, member{name: "./hw/a.py", data: "first"}, member{name: "hw/empty"}, link("hw/link", "hw/a.py"),
		member{name: "hw/e\u0301.py", data: "second"})
	rar := rarOf(rarFile{name: "hw/a.py", data: "first"}, rarFile{name: "hw/empty"},
		rarFile{name: "hw/link", extra: "\x08\x05\x01\x00\x04a.py"}, rarFile{name: "hw/é.py", data: "second"})
	changed := func(data []byte) []byte { return bytes.Replace(data, []byte("first"), []byte("frist"), 1) }
	wrongSum := gzipped(plain)
	wrongSum[len(wrongSum)-5]++
	const continues, solidWith4GB = 0x10, 15<<10 | 3<<7 | 1<<6
	for name, test := range map[string]struct {
		data []byte
		want string
	}{
		"tar":                {plain, sound},
		"tar.gz":             {gzipped(plain), sound},
		"7z":                 {sevenZip(t, "solid"), sound},
		"7z in LZMA":         {sevenZip(t, "lzma"), sound},
		"rar":                {rar, sound},
		"zip":                {zipOf(t, member{name: "x"}), "no stream"},
		"gz of no tar":       {gzipped([]byte("print(1)")), "damaged"},
		"half a tar":         {plain[:515], "damaged"},
		"gzip's checksum":    {wrongSum, "damaged"},
		"7z's checksum":      {changed(sevenZip(t, "stored")), "damaged"},
		"rar's checksum":     {changed(rar), "damaged"},
		"half a 7z":          {sevenZip(t, "solid")[:99], "damaged"},
		"half a rar":         {rar[:50], "damaged"},
		"encrypted 7z":       {sevenZip(t, "encrypted"), "password"},
		"encrypted names":    {sevenZip(t, "encrypted-names"), "password"},
		"encrypted rar":      {rarOf(rarFile{name: "x", extra: "\x24\x01" + strings.Repeat("\x00", 35)}), "password"},
		"PPMd":               {sevenZip(t, "ppmd"), "PPMd"},
		"a part":             {rarOf(rarFile{name: "x", data: "1", flags: continues}), "one part of several"},
		"a large dictionary": {rarOf(rarFile{name: "x", data: "1", compression: solidWith4GB}), "dictionary"},
		"large in all":       {sevenZip(t, "large"), "more than 64KB"},
		"endless padding":    {gzipped(append(plain, make([]byte, 1<<20)...)), "more than 64KB"},
		"many":               {tarOf(t, slices.Repeat([]member{{name: "x"}}, 9)...), "more than 8 entries"},
		"a way out":          {tarOf(t, member{name: "../x"}), "../x: its path leads outside"},
		"one large file": {tarOf(t, member{name: "a", data: strings.Repeat("x", 3<<10)}, member{name: "b", data: "1"}),
			"more than 2KB, the limit for one file: leave it out or make it smaller, b=1"},
	} {
		if got := unpacked(t, test.data, allowAll); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	if got := unpacked(t, rar, func(int64) error { return errors.New("too much") }); got != "too much" {
		t.Errorf("without leave: %q", got)
	}
}

func TestA7zsDictionaryIsNoLargerThanItsData(t *testing.T) {
	const fourGB = 40
	decoders.left, decoders.tooMuch = 1<<30, errDamaged
	from := []io.ReadCloser{io.NopCloser(strings.NewReader("\x00"))}
	for size, want := range map[uint64]error{10: nil, 100 << 20: errDictionary, 2 << 30: errDamaged} {
		if _, err := newLZMA([]byte{fourGB}, size, from); err != want {
			t.Errorf("%d bytes: got %v, want %v", size, err, want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(tarOf(f, member{name: "a/b", data: "text"}))
	f.Add(rarOf(rarFile{name: "a/b", data: "text"}))
	f.Add(sevenZip(f, "solid"))
	f.Fuzz(func(t *testing.T, data []byte) { unpacked(t, data, allowAll) })
}
