package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file describes a failed sample where the problem builds the setter's code into
// submissions. A running program can read that code, as a file or in its own executable,
// and print it in any disguise, so no filter can make its text safe to hand back. The
// description is therefore in the judge's own words, but for one short word of the output.

const whyGuarded = "Your files are built with some of the problem's own, which a running program could read and " +
	"print. So your program's output, its standard error and any checker's message are left out here."

const longestWord = 20 // characters

var (
	// crashMessage splits an RE's message into the judge's words and the program's.
	crashMessage = memo.Regexp(`^(?:pass \d+: )?(?:(killed by \w+(?: \d+)?(?: \([a-z ,]+\))?)|exit status \d+)(.*)`)
	// A program can name an exception as it likes, so only these names are repeated.
	knownCause = memo.Regexp(`\b(?:` + strings.Join([]string{
		`(?:Assertion|Attribute|EOF|FileNotFound|Import|Index|Key|Memory|ModuleNotFound|Name|NotImplemented|OS|` +
			`OutOfMemory|Overflow|Range|Recursion|Reference|Runtime|StackOverflow|Syntax|Type|UnboundLocal|Value|` +
			`ZeroDivision)Error`,
		`(?:Argument|ArgumentOutOfRange|Arithmetic|(?:Array|String)?IndexOutOfBounds|ClassCast|` +
			`ConcurrentModification|DivideByZero|EmptyStack|Format|IllegalArgument|IllegalState|IndexOutOfRange|` +
			`InputMismatch|InvalidOperation|IO|KeyNotFound|NegativeArraySize|NoSuchElement|NullPointer|` +
			`NullReference|NumberFormat|Overflow|Runtime|StackOverflow|UnsupportedOperation)?Exception`,
		`std::(?:bad_alloc|bad_array_new_length|invalid_argument|out_of_range|(?:length|logic|runtime)_error)`,
		`StopIteration|Assertion|(?:index|slice bounds) out of (?:range|bounds)|nil pointer dereference`,
		`divide by zero|division by zero|range check error|stack overflow`,
	}, "|") + `)\b`)
)

// guardedMessage stands in for the message of a run that failed.
func guardedMessage(result *grade.Result, run grade.TestResult) string {
	message := verdictWords[run.Verdict]
	if run.Verdict == runner.WA && run.Evidence != nil && run.Evidence.Line > 0 {
		return message + firstDifference(run.Evidence)
	}
	crash := crashMessage().FindStringSubmatch(run.Message)
	if run.Verdict != runner.RE || crash == nil {
		return message
	}
	signal, printed := crash[1], crash[2]
	for _, detail := range []string{signal, knownCause().FindString(printed)} {
		if detail != "" {
			message += ": " + detail
		}
	}
	return message + ownPlace(result, printed)
}

func firstDifference(e *grade.Evidence) string {
	place := fmt.Sprintf(": the first difference is at line %d, column %d", e.Line, e.Column)
	at := DifferenceIn(e)
	if at < 0 {
		return place
	}
	if strings.TrimSpace(e.Output[at:]) == "" && !e.Cut {
		return place + ", where your output ends"
	}
	word := e.Output[at:]
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word = word[:end]
	}
	if word == "" {
		return place
	}
	return fmt.Sprintf("%s, where your output has %.*q", place, longestWord, word)
}

// ownPlace returns the file and line that a crash names, if the file is the student's.
func ownPlace(result *grade.Result, printed string) string {
	for _, source := range append([]string{result.Source}, result.Sources...) {
		name := regexp.QuoteMeta(text.Safe(filepath.Base(source)))
		if place := regexp.MustCompile(`[(/](` + name + `:\d{1,6})\)`).FindStringSubmatch(printed); place != nil {
			return " (" + place[1] + ")"
		}
	}
	return ""
}
