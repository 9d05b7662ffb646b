//go:build linux

package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		orders  string
		want    Verdict
		message string
	}{
		{"say 42", AC, ""},
		{"log 5 say 42", AC, ""},
		{"touch 24 say 42", AC, ""},
		{"ask 1000000 say 42", AC, ""},
		{"say 41", WA, "41"},
		{"", WA, "42"},
		{"say 42 say 42", WA, ""},
		{"say 42 exit 3", RE, "exit status 3"},
		{"say 41 exit 137", RE, "exit status 137"},
		{"say 42 signal 11", RE, "SIGSEGV (invalid memory access)"},
		{"signal 9", RE, "SIGKILL"},
		{"signal 40", RE, "signal 40"},
		{"threads 20 say 42", RE, "too many threads"},
		{"touch 40 say 42", MLE, "the limit is 32MB"},
		{"touch 40 say 41 exit 1", MLE, ""},
		{"ask 1000000 signal 11", MLE, "allocation was refused"},
		{"count 1000000000", OLE, "more than 4MB"},
		{"count 700000 exit 1", OLE, ""},
		{"log 70 say 42", OLE, "standard error"},
		{"file 20 sleep 9000", OLE, "files"},
	} {
		t.Run(c.orders, func(t *testing.T) {
			judge(t, puppet(t, 5*time.Second), pool, script(c.orders, "42"), c.want, c.message)
		})
	}
}

func TestRefusedCallsFailAndAreNamed(t *testing.T) {
	job := puppet(t, 5*time.Second)
	job.Limits.Scratch = 24 * mib
	judge(t, job, pool, script("file 20 say 42", "42"), AC, "")
	judge(t, job, pool, script("file 25 say 42", "42"), OLE, "24MB")

	job.RefuseThreads, job.ReadOnly = true, true
	if result := judge(t, job, pool, script("threads 20 file 0 say 42", "42"), AC, ""); result.Message != "" {
		t.Errorf("an AC says %q", result.Message)
	}
	judge(t, job, pool, script("threads 20 say 41", "42"), WA, "refused a thread or a process; the limit is 8 at once")
	judge(t, job, pool, script("file 1 say 42", "42"), RE, "tried to write a file")
	job.OutputFile = "big"
	judge(t, job, pool, script("file 0", ""), AC, "")
}

func counted(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i)
	}
	return text.String()
}

func TestLargeOutputs(t *testing.T) {
	job, answer := puppet(t, 5*time.Second), counted(300000)
	judge(t, job, pool, script("count 300000", answer), AC, "")
	judge(t, job, pool, script("count 299999 say 7", answer), WA, "line 300000")
	judge(t, job, pool, script("count 299999", answer), WA, "299999")
	judge(t, job, pool, script("count 300001", answer), WA, "300000")
	judge(t, job, pool, script("say 7 count 300000", answer), WA, "line 1")
	judge(t, job, pool, script("say 7 count 300000 signal 6", answer), RE, "SIGABRT")
	judge(t, job, pool, script("say 7 count 300000 touch 40", answer), MLE, "")

	job.Limits.Output = int64(len(answer))
	judge(t, job, pool, script("count 300000", answer), AC, "")
	job.Limits.Output--
	judge(t, job, pool, script("count 300000", answer), OLE, "")
}

func TestComparisonAroundTheSmallBuffer(t *testing.T) {
	for _, size := range []int{smallOutput - 1, smallOutput, smallOutput + 1, 3 * smallOutput} {
		for _, piece := range []int{1000, smallOutput, 4 * smallOutput} {
			for _, last := range []string{"a", "b"} {
				c := comparison{answer: strings.NewReader(strings.Repeat("a", size))}
				for rest := strings.Repeat("a", size-1) + last; rest != ""; rest = rest[min(piece, len(rest)):] {
					io.WriteString(&c, rest[:min(piece, len(rest))])
				}
				if mismatch, err := c.finish(); err != nil || (mismatch == nil) != (last == "a") {
					t.Errorf("%d bytes in pieces of %d, ending in %s: %v, %v", size, piece, last, mismatch, err)
				}
			}
		}
	}
}

func TestTailKeepsTheEnd(t *testing.T) {
	var end tail
	text := counted(200000)
	for line := range strings.Lines(text) {
		io.WriteString(&end, line)
	}
	if end.String() != text[len(text)-tailSize:] || len(end.data) > 3*tailSize {
		t.Errorf("kept %d bytes, and showed %d", len(end.data), len(end.String()))
	}
}

func TestRuleAndOptionalParts(t *testing.T) {
	job := puppet(t, 5*time.Second)
	judge(t, job, pool, Test{}, AC, "")
	judge(t, job, pool, Test{Input: Bytes([]byte("say 1"))}, AC, "")
	judge(t, job, pool, script("say 1", "1.01"), WA, "")
	job.Rule = compare.Rule{Mode: compare.Floats, Absolute: 0.1}
	judge(t, job, pool, script("say 1", "1.01"), AC, "")
}

func TestErrorsAreNeverVerdicts(t *testing.T) {
	broken := errors.New("broken")
	failsAfter := func(text string) Source {
		return func() (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken))), nil
		}
	}
	missing := File(filepath.Join(t.TempDir(), "missing"))
	closed, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()
	say := Bytes([]byte("say 42"))
	for name, c := range map[string]struct {
		test Test
		want error
	}{
		"missing input":  {Test{Input: missing}, fs.ErrNotExist},
		"missing answer": {Test{Input: say, Answer: missing}, fs.ErrNotExist},
		"failing input":  {Test{Input: failsAfter("say 42")}, broken},
		"failing answer": {Test{Input: say, Answer: failsAfter("42")}, broken},
		"failing long answer": {Test{Input: Bytes([]byte("count 300000")), Answer: failsAfter(counted(200000))},
			broken},
		"before a crash":       {Test{Input: Bytes([]byte("exit 1")), Answer: failsAfter("")}, broken},
		"nowhere for the copy": {Test{Input: say, Output: func() (io.Writer, error) { return nil, broken }}, broken},
		"failing copy": {Test{Input: say, Output: func() (io.Writer, error) { return closed, nil }},
			fs.ErrClosed},
	} {
		result, err := puppet(t, 5*time.Second).Run(t.Context(), pool, c.test)
		if !errors.Is(err, c.want) || result.Verdict != JE {
			t.Errorf("%s: got %+v and %v, want %v", name, result, err, c.want)
		}
	}

	job := puppet(t, 5*time.Second)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	result, err := job.Run(ctx, pool, script("sleep 9000", ""))
	if err != context.DeadlineExceeded || result.Verdict != JE {
		t.Errorf("interrupted: got %+v and %v", result, err)
	}
	if result, err := puppet(t, 0).Run(t.Context(), pool, Test{}); err == nil || result.Verdict != JE {
		t.Errorf("no time limit: got %+v and %v", result, err)
	}
	job.Program.Args = []string{sandbox.ProgramDir + "/missing"}
	result, err = job.Run(t.Context(), pool, Test{})
	if !errors.Is(err, sandbox.ErrNotExecutable) || result.Verdict != JE {
		t.Errorf("no program: got %+v and %v", result, err)
	}
}
