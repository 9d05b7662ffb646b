package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/userfile"
)

// files are contents by path. One that starts with "-> " is a link.
type files map[string]string

const (
	shell    = "#!/bin/sh\n"
	addsInSh = shell + "read a b; echo $((a + b))\n"
)

// publicDir returns a temporary folder whose permissions keep nobody out, so
// that only confinement can.
func publicDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err = errors.Join(err, os.Chmod(dir, 0o755), os.Chmod(filepath.Dir(dir), 0o755)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (f files) writeTo(t *testing.T, dir string) string {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// sumWorkspace writes the problem sum, alice's right solution, and more.
func sumWorkspace(t *testing.T, more files) string {
	t.Helper()
	base := files{
		"problems/sum/tests/1.in":  "1 2\n",
		"problems/sum/tests/1.ans": "3\n",
		"solutions/alice/sum":      addsInSh,
	}
	return more.writeTo(t, base.writeTo(t, publicDir(t)))
}

func judgeCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "judge", args...)
	command.Dir = dir
	command.Env = command.Environ()
	if path := filepath.Join(dir, userConfig); userfile.Exists(path) {
		command.Env = append(command.Env, "JUDGE_CONFIG="+path)
	}
	return command
}

// An ending is how a command ended.
type ending struct {
	status         int
	stdout, stderr string
}

func finish(t *testing.T, command *exec.Cmd) ending {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return ending{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// report decodes the output of a command that must have ended with status.
func (e ending) report(t *testing.T, status int) (r grade.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(e.stdout), &r); err != nil || e.status != status {
		t.Fatalf("exit status %d, want %d (%v)\n%s", e.status, status, err, e.stderr)
	}
	return r
}

// gradeIn runs judge grade, which must succeed.
func gradeIn(t *testing.T, dir string, args ...string) grade.Report {
	t.Helper()
	return finish(t, judgeCommand(t, dir, append([]string{"grade", "--format", "json"}, args...)...)).report(t, 0)
}

func verdictsOf(r grade.Report) string {
	var verdicts []string
	for _, result := range r.Results {
		verdicts = append(verdicts, result.Verdict.String())
	}
	return strings.Join(verdicts, " ")
}
