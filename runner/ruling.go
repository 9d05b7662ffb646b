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

func (h *hearing) rule() (r ruling, err error) {
	run := outcome{Result: h.result, limits: h.command.Limits, stderr: h.stderr.String()}
	if run.Signal == 0 && !diedOfException(run.stderr) {
		run.ExitCode = 0 // it is the decision
	} else if run.Signal == 0 && (run.ExitCode == icpcAccept || run.ExitCode == icpcReject) {
		run.ExitCode = 0 // no runtime dies with these
	}
	if verdict, message := (Job{Limits: h.Limits}).verdict(run); verdict != AC {
		return r, h.fault("failed: %s", message)
	}
	if h.Convention == ICPC {
		r, err = h.ruleICPC()
	} else {
		r, err = h.ruleTestlib()
	}
	if r.rejected && r.credit == nil {
		r.message = cmp.Or(oneLine(r.remarks), "the "+h.role+" rejected the output")
	} else if c := r.credit; c != nil && c.Points < c.OutOf {
		r.message = strings.TrimSuffix(fmt.Sprintf("partly right, %g of %g: %s", c.Points, c.OutOf, oneLine(r.remarks)), ": ")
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

func diedOfException(stderr string) bool {
	report := exceptionReport().FindStringIndex(stderr)
	return report != nil && !testlibStatus().MatchString(stderr[:report[0]])
}

const (
	icpcAccept = 42
	icpcReject = 43
)

func (h *hearing) ruleICPC() (ruling, error) {
	r := ruling{remarks: cmp.Or(h.feedback["judgemessage.txt"], h.feedback["teammessage.txt"], string(h.said.data))}
	score, scored := h.feedback["score.txt"]
	multiplier, multiplied := h.feedback["score_multiplier.txt"]
	_, again := h.feedback[nextPassName]
	var err error
	switch status := h.result.ExitCode; {
	case status == icpcReject && again && h.trail != nil:
		err = h.fault("rejected the output, yet asked for another pass: it must write %s only when it accepts%s", nextPassName, quoted(r.remarks))
	case status == icpcReject:
		r.rejected = true
	case status != icpcAccept:
		err = h.fault("exited with status %d, where the ICPC convention has 42 to accept and 43 to reject%s", status, quoted(cmp.Or(h.feedback["judgeerror.txt"], r.remarks)))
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

// testlibStatus matches the words that testlib puts before a message.
var testlibStatus = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:(ok|wrong answer|wrong output format|unexpected eof|FAIL)(?: |$)|points (\S+) ?|partially correct \((\d+)\) ?)`)
})

// onlyPoints matches all that a checker says when it gives points.
var onlyPoints = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^points [0-9.]+( .*)?\s*$`) })

func (h *hearing) ruleTestlib() (r ruling, err error) {
	const points, partialBase = 7, 50 // the latter is for builds that define TESTSYS
	r.remarks = string(h.said.data)
	var word, score, percent string
	// A checker may log a good deal before it decides.
	for _, text := range []string{r.remarks, h.stderr.String()} {
		if at := testlibStatus().FindStringIndex(text); at != nil {
			match := testlibStatus().FindStringSubmatch(text[at[0]:])
			word, score, percent = match[1], match[2], match[3]
			r.remarks = text[at[1]:min(len(text), at[1]+remarksRoom)]
			break
		}
	}
	status := h.result.ExitCode
	n, _ := strconv.Atoi(percent)
	switch {
	case percent != "" && (status == n%256 || status == (n+partialBase)%256):
		r.credit, err = h.credit(percent, 100)
	case status == 0 && !onlyPoints().Match(h.said.data):
	case status == 1, status == 2, status == 4 && word == "wrong output format", status == 8 && word == "unexpected eof":
		r.rejected = true
	case status == points, status == 0: // some old versions of testlib give points with 0
		if first := strings.Fields(r.remarks); score == "" && len(first) > 0 {
			_, r.remarks, _ = strings.Cut(r.remarks, first[0])
			score = first[0]
		}
		r.credit, err = h.credit(score, h.outOf)
	case status == 3:
		err = h.fault("found a fault in the problem%s", quoted(r.remarks))
	case status == icpcAccept, status == icpcReject:
		err = h.fault("exited with status %d, as in the ICPC convention, but is called in the testlib one: state its convention", status)
	default:
		err = h.fault("exited with status %d, where the testlib convention has 0 to accept, 1 and 2 to reject and 7 for points%s", status, quoted(r.remarks))
	}
	if r.credit != nil {
		r.rejected = r.credit.Points < r.credit.OutOf
	}
	return r, err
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

func quoted(remarks string) string {
	if remarks = oneLine(remarks); remarks == "" {
		return ""
	}
	return ": " + remarks
}
