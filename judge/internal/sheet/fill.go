package sheet

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// IsUTF8 reports whether the file is text in UTF-8.
func (s *Sheet) IsUTF8() bool { return s.Separator != 0 && utf8.Valid(s.data) }

// Fill returns the file from the header's line on, with values in one column of the rows
// that start on some lines. Every other byte stays. The values and the separator must be
// ASCII, which all code pages share.
func (s *Sheet) Fill(header, column int, values map[int]string) []byte {
	orders := map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian}
	for mark, order := range orders {
		if bytes.HasPrefix(s.data, []byte(mark)) {
			// The mark passes through as a character, and neither way can fail.
			utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
			content, _ := utf16.NewDecoder().String(string(s.data))
			filled, _ := utf16.NewEncoder().Bytes(fill(content, s.Separator, header, column, values))
			return filled
		}
	}
	return fill(string(s.data), s.Separator, header, column, values)
}

func fill(content string, separator rune, header, column int, values map[int]string) []byte {
	body := strings.TrimLeft(content, "\ufeff")
	out := []byte(content[:len(content)-len(body)])
	// The reader knows no line that ends in CR alone, so it gets a copy of equal length.
	plain := strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(body)
	starts := []int{0} // of the lines
	for line := range strings.Lines(plain) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	comma := string(separator)
	field := regexp.MustCompile(`^(?:"(?:[^"]|"")*")?[^` + comma + "\r\n\x1a]*")
	done := starts[header-1]
	reader := newReader(plain[done:], separator)
	for {
		cells, err := reader.Read()
		if err != nil {
			return append(out, body[done:]...)
		}
		first, _ := reader.FieldPos(0)
		value, ok := values[header-1+first]
		if !ok {
			continue
		}
		line, place := reader.FieldPos(min(column, len(cells)-1))
		start := starts[header-1+line-1] + place - 1
		end := start + len(field.FindString(plain[start:]))
		if strings.Contains(value, comma) || strings.HasPrefix(plain[start:], `"`) {
			value = `"` + value + `"`
		}
		if missing := column + 1 - len(cells); missing > 0 {
			start, value = end, strings.Repeat(comma, missing)+value
		}
		out, done = append(append(out, body[done:start]...), value...), end
	}
}

// Rewrite is like [Sheet.Fill], but returns UTF-8 with commas, whatever the file is.
func (s *Sheet) Rewrite(header, column int, values map[int]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	width := column + 1
	for _, row := range s.Rows {
		if row.Line < header {
			continue
		}
		width = max(width, len(row.Raw))
		cells := slices.Concat(row.Raw, make([]string, width-len(row.Raw)))
		if value, ok := values[row.Line]; ok {
			cells[column] = value
		}
		writer.Write(cells) // a buffer takes everything
	}
	writer.Flush()
	return out.Bytes()
}
