// Package text handles text that users wrote: it turns their files' bytes into
// text, makes strings safe to print, orders names as people expect and suggests
// spellings.
//
// No encoding is ever guessed. A file is UTF-8, or what its byte order mark says,
// or in the code page that the user has stated.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

const (
	bom   = "\ufeff"
	ctrlZ = "\x1a" // DOS editors end a file with it
)

// Decode returns a file as UTF-8 with LF line ends, without a byte order mark or
// a trailing Ctrl-Z. Bytes that have no character become U+FFFD, so it serves
// where only ASCII matters.
func Decode(data []byte) []byte { return UTF8.Convert(data) }

// Decode is like [Decode], but a file that is neither UTF-8 nor marked is read in
// the code page. The error is an [EncodingError], and comes with what could be read.
func (e Encoding) Decode(data []byte) ([]byte, error) {
	if utf8.Valid(data) && !isUnmarkedUTF16(data) {
		return Decode(data), nil
	}
	text := e.Convert(data)
	if bytes.ContainsRune(text, utf8.RuneError) || isUnmarkedUTF16(text) {
		return text, EncodingError{e}
	}
	return text, nil
}

// Convert is like [Decode] for a file that is known to be in the code page.
func (e Encoding) Convert(data []byte) []byte {
	// A decoder replaces what is malformed, so it cannot fail.
	text, _, _ := transform.Bytes(e.decoder(), data)
	return new(lineEnds).convert(bytes.TrimRight(bytes.TrimLeft(text, bom), ctrlZ))
}

// HasStrayBytes reports whether decoding left a mark for bytes that are no character.
func HasStrayBytes(decoded string) bool { return strings.ContainsRune(decoded, utf8.RuneError) }
