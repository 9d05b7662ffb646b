package stress

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Save adds the finding to the problem's tests, and returns the path of its
// input. If a test already has that input, it returns the test's name instead.
//
// The answer is written only if the problem has no reference: a stored answer
// would outlive a correction to it.
func (h *Hunt) Save(f *Finding) (path, existing string, err error) {
	for _, test := range h.tests {
		if input, err := os.ReadFile(test.Input.Path); err == nil && bytes.Equal(trimEnd(input), trimEnd([]byte(f.Input))) {
			return "", test.Name, nil
		}
	}
	if h.Problem.Reference == "" && !f.Answered {
		return "", "", errors.New("the input has no answer, and the problem has no reference to give one")
	}
	dir := filepath.Join(h.Problem.Dir, "tests")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", "", err
	}
	for n := 1; ; n++ {
		stem := filepath.Join(dir, fmt.Sprint("stress-", n))
		if taken(stem+".ans") || taken(stem+".out") {
			continue
		}
		err := create(stem+".in", f.Input)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil && h.Problem.Reference == "" {
			if err = create(stem+".ans", f.Expected); err != nil {
				os.Remove(stem + ".in")
			}
		}
		return stem + ".in", "", err
	}
}

func taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// create writes a new file, and leaves none if it cannot write it whole.
func create(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = strings.NewReader(content).WriteTo(file)
	if err = cmp.Or(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
