package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf16"

	"cairn/judge/internal/grade"
)

// JSON writes a report. Strings keep their value, but what a terminal might
// act on is written as an escape.
func JSON(to io.Writer, report any) error {
	// A batch's results are encoded one at a time, as all at once would take
	// several times the memory that they do.
	var results []grade.Result
	if batch, ok := report.(*grade.Report); ok && len(batch.Results) > 0 {
		rest := *batch
		results, rest.Results, report = batch.Results, []grade.Result{}, &rest
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(to, 64<<10)
	if results != nil {
		const opening, indent = "\n  \"results\": [", "    "
		before, after, _ := bytes.Cut(data, []byte(opening))
		writeEscaped(out, before)
		separator := opening
		for i := range results {
			result, err := json.MarshalIndent(&results[i], indent, "  ")
			if err != nil {
				return err
			}
			out.WriteString(separator + "\n" + indent)
			writeEscaped(out, result)
			separator = ","
		}
		out.WriteString("\n  ")
		data = after
	}
	writeEscaped(out, data)
	out.WriteByte('\n')
	return out.Flush()
}

func writeEscaped(out *bufio.Writer, data []byte) {
	const del = 0x7f
	if !slices.ContainsFunc(data, func(b byte) bool { return b >= del }) {
		out.Write(data)
		return
	}
	for _, r := range string(data) {
		if r < del || !unicode.In(r, unicode.Cc, unicode.Cf) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
}
