package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAnInterruptedBatchGoesOnFromWhereItStopped(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			// With -j 1, three jobs are under way at once, so three are done by the time
			// that the sixth is running.
			mark, class := rand.Text(), files{}
			for i := range 7 {
				program := fmt.Sprintln(addsInSh, "#", i)
				if i == 5 {
					program += "sh -c 'sleep 3; :' " + mark
				}
				class[fmt.Sprintf("Student %c_%d_assignsubmission_file/sum", 'A'+i, 100+i)] = program
			}
			dir := sumWorkspace(t, files{"class.zip": zipped(t, class), "grades.csv": "last week's"})
			args := []string{"grade", "class.zip", "-j", "1", "--time-limit", "30s", "-o", "grades.csv", "-o", "-",
				"--format", "json"}
			cache := "JUDGE_CACHE=" + t.TempDir()

			var stderr strings.Builder
			command := judgeCommand(t, dir, args...)
			command.Env, command.Stderr = append(command.Env, cache), &stderr
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			waitUntil(t, "the sixth program runs", func() bool { return countProcesses(mark) > 0 })
			command.Process.Signal(signal)
			command.Wait()
			said := "of 7 submissions were graded, and their results are stored; run the same command again"
			if signal == syscall.SIGINT && !strings.Contains(stderr.String(), said) {
				t.Errorf("it did not say how to go on:\n%s", &stderr)
			}
			if old, _ := os.ReadFile(filepath.Join(dir, "grades.csv")); string(old) != "last week's" {
				t.Errorf("the gradebook became %q", old)
			}

			command = judgeCommand(t, dir, args...)
			command.Env = append(command.Env, cache)
			r := finish(t, command).report(t, 0)
			stored := 0
			for _, result := range r.Results {
				if result.Cached {
					stored++
				}
			}
			if verdictsOf(r) != "AC AC AC AC AC AC AC" || stored < 3 || r.Results[5].Cached {
				t.Errorf("%d results were stored: %+v", stored, r.Results)
			}
		})
	}
}
