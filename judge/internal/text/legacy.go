package text

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// decodeLegacy converts a file that is neither valid UTF-8 nor UTF-16.
func decodeLegacy(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte(bom))
	if !mostlyUTF8(data) && looksChinese(data) {
		out, err := simplifiedchinese.GB18030.NewDecoder().Bytes(data)
		if err == nil && !bytes.ContainsRune(out, utf8.RuneError) {
			return out
		}
	}
	// Windows-1252 text all but never forms a UTF-8 sequence by chance, so
	// keeping those saves the string literals of a file with one stray byte.
	out := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		out = utf8.AppendRune(out, r)
		data = data[size:]
	}
	return out
}

// mostlyUTF8 reports whether data is UTF-8 with a few stray bytes. Two-byte
// sequences are no evidence, as GBK often forms them.
func mostlyUTF8(data []byte) bool {
	var long, other int
	for len(data) > 0 {
		_, size := utf8.DecodeRune(data)
		if size > 2 {
			long += size
		} else if data[0] >= utf8.RuneSelf {
			other += size
		}
		data = data[size:]
	}
	return long > 3*other
}

// looksChinese reports whether data is well-formed GB18030 that is unlikely to
// be Western text. Form alone is not enough: in Windows-1252 "café\n", the
// accent and the backslash make a valid GBK character.
func looksChinese(data []byte) bool {
	score := 0
	for i := 0; i < len(data); {
		if data[i] < utf8.RuneSelf {
			i++
			continue
		}
		start, chars, western := i, 0, true
		for i < len(data) && data[i] >= utf8.RuneSelf {
			size := gbCharLen(data[i:])
			if size == 0 {
				return false
			}
			// Western text has an accent and then ASCII; common Chinese
			// characters have two high bytes.
			western = western && size == 2 && data[i+1] < utf8.RuneSelf
			chars++
			i += size
		}
		insideWord := chars == 1 && start > 0 && i < len(data) && isLetter(data[start-1]) && isLetter(data[i])
		if western || insideWord {
			score -= chars
		} else {
			score += chars
		}
	}
	return score > 0
}

// gbCharLen returns the length of the multi-byte GB18030 character that starts
// b, or 0 if there is none.
func gbCharLen(b []byte) int {
	lead := func(c byte) bool { return 0x81 <= c && c <= 0xfe }
	switch {
	case len(b) < 2 || !lead(b[0]):
		return 0
	case 0x40 <= b[1] && b[1] <= 0xfe && b[1] != 0x7f:
		return 2
	case len(b) >= 4 && isDigit(b[1]) && lead(b[2]) && isDigit(b[3]):
		return 4
	}
	return 0
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
