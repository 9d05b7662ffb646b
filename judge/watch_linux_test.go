package main

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestWatchFollowsSaves(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := files{"a": shell + "echo 3", "1.in": "1 2\n", "1.ans": "3\n", "2.in": "2 2\n", "2.ans": "4\n"}.
		writeTo(t, publicDir(t))
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command := judgeCommand(t, dir, "run", "a", "--watch", "--time-limit", "1m")
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	seen := 0
	says := func(pattern string) {
		t.Helper()
		waitUntil(t, "it says "+pattern, func() bool {
			said, _ := os.ReadFile(log.Name())
			at := regexp.MustCompile(`(?s)` + pattern + `.*Waiting`).FindIndex(said[seen:])
			if at != nil {
				seen += at[1]
			}
			return at != nil
		})
	}
	save := func(name, content string) {
		files{".new": content}.writeTo(t, dir)
		if err := os.Rename(filepath.Join(dir, ".new"), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	says("WA on 2")

	// A save during a run ends that run.
	mark := rand.Text()
	save("a", shell+"sh -c 'sleep 60; :' "+mark)
	waitUntil(t, "the program runs", func() bool { return countProcesses(mark) > 0 })
	save("a", addsInSh)
	says(`2 failed last time, and is now AC.*\n2 +AC.*\n1 +AC.*AC passed 2 of 2`)
	waitUntil(t, "the program has ended", func() bool { return countProcesses(mark) == 0 })

	save("3.in", "5 5\n")
	says("Output\n10\n")
	save("received.toml", "tme = 1")
	says("unknown key")
	save("received.toml", "")
	save("3.ans", "11\n")
	says("WA on 3")

	command.Process.Signal(os.Interrupt)
	command.Wait()
	if status := command.ProcessState.ExitCode(); status != 130 {
		t.Errorf("the exit status is %d", status)
	}
}
