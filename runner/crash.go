package runner

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file finds, in what a crashed program printed, the line that says why.

var signalMeanings = map[syscall.Signal]string{
	syscall.SIGSEGV: "invalid memory access",
	syscall.SIGBUS:  "invalid memory access",
	syscall.SIGFPE:  "integer division by zero or overflow",
	syscall.SIGABRT: "aborted",
	syscall.SIGILL:  "illegal instruction, often a function that ends without returning its value",
	syscall.SIGTRAP: "trap, often a function that ends without returning its value",
}

// crashReports match what runtimes print, most specific first. The group
// "what" is the reason, and "file" and "line" the innermost place in the
// program's own source.
var crashReports = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, pattern := range []string{
		// Go
		`(?P<what>(?:panic|fatal error): .*)\n(?s:.*?)\ngoroutine (?:(?s:.*?)\nmain\..*\n\t(?:.*/)?(?P<file>[^/\s]+):(?P<line>\d+))?`,
		// Java
		`Exception in thread ".*?" (?P<what>.*)(?:(?s:.*?)\n\tat [^/\s]+\((?P<file>[^:()]+):(?P<line>\d+)\))?`,
		// Python
		`(?s:.*)File "(?:[^"]*/)?program/(?P<file>[^"]+)", line (?P<line>\d+).*\n(?:[ \t].*\n)*(?P<what>\S.*)`,
		// Rust
		`panicked at (?P<file>[^:\n]+):(?P<line>\d+):\d+:\n(?P<what>.*)`,
		// C++
		`terminate called after throwing an instance of (?P<what>.*(?:\n +what\(\):.*)?)`,
		// C's assert
		`(?P<file>[^\s:]+):(?P<line>\d+): .*: (?P<what>Assertion .* failed)`,
		// Anything else: the last line.
		`(?P<what>\S.*)\s*\z`,
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

func describeCrash(run outcome) string {
	description := fmt.Sprintf("exit status %d", run.ExitCode)
	if run.Signal != 0 {
		name := unix.SignalName(run.Signal)
		if name == "" {
			name = fmt.Sprintf("signal %d", run.Signal)
		}
		description = "killed by " + name
		if meaning := signalMeanings[run.Signal]; meaning != "" {
			description += " (" + meaning + ")"
		}
	}
	if reason := crashReason(run.stderr); reason != "" {
		description += ": " + reason
	}
	return description
}

func crashReason(stderr string) string {
	for _, pattern := range crashReports() {
		match := pattern.FindStringSubmatch(stderr)
		if match == nil {
			continue
		}
		reason := printable(strings.Join(strings.Fields(match[pattern.SubexpIndex("what")]), " "))
		if file := pattern.SubexpIndex("file"); file >= 0 && match[file] != "" {
			reason += fmt.Sprintf(" (%s:%s)", printable(match[file]), printable(match[pattern.SubexpIndex("line")]))
		}
		return reason
	}
	return ""
}

// printable shortens text and escapes whatever a terminal might act on.
func printable(text string) string {
	const longest = 200
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	quoted := strconv.Quote(text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}

var outOfMemory = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)` + strings.Join([]string{
		`instance of 'std::bad_alloc'`,
		`java\.lang\.OutOfMemoryError`,
		`^MemoryError\b`,
		`^memory allocation of \d+ bytes failed`,
		`^fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)`,
	}, "|"))
})

// ranOutOfMemory reports whether a runtime said that it was refused memory.
func ranOutOfMemory(stderr string) bool { return outOfMemory().MatchString(stderr) }
