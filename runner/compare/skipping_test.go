package compare

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestWhatANumberIs(t *testing.T) {
	long := strings.Repeat("123456789", 20_000)
	for output, numbers := range map[string]string{
		"x2 num_1 число1": "", "1st 2ND 3rd 11th": "", "- . -. nan inf": "",
		"1-5": "1 5", "3--5": "3 -5", "=-3": "-3", "is-3": "-3", "- 3": "3", "+3": "3", "-0": "0",
		"5.": "5", "is.5": "5", "...5": "5", "=.5": "0.5", "-.5": "-0.5", "1.2.3": "1.2 3",
		"1,000": "1 0", "[1,2]": "1 2", "1/2": "1 2", "3x4=12": "3 4 12", "3×4": "3 4", "5cm 2things": "5 2",
		"1e5 1.0E-2": "100000 0.01", "2e 3e+": "2 3", "007": "7", "2.50": "2.5", "和是5。": "5", "\ufeff5": "5",
		"Enter 3 numbers:6": "3 6", "n=" + long: long,
	} {
		if got := verdict(t, Rule{Mode: Numbers}, output, numbers); got != "" {
			t.Errorf("%.40q against %.40q: %s", output, numbers, got)
		}
	}
	for output, answer := range map[string]string{
		"-3": "3", "2.5000001": "2.5", "1,000": "1000", "2 6 8": "6", "1 2": "2 1", long + "1": long + "2",
		"15511210043330985984000001": "15511210043330985984000000",
	} {
		if verdict(t, Rule{Mode: Numbers}, output, answer) == "" {
			t.Errorf("%.40q passes for %.40q", output, answer)
		}
	}
}

func TestWhatAWholeWordIs(t *testing.T) {
	for _, tt := range []struct {
		answer    string
		in, notIn []string
	}{
		{"5", []string{"Enter 3 numbers:5", "5.", "(5)", "=5!", "is.5", "...5", "和是5。", "15 5", "number 2:5"},
			[]string{"15", "55", "-5", "5.5", "0.5", ".5", "x5", "5th", "5cm", "1-5", "5,000", "5/2", "5e3"}},
		{"-5", []string{"=-5"}, []string{"5", "1-5", "- 5"}},
		{"yes", []string{">yes", "yes,no", "“yes”", "答：yes"}, []string{"eyes", "yes/no", "Yes", "yesé", "non-yes"}},
		{"是", []string{"答：是。"}, []string{"不是"}},
		{"**", []string{"* **"}, []string{"***", "* *"}},
		{" a a  b\r\n\nc", []string{"a a a\nb c", "a a b,c"}, []string{"c a a b", "a a x b c", "a a bc"}},
		{"a\na", []string{"a a"}, []string{"a"}},
		{"\xff", []string{"\xff"}, []string{"\xfe"}},
	} {
		for _, output := range slices.Concat(tt.in, tt.notIn) {
			got := verdict(t, Rule{Mode: Contains}, output, tt.answer)
			if (got == "") != slices.Contains(tt.in, output) {
				t.Errorf("%q in %q: got %q", tt.answer, output, got)
			}
		}
	}
}

func TestMessagesOfSkippingModes(t *testing.T) {
	const searched = " (searched from here to the end for line %d of the answer, as whole words)"
	numbers, contains := Rule{Mode: Numbers}, Rule{Mode: Contains}
	for _, tt := range []struct {
		rule                 Rule
		output, answer, want string
	}{
		{numbers, "a 1\nb 3", "1 2", `line 2, column 3: expected "2", got "3" (number 2, of 2 in the answer)`},
		{numbers, "Enter 3 numbers: 6", "6", `line 1, column 7: expected "6", got "3" ` +
			`(number 1, of 1 in the answer; the output has 2, counting any in prompts)`},
		{numbers, "6 of 3", "6", `line 1, column 6: expected the end of output, got "3" ` +
			`(number 2, of 1 in the answer; the output has 2, counting any in prompts)`},
		{numbers, "sum6", "6", `line 1: output ends, expected "6" ` +
			`(number 1, of 1 in the answer; digits straight after a letter are no number)`},
		{Rule{Mode: Numbers, Absolute: 0.01}, "r=0.52", "0.5",
			`line 1, column 3: expected "0.5", got "0.52" (number 1, of 1 in the answer; off by 0.02, allowed 0.01)`},
		{contains, "> a\n> c\n", "a\n\nb\n", `line 2, column 1: expected "b", got "> c"` + fmt.Sprintf(searched, 3)},
		{contains, "b a", "a\nb", `line 1: output ends, expected "b"` + fmt.Sprintf(searched, 2)},
		{contains, " \n", strings.Repeat("石", 50),
			`the output is empty, expected "` + strings.Repeat("石", 20) + `..."` + fmt.Sprintf(searched, 1)},
	} {
		if got := verdict(t, tt.rule, tt.output, tt.answer); got != tt.want {
			t.Errorf("%q against %q\n got: %s\nwant: %s", tt.output, tt.answer, got, tt.want)
		}
	}
}

