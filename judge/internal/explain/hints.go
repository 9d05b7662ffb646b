// Package explain says why a program failed. It reads what sanitizers and compilers
// print, and words what matters of that. It runs nothing, and decides no verdict.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/runner"
)

// A Hint points at a line that is likely a bug. Its message has only the judge's words and
// those of that file, so its author may see it whatever else the program is built with.
type Hint struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (h Hint) String() string { return fmt.Sprintf("%s:%d: %s", h.File, h.Line, h.Message) }

// Symptoms are how a program failed.
type Symptoms struct {
	Verdict runner.Verdict
	// Silent reports that it printed nothing, where its answer belongs on standard output.
	Silent bool
	// StatusCounts reports that its exit status comes from its author's main, and can fail it.
	StatusCounts bool
}

// mostHints is as many as a beginner will read.
const mostHints = 5

// Few returns the first hints, one for each line.
func Few(hints []Hint) (few []Hint) {
	for _, hint := range hints {
		sameLine := func(other Hint) bool { return other.File == hint.File && other.Line == hint.Line }
		if len(few) < mostHints && !slices.ContainsFunc(few, sameLine) {
			few = append(few, hint)
		}
	}
	return few
}

var (
	voidMain      = memo.Regexp(`^[^"]*\bvoid\s+main\s*\(`)
	windowsFormat = memo.Regexp(`%[-+#0-9.*]*I64([diouxX])`)
	// opensOutput matches C's, C++'s, Python's, Java's, Go's, Rust's and C#'s usual ways.
	opensOutput = memo.Regexp(`(?:\b(?:f|fre)?open\s*\(\s*["']([^"']{1,60})["']\s*,\s*["'][wa][tb+]*["']|` +
		`\b(?:ofstream\s+\w+|FileWriter|PrintWriter|FileOutputStream|StreamWriter|os\.Create|File::create)` +
		`\s*[({]\s*"([^"]{1,60})")`)
	conditional = memo.Regexp(`^\s*#\s*(if|endif)`)
	// guard matches what lets a program use files only on its author's machine.
	guard = memo.Regexp(`ONLINE_JUDGE|\bif\W+(?:fopen|access|ifstream)\b|\b(?:[Ee]xists|isfile)\(`)
)

// Habits finds what works on other judges and compilers, and here gives such symptoms. The
// code has no comments, and isC says that it is in C or C++.
func Habits(file, code string, isC bool, s Symptoms) (hints []Hint) {
	var number, depth int
	add := func(format string, args ...any) {
		hints = append(hints, Hint{file, number, fmt.Sprintf(format, args...)})
	}
	mayUseFile := s.Silent && (s.Verdict == runner.WA || s.Verdict == runner.RE)
	for line := range strings.Lines(code) {
		number++
		// Whether the lines under a condition were built is not known.
		if match := conditional().FindStringSubmatch(line); match != nil && match[1] == "if" {
			depth++
		} else if match != nil {
			depth--
		}
		if depth > 0 {
			continue
		}
		if isC && s.StatusCounts && s.Verdict == runner.RE && voidMain().MatchString(line) {
			add("void main leaves the exit status to chance, and any but 0 is an error: write int main")
		}
		if match := windowsFormat().FindStringSubmatch(line); isC && match != nil {
			add("%s works only on Windows: write %%ll%s", match[0], match[1])
		}
		mayUseFile = mayUseFile && !guard().MatchString(line)
		if !mayUseFile {
			continue
		}
		if match := opensOutput().FindStringSubmatch(line); match != nil && !strings.Contains(match[0], "/dev/") {
			add("it writes to the file %s, but the answer must go to standard output", cmp.Or(match[1], match[2]))
			mayUseFile = false
		}
	}
	return hints
}
