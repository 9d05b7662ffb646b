package runner

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// This file reads a decision in the testlib convention, where the exit status
// alone is not enough: 1 is a rejection, a score of 1%, or how Python dies.

// The exit statuses of testlib.h.
const (
	testlibOK          = 0
	testlibWrong       = 1
	testlibMalformed   = 2
	testlibFail        = 3
	testlibDirt        = 4
	testlibPoints      = 7
	testlibEOF         = 8
	testlibPartialBase = 50 // is added to a percentage, in builds that define TESTSYS
)

// A sign is a piece of what a checker said that tells what its exit status means.
// The zero sign is none.
type sign struct {
	kind    signKind
	text    string
	score   string
	outOf   float64
	at, end int
}

type signKind int

const (
	statusWord signKind = iota + 1 // such as "wrong answer"
	scoreSign                      // "points 0.5" or "partially correct (50)"
	bareScore                      // a leading number, where "points" is lacking
	crashSign
)

// testlibStatus matches the words that testlib puts before a message.
var testlibStatus = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:(ok|wrong answer|wrong output format|unexpected eof|FAIL)(?: |$)` +
		`|points (?:message length exceeds \d+, the message is truncated: )?(\S+) ?|partially correct \((\d+)\) ?)`)
})

// onlyPoints matches the whole message of an old testlib, which gave points with status 0.
var onlyPoints = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^points [0-9.]+( .*)?\s*$`) })

var leadingNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(-?[0-9.]+)(?:\s|$)`) })

var statusesOf = map[string][]int{
	"ok":                  {testlibOK},
	"wrong answer":        {testlibWrong, testlibMalformed},
	"wrong output format": {testlibWrong, testlibMalformed, testlibDirt},
	"unexpected eof":      {testlibWrong, testlibMalformed, testlibEOF},
	"FAIL":                {testlibFail},
}

// speech returns what the program said, less the middle if that is long.
func (h *hearing) speech() string {
	end := h.stderr.String()
	if h.isCut() {
		return string(h.said.data) + "\n" + end
	}
	if strings.TrimSpace(end) == "" {
		return string(h.printed.data)
	}
	return end
}

func (h *hearing) isCut() bool { return len(h.stderr.data) > tailSize }

// signs returns those that fit the exit status, in the order in which they count.
func (h *hearing) signs() (signs []sign) {
	speech, status := h.speech(), h.result.ExitCode
	for _, at := range testlibStatus().FindAllStringSubmatchIndex(speech, -1) {
		s := sign{kind: scoreSign, text: strings.TrimSpace(speech[at[0]:at[1]]), at: at[0], end: at[1]}
		// Hydro reads only the start of the message, so a checker for it may always exit with 0.
		fits := h.Hydro && status == testlibOK && s.at == 0
		switch word, points, percent := at[2:4], at[4:6], at[6:8]; {
		case word[0] >= 0:
			s.kind = statusWord
			fits = fits || slices.Contains(statusesOf[s.text], status)
		case points[0] >= 0:
			s.score, s.outOf = speech[points[0]:points[1]], h.outOf
			isOld := status == testlibOK && s.at == 0 && onlyPoints().MatchString(speech)
			fits = fits || status == testlibPoints || isOld
		default:
			s.score, s.outOf = speech[percent[0]:percent[1]], 100
			n, _ := strconv.Atoi(s.score)
			fits = fits || status == n || status == n+testlibPartialBase
		}
		if fits {
			signs = append(signs, s)
		}
	}
	if at := exceptionReport().FindStringIndex(speech); at != nil && status != testlibOK {
		signs = append(signs, sign{kind: crashSign, at: at[0]})
		slices.SortStableFunc(signs, func(a, b sign) int { return a.at - b.at })
	}
	if first := leadingNumber().FindStringSubmatch(speech); first != nil && status == testlibPoints {
		signs = append(signs, sign{
			kind: bareScore, text: first[1], score: first[1], outOf: h.outOf, end: len(first[0]),
		})
	}
	return signs
}

func (h *hearing) ruleTestlib() (r ruling, err error) {
	s, err := h.ownSign()
	if err != nil {
		return r, err
	}
	remarks := h.speech()[s.end:]
	r.remarks = remarks[:min(len(remarks), remarksRoom)]
	switch status := h.result.ExitCode; {
	case s.kind == crashSign:
		err = h.crashed()
	case s.score != "":
		if r.credit, err = h.credit(s.score, h.scaleOf(s)); err == nil {
			r.rejected = r.credit.Points < r.credit.OutOf
		}
	case status == testlibFail, s.text == "FAIL":
		err = h.fault("found a fault in the problem%s", quoted(r.remarks))
	case status == testlibWrong, status == testlibMalformed, s.kind == statusWord && s.text != "ok":
		r.rejected = true
	case status == testlibOK:
	case status == testlibPoints:
		err = h.fault(`exited with status 7, but gave no points of its own: it must write "points" and their number`+
			" at the start of standard error%s", quoted(r.remarks))
	case status == icpcAccept, status == icpcReject:
		err = h.fault("exited with status %d, as in the ICPC convention, but is called in the testlib one: "+
			"state its convention", status)
	default:
		err = h.fault("exited with status %d, where the testlib convention has 0 to accept, "+
			"1 and 2 to reject and 7 for points%s", status, quoted(r.remarks))
	}
	return r, err
}

// scaleOf returns the full marks for a sign's score.
func (h *hearing) scaleOf(s sign) float64 {
	if points, _ := strconv.ParseFloat(s.score, 64); h.Hydro && points > 1 {
		return 100
	}
	return s.outOf
}

// lowest returns the sign with the least score that is in range, or none.
func (h *hearing) lowest(signs []sign) (lowest sign) {
	var least float64
	for _, s := range signs {
		credit, err := h.credit(s.score, h.scaleOf(s))
		if err != nil {
			continue
		}
		if share := credit.Points / cmp.Or(credit.OutOf, 1); lowest.kind == 0 || share < least {
			lowest, least = s, share
		}
	}
	return lowest
}
