package text

import (
	"bytes"
	"io"
	"slices"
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
	case enc == nil && isBinary(head), enc != nil && hasLoneSurrogates(head):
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

// isBinary reports whether data that is not UTF-16 has a control character that text
// does not. Old tools end a text file with Ctrl-Z, or pad it with NULs.
func isBinary(head []byte) bool {
	const escape = 0x1b
	if bytes.Contains(head, []byte("\r\n")) {
		head = bytes.TrimRight(head, "\x00")
	}
	return slices.ContainsFunc(head, func(c byte) bool { return c < ' ' && (c < '\t' || c > '\r') && c != ctrlZ[0] && c != escape })
}

// hasLoneSurrogates reports whether data that starts with a UTF-16 byte order mark
// only does so by chance. The last unit's partner may lie past the end of head.
func hasLoneSurrogates(head []byte) bool {
	if head[0] < 0xfe || head[1] < 0xfe {
		return false
	}
	high, wantsLow := int(head[0]&1), false
	for i := 2; i+1 < len(head); i += 2 {
		kind := head[i+high] &^ 3
		if wantsLow != (kind == 0xdc) {
			return true
		}
		wantsLow = kind == 0xd8
	}
	return false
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
