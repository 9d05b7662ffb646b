package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/text"
)

// decodeNames returns the files' names in NFC, with slashes. The names that a zip
// does not declare to be UTF-8 are like one text: UTF-8, or else in the encoding.
// One that is neither keeps its bytes.
func decodeNames(files []*zip.File, encoding text.Encoding) []string {
	inCodePage := slices.ContainsFunc(files, func(file *zip.File) bool {
		return statedName(file) == "" && !utf8.ValidString(file.Name)
	})
	names := make([]string, len(files))
	for i, file := range files {
		name := statedName(file)
		if name == "" && inCodePage {
			name = ConvertName(file.Name, encoding)
		}
		names[i] = norm.NFC.String(withSlashes(cmp.Or(name, file.Name)))
	}
	return names
}

// ConvertName returns a file's name that is in a code page as UTF-8, or as it is if
// the code page cannot read it.
func ConvertName(name string, encoding text.Encoding) string {
	if converted := encoding.Convert([]byte(name)); !bytes.ContainsRune(converted, utf8.RuneError) {
		return string(converted)
	}
	return name
}

// withSlashes turns backslashes into slashes. In a name that cannot be read, one after
// a byte outside ASCII stays, as it may be the second half of a character.
func withSlashes(name string) string {
	readable, slashed := utf8.ValidString(name), []byte(name)
	for i, b := range slashed {
		if b == '\\' && (readable || i == 0 || name[i-1] < utf8.RuneSelf) {
			slashed[i] = '/'
		}
	}
	return string(slashed)
}

// statedName returns a name that the zip declares to be UTF-8, or "".
func statedName(file *zip.File) string {
	const utf8Flag, unicodePathField = 0x800, 0x7075
	if file.Flags&utf8Flag != 0 && utf8.ValidString(file.Name) {
		return file.Name
	}
	for extra := file.Extra; len(extra) >= 4; {
		tag, end := binary.LittleEndian.Uint16(extra), 4+int(binary.LittleEndian.Uint16(extra[2:]))
		if end > len(extra) {
			break
		}
		// A version, the checksum of the name that it stands for, and the name.
		if field := extra[4:end]; tag == unicodePathField && len(field) > 5 && field[0] == 1 &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(file.Name)) && utf8.Valid(field[5:]) {
			return string(field[5:])
		}
		extra = extra[end:]
	}
	return ""
}

func isFolderName(name string) bool { return strings.HasSuffix(name, "/") }

// cleanName returns a name that is refused as it is.
func cleanName(name string, depth int) (string, error) {
	drive := len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
	switch clean := path.Clean(name); {
	case name == "/":
		return ".", nil
	case drive || path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), ".."):
		return name, errors.New("its path leads outside the zip: zip the files again, from inside their folder")
	case strings.ContainsRune(name, 0):
		return name, errors.New("its name holds a NUL character: rename it and zip it again")
	case strings.Count(clean, "/") >= depth:
		return name, fmt.Errorf("its path is more than %d levels deep: move it up and zip it again", depth)
	default:
		return clean, nil
	}
}
