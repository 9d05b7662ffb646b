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
	"UTF-16LE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"UTF-16BE":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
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
					if err := CopyData(&got, src); err != nil || got.String() != want {
						t.Errorf("%s, %q: CopyData = %.40q, %v, want %.40q", name, end, got.String(), err, want)
					}
				}
			}
		}
	}
}

func TestDecodeLegacyEncodings(t *testing.T) {
	for enc, texts := range map[encoding.Encoding][]string{
		simplifiedchinese.GB18030: {
			"// 输入n个数\nputs(\"先手必胜\");\n",
			"puts(\"是\");",
			"// 衣錦\nint n;\n", // the second byte of 錦 is a backslash
			"// 請輸入石子的數量\n",
			"// 😀\n",
		},
		charmap.Windows1252: {
			"puts(\"café\");\n",
			"// café\nint n;\n",
			`printf("café\n");`,
			`puts("\"café\"");`,
			"s := `café`",
			"c = 'é';",
			"// Müller, élève, Größe\n",
			"// “quoted” – 5 €\n",
		},
	} {
		for _, want := range texts {
			if got := string(Decode([]byte(encode(t, enc, want)))); got != want {
				t.Errorf("%v: got %q, want %q", enc, got, want)
			}
		}
	}
}

func TestDecodeOddFiles(t *testing.T) {
	for in, want := range map[string]string{
		"a\r\n\x1a":              "a\n",
		"a\x1ab":                 "a\x1ab",
		"\xff\xfea\x00\x1a":      "a",
		"\xff\xfea\x00\x1a\x00":  "a",
		bom + bom + "a":          "a",
		bom + "// caf\xe9\n":     "// café\n",
		"\"先手必胜\" // caf\xe9s\n": "\"先手必胜\" // cafés\n",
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

func TestCopyDataLeavesOtherBytes(t *testing.T) {
	for _, want := range []string{"caf\xe9 \xca\xc7\n", "a\x1a", "a" + bom, "\xef\xbb", "\x01\x00\x02\x00\x03\x00\x04\x00", "\x00\x00",
		"\r\x00\x00\x00", bom + "\r\n\x00\x01\r", "\x80\x02\r\n", "\xff\xfe\x01\xd9\r\n", "\xfe\xff\xdd\x01\r\n"} {
		var got strings.Builder
		if err := CopyData(&got, strings.NewReader(want)); err != nil || got.String() != want {
			t.Errorf("CopyData(%q) = %q, %v", want, got.String(), err)
		}
	}
}

func TestCopyDataTakesPaddedTextForText(t *testing.T) {
	var got strings.Builder
	if err := CopyData(&got, strings.NewReader("1\r\n2\r\n\x00\x00\x00")); err != nil || got.String() != "1\n2\n\x00\x00\x00" {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func TestCopyDataReportsErrors(t *testing.T) {
	for _, start := range []string{"", "1", strings.Repeat("1", 2*sniffLen), strings.Repeat("1\x00", sniffLen)} {
		src := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		if err := CopyData(io.Discard, src); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("read error after %d bytes: got %v", len(start), err)
		}
	}
	r, w := io.Pipe()
	r.Close()
	if err := CopyData(w, strings.NewReader("1")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("write error: got %v", err)
	}
}

func BenchmarkCopyData(b *testing.B) {
	for name, line := range map[string]string{"clean": "123456 789\n", "crlf": "123456 789\r\n"} {
		data := bytes.Repeat([]byte(line), 1<<20)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := CopyData(io.Discard, bytes.NewReader(data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
