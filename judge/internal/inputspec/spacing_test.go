package inputspec

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestExactSpacing(t *testing.T) {
	spec, err := Parse("n: 0..3\na[n]: 1..9")
	if err != nil {
		t.Fatal(err)
	}
	for input, want := range map[string]string{
		"2\n1 2\n": "", "0\n\n": "",
		"2\n1 2 \n":  "2 true a space at the end of a line",
		"2\n1  2\n":  "2 true two spaces in a row",
		" 2\n1 2\n":  "1 true a space at the start of a line",
		"2\n1\t2\n":  "2 true a tab",
		"2\r\n1 2\n": "1 true a carriage return",
		"2\n1 2\n\n": "3 true a blank line at the end",
		"2\n1 2":     "2 true no line break at the end",
		"0\n":        "2 true no empty line where the format ends with one",
		"4 \n":       "1 false n is 4; it must be in 0..3",
	} {
		got := ""
		if e, ok := errors.AsType[*Error](spec.ValidateExactly(strings.NewReader(input))); ok {
			got = fmt.Sprintf("%d %t %s", e.Line, e.OnlySpacing, e.Message)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", input, got, want)
		}
	}
}
