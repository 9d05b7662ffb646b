// Package text handles text that users wrote: it reads files in whatever
// encoding an editor saved them, makes strings safe to print, orders names as
// people expect and suggests spellings.
//
// Nothing here rejects its input. Every byte sequence has a result, and clean
// UTF-8 with LF line ends comes back unchanged from CopyData, and from Decode
// unless it makes more sense as GBK.
package text

import (
	"bytes"
	"unicode/utf8"
)

const (
	bom   = "\ufeff"
	ctrlZ = "\x1a" // DOS editors end a file with it
)

// Decode returns a source or configuration file as valid UTF-8 with LF line
// ends, without a byte order mark or a trailing Ctrl-Z. It reads UTF-8, UTF-16
// and GB18030 (which includes GBK), and takes any other byte as Windows-1252.
// It does not modify data.
func Decode(data []byte) []byte {
	if enc := sniffUTF16(data); enc != nil {
		if len(data)%2 == 1 {
			data = bytes.TrimSuffix(data, []byte(ctrlZ))
		}
		// The decoder replaces what is malformed, so it cannot fail.
		data, _ = enc.NewDecoder().Bytes(data)
	} else if !utf8.Valid(data) {
		data = decodeLegacy(data)
	} else if onlyLooksLikeUTF8(data) {
		data = DecodeGBK(data)
	}
	data = bytes.TrimLeft(data, bom)
	data = bytes.TrimRight(data, ctrlZ)
	return new(lineEnds).convert(bytes.Clone(data))
}
