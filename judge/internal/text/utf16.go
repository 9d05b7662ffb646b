package text

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// sniffLen is how much of a file sniffUTF16 looks at.
const sniffLen = 4096

// sniffUTF16 returns the encoding of a file that starts with head, or nil if
// it is not UTF-16. The encoding passes a byte order mark through as U+FEFF.
func sniffUTF16(head []byte) encoding.Encoding {
	head = head[:min(len(head), sniffLen)]
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return little
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return big
	case len(head)%2 == 1 || bytes.IndexByte(head, 0) < 0:
		return nil
	case plainUTF16(head, 0):
		return little
	case plainUTF16(head, 1):
		return big
	}
	return nil
}

// plainUTF16 reports whether head reads as text in 16-bit units whose low byte
// is at index low: much of it ASCII, and no control characters, which binary
// data is full of.
func plainUTF16(head []byte, low int) bool {
	var ascii, swapped int
	for i := 0; i < len(head); i += 2 {
		lo, hi := head[i+low], head[i+1-low]
		switch {
		case hi == 0 && lo < ' ' && (lo < '\t' || lo > '\r') && lo != ctrlZ[0]:
			return false
		case hi == 0 && lo < 0x7f:
			ascii++
		case lo == 0:
			swapped++
		}
	}
	units := len(head) / 2
	return ascii == units || ascii >= 4 && 3*ascii >= units && ascii >= 4*swapped
}
