package runner

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// This file tells what a checker says from what it repeats of a contestant's output.
//
// A sign, such as "points 5", that is not in the output is the checker's own. If it
// is there, the checker is run again on a copy of the output in which the sign is
// disguised: the sign is the checker's own if it says it again.

// mostSigns bounds the searches of one output.
const mostSigns = 16

// ownSign returns the first sign that is the checker's own.
func (h *hearing) ownSign() (sign, error) {
	signs := h.signs()
	if !slices.ContainsFunc(signs, func(s sign) bool { return s.kind != statusWord }) {
		return cmp.Or(signs...), nil
	}
	output, err := h.output()
	if err != nil || !signs[0].isIn(output, nil) {
		return signs[0], err
	}
	var examined []sign
	disguised, repeated := bytes.Clone(output), map[string]bool{}
	for _, s := range signs {
		if _, known := repeated[s.text]; !known && len(repeated) < mostSigns {
			repeated[s.text] = s.isIn(output, disguised)
			examined = append(examined, s)
		}
	}
	again, err := h.hearAgain(disguised)
	if err != nil {
		return sign{}, err
	}
	second := again.signs()
	for _, s := range examined {
		comesAgain := slices.ContainsFunc(second, func(t sign) bool { return t.text == s.text })
		if !repeated[s.text] || s.canBeDisguised() && comesAgain {
			return s, nil
		}
	}
	return h.safestSign(signs, again, len(repeated) == mostSigns), nil
}

// safestSign chooses among signs that are all in the output, so that the
// contestant gains nothing by them.
func (h *hearing) safestSign(signs []sign, again *hearing, tooMany bool) sign {
	status := h.result.ExitCode
	lowest := h.lowest(signs)
	switch sameEnd := again.result.ExitCode == status; {
	case status == testlibOK && h.Hydro:
		return signs[0]
	case status == testlibOK && !tooMany && (sameEnd || h.role == checkerRole):
		return sign{} // an interactor that ends otherwise may just have drawn other numbers
	case status == testlibWrong, status == testlibMalformed, status != testlibOK && h.isCut():
		return sign{}
	case sameEnd && !tooMany && h.lowest(again.signs()).kind != scoreSign, lowest.kind == bareScore:
		return sign{} // it gives no score of its own
	}
	return lowest
}

// canBeDisguised is false for what right outputs often hold, such as "ok" or "1".
func (s sign) canBeDisguised() bool { return s.kind == scoreSign || s.kind == crashSign }

// isIn reports whether an output has a sign, and hides the sign in any copy that
// is given. Only letters and digits count, in either case, as a checker may tidy
// what it repeats.
func (s sign) isIn(output, disguised []byte) (found bool) {
	phrases := []string{s.text}
	if s.kind == crashSign {
		phrases = exceptionWords
	} else if strings.Contains(s.score, ".") {
		phrases[0] = strings.TrimRight(s.text, "0")
	}
	for _, phrase := range phrases {
		phrase = strings.Map(letterOrDigit, phrase)
		for at := 0; at < len(output) && phrase != ""; at++ {
			if letterOrDigit(rune(output[at])) != rune(phrase[0]) || !spells(output[at:], phrase) {
				continue
			}
			if disguised == nil || !s.canBeDisguised() {
				return true
			}
			found, disguised[at] = true, 'x'
		}
	}
	return found
}

// letterOrDigit returns an ASCII letter in lower case, a digit, or else -1.
func letterOrDigit(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return unicode.ToLower(r)
	}
	return -1
}

func spells(text []byte, phrase string) bool {
	for ; len(text) > 0 && phrase != ""; text = text[1:] {
		if r := letterOrDigit(rune(text[0])); r == rune(phrase[0]) {
			phrase = phrase[1:]
		} else if r >= 0 {
			return false
		}
	}
	return phrase == ""
}

// A recording is what a program has sent to an interactor. It can be read while
// the program goes on.
type recording struct {
	mutex sync.Mutex
	spool
}

func (r *recording) Write(p []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.spool.Write(p)
}

func (r *recording) bytes() ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.spool.bytes()
}

func (s *spool) bytes() ([]byte, error) {
	if s.file == nil {
		return s.small, nil
	}
	all := make([]byte, s.size)
	_, err := io.ReadFull(io.NewSectionReader(s.file, 0, s.size), all)
	return all, err
}
