package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	copyBufferSize = 64 << 10
	headSize       = 4096 // how much of a file shows whether it is binary
)

// copyBuffers are reused, as allocating them costs more than copying a small test.
type copyBuffers struct {
	in  [copyBufferSize]byte
	out *bufio.Writer
}

var spareBuffers = sync.Pool{New: func() any { return &copyBuffers{out: bufio.NewWriterSize(nil, copyBufferSize)} }}

// CopyData copies a test's input or answer in constant memory. Binary data passes
// unchanged. Text becomes UTF-8 with LF line ends, and loses its byte order mark
// and a trailing Ctrl-Z.
//
// Text with no mark is read in the code page. If that is [UTF8], any other bytes
// are meant, and pass, as does Ctrl-Z. If none is stated, they are an [EncodingError].
func CopyData(dst io.Writer, src io.Reader, page Encoding) error {
	head, err := io.ReadAll(io.LimitReader(src, headSize))
	if err != nil {
		return err
	}
	src = io.MultiReader(bytes.NewReader(head), src)
	var decoder transform.Transformer
	switch page {
	case "":
		decoder = transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)
		if isUnmarkedUTF16(head) && !isBinary(bytes.ReplaceAll(head, []byte{0}, nil), page) {
			return EncodingError{}
		}
	case UTF8:
		decoder = unicode.BOMOverride(transform.Nop)
	default:
		decoder = page.decoder()
	}
	if isBinary(head, page) || isMarkedByChance(head) {
		_, err := io.Copy(dst, src)
		return err
	}

	buffers := spareBuffers.Get().(*copyBuffers)
	defer spareBuffers.Put(buffers)
	buffers.out.Reset(dst)
	_, err = io.CopyBuffer(&plainText{to: buffers.out, page: page}, transform.NewReader(src, decoder), buffers.in[:])
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return EncodingError{}
	} else if err != nil {
		return err
	}
	return buffers.out.Flush()
}

// isBinary reports whether data has a control character that text does not. Old
// tools end a text file with Ctrl-Z, or pad it with NULs.
func isBinary(head []byte, page Encoding) bool {
	const escape = 0x1b
	if bytes.Contains(head, []byte("\r\n")) {
		head = bytes.TrimRight(head, "\x00")
	}
	if page != "" || !utf8.Valid(head) {
		head = page.Convert(head)
	}
	return slices.ContainsFunc(head, func(c byte) bool {
		return c < ' ' && (c < '\t' || c > '\r') && c != ctrlZ[0] && c != escape
	})
}

// isMarkedByChance reports whether data starts as UTF-16 does, and is not. Its
// last character may be cut.
func isMarkedByChance(head []byte) bool {
	marked := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	return marked && bytes.ContainsRune(bytes.TrimSuffix(Decode(head), []byte("\ufffd")), utf8.RuneError)
}

// A plainText writes decoded text, which it is given in whole characters.
type plainText struct {
	to   *bufio.Writer
	page Encoding
	ends lineEnds
	held int // the Ctrl-Zs that nothing has followed yet
}

func (p *plainText) Write(chunk []byte) (int, error) {
	if p.page != "" && p.page != UTF8 && bytes.Contains(chunk, []byte("\ufffd")) {
		return 0, EncodingError{p.page}
	}
	text := p.ends.convert(chunk)
	body := text
	if p.page != UTF8 {
		body = bytes.TrimRight(text, ctrlZ)
	}
	for ; len(body) > 0 && p.held > 0; p.held-- {
		p.to.WriteString(ctrlZ)
	}
	p.held += len(text) - len(body)
	_, err := p.to.Write(body)
	return len(chunk), err
}

// lineEnds turns CRLF and lone CR into LF across the chunks of one stream.
type lineEnds struct {
	afterCR bool
}

// convert rewrites chunk in place and returns what is left of it.
func (l *lineEnds) convert(chunk []byte) []byte {
	if len(chunk) == 0 {
		return chunk
	}
	if !l.afterCR && bytes.IndexByte(chunk, '\r') < 0 {
		return chunk
	}
	out, afterCR := chunk[:0], l.afterCR
	for _, c := range chunk {
		if c == '\r' {
			out = append(out, '\n')
		} else if c != '\n' || !afterCR {
			out = append(out, c)
		}
		afterCR = c == '\r'
	}
	l.afterCR = afterCR
	return out
}
