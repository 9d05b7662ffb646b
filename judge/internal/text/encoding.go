package text

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is a code page, by its WHATWG name. The zero value states none.
type Encoding string

// UTF8 states that no other code page is in use.
const UTF8 Encoding = "utf-8"

// windowsNames are what Windows and Python call the code pages that WHATWG knows
// by other labels.
var windowsNames = map[string]string{
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1",
}

// Set reads a label, such as gbk or windows-1251.
func (e *Encoding) Set(label string) error {
	page, err := htmlindex.Get(cmp.Or(windowsNames[strings.ToLower(label)], label))
	name, _ := htmlindex.Name(page)
	if err != nil || name == "replacement" {
		return fmt.Errorf("unknown encoding %q: name a code page, like gbk, windows-1251 or windows-1252", label)
	}
	*e = Encoding(name)
	return nil
}

// UnmarshalTOML refuses an unknown label.
func (e *Encoding) UnmarshalTOML(value any) error { return e.Set(fmt.Sprint(value)) }

// Type names the value in help.
func (Encoding) Type() string { return "name" }

func (e Encoding) String() string { return string(e) }

func (e Encoding) decoder() transform.Transformer {
	page, err := htmlindex.Get(string(e))
	if err != nil {
		page = unicode.UTF8
	}
	return transform.Chain(unicode.BOMOverride(page.NewDecoder()), unicode.UTF8.NewDecoder())
}

// An EncodingError says that bytes are not text in UTF-8 or in the stated code
// page. Its message follows the name of their file.
type EncodingError struct{ Stated Encoding }

func (e EncodingError) Error() string {
	if e.Stated == "" {
		return "is not UTF-8, and no code page is stated: save it as UTF-8, " +
			"or name its code page with --encoding, like --encoding gbk or --encoding windows-1251"
	}
	return fmt.Sprintf("is not all UTF-8, nor all in the stated encoding (%s): "+
		"save it as UTF-8, or correct --encoding or the key encoding", e.Stated)
}

// isUnmarkedUTF16 tells the one kind of file that is valid UTF-8 and means nothing
// as such: one in which every other byte is NUL.
func isUnmarkedUTF16(data []byte) bool {
	return len(data) >= 4 && (data[0] == 0) == (data[2] == 0) && (data[1] == 0) == (data[3] == 0) &&
		(data[0] == 0) != (data[1] == 0)
}
