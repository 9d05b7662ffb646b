package compare

import (
	"io"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

var word = regexp.MustCompile(`[^ \t-\r]+`)

func modelLower(s string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return unicode.ToLower(r)
		}
		return r
	}, s)
}

func modelTokens(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(whiteSpace, r) })
}

func modelLines(s string) []string {
	lines := strings.Split(strings.TrimRight(s, whiteSpace), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], whiteSpace)
	}
	return lines
}

// modelAccepts is each mode written plainly, in memory. Its tolerances are an
// absolute 0.1 and a relative 0.01.
func modelAccepts(rule Rule, output, answer string) bool {
	if rule.IgnoreCase {
		output, answer = modelLower(output), modelLower(answer)
	}
	if rule.SameSpace && word.ReplaceAllString(output, "x") != word.ReplaceAllString(answer, "x") {
		return false
	}
	switch rule.Mode {
	case Tokens:
		return slices.Equal(modelTokens(output), modelTokens(answer))
	case Lines:
		return slices.Equal(modelLines(output), modelLines(answer))
	case Exact:
		return output == answer
	}
	return slices.EqualFunc(modelTokens(output), modelTokens(answer), func(got, want string) bool {
		if got == want || !decimal.MatchString(got) || !decimal.MatchString(want) {
			return got == want
		}
		x, _ := new(big.Rat).SetString(got)
		y, _ := new(big.Rat).SetString(want)
		x.Abs(x.Sub(x, y))
		return x.Cmp(big.NewRat(1, 10)) <= 0 || x.Cmp(y.Mul(y.Abs(y), big.NewRat(1, 100))) <= 0
	})
}

func modelHint(rule Rule, output, answer string) string {
	squeeze := func(s string) string { return strings.Join(modelTokens(s), "") }
	switch {
	case modelAccepts(rule, modelLower(output), modelLower(answer)):
		return "only letter case differs"
	case squeeze(output) == squeeze(answer),
		rule.IgnoreCase && modelLower(squeeze(output)) == modelLower(squeeze(answer)):
		return "only white space differs"
	case modelLower(squeeze(output)) == modelLower(squeeze(answer)):
		return "only letter case and white space differ"
	}
	return ""
}

// choppy returns its data in reads of random sizes, empty ones included.
type choppy struct {
	data string
	rng  *rand.Rand
}

func (c *choppy) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), c.rng.IntN(40))], c.data)
	c.data = c.data[n:]
	if c.data == "" && c.rng.IntN(2) == 0 {
		return n, io.EOF
	}
	return n, nil
}

// randomPair returns an answer and an output a few edits away from it.
func randomPair(rng *rand.Rand) (output, answer string) {
	groups := [][]string{
		{" ", "\n", "\r\n", " \n", "\t", "\n\n", "", strings.Repeat(" ", 150)},
		{" ", "\n", "\n", " \n"},
		{"win", "Win", "WIN"},
		{"z", "Z", "é", "É", "[", "{", "@", "`", " 1e0 ", " 1E0 "},
		{"1", "1.0", "1.1", "1.11", ".9", "+1", "01", "1e0 ", "10E-1 ", "-1"},
		{" 100 ", " 101 ", " 101.01 ", " 99 ", " 1e2 "},
		{"\x00", "石", "矿", ".", "-", strings.Repeat("石", 50), strings.Repeat("0", 150)},
	}
	count := 1 + rng.IntN([]int{4, 60}[rng.IntN(2)])
	for range count {
		group := groups[rng.IntN(len(groups))]
		piece := group[rng.IntN(len(group))]
		answer += piece
		if rng.IntN(count) < 2 {
			piece = group[rng.IntN(len(group))]
		}
		output += piece
	}
	if rng.IntN(4) == 0 {
		output += groups[0][rng.IntN(len(groups[0]))]
	}
	if rng.IntN(2) == 0 {
		return answer, output
	}
	return output, answer
}

func TestAgainstModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	small := newComparer(2*margin + 7) // refills every few bytes
	const rounds = 12000
	accepted := map[Rule]int{}
	for round := range rounds {
		output, answer := randomPair(rng)
		for _, mode := range modes {
			rule := Rule{Mode: mode, Absolute: 0.1, Relative: 0.01, IgnoreCase: round&1 != 0, SameSpace: round&2 != 0}
			m, err := rule.Compare(strings.NewReader(output), strings.NewReader(answer))
			chopped, choppedErr := small.compare(rule, &choppy{output, rng}, &choppy{answer, rng})
			fail := func(why string) {
				t.Helper()
				t.Fatalf("%s, %+v: %q against %q gave %v, and %v in pieces", why, rule, output, answer, m, chopped)
			}
			want := modelAccepts(rule, output, answer)
			if err != nil || choppedErr != nil || (m == nil) != want || (chopped == nil) != want {
				fail("wrong verdict")
			}
			if want {
				accepted[rule]++
				continue
			}
			if mode != Floats && (m.Hint != modelHint(rule, output, answer) || chopped.Hint != m.Hint) {
				fail("wrong hint")
			}
			loose := rule
			loose.SameSpace = false
			if mode == Floats && modelAccepts(loose, output, answer) &&
				(m.Hint != onlySpace || chopped.Hint != onlySpace) {
				fail("no hint about white space")
			}
			if !utf8.ValidString(m.Got) || !utf8.ValidString(m.Expected) || m.Got == m.Expected {
				fail("bad excerpt")
			}
			if chopped.Got != m.Got || chopped.Expected != m.Expected ||
				m.Got != "" && (chopped.Line != m.Line || chopped.Column != m.Column) {
				fail("the buffer size shows")
			}
			if (mode == Tokens || mode == Floats) && !rule.SameSpace && !strings.HasPrefix(m.Got, ellipsis) {
				rest := strings.Split(output, "\n")[m.Line-1][m.Column-1:]
				if !strings.HasPrefix(rest, strings.TrimSuffix(m.Got, ellipsis)) {
					fail("wrong place")
				}
			}
		}
	}
	const each = rounds / 4
	if len(accepted) != 4*len(modes) {
		t.Errorf("only %d rules accepted a pair", len(accepted))
	}
	for rule, n := range accepted {
		if n < each/20 || n > each*19/20 {
			t.Errorf("%+v accepted %d of %d pairs: too lopsided to test both verdicts", rule, n, each)
		}
	}
}

func TestCommonPrefix(t *testing.T) {
	a := make([]byte, 3300)
	for want := range a {
		b := slices.Clone(a)
		b[want] = 1
		if got, whole := commonPrefix(a, b), commonPrefix(a[:want], b); got != want || whole != want {
			t.Fatalf("got %d and %d, want %d", got, whole, want)
		}
	}
}
