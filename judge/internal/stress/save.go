package stress

import (
	"bytes"
	"errors"
)

// Save adds the finding to the problem's tests, and returns the path of its
// input. If a test already has that input, it returns the test's name instead.
func (h *Hunt) Save(f *Finding) (path, existing string, err error) {
	for _, test := range h.tests {
		if input, err := test.Input.Bytes(); err == nil && bytes.Equal(trimEnd(input), trimEnd([]byte(f.Input))) {
			return "", test.Name, nil
		}
	}
	if !h.Problem.Reference.Exists() && h.Problem.NeedsAnswers() && !f.Answered {
		return "", "", errors.New("the input has no answer, and the problem has no reference to give one")
	}
	path, err = h.Problem.SaveTest("stress", f.Input, f.Expected)
	return path, "", err
}
