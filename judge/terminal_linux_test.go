package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// openTerminal returns a pseudo-terminal, and a function that closes it and
// returns what was written to it.
func openTerminal(t *testing.T, columns uint16) (*os.File, func() string) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { master.Close() })
	check(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: columns}))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	written := make(chan []byte, 1)
	go func() {
		data, _ := io.ReadAll(master) // ends with EIO once the other side is closed
		written <- data
	}()
	return terminal, func() string {
		terminal.Close()
		return string(<-written)
	}
}

func TestColourAndProgressAppearOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	bar := regexp.MustCompile(`\[[=>-]+\] +\d/2 .*running solutions/alice/sum`)
	for name, test := range map[string]struct {
		env, flag      string
		stdout, stderr bool // are terminals
		colour, bar    bool
	}{
		"terminal":       {stdout: true, stderr: true, colour: true, bar: true},
		"piped results":  {stderr: true, bar: true},
		"piped progress": {stdout: true, colour: true},
		"NO_COLOR":       {env: "NO_COLOR=1", stdout: true, stderr: true},
		"dumb terminal":  {env: "TERM=dumb", stdout: true, stderr: true},
		"JSON":           {flag: "--format=json", stdout: true, stderr: true, bar: true},
		"-o":             {flag: "--output=/dev/stdout", stdout: true, stderr: true, bar: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := sumWorkspace(t, files{"solutions/alice/sum": shell + "sleep 1; echo 3"})
			command := judgeCommand(t, dir, strings.Fields("grade --rerun --time-limit 10s "+test.flag)...)
			command.Env = append(command.Env, strings.Fields("TERM=xterm "+test.env)...)
			attach := func(stream *io.Writer, isTerminal bool) (written func() string) {
				if isTerminal {
					*stream, written = openTerminal(t, 80)
					return written
				}
				pipe := new(strings.Builder)
				*stream = pipe
				return pipe.String
			}
			readStdout, readStderr := attach(&command.Stdout, test.stdout), attach(&command.Stderr, test.stderr)
			err := command.Run()
			stdout, stderr := readStdout(), readStderr()
			if err != nil || !strings.Contains(stdout, "AC") {
				t.Fatalf("%v: %q %q", err, stdout, stderr)
			}
			if strings.Contains(stdout, "\x1b") != test.colour ||
				strings.Contains(stdout, "\x1b[32mAC\x1b[0m") != test.colour {
				t.Errorf("want colour: %v; got %q", test.colour, stdout)
			}
			if (stderr != "") != test.bar || bar.MatchString(stderr) != test.bar {
				t.Errorf("want a bar: %v; got %q", test.bar, stderr)
			}
			if test.bar && !strings.HasSuffix(stderr, "\x1b[J") {
				t.Errorf("the bar was not erased: %q", stderr)
			}
		})
	}
}
