package hydro

import (
	"fmt"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

var notInOutputName = memo.Regexp(`[^\w.-]`)

// outputName returns that of a case's file in a submission of answers: the filename with
// the case's id for #, or else what its input holds.
func (l *loader) outputName(id any, input string) (string, error) {
	if l.settings.Filename != "" {
		return strings.Replace(l.settings.Filename, "#", fmt.Sprint(id), 1), nil
	}
	const longest = 256
	data, err := userfile.ReadStart(input, longest)
	name := notInOutputName().ReplaceAllString(string(data), "")
	if err == nil && (len(data) == longest || !listing.IsFileName(name)) {
		err = fault.Of(input, "does not hold the name of a file to submit").
			WithFix("add a line like filename: '#.out' to %s", l.file)
	}
	return name, err
}
