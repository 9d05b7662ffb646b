//go:build linux

package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"cairn/runner/sandbox"
)

type crash struct {
	want    Verdict
	message string
}

// Each program crashes in the way that its argument names.
var crashers = []struct {
	file, source string
	build        []string
	run          []string // an interpreter's command; nil runs ./main
	crashes      map[string]crash
}{
	{"main.go", `package main
import ("os"; "runtime/debug")
func down(n int) int { return down(n+1) + 1 }
var kept []byte
func main() {
	os.Stderr.WriteString("panic: not really\nworking...")
	switch os.Args[1] {
	case "index": kept[5] = 1
	case "deadlock": <-make(chan int)
	case "overflow": debug.SetMaxStack(1 << 20); down(0)
	case "escape": panic("\x1b[2J红")
	case "memory": kept = make([]byte, 1<<48)
	}
}`, []string{"go", "build", "-o", "main", "main.go"}, nil, map[string]crash{
		"index":    {RE, "exit status 2: panic: runtime error: index out of range [5] with length 0 (main.go:8)"},
		"deadlock": {RE, ": fatal error: all goroutines are asleep - deadlock! (main.go:9)"},
		"overflow": {RE, ": fatal error: stack overflow (main.go:3)"},
		"escape":   {RE, `: panic: \x1b[2J红 (main.go:11)`},
		"memory":   {MLE, "out of memory"},
	}},
	{"Main.java", `public class Main {
	static int down(int n) { return down(n + 1) + 1; }
	static class Table { static int[] cells = new int[-1]; }
	public static void main(String[] args) {
		new OutOfMemoryError("survived").printStackTrace();
		switch (args[0]) {
		case "library": new java.util.Scanner(System.in).nextInt();
		case "overflow": down(0);
		case "static": Table.cells[0]++;
		case "escape": throw new IllegalStateException("\033[2J");
		case "memory": long[] all = new long[1 << 28];
		case "thread": new Thread(() -> args[1].length()).start();
		}
	}
}`, []string{"javac", "-J-XX:TieredStopAtLevel=1", "Main.java"},
		[]string{"java", "-Xmx32m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", sandbox.ProgramDir, "Main"},
		map[string]crash{
			"library":  {RE, "exit status 1: java.util.NoSuchElementException (Main.java:7)"},
			"overflow": {RE, ": java.lang.StackOverflowError (Main.java:2)"},
			"static":   {RE, ": java.lang.NegativeArraySizeException: -1 (Main.java:3)"},
			"escape":   {RE, `: java.lang.IllegalStateException: \x1b[2J (Main.java:10)`},
			"thread": {
				WA,
				"; a thread died of java.lang.ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 1 (Main.java:12)",
			},
			"memory": {MLE, "java.lang.OutOfMemoryError"},
		}},
	{"main.py", `import fractions, sys
def down(): down()
how = sys.argv[1]
if how == "library": fractions.Fraction(1, 0)
if how == "overflow": down()
if how == "escape": raise ValueError("\x1b[2J")
if how == "exit": sys.exit("no answer")
try: [0] * 2**62
except MemoryError:
    if how == "survived": {}[1]
    raise
`, nil, []string{"python3", sandbox.ProgramDir + "/main.py"}, map[string]crash{
		"library":  {RE, "exit status 1: ZeroDivisionError: Fraction(1, 0) (main.py:4)"},
		"overflow": {RE, ": RecursionError: maximum recursion depth exceeded (main.py:2)"},
		"escape":   {RE, `: ValueError: \x1b[2J (main.py:6)`},
		"exit":     {RE, "exit status 1: no answer"},
		"survived": {RE, ": KeyError: 1 (main.py:10)"},
		"memory":   {MLE, ": MemoryError (main.py:8)"},
	}},
	{"main.rs", `fn main() {
	match std::env::args().nth(1).unwrap().as_str() {
		"index" => println!("{}", vec![1][5]),
		"escape" => panic!("\x1b[2J"),
		_ => println!("{}", vec![1u8; 1 << 60].len()),
	}
}`, []string{"rustc", "main.rs"}, nil, map[string]crash{
		"index":  {RE, "exit status 101: index out of bounds: the len is 1 but the index is 5 (main.rs:3)"},
		"escape": {RE, `: \x1b[2J (main.rs:4)`},
		"memory": {MLE, ": memory allocation of 1152921504606846976 bytes failed"},
	}},
	{"main.cpp", `#include <cassert>
#include <stdexcept>
int main(int count, char **args) {
	if (args[1][0] == 'a') assert(count == 5);
	if (args[1][0] == 'e') throw std::range_error("\033[2J");
	if (args[1][0] == 'm') return *new char[1L << 60];
	return *(volatile int *)0;
}`, []string{"g++", "-o", "main", "main.cpp"}, nil, map[string]crash{
		"assert": {RE, "SIGABRT (aborted): Assertion `count == 5' failed (main.cpp:4)"},
		"escape": {RE, `: 'std::range_error' what(): \x1b[2J`},
		"memory": {MLE, "std::bad_alloc"},
		"null":   {RE, "killed by SIGSEGV (invalid memory access)"},
	}},
}