// A search that went back in the output would take 10^10 steps here.
func TestContainsNeverGoesBack(t *testing.T) {
	run := strings.Repeat("a ", 100_000)
	if got := verdict(t, Rule{Mode: Contains}, run+run+"b", run+"b"); got != "" {
		t.Error(got)
	}
}

var (
	modelNumeral = regexp.MustCompile(`^-?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?`)
	modelOrdinal = regexp.MustCompile(`^(?i:st|nd|rd|th)($|[^\wé])`)
	modelUnit    = regexp.MustCompile(`^(-|[a-zA-Z_é]*)`)
	modelOther   = regexp.MustCompile(`(?s)^([\wé]+\.*|石\.*|\.+|.)`)
)

// modelNumbers takes from the text either a number and its unit, or something else.
func modelNumbers(text string) (values []*big.Rat) {
	for text != "" {
		numeral := modelNumeral.FindString(text)
		if numeral == "" {
			text = text[len(modelOther.FindString(text)):]
			continue
		}
		if text = text[len(numeral):]; !modelOrdinal.MatchString(text) {
			value, _ := new(big.Rat).SetString(numeral)
			values = append(values, value)
		}
		unit := modelUnit.FindString(text)
		if text = text[len(unit):]; unit != "-" {
			text = strings.TrimLeft(text, ".")
		}
	}
	return values
}

// modelWords cuts a text into words, marks and single spaces.
func modelWords(text string) (words []string) {
	r := []rune("  " + strings.Join(modelTokens(text), " ") + " ")
	for i := 2; i < len(r)-1; i++ {
		if !continuesWord(r[i-2], r[i-1], r[i], r[i+1]) {
			words = append(words, "")
		}
		words[len(words)-1] += string(r[i])
	}
	return words
}

func modelSkipping(rule Rule, output, answer string) bool {
	if rule.Mode == Numbers {
		return slices.EqualFunc(modelNumbers(output), modelNumbers(answer), func(x, y *big.Rat) bool {
			return x.Abs(x.Sub(x, y)).Cmp(asWritten(rule.Absolute)) <= 0
		})
	}
	if rule.IgnoreCase {
		output, answer = modelLower(output), modelLower(answer)
	}
	rest := modelWords(output)
	for line := range strings.Lines(answer) {
		words := modelWords(line)
		for ; len(rest) < len(words) || !slices.Equal(rest[:len(words)], words); rest = rest[1:] {
			if len(rest) == 0 {
				return false
			}
		}
		rest = rest[len(words):]
	}
	return true
}

func TestSkippingModesAgainstModel(t *testing.T) {
	pieces := []string{
		" ", " ", "\n", "\r\n", " a ", " a ", "a", "A", "é", "石", "st", "e2 ", "E-1 ", "-", ".", ",", ":", "/",
		"1", "1", "0", "1.0", "1.1", strings.Repeat(" ", 150), strings.Repeat("0", 150),
	}
	rng := rand.New(rand.NewPCG(3, 4))
	small := newComparer(2*margin + 7)
	rules := []Rule{
		{Mode: Numbers}, {Mode: Numbers, Absolute: 0.1}, {Mode: Contains}, {Mode: Contains, IgnoreCase: true},
	}
	const rounds = 4000
	accepted := map[Rule]int{}
	for range rounds {
		var output, answer string
		count := 1 + rng.IntN(30)
		for range count {
			piece := pieces[rng.IntN(len(pieces))]
			for answer += piece; rng.IntN(count+2) < 2; output += pieces[rng.IntN(len(pieces))] {
				piece = piece[:rng.IntN(2)*len(piece)]
			}
			output += piece
		}
		for _, rule := range rules {
			m := verdict(t, rule, output, answer)
			chopped, err := small.compare(rule, &choppy{output, rng}, &choppy{answer, rng})
			want := modelSkipping(rule, output, answer)
			if err != nil || (m == "") != want || (chopped == nil) != want {
				t.Fatalf("%+v: %q against %q gave %q, and %v in pieces", rule, output, answer, m, chopped)
			}
			if want {
				accepted[rule]++
			} else if modelAccepts(Rule{Mode: Tokens}, output, answer) {
				t.Fatalf("%+v is stricter than tokens: %q against %q", rule, output, answer)
			} else if chopped.Got != "" && chopped.String() != m {
				t.Fatalf("the buffer size shows: %s, and %s in pieces", m, chopped)
			}
		}
	}
	for _, rule := range rules {
		if n := accepted[rule]; n < rounds/10 || n > rounds*9/10 {
			t.Errorf("%+v accepted %d of %d pairs: too lopsided to test both verdicts", rule, n, rounds)
		}
	}
}
