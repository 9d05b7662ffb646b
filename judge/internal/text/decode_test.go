package text

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var unicodeEncodings = map[string]encoding.Encoding{
	"UTF-8":        unicode.UTF8,
	"UTF-8 BOM":    unicode.UTF8BOM,
	"UTF-16LE BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func encode(t *testing.T, enc encoding.Encoding, s string) string {
	t.Helper()
	out, err := enc.NewEncoder().String(s)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestUnicodeEncodingsAndLineEnds(t *testing.T) {
	texts := []string{"", "5", "5\n", "a\n\nb\n", "title = \"取一堆石子 😀\"\n", strings.Repeat("12 345\n", 10_000)}
	for name, enc := range unicodeEncodings {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			for _, want := range texts {
				saved := encode(t, enc, strings.ReplaceAll(want, "\n", end))
				if got := string(Decode([]byte(saved))); got != want {
					t.Errorf("%s, %q: Decode = %.40q, want %.40q", name, end, got, want)
				}
				for _, src := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
					var got strings.Builder
					if err := CopyData(&got, src, ""); err != nil || got.String() != want {
						t.Errorf("%s, %q: CopyData = %.40q, %v, want %.40q", name, end, got.String(), err, want)
					}
				}
			}
		}
	}
}

func TestOnlyAStatedCodePageIsRead(t *testing.T) {
	for _, c := range []struct {
		label string
		page  encoding.Encoding
		want  string
	}{
		{"GB2312", simplifiedchinese.GBK, "衣錦 先手必胜\n"}, // the second byte of 錦 is a backslash
		{"cp936", simplifiedchinese.GBK, strings.Repeat("1 是\n", 10_000)},
		{"latin1", charmap.Windows1252, "Müller, “élève” – 5 €\n"},
		{"cp1251", charmap.Windows1251, "Привет\n"},
		{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "1 2\n"},
		{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "1 2\n"},
	} {
		var stated Encoding
		if err := stated.Set(c.label); err != nil {
			t.Fatal(err)
		}
		saved := encode(t, c.page, strings.ReplaceAll(c.want, "\n", "\r\n"))
		for _, data := range []string{saved, c.want, bom + c.want} {
			if got, err := stated.Decode([]byte(data)); string(got) != c.want || err != nil {
				t.Errorf("%s: Decode(%.40q) = %.40q, %v", c.label, data, got, err)
			}
		}
		var got strings.Builder
		if err := CopyData(&got, iotest.OneByteReader(strings.NewReader(saved)), stated); err != nil || got.String() != c.want {
			t.Errorf("%s: CopyData = %.40q, %v", c.label, got.String(), err)
		}
		_, unstated := Encoding("").Decode([]byte(saved))
		for _, err := range []error{unstated, CopyData(io.Discard, strings.NewReader(saved), "")} {
			if err != (EncodingError{}) || !strings.Contains(err.Error(), "--encoding") {
				t.Errorf("%s, not stated: got %v", c.label, err)
			}
		}
	}
}

func TestBytesThatDoNotFitTheStatedCodePage(t *testing.T) {
	const latin = "caf\xe9\n"
	_, err := Encoding("gbk").Decode([]byte(latin))
	for _, err := range []error{err, CopyData(io.Discard, strings.NewReader(latin), "gbk")} {
		if err != (EncodingError{"gbk"}) {
			t.Errorf("got %v", err)
		}
	}
	for _, label := range []string{"", "ansi", "iso-2022-kr"} {
		if err := new(Encoding).Set(label); err == nil {
			t.Errorf("%q was accepted", label)
		}
	}
}

func TestDecodeOddFiles(t *testing.T) {
	for in, want := range map[string]string{
		"a\r\n\x1a":              "a\n",
		"a\x1ab":                 "a\x1ab",
		"\xff\xfea\x00\x1a\x00":  "a",
		bom + bom + "a":          "a",
		bom + "// caf\xe9\n":     "// caf\ufffd\n",
		"\"先手必胜\" // caf\xe9s\n": "\"先手必胜\" // caf\ufffds\n",
		"1\n2\x00":               "1\n2\x00",
	} {
		if got := string(Decode([]byte(in))); got != want {
			t.Errorf("Decode(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestDecodeKeepsQuotesAndNewlines(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	const alphabet = "\"'\n\\a1 \x80\x81\xa3\xc3\xd6\xe9\xef"
	for range 20_000 {
		in := make([]byte, rng.IntN(12))
		for i := range in {
			in[i] = alphabet[rng.IntN(len(alphabet))]
		}
		before := string(in)
		out := Decode(in)
		if !utf8.Valid(out) || string(in) != before {
			t.Fatalf("Decode(%q) = %q and left its argument as %q", before, out, in)
		}
		for _, c := range []byte("\"'\n") {
			if bytes.Count(out, []byte{c}) != bytes.Count(in, []byte{c}) {
				t.Fatalf("Decode(%q) = %q, which lost a %q", in, out, c)
			}
		}
	}
}

func TestCopyDataLeavesBinaryData(t *testing.T) {
	for _, want := range []string{"a\x1ab", "a" + bom, "\x01\x00\x02\x00\x03\x00\x04\x00", "\x00\x00", "\x01\x1a",
		"\r\x00\x00\x00", bom + "\r\n\x00\x01\r", "\x80\x02\r\n", "\xff\xfe\x01\xd9\r\n", "\xfe\xff\xdd\x01\r\n"} {
		for _, page := range []Encoding{"", UTF8} {
			var got strings.Builder
			if err := CopyData(&got, strings.NewReader(want), page); err != nil || got.String() != want {
				t.Errorf("CopyData(%q, %q) = %q, %v", want, page, got.String(), err)
			}
		}
	}
}

func TestCopyDataOfOddText(t *testing.T) {
	for in, want := range map[string]string{
		"1\r\n2\r\n\x00\x00\x00": "1\n2\n\x00\x00\x00",
		"1 2\r\n\x1a\x1a":        "1 2\n",
		"1\x1a\x1a2\x1a":         "1\x1a\x1a2",
		"\xff\xfe1\x00\x1a\x00":  "1",
	} {
		var got strings.Builder
		if err := CopyData(&got, iotest.OneByteReader(strings.NewReader(in)), ""); err != nil || got.String() != want {
			t.Errorf("CopyData(%q) = %q, %v", in, got.String(), err)
		}
	}
	var got strings.Builder
	if err := CopyData(&got, strings.NewReader("caf\xe9\r\n\x1a"), UTF8); err != nil || got.String() != "caf\xe9\n\x1a" {
		t.Errorf("bytes that are meant became %q, %v", got.String(), err)
	}
}

func TestCopyDataReportsErrors(t *testing.T) {
	for _, start := range []string{"", "1", strings.Repeat("1", 2*headSize), strings.Repeat("1\x01", headSize)} {
		src := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		if err := CopyData(io.Discard, src, ""); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("read error after %d bytes: got %v", len(start), err)
		}
	}
	r, w := io.Pipe()
	r.Close()
	if err := CopyData(w, strings.NewReader("1"), ""); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("write error: got %v", err)
	}
}

func BenchmarkCopyData(b *testing.B) {
	for name, line := range map[string]string{"clean": "123456 789\n", "crlf": "123456 789\r\n"} {
		data := bytes.Repeat([]byte(line), 1<<20)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := CopyData(io.Discard, bytes.NewReader(data), ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
