package testset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// Save writes a new test, named prefix-1 or the next that is free, and
// returns the path of its input. It has the arguments and files of the test that it is like.
//
// The answer is written only if the problem needs it: a stored answer would
// outlive a correction to the reference.
func Save(p *problem.Problem, prefix, input, answer string, like Test) (string, error) {
	if p.SaveDir == "" {
		return "", fmt.Errorf("%s has no place that is sure to suit a new test: add the input to it by hand", p.Dir)
	}
	if err := os.MkdirAll(p.SaveDir, 0o777); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		stem := filepath.Join(p.SaveDir, fmt.Sprint(prefix, "-", n))
		isTaken := func(ending string) bool { return userfile.Exists(stem + ending) }
		if slices.ContainsFunc([]string{".ans", ".out", ".args", ".files"}, isTaken) {
			continue
		}
		err := create(stem+".in", input)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil && StoresAnswers(p) {
			err = create(stem+".ans", answer)
		}
		if err == nil && like.Origin != nil {
			err = copyExtras(like.Origin.Extras, stem)
		}
		if err != nil {
			os.Remove(stem + ".ans")
			os.Remove(stem + ".in")
		}
		return stem + ".in", err
	}
}

func copyExtras(paths []string, stem string) error {
	for _, path := range paths {
		var err error
		var args []byte
		if userfile.IsFolder(path) {
			err = os.CopyFS(stem+".files", os.DirFS(path))
		} else if args, err = os.ReadFile(path); err == nil {
			err = create(stem+".args", string(args))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// StoresAnswers reports whether a new test needs a file with its answer.
func StoresAnswers(p *problem.Problem) bool {
	return p.Policy.StoresAnswers || !p.Reference.Exists() && evaluate.KindOf(&p.Task).NeedsAnswers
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
