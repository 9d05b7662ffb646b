package roster

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/text"
)

var (
	// Letters that Unicode does not take apart.
	plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "ð",
		"d", "þ", "th", "æ", "ae", "œ", "oe", "ı", "i")
	spelledOut  = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa")
	apostrophes = strings.NewReplacer("'", "", "’", "")
)

// windowsPages has a code page, and then those in which Windows writes a zip's names beside it.
var windowsPages = map[text.Encoding][]*charmap.Charmap{
	"windows-1250": {charmap.Windows1250, charmap.CodePage852},
	"windows-1251": {charmap.Windows1251, charmap.CodePage866},
	"windows-1252": {charmap.Windows1252, charmap.CodePage850, charmap.CodePage437},
}

// otherReadings returns what else the bytes of a file's name may stand for.
func otherReadings(name string, stated text.Encoding) []string {
	// A few names in a code page happen to be valid UTF-8 too.
	readings := []string{string(stated.Convert([]byte(name)))}
	if pages := windowsPages[stated]; pages != nil {
		if raw, err := pages[0].NewEncoder().String(name); err == nil {
			name = raw
		}
		for _, page := range pages[1:] {
			reading, _ := page.NewDecoder().String(name) // every byte has a meaning
			readings = append(readings, reading)
		}
	}
	return readings
}

func lower(s string) string { return strings.ToLower(norm.NFKC.String(s)) }

func unaccent(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(plainLetters.Replace(s))))
}

func words(s string) []string {
	return strings.FieldsFunc(apostrophes.Replace(s), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N)
	})
}

// squash keeps only a text's letters and digits, without case or accents.
func squash(s string) string { return strings.Join(words(unaccent(lower(s))), "") }

// orders returns a name's words run together, sorted and starting from each.
func orders(name string) []string {
	const mostWords = 8
	parts := words(name)
	if len(parts) == 0 {
		return nil
	}
	keys := []string{strings.Join(slices.Sorted(slices.Values(parts)), "")}
	for i := range min(len(parts), mostWords) {
		keys = append(keys, strings.Join(parts[i:], "")+strings.Join(parts[:i], ""))
	}
	return keys
}

// withoutAccented drops accented letters whole, as Canvas may in a file's name.
func withoutAccented(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Latin, r) {
			return -1
		}
		return r
	}, name)
}

// idKey ignores the leading zeros that spreadsheets drop.
func idKey(id string) string {
	id = lower(id)
	if strings.Trim(id, digits) == "" && id != "" {
		return "0" + strings.TrimLeft(id, "0")
	}
	return id
}

// An index lists the rows that have each key.
type index map[string][]int

func (x index) add(row int, keys ...string) {
	for _, key := range keys {
		if rows := x[key]; key != "" && (len(rows) == 0 || rows[len(rows)-1] != row) {
			x[key] = append(rows, row)
		}
	}
}

func (x index) find(keys ...string) (rows []int) {
	for _, key := range keys {
		rows = append(rows, x[key]...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
