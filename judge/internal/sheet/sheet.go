// Package sheet reads a table as spreadsheets and course sites save it, as text with a
// separator or as an XLSX workbook, and writes it again with some cells filled in.
//
// Its errors do not name the file.
package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// The limits that docs/submissions.md states.
const (
	Largest     = 8 << 20
	MostRows    = 20_000
	LongestLine = 1 << 20
	mostColumns = 1000 // that are looked at
)

// A Sheet is a table's rows that are not blank.
type Sheet struct {
	Rows []Row
	// Unreadable is a [text.EncodingError] if some cells have stray bytes.
	Unreadable error
	// Separator is 0 for a workbook.
	Separator rune

	data []byte
}

// A Row is one record.
type Row struct {
	// Raw has the cells as they are written, and Cells without needless space or the
	// marks that keep a spreadsheet from taking an id for a number.
	Raw, Cells []string
	Line       int
	// Merged lists the cells that seem to have swallowed rows, for want of a quote.
	Merged   []int
	unclosed bool
}

// At returns a cell as it is written but for the space around it, or "" if there is none.
func (r Row) At(column int) string {
	if column < 0 || column >= len(r.Raw) {
		return ""
	}
	return strings.TrimSpace(r.Raw[column])
}

// QuoteError is the fault of a row with a Merged cell that matters.
func QuoteError(line int) error {
	return fmt.Errorf("line %d: a quotation mark is not closed: close it or remove it", line)
}

// A HeaderFinder returns how many titles it knows in the best of some rows, and how
// many cells that row has.
type HeaderFinder func(rows []Row) (known, width int)

// ReadFile returns enough of a file, which may be a pipe, for [Parse].
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, Largest+1))
	return data, cmp.Or(errors.Unwrap(err), err)
}

// Parse reads a workbook, or text that is in UTF-8, has a byte order mark, or is in the
// encoding. The header tells the separator, or which of a workbook's sheets is meant.
func Parse(data []byte, encoding text.Encoding, header HeaderFinder) (s *Sheet, err error) {
	s = &Sheet{data: data}
	switch {
	case len(data) > Largest:
		return nil, fmt.Errorf("it is larger than %dMB, the limit for a table: keep only what is needed", Largest>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an old or password-protected workbook: " + saveAs)
	case IsWorkbook(data):
		s.Rows, err = chooseSheet(data, header)
	default:
		err = s.parseText(encoding, header)
	}
	if err == nil && len(s.Rows) > MostRows {
		err = fmt.Errorf("it has more than %d rows, the limit for a table: list only this class", MostRows)
	}
	return s, err
}

const saveAs = "open it in a spreadsheet, and use Save As, CSV UTF-8 or XLSX"

func (s *Sheet) parseText(encoding text.Encoding, header HeaderFinder) error {
	decoded, unreadable := encoding.Decode(s.data)
	content := string(decoded)
	start := strings.TrimSpace(content)
	if strings.ContainsRune(content, 0) || strings.HasPrefix(start, "<") || strings.HasPrefix(start, "%PDF") {
		return errors.New("this is not a CSV file: " + saveAs)
	}
	for line := range strings.Lines(content) {
		if len(line) > LongestLine {
			return fmt.Errorf("a line is longer than %dKB, the limit for a table: keep only what is needed",
				LongestLine>>10)
		}
	}
	first, rest, _ := strings.Cut(content, "\n")
	if stated, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); ok && stated != "" {
		s.Separator, content = []rune(stated)[0], "\n"+rest
	} else {
		s.Separator = chooseSeparator(content, header)
	}
	s.Rows, s.Unreadable = Split(content, s.Separator), unreadable
	for _, row := range s.Rows {
		if row.unclosed {
			return QuoteError(row.Line)
		}
	}
	return nil
}

// chooseSeparator returns the one that shows the most known titles, or else gives the
// most rows several cells.
func chooseSeparator(content string, header HeaderFinder) (best rune) {
	const sampled = 64 << 10
	var bestScore []int
	for _, separator := range "\t;,|，" {
		rows := Split(content[:min(len(content), sampled)], separator)
		known, width := header(rows)
		widest, several := 0, 0
		for _, row := range rows {
			widest, several = max(widest, len(row.Cells)), several+min(len(row.Cells), 2)-1
		}
		score := []int{known, several * 2 / (len(rows) + 1)}
		if width == 1 {
			score[1] = -widest // under a lone header, a comma is part of "Last, First"
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// unclosed is put after the last line, so only a cell with no closing quote holds it.
const unclosed = "\x00"

// newReader returns one for which any text is a table.
func newReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace, reader.ReuseRecord = separator != '\t', true
	return reader
}

// Split returns the rows of a text, up to one more than MostRows.
func Split(content string, separator rune) (rows []Row) {
	reader := newReader(content+"\n"+unclosed, separator)
	for len(rows) <= MostRows {
		cells, err := reader.Read()
		if err != nil || cells[0] == unclosed {
			break
		}
		line, _ := reader.FieldPos(0)
		row := newRow(line, slices.Clone(cells[:min(len(cells), mostColumns)]))
		row.unclosed = strings.Contains(cells[len(cells)-1], unclosed)
		for i, cell := range row.Raw {
			if _, rest, _ := strings.Cut(cell, "\n"); strings.ContainsAny(rest, `"`+string(separator)) {
				row.Merged = append(row.Merged, i)
			}
		}
		if cmp.Or(row.Cells...) != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

var (
	// Spreadsheets keep leading zeros with ="007" or '007, and scripts write 7 as 7.0.
	guarded   = memo.Regexp(`^(?:="(.*)"|'(\d+)|(\d+)\.0+)$`)
	invisible = strings.NewReplacer("\u200b", "", "\ufeff", "", "\u200e", "", "\u200f", "")
)

func newRow(line int, raw []string) Row {
	row := Row{Raw: raw, Line: line}
	for _, cell := range raw {
		cell = strings.Join(strings.Fields(invisible.Replace(cell)), " ")
		row.Cells = append(row.Cells, guarded().ReplaceAllString(cell, "$1$2$3"))
	}
	return row
}
