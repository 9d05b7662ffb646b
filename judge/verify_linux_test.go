package main

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
)

func TestVerifyEndsCleanlyWhenInterrupted(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	for _, program := range []string{"reference", "validator", "checker", "solutions/AC/a"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			mark := rand.Text()
			dir := doubleWorkspace(t, files{program: shell + "sh -c 'sleep 60; :' " + mark})
			var stdout, stderr strings.Builder
			command := judgeCommand(t, dir, "verify", "--time-limit", "1m")
			command.Stdout, command.Stderr = &stdout, &stderr
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			waitUntil(t, "the program runs", func() bool { return countProcesses(mark) > 0 })
			command.Process.Signal(os.Interrupt)
			command.Wait()
			if command.ProcessState.ExitCode() != 130 || stdout.Len() > 0 || stderr.String() != "judge: interrupted\n" {
				t.Errorf("exit status %d\n%s%s", command.ProcessState.ExitCode(), &stdout, &stderr)
			}
			waitUntil(t, "the program ends", func() bool { return countProcesses(mark) == 0 })
		})
	}
}