func TestCrashesOfRealRuntimes(t *testing.T) {
	t.Parallel()
	// Unconfined, a runtime works wherever it is installed.
	unconfined := ownPool(t, sandbox.Options{Isolation: sandbox.None})
	for _, c := range crashers {
		t.Run(c.file, func(t *testing.T) {
			if c.file != "main.go" && c.file != "main.py" {
				onlyInCI(t)
			}
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.source), 0o644); err != nil {
				t.Fatal(err)
			}
			if c.build != nil {
				build := exec.Command(findTool(t, c.build[0]), c.build[1:]...)
				build.Dir = dir
				if output, err := build.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
			}
			args := []string{sandbox.ProgramDir + "/main"}
			if c.run != nil {
				args = append([]string{findTool(t, c.run[0])}, c.run[1:]...)
			}
			for how, crash := range c.crashes {
				job := Job{
					Program: Program{Dir: dir, Args: append(args, how)},
					Limits:  Limits{Time: 10 * time.Second, Memory: 256 * mib, Output: mib, Threads: 256},
				}
				checkPrintable(t, judge(t, job, unconfined, script("", "42"), crash.want, crash.message).Message)
			}
		})
	}
}

func findTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil && name == "python3" {
		// A version manager's shim needs the user's environment.
		var real []byte
		real, err = exec.Command(path, "-c", "import sys; print(sys.executable, end='')").Output()
		path = string(real)
	}
	if err != nil {
		lacking(t, err)
	}
	return path
}

func checkPrintable(t *testing.T, message string) {
	t.Helper()
	if len(message) > 2000 || strings.ContainsFunc(message, func(r rune) bool { return !unicode.IsPrint(r) }) {
		t.Errorf("not fit for a terminal: %.300q", message)
	}
}

// nearReports begin a runtime's report over and over, which is the most work
// for the patterns.
var nearReports = []string{
	"x", " ", "\n", "x\n", "\x1b]0;\a\u009b\u202e\xff\r", "panic: x\n", "\ngoroutine \nmain.\n",
	`Exception in thread "`,
	"\n\tat a(", "File \"program/a\", line 1\n ", "panicked at ", "a:1: ", ": Assertion ",
}

func fullTail(piece string) string { return strings.Repeat(piece, tailSize/len(piece)) }

func TestAReportIsFoundAfterAFullTailOfNoise(t *testing.T) {
	for _, piece := range nearReports {
		checkPrintable(t, crashReason(fullTail(piece)))
		got := crashReason(fullTail(piece) + "\nmain: main.c:3: main: Assertion `n' failed.\n")
		if want := "Assertion `n' failed (main.c:3)"; got != want {
			t.Errorf("after %q: got %q, want %q", piece, got, want)
		}
	}
}

func BenchmarkCrashReason(b *testing.B) {
	for _, piece := range nearReports {
		b.Run(printable(piece), func(b *testing.B) {
			stderr := fullTail(piece)
			for b.Loop() {
				crashReason(stderr)
			}
		})
	}
}
