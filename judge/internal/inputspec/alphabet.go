package inputspec

import "strings"

// alphabet parses a set of characters such as [a-z0-9_]. As in POSIX there are
// no escapes: "]" is listed first and "-" first or last.
func (p *parser) alphabet() string {
	open := p.pos
	p.pos++
	listed := p.span(func(c byte) bool { return isVisible(c) && (c != ']' || p.pos == open+1) })
	if p.pos == len(p.src) || p.src[p.pos] != ']' {
		p.fail(p.pos, `an alphabet holds visible ASCII characters without spaces and ends with "]", as in [a-z.#]`)
		return "a"
	}
	p.pos++
	if len(listed) > 1 && listed[0] == '^' {
		p.fail(open+1, `an alphabet cannot be negated; list the characters allowed, with "^" anywhere but first`)
	}
	if lo, hi, ok := strings.Cut(listed, ".."); ok && lo != "" && hi != "" {
		p.fail(open, "write a range of characters as [a-z], and a range of numbers without brackets")
	}
	if problem := misreading(listed); problem != "" {
		p.fail(open, "%s", problem)
	}
	var has [128]bool
	for i := 0; i < len(listed); i++ {
		lo, hi := listed[i], listed[i]
		if i+2 < len(listed) && listed[i+1] == '-' {
			hi = listed[i+2]
			if hi < lo {
				p.fail(open+1+i, `the range %s runs backwards; swap its ends, or list "-" last`, quote(listed[i:i+3]))
				return "a"
			}
			if isDigit(lo) && hi != '_' && isLetter(hi) {
				p.fail(open+1+i, "%s runs from a digit to a letter; write numbers as %c..%c, "+
					"and characters as [0-9a-z]", quote(listed[i:i+3]), lo, hi)
			}
			i += 2
		}
		for c := lo; c <= hi; c++ {
			has[c] = true
		}
	}
	var alphabet []byte
	for c, ok := range has {
		if ok {
			alphabet = append(alphabet, byte(c))
		}
	}
	return string(alphabet)
}

// Alphabet writes an ascending set of characters as a spec states it, such as [a-z].
func Alphabet(alphabet string) string {
	var first, middle, last string
	for i := 0; i < len(alphabet); i++ {
		switch c, start := alphabet[i], i; c {
		case ']':
			first = "]" + first
		case ',', '|':
			first += string(c)
		case '^', '-':
			last = string(c) + last
		default:
			for i+1 < len(alphabet) && alphabet[i+1] == alphabet[i]+1 &&
				!strings.Contains("]^-,|:", alphabet[i+1:i+2]) {
				i++
			}
			if i-start >= 3 {
				middle += alphabet[start:start+1] + "-" + alphabet[i:i+1]
			} else {
				middle += alphabet[start : i+1]
			}
		}
	}
	if first+middle == "" && last == "^-" {
		last = "-^"
	}
	listed := first + middle + last
	if misreading(listed) != "" {
		// Digits such as 0-59 would read as a range of numbers.
		listed = first + strings.Map(func(c rune) rune {
			if strings.ContainsRune(first+last, c) {
				return -1
			}
			return c
		}, alphabet) + last
	}
	return "[" + listed + "]"
}
