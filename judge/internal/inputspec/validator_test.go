package inputspec

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/inputspec/internal/num"
)

// buildValidator compiles a validator, and returns a function that runs it.
func buildValidator(t *testing.T, source []byte) func(input []byte, args ...string) (status int, message string) {
	if _, err := exec.LookPath("g++"); err != nil && os.Getenv("CI") == "" {
		t.Skip("g++ is not installed")
	}
	program := filepath.Join(t.TempDir(), "validator")
	build := exec.Command("g++", "-std=c++17", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", program, "-x", "c++", "-")
	build.Stdin = bytes.NewReader(source)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%.3000s", err, output)
	}
	return func(input []byte, args ...string) (int, string) {
		run := exec.Command(program, args...)
		run.Stdin = bytes.NewReader(input)
		output, err := run.CombinedOutput()
		if run.ProcessState == nil {
			t.Fatal(err)
		}
		return run.ProcessState.ExitCode(), string(output)
	}
}

var anyWord = regexp.MustCompile(`\S+`)

// corrupt makes one small change to an input, which may leave it valid.
func (c *composer) corrupt(input []byte) []byte {
	words, lines := anyWord.FindAllIndex(input, -1), bytes.SplitAfter(input, []byte("\n"))
	if len(words) == 0 || c.oneIn(8) {
		at := []int{len(input), c.below(len(input) + 1)}[c.below(2)]
		return slices.Concat(input[:at], []byte(c.pick(" ", "\n", "\r", "\t", "\v", "\x00", "\xff", "0", "1\n", "x")), input[at:])
	}
	at, other := words[c.below(len(words))], words[c.below(len(words))]
	word, i, j := string(input[at[0]:at[1]]), c.below(len(lines)), c.below(len(lines))
	switch c.below(10) {
	case 0:
		return input[:c.below(len(input))]
	case 1:
		return slices.Concat(slices.Delete(lines, i, i+1)...)
	case 2, 3:
		lines[i] = lines[j]
		return slices.Concat(lines...)
	case 4, 5:
		word = string(input[other[0]:other[1]])
	case 6:
		word = c.pick("", "0"+word, "+"+word, "-"+word, word+"0", word+".", word+".0", "."+word, word+" "+word, word[1:], "-0", "-", "1e1",
			"18446744073709551615", "18446744073709551616", "-9223372036854775809", "340282366920938463463374607431768211457")
	default:
		if n, ok := num.Parse([]byte(word), 0); ok {
			word = n.Plus(2*c.below(2) - 1).String()
		} else {
			word = word[:len(word)-1] + string(word[len(word)-1]+1)
		}
	}
	return slices.Concat(input[:at[0]], []byte(word), input[at[1]:])
}

func TestValidatorAgreesWithValidate(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it builds a large program, so it runs only with CI set")
	}
	t.Parallel()
	groups := map[string]*Spec{}
	for _, source := range slices.Concat(someFormats(), []string{
		"n: -9..9; x: n/2..(n+9)^2/4, y: -2^63..min(2^64-1, 2^64+n)",
		"x: -2^63..2^64-1 with 18 decimals, y: x..2^64-1 with 18 decimals",
		"int, main: 1..3; errno[int][main]: [\"\\?%]; e[len(errno)]: simple directed graph on -2..1e15 # ends in \\\nz: 1..len(e)",
		"repeat 3 { n: 1..4; e: tree on 1..n, w: -3..3; sum of w <= 2 }; sum of len(e) <= 7",
		`repeat until "%s \" { repeat 0..3 until -1 { s[0..2]: [ab] } }`,
		`repeat 4 { 1 x: 1..i | "?" a[2]: 0..i | pop; y: distinct descending 1..9, z: odd -9..9, c: l | r }; g[2][2]: [.] with one S`,
		"repeat 1e18 { repeat 0 { x: 1..2 } }; n: 0..3; repeat n { blank }",
	}) {
		groups[source] = mustParse(t, source)
	}
	for seed := range uint64(40) {
		c := &composer{random: random{seed}}
		if f, err := Parse("n: 1..6\n" + c.block([]string{"n"}, 0)); err == nil {
			groups[f.source] = f
		}
	}
	source, err := mustParse(t, "repeat until eof { n: 1..9 }").GroupValidator(groups)
	if err != nil {
		t.Fatal(err)
	}
	run := buildValidator(t, source)

	for _, test := range []struct {
		input, message string
		args           []string
		status         int
	}{
		{"1\n2\n", "", nil, 42},
		{"", "line 1: the input is empty\n", nil, 43},
		{"1\n2\n10\n", "line 3: n is \"10\"; it must be in 1..9\n", nil, 43},
		{"1\n\x1b[2J\n", "line 2: n is \"?[2J\"", nil, 43},
		{"1\n", "there is no group", []string{"other"}, 2},
	} {
		if status, message := run([]byte(test.input), test.args...); status != test.status || !strings.HasPrefix(message, test.message) {
			t.Errorf("%q gives %d, %q; want %d, %q", test.input, status, message, test.status, test.message)
		}
	}

	verdicts := map[int]int{}
	for name, f := range groups {
		c := &composer{random: random{uint64(len(name))}}
		for seed := range uint64(2) {
			g := newGenerator(f, seed, Size{})
			g.attempt(Size{int(seed) * 8, int(seed) * MaxSize}) // a failed attempt is an input too
			for i := range 7 {
				input := g.out
				if i > 0 {
					input = c.corrupt(input)
				}
				if len(bytes.Trim(input, " \t\r\n")) == 0 && f.body[0].toEOF {
					continue
				}
				want, place := 42, ""
				if e, ok := errors.AsType[*Error](f.read(input, nil)); ok {
					want, place = 43, "line "
					if !slices.ContainsFunc(f.items, func(it *item) bool { return it.graph != nil || it.isColumn() }) {
						place = fmt.Sprintf("line %d:", e.Line)
					}
				}
				if status, message := run(input, name); status != want || !strings.HasPrefix(message, place) {
					t.Fatalf("%q on %q gives %d, %q; Validate says %v", f, input, status, message, f.read(input, nil))
				}
				verdicts[want]++
			}
		}
	}
	if least := 300; verdicts[42] < least || verdicts[43] < least {
		t.Errorf("the verdicts %v are too lopsided", verdicts)
	}
}

func TestValidatorRefusesAnEmptyGroupName(t *testing.T) {
	f := mustParse(t, "n: 1..9")
	if _, err := f.GroupValidator(map[string]*Spec{"": f}); err == nil {
		t.Error("got no error")
	}
}
