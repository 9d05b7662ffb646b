package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"cairn/runner/sandbox"
)

// This file runs a program several times for one test, on inputs that the checker
// or the interactor makes from what it did before. Only they remember anything.

func (j Job) runPasses(ctx context.Context, pool *sandbox.Pool, test Test) (Result, error) {
	judge := cmp.Or(j.Interactor, j.Checker)
	if judge == nil || judge.Convention != ICPC || judge.Next != nil {
		return Result{}, errors.New("a job with passes needs one checker or interactor, of the ICPC convention")
	}
	root, err := os.MkdirTemp("", "cairn-passes-")
	if err != nil {
		return Result{}, fmt.Errorf("keep the feedback between passes: %w", err)
	}
	defer os.RemoveAll(root)
	test.trail = &trail{root: root}
	if test.Answer == nil {
		test.Answer = Bytes(nil)
	}
	var before Result
	var said transcript
	for pass := 1; ; pass++ {
		test.trail.lastPass = pass == j.Passes
		result, err := j.runOnce(ctx, pool, test)
		if err != nil {
			return Result{}, fmt.Errorf("pass %d: %w", pass, err)
		}
		result.Time, result.Memory = max(result.Time, before.Time), max(result.Memory, before.Memory)
		result.Retimed, result.NearLimit = result.Retimed || before.Retimed, result.NearLimit || before.NearLimit
		if j.Dialogue {
			result.Dialogue = said.addPass(result.Dialogue, pass)
		}
		if result.Verdict != AC {
			result.Message = fmt.Sprintf("pass %d: %s", pass, result.Message)
			return result, nil
		}
		if test.Input, err = test.trail.advance(); err != nil {
			return Result{}, fmt.Errorf("keep the feedback between passes: %w", err)
		} else if test.Input == nil {
			return result, nil
		}
		before = result
	}
}

// A trail holds a checker's feedback folder between its runs.
type trail struct {
	root     string
	lastPass bool
	settled  string // the folder as the pass before left it, or ""
	latest   string // as the checker's latest run left it
}

// lend gives a checker the folder as the pass before left it, even if this pass has
// been attempted before.
func (t *trail) lend(command *sandbox.Command) (err error) {
	if t.latest, err = os.MkdirTemp(t.root, ""); err != nil {
		return err
	}
	command.Keep, command.KeepAlways = t.latest, true
	command.Files = map[string]string{}
	if t.settled == "" {
		return nil
	}
	return fs.WalkDir(os.DirFS(t.settled), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			command.Files[filepath.Join(sandbox.KeepDir, name)] = filepath.Join(t.settled, name)
		}
		return err
	})
}

// advance settles the latest folder, and returns the input that it asks for, if any.
func (t *trail) advance() (Source, error) {
	asked, input := filepath.Join(t.latest, nextPassName), filepath.Join(t.root, inputName)
	if info, err := os.Lstat(asked); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, nil
	}
	err := errors.Join(os.Rename(asked, input), os.RemoveAll(t.settled))
	t.settled = t.latest
	return File(input), err
}

// additions leaves out what earlier passes wrote at the start of a feedback file.
func (t *trail) additions(name string, file io.Reader) io.Reader {
	if t.settled == "" {
		return file
	}
	earlier, _ := os.ReadFile(filepath.Join(t.settled, name))
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(earlier))))
	return io.MultiReader(bytes.NewReader(bytes.TrimPrefix(start, earlier)), file)
}

// exchange returns the dialogue of a pass that has no interactor.
func exchange(input Source, output []byte) string {
	var said transcript
	var opened openFiles
	defer opened.close()
	if content, err := opened.open(input, "input"); err == nil {
		io.Copy(voice{&said, "< "}, content)
	}
	voice{&said, "> "}.Write(output)
	return said.String()
}

// addPass appends the dialogue of a pass, and returns all so far.
func (t *transcript) addPass(dialogue string, pass int) string {
	if pass > 1 {
		dialogue = "---\n" + dialogue
	}
	if dialogue != "" && dialogue[len(dialogue)-1] != '\n' {
		dialogue += "\n"
	}
	voice{t, ""}.Write([]byte(dialogue))
	return t.String()
}
