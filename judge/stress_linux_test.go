package main

import (
	"crypto/rand"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestInterruptedStressPrintsTheBestInputSoFar(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	mark := rand.Text()
	// The solution is always wrong, and dawdles once the input is short.
	dir := files{
		"reference": shell + "echo 1",
		"solution":  shell + "read n; [ $n -lt 100 ] && sh -c 'sleep 60; :' " + mark + "; echo 2",
		"generator": shell + "echo 1000; echo $(seq $1 $(($1 + 999)))",
	}.writeTo(t, publicDir(t))
	var stdout, stderr strings.Builder
	command := judgeCommand(t, dir, "stress", "solution", "--reference", "reference", "--generator", "generator",
		"--input", "n: 1..1000; a[n]: 1..1e9", "--shrink-for", "1m", "--format", "json")
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// Each stall is a candidate refused, and the shrinker soon tries a longer one.
	for range 3 {
		waitUntil(t, "a short candidate runs", func() bool { return countProcesses(mark) > 0 })
		waitUntil(t, "it is given up", func() bool { return countProcesses(mark) == 0 })
	}
	command.Process.Signal(syscall.SIGINT)
	command.Wait()
	r := ending{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}.finding(t, 130)
	if !r.Interrupted || !strings.HasPrefix(r.Original, "1000\n") || len(r.Input) >= len(r.Original) ||
		r.Expected != "1\n" || r.Got != "2\n" {
		t.Errorf("got %+v", r.Finding)
	}
}

func TestStressShowsItsRateOnATerminal(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := files{"echo": shell + "cat"}.writeTo(t, publicDir(t))
	command := judgeCommand(t, dir, "stress", "echo", "--reference", "echo", "--input", "n: 1..9", "--for", "2s")
	command.Env = append(command.Env, "TERM=xterm", "NO_COLOR=")
	terminal, written := openTerminal(t, 80)
	command.Stderr = terminal
	err := command.Run()
	if shown := written(); err != nil || !regexp.MustCompile(`searching: \d+ runs, \d+ a second`).MatchString(shown) {
		t.Errorf("%v: %q", err, shown)
	}
}
