package text

import (
	"bytes"
	"io"
	"sync"
)

const copyBufferSize = 64 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

// CopyData copies a test's input or answer in constant memory. It drops a byte
// order mark, converts UTF-16 to UTF-8 and turns CRLF and lone CR into LF.
// Every other byte passes unchanged, valid UTF-8 or not, as does all binary data.
func CopyData(dst io.Writer, src io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(src, sniffLen))
	if err != nil {
		return err
	}
	enc := sniffUTF16(head)
	switch {
	case enc == nil && isBinary(head):
		_, err := io.Copy(dst, io.MultiReader(bytes.NewReader(head), src))
		return err
	case enc == nil:
		head = bytes.TrimPrefix(head, []byte(bom))
	case head[0] >= 0xfe && head[1] >= 0xfe && head[0] != head[1]:
		head = head[2:]
	}
	src = io.MultiReader(bytes.NewReader(head), src)
	if enc != nil {
		src = enc.NewDecoder().Reader(src)
	}

	buf := copyBuffers.Get().(*[copyBufferSize]byte)
	defer copyBuffers.Put(buf)
	var ends lineEnds
	for {
		n, readErr := src.Read(buf[:])
		if chunk := ends.convert(buf[:n]); len(chunk) > 0 {
			if _, err := dst.Write(chunk); err != nil {
				return err
			}
		}
		if readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

// isBinary reports whether data that is not UTF-16 has a NUL, other than those with
// which old tools pad a text file.
func isBinary(head []byte) bool {
	before, after, found := bytes.Cut(head, []byte{0})
	return found && (len(bytes.Trim(after, "\x00")) > 0 || !bytes.Contains(before, []byte("\r\n")))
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
