package explain

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file reads the reports of AddressSanitizer, UBSan, libstdc++'s debug mode and Rust's
// panics.

// SanitizerSettings make the reports as [Fault] reads them. An abort gets a trace too, as the
// checked library ends a program with one. What does no harm in a short run is let pass.
const SanitizerSettings = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:handle_abort=1:" +
	"handle_sigill=1:malloc_context_size=0:quarantine_size_mb=64:print_stacktrace=1:stack_trace_format='#%n %s:%l'"

var (
	undefined = memo.Regexp(`[^\s:]*:\d+:\d+: runtime error: (.*)`)
	addressed = memo.Regexp(`(?:AddressSanitizer:DEADLYSIGNAL\n)*(?:={20,}\n)?==\d+==ERROR: AddressSanitizer: (.*)`)
	frame     = memo.Regexp(`(?m)^#\d+ (?:.*/box/work/)?(.*):(\d+)$`)
	access    = memo.Regexp(`(?m)^(READ|WRITE) of size`)
	panicked  = memo.Regexp(`panicked at .*:\n(.*)`)
	rustPlace = memo.Regexp(`(?m) at (?:.*/box/work/)?(.*\.rs):(\d+):\d+:?$`)

	// These are printed just before an abort.
	checked = memo.Regexp(`(?m)(?:^/\S+:\d+:\n(?:In function:\n(?:.+\n)*)?\n?)?^Error: ((?:.+\n)+)`)
	thrown  = memo.Regexp(`terminate called after throwing an instance of '(.*)'`)
	failed  = memo.Regexp("Assertion [`'](.*)' failed")
)

// Fault returns the fault that a debug build reported, with the innermost line of an own
// file, or "" if there is no report. rest is what the program itself printed.
func Fault(stderr string, own func(file string) bool) (fault, rest string) {
	places := frame
	var at []int
	at = panicked().FindStringSubmatchIndex(stderr)
	if at != nil {
		fault, places = stderr[at[2]:at[3]], rustPlace
		rest, _, _ = strings.Cut(stderr, "stack backtrace:\n")
	} else if at = undefined().FindStringSubmatchIndex(stderr); at != nil {
		fault, rest = firstWording(undefinedWordings, stderr[at[2]:at[3]]), stderr[:at[0]]
	} else if at = addressed().FindStringSubmatchIndex(stderr); at == nil {
		return "", stderr
	} else if kind := stderr[at[2]:at[3]]; strings.HasPrefix(kind, "ABRT") {
		fault, rest = whyAborted(stderr[:at[0]])
	} else {
		fault, rest = firstWording(addressWordings, kind), stderr[:at[0]]
		fault = strings.Replace(fault, "ACCESS", strings.ToLower(cmp.Or(group(access, stderr[at[0]:]), "access")), 1)
	}
	const longest = 200
	fault = text.Safe(strings.ToValidUTF8(fault[:min(len(fault), longest)], ""))
	for i, match := range places().FindAllStringSubmatch(stderr[at[0]:], -1) {
		if i > 0 && strings.HasPrefix(match[0], "#0 ") {
			break // this trace is of where the memory came from
		}
		if file := path.Clean(match[1]); own(file) && match[2] != "0" {
			return fmt.Sprintf("%s (%s:%s)", fault, text.Safe(file), match[2]), rest
		}
	}
	return fault, rest
}

func whyAborted(printed string) (fault, rest string) {
	if name := group(thrown, printed); name != "" {
		return "uncaught exception " + name, printed
	}
	if condition := group(failed, printed); condition != "" {
		return "failed assertion: " + condition, printed
	}
	if all := checked().FindAllStringSubmatchIndex(printed, -1); all != nil {
		at := all[len(all)-1]
		said := strings.Join(strings.Fields(printed[at[2]:at[3]]), " ")
		return firstWording(libraryWordings, strings.TrimSuffix(said, ".")), printed[:at[0]]
	}
	return "abort was called", printed
}

// A wording is a pattern for the start of a report, and what to say in its place.
type wording struct{ pattern, template string }

// StackOverflow is how [Fault] begins for one.
const StackOverflow = "stack overflow"

var (
	undefinedWordings = []wording{
		{`signed integer overflow: (.*) cannot be represented in type '([^']*)'`,
			"signed overflow: $1 does not fit in $2"},
		{`index (\S+) out of bounds for type '[^'\[]*\[(\d+)\]`, "index $1 is out of bounds for an array of $2"},
		{`index (\S+) out of bounds`, "index $1 is out of bounds for its array"},
		{`store to null pointer`, "write through a null pointer"},
		{`load of null pointer`, "read through a null pointer"},
		{`.* null pointer`, "use of a null pointer"},
		{`execution reached the end of a value-returning`, "a function ended without returning a value"},
		{`load of value \d+, which is not a valid value for type '_?[bB]ool'`, "read of a bool that was never set"},
	}
	addressWordings = []wording{
		{`heap-buffer-overflow`, "out-of-bounds ACCESS, outside allocated memory"},
		{`(dynamic-)?stack-buffer-`, "out-of-bounds ACCESS, outside a local array"},
		{`global-buffer-overflow`, "out-of-bounds ACCESS, outside a global array"},
		{`heap-use-after-free`, "ACCESS of memory that was freed, as by a vector that has grown"},
		{`stack-use-after-`, "ACCESS of a local variable that no longer exists"},
		{`stack-overflow`, StackOverflow + ": is a recursion endless, or a local array too large?"},
		{`SEGV on unknown address 0x0{9}[[:xdigit:]]{3} `, "use of a null pointer, or of a small number as an address"},
		{`SEGV|BUS|unknown-crash`, "ACCESS at an invalid address"},
		{`FPE`, "division by zero"},
		{`ILL`, "illegal instruction"},
		{`attempting double-free`, "memory is freed twice"},
		{`attempting free`, "memory is freed that was not allocated"},
		{`requested allocation size|negative-size-param|calloc parameters overflow`,
			"a size is negative or far too large"},
		{`(\w+)-param-overlap`, "$1 is given ranges that overlap"},
		{`(.*?) on (unknown )?address`, "$1"},
	}
	libraryWordings = []wording{
		{`attempt to subscript container with out-of-bounds index (\S+), but container only holds (\d+)`,
			"index $1 is out of bounds for a container of $2"},
		{`attempt to (.*) singular iterator`, "attempt to $1 stale or unset iterator"},
	}
)

// firstWording leaves alone what no pattern matches.
func firstWording(wordings []wording, said string) string {
	for _, w := range wordings {
		pattern := regexp.MustCompile(`^(?:` + w.pattern + `)`)
		if match := pattern.FindStringSubmatchIndex(said); match != nil {
			return string(pattern.ExpandString(nil, w.template, said, match))
		}
	}
	return said
}

// group returns the first group of a pattern's first match, or "".
func group(pattern func() *regexp.Regexp, s string) string {
	if match := pattern().FindStringSubmatch(s); match != nil {
		return match[1]
	}
	return ""
}
