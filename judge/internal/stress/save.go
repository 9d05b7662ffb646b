package stress

import (
	"bytes"
	"errors"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/testset"
)

// Save adds the finding to the problem's tests, and returns the path of its
// input. If a test already has that input, it returns the test's name instead.
func (h *Hunt) Save(f *Finding) (path, existing string, err error) {
	for _, test := range h.tests {
		if input, err := test.Input.Bytes(); err == nil && bytes.Equal(trimEnd(input), trimEnd([]byte(f.Input))) {
			return "", test.Name, nil
		}
	}
	if !h.Problem.Reference.Exists() && evaluate.KindOf(&h.Problem.Task).NeedsAnswers && !f.Answered {
		return "", "", errors.New("the input has no answer, and the problem has no reference to give one")
	}
	path, err = testset.Save(h.Problem, "stress", f.Input, f.Expected)
	return path, "", err
}
