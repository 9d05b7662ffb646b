package runner

import (
	"cmp"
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

// pascalMeanings explains the errors that Free Pascal gives only a number.
var pascalMeanings = map[string]string{
	"Runtime error 2":   ": file not found",
	"Runtime error 106": ": invalid numeric format",
	"Runtime error 200": ": division by zero",
	"Runtime error 201": ": range check error",
	"Runtime error 202": ": stack overflow",
	"Runtime error 203": ": out of memory",
	"Runtime error 205": ": floating point overflow",
	"Runtime error 207": ": invalid floating point operation",
	"Runtime error 208": ": floating point division by zero",
	"Runtime error 215": ": arithmetic overflow",
	"Runtime error 216": ": invalid memory access",
}

// A crashReport is what a runtime prints as a program dies.
type crashReport struct {
	// marker is in the report's first line. Searching for it first keeps the
	// pattern away from whatever else the program printed.
	marker string
	// In pattern, the group "what" is the reason, and "file" and "line" are the
	// innermost place in the program's own source.
	pattern *regexp.Regexp
}

var crashReports = sync.OnceValue(func() (reports []crashReport) {
	const (
		goTrace     = `\n(?s:.*?)\ngoroutine (?:(?s:.*?)\nmain\..*\n\t(?:.*/)?(?P<file>[^/\s]+):(?P<line>\d+))?`
		javaTrace   = `(?:(?s:.*?)(?:\n\tat (?:kotlin\.|\S*/).*)*\n\tat [^/\s]+\((?P<file>[^:()]+):(?P<line>\d+)\))?`
		nodeTrace   = `(?:(?s:.*?)\n +at .*program/(?P<file>[^:\n]+):(?P<line>\d+):\d+)?(?s:.*)\nNode\.js v`
		monoTrace   = `(?:(?s:.*?)\n +at .* in (?:.*/)?(?P<file>[^/\n]+\.cs):(?P<line>\d+))?`
		pascalTrace = `(?:(?s:.*?) line (?P<line>\d+) of (?P<file>\S+))?`
	)
	for _, report := range [][2]string{
		// Go
		{"panic: ", `(?P<what>panic: .*)` + goTrace},
		{"fatal error: ", `(?P<what>fatal error: .*)` + goTrace},
		// Java and Kotlin
		{`Exception in thread "`, `Exception in thread ".*?" (?P<what>.*)` + javaTrace},
		{"Caused by: ", `Caused by: (?P<what>.*)` + javaTrace},
		{"Terminating due to ", `Terminating due to (?P<what>.*)`},
		// Python
		{"program/", `File "(?:[^"\n]*/)?program/(?P<file>[^"\n]+)", line (?P<line>\d+).*\n` +
			`(?:[ \t].*\n)*(?P<what>\S.*)`},
		// Node, which first points at the place
		{"^\n", `\^\n+(?P<what>.*)` + nodeTrace},
		{"FATAL ERROR: ", `FATAL ERROR: .*?(?P<what>(?:JavaScript heap|process) out of memory)`},
		{"# Fatal ", `# (?P<what>Fatal (?:[Jj]ava[Ss]cript|process) .*)`},
		// Mono
		{"FATAL UNHANDLED EXCEPTION: ", `FATAL UNHANDLED EXCEPTION: (?P<what>.*)` + monoTrace},
		// Free Pascal, without and with SysUtils
		{"Runtime error ", `(?P<what>Runtime error \d+) at \$` + pascalTrace},
		{"An unhandled exception occurred at ", `An unhandled exception occurred at .*\n(?P<what>.*)` + pascalTrace},
		// Rust
		{"panicked at ", `panicked at (?P<file>[^:\n]+):(?P<line>\d+):\d+:\n(?P<what>.*)`},
		{"memory allocation of ", `(?P<what>memory allocation of \d+ bytes failed)`},
		// C++, with GCC's library and with LLVM's
		{"terminate called after ", `terminate called after throwing an instance of (?P<what>.*(?:\n +what\(\):.*)?)`},
		{"uncaught exception of type ", `uncaught exception of type (?P<what>.*)`},
		{"Error: attempt to ", `Error: (?P<what>attempt to (?:.+\n)+)`}, // _GLIBCXX_DEBUG
		// C's assert
		{": Assertion ", `(?P<file>[^\s:]+):(?P<line>\d+): .*: (?P<what>Assertion .* failed)`},
	} {
		reports = append(reports, crashReport{report[0], regexp.MustCompile(`\A.*?` + report[1])})
	}
	return reports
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

// describeLostThread adds to a WA's message. Java and Python exit with status 0
// after an exception ends a thread, as when main runs in one for a larger stack.
func describeLostThread(stderr string) string {
	at := strings.LastIndex(stderr, "Exception in thread ")
	if at < 0 {
		return ""
	}
	return "; a thread died of " + crashReason(stderr[at:])
}

// crashReason returns the reason that a runtime reported, or else the last line.
func crashReason(stderr string) string {
	trimmed := strings.TrimSpace(stderr)
	return cmp.Or(lastCrashReport(stderr), oneLine(trimmed[strings.LastIndexByte(trimmed, '\n')+1:]))
}

// lastCrashReport returns the reason in the last report, since a program outlived
// any before it, or "" if there is none.
func lastCrashReport(stderr string) (reason string) {
	latest := -1
	for _, report := range crashReports() {
		at := strings.LastIndex(stderr, report.marker)
		if at < 0 {
			continue
		}
		start := strings.LastIndexByte(stderr[:at], '\n') + 1
		if start <= latest {
			continue
		}
		// Progress marks can make the line as long as all the rest.
		const longestLead = 1000
		match := report.pattern.FindStringSubmatch(stderr[max(start, at-longestLead):])
		if match == nil {
			continue
		}
		group := func(name string) string {
			if i := report.pattern.SubexpIndex(name); i >= 0 {
				return oneLine(match[i])
			}
			return ""
		}
		latest = start
		reason = group("what") + pascalMeanings[group("what")]
		if group("file") != "" {
			reason += fmt.Sprintf(" (%s:%s)", group("file"), group("line"))
		}
	}
	return reason
}

func oneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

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
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`'?std::bad_alloc(?:'|:|$)`,
		`java\.lang\.OutOfMemoryError`,
		`(?:[\w.]+\._Array)?MemoryError\b`, // NumPy has its own
		`memory allocation of \d+ bytes failed`,
		`fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)`,
		`(?:JavaScript heap|process) out of memory`,
		`Fatal \w+ (?:out of memory|OOM|invalid size error)`,
		`RangeError: Array buffer allocation failed`,
		`(?:System\.)?OutOfMemoryException`,
		`Runtime error 203\b|EOutOfMemory:`,
	}, "|") + `)`)
})

// ranOutOfMemory reports whether a runtime said that the program died of being
// refused memory.
func ranOutOfMemory(stderr string) bool { return outOfMemory().MatchString(crashReason(stderr)) }
