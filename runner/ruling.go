package runner

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// This file reads a checker's decision from how it ended.

// A ruling is what a checker or an interactor decided. The zero ruling accepts.
type ruling struct {
	rejected bool
	credit   *Credit
	remarks  string
	message  string
}

// isFull reports whether the ruling takes no marks away.
func (r ruling) isFull() bool {
	return !r.rejected && (r.credit == nil || r.credit.Points >= r.credit.OutOf)
}

func (h *hearing) rule() (r ruling, err error) {
	run := outcome{Result: h.result, limits: h.command.Limits, stderr: h.stderr.String()}
	if run.Signal == 0 {
		run.ExitCode = 0 // it is the decision
	}
	if verdict, message := (Job{Limits: h.Limits}).verdict(run); verdict != AC {
		return r, h.fault("failed: %s", message)
	}
	switch h.Convention {
	case ICPC:
		r, err = h.ruleICPC()
	case CMS:
		r, err = h.ruleCMS()
	case Lemon:
		r, err = h.ruleLemon()
	default:
		r, err = h.ruleTestlib()
	}
	if r.rejected && r.credit == nil {
		r.message = cmp.Or(oneLine(r.remarks), "the "+h.role+" rejected the output")
	} else if c := r.credit; c != nil && c.Points < c.OutOf {
		message := fmt.Sprintf("partly right, %g of %g: %s", c.Points, c.OutOf, oneLine(r.remarks))
		r.message = strings.TrimSuffix(message, ": ")
	}
	if err == nil && h.Doubt != nil && !r.isFull() {
		err = h.doubted(h.role)
	}
	return r, err
}

// Go, Java and Python die of an exception with status 1 or 2, which would reject.
// Each pattern starts at the start of a line, so that a checker's one-line message
// does not match by quoting a contestant, or by finding a syntax error in the output.
var exceptionReport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:` + strings.Join([]string{
		`Traceback \(most recent call last\):\n +File "`,
		`(?:panic|fatal error): .*\n(?s:.*)^goroutine \d+`,
		`Exception in thread ".*\n(?s:.*)^\tat `,
		`Terminating due to java\.lang`,
		`Error: Could not find or load main class`,
		`Unhandled Exception:\n`,
		`\nNode\.js v\d+`,
		`(?:sh|(?:/[^:\n]*|\.\.)/program/[^:\n]*): (?:line \d+: syntax error|\d+: Syntax error: )`,
	}, "|") + `)`)
})

// exceptionWords has some words of each of those reports.
var exceptionWords = []string{
	"Traceback", "goroutine", "Exception", "Terminating due", "Could not find", "Node.js", "syntax error",
}

func (h *hearing) crashed() error {
	return h.fault("failed: %s", describeCrash(outcome{Result: h.result, stderr: h.stderr.String()}))
}

const (
	icpcAccept = 42
	icpcReject = 43
)

func (h *hearing) ruleICPC() (ruling, error) {
	r := ruling{remarks: cmp.Or(h.feedback["judgemessage.txt"], h.feedback["teammessage.txt"], h.firstWords())}
	score, scored := h.feedback["score.txt"]
	multiplier, multiplied := h.feedback["score_multiplier.txt"]
	_, again := h.feedback[nextPassName]
	var err error
	switch status := h.result.ExitCode; {
	case status == icpcReject && again && h.trail != nil:
		err = h.fault("rejected the output, yet asked for another pass: it must write %s only when it accepts%s",
			nextPassName, quoted(r.remarks))
	case status == icpcReject:
		r.rejected = true
	case status != icpcAccept && status != 0 && exceptionReport().MatchString(h.stderr.String()):
		err = h.crashed()
	case status != icpcAccept:
		err = h.fault("exited with status %d, where the ICPC convention has 42 to accept and 43 to reject%s",
			status, quoted(cmp.Or(h.feedback["judgeerror.txt"], r.remarks)))
	case again && h.trail == nil:
		err = h.fault("asked for another pass, but the problem's type is not multi-pass")
	case again && h.trail.lastPass:
		err = h.fault("asked for more passes than the problem allows")
	case again:
	case scored && multiplied:
		err = h.fault("wrote both score.txt and score_multiplier.txt")
	case scored:
		r.credit, err = h.credit(score, h.outOf)
	case multiplied:
		r.credit, err = h.credit(multiplier, 1)
	}
	return r, err
}

func (h *hearing) ruleCMS() (r ruling, err error) {
	if h.result.ExitCode != 0 {
		return r, h.crashed()
	}
	// The rest is for the contest's staff, and "translate:" asks for a stock message.
	r.remarks, _, _ = strings.Cut(string(h.said.data), "\n")
	if stock, ok := strings.CutPrefix(r.remarks, "translate:"); ok {
		r.remarks = strings.TrimSpace(stock)
	}
	outcome, _, _ := strings.Cut(string(h.printed.data), "\n")
	return h.ruleByScore(outcome, cmp.Or(h.outOf, 1), r.remarks)
}

func (h *hearing) ruleLemon() (ruling, error) {
	if h.result.ExitCode != 0 {
		return ruling{}, h.crashed()
	}
	score, _, _ := strings.Cut(strings.TrimSpace(h.feedback[scoreName]), "\n")
	return h.ruleByScore(score, h.outOf, h.feedback[messageName])
}

// ruleByScore is for a checker that has no other way to reject.
func (h *hearing) ruleByScore(score string, outOf float64, remarks string) (r ruling, err error) {
	r.remarks = remarks
	if r.credit, err = h.credit(score, outOf); err != nil {
		return r, fmt.Errorf("%w%s", err, quoted(r.remarks))
	}
	r.rejected = r.credit.Points < r.credit.OutOf
	if r.credit.Points == 0 || !r.rejected {
		r.credit = nil // every output gets a score, and these two say no more than the verdict
	}
	return r, nil
}

func (h *hearing) credit(text string, outOf float64) (*Credit, error) {
	const rounding = 1e-9
	points, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(points) || math.IsInf(points, 0):
		return nil, h.fault(`gave the score "%s", which is not a number`, oneLine(text))
	case outOf == 0:
	case points < 0 || points > outOf*(1+rounding):
		return nil, h.fault("gave %g points, where a test has 0 to %g", points, outOf)
	case points > outOf*(1-rounding):
		points = outOf
	}
	return &Credit{Points: points, OutOf: outOf}, nil
}

// firstWords returns the start of standard error, or else of standard output.
func (h *hearing) firstWords() string {
	if said := string(h.said.data); strings.TrimSpace(said) != "" {
		return said
	}
	return string(h.printed.data)
}

func quoted(remarks string) string {
	remarks = oneLine(remarks)
	if remarks == "" {
		return ""
	}
	return ": " + remarks
}
