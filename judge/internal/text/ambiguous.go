package text

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// One Chinese character in seven has GBK bytes that are valid UTF-8, so a source
// with only a word or two of Chinese can be both.

// everyday is the two-byte UTF-8 characters that people write with: symbols,
// accents, and the Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic letters.
var everyday = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x00a0, Hi: 0x021b, Stride: 1}, {Lo: 0x02bb, Hi: 0x02bc, Stride: 1}, {Lo: 0x0300, Hi: 0x0328, Stride: 1},
	{Lo: 0x0386, Hi: 0x03f5, Stride: 1}, {Lo: 0x0400, Hi: 0x045f, Stride: 1}, {Lo: 0x0531, Hi: 0x0587, Stride: 1},
	{Lo: 0x05d0, Hi: 0x05ea, Stride: 1}, {Lo: 0x0621, Hi: 0x066f, Stride: 1},
}}

// onlyLooksLikeUTF8 reports whether valid UTF-8 has characters beyond ASCII, all
// of which are obscure as UTF-8 and common Chinese as GBK.
func onlyLooksLikeUTF8(data []byte) bool {
	const leastTrail = 0xa1 // of a GB 2312 character
	found := false
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 && (size > 2 || data[1] < leastTrail || unicode.Is(everyday, r)) {
			return false
		}
		found, data = found || size == 2, data[size:]
	}
	return found
}

// DecodeGBK converts text that is known to be GBK or GB18030 to UTF-8.
func DecodeGBK(data []byte) []byte {
	// The decoder replaces what is malformed, so it cannot fail.
	decoded, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(data)
	return decoded
}
