package compare

import (
	"errors"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

// verdict returns the mismatch as text, or "" if the output is accepted.
func verdict(t *testing.T, rule Rule, output, answer string) string {
	t.Helper()
	m, err := rule.Compare(strings.NewReader(output), strings.NewReader(answer))
	if err != nil {
		t.Fatal(err)
	}
	if m == nil {
		return ""
	}
	return m.String()
}

func TestMessages(t *testing.T) {
	stones := func(n int) string { return strings.Repeat("石", n) }
	for _, tt := range []struct {
		mode                 Mode
		output, answer, want string
	}{
		{"", " 1\r\n2\t3", "1 2\n3\n", ""},
		{Tokens, "Win\nWin\nLose\n", "Win\nWin\nWin\n", `line 3, column 1: expected "Win", got "Lose"`},
		{Tokens, "1 123", "1 124", `line 1, column 3: expected "124", got "123"`},
		{Tokens, "a\nb\nc\n", "a\nb\nc\nWin\n", `line 4: output ends, expected "Win"`},
		{Tokens, "a", "a b", `line 1: output ends, expected "b"`},
		{Tokens, "", "Win\n", `the output is empty, expected "Win"`},
		{Tokens, " \n\n", "Win\n", `the output is empty, expected "Win"`},
		{Tokens, "a\nx", "a", `line 2, column 1: expected the end of output, got "x"`},
		{Tokens, "1\x00", "1", `line 1, column 1: expected "1", got "1\x00"`},
		{Tokens, "\x1b[2J\u202e\x9b", "胜", `line 1, column 1: expected "胜", got "\x1b[2J\u202e\x9b"`},
		{Tokens, "WIN  lose", "Win\nLose\n", `line 1, column 1: expected "Win", got "WIN" (only letter case differs)`},
		{Tokens, "WIN Win", "Win Lose", `line 1, column 1: expected "Win", got "WIN"`},
		{Tokens, "(0,0) (1,2)", "(0,0)(1,2)",
			`line 1, column 1: expected "(0,0)(1,2)", got "(0,0)" (only white space differs)`},
		{Tokens, "case1", "Case 1",
			`line 1, column 1: expected "Case", got "case1" (only letter case and white space differ)`},
		{Tokens, "\ufeff1", "1",
			`line 1, column 1: expected "1", got "\ufeff1" (the output starts with a byte order mark)`},
		{Tokens, stones(50) + "a" + stones(50), stones(50) + "b" + stones(50),
			`line 1, column 151: expected "...` + stones(8) + "b" + stones(7) + `...", got "...` + stones(8) + "a" + stones(7) + `..."`},
		{Lines, "a b \r\nc\n\n \n", "a b\nc", ""},
		{Lines, "a  b\r\n", "a b\n", `line 1, column 3: expected "a b", got "a  b" (only white space differs)`},
		{Lines, "a\n\nb\n", "a\nb\n", `line 2, column 1: expected "b", got "\n" (only white space differs)`},
		{Lines, "a\n\n\n", "a\nb\n", `line 2: output ends, expected "b"`},
		{Lines, "a\nb\n", "a\n\n", `line 2, column 1: expected the end of output, got "b"`},
		{TokensByLine, "  a \t b \r\n\nc\n\n \n", "a b\n \nc", ""},
		{TokensByLine, "a", "a \n\n", ""},
		{TokensByLine, "a\nb\n", "a b\n", `line 1, column 2: expected "a b", got "a" (only white space differs)`},
		{TokensByLine, "\na\n", "a\n", `line 1, column 1: expected "a", got "\n" (only white space differs)`},
		{TokensByLine, "ab\n", "a b\n", `line 1, column 2: expected "a b", got "ab" (only white space differs)`},
		{TokensByLine, "1 23\n", "1  2\n", `line 1, column 4: expected "1  2", got "1 23"`},
		{TokensByLine, "a", "a\nb\n", `line 1: output ends, expected "b"`},
		{ExactLines, "a\r\nb\r\n\n", "a\nb", ""},
		{ExactLines, "a \n", "a\n", `line 1, column 2: expected "a\n", got "a \n" (only white space differs)`},
		{ExactLines, "a", "a\n", `line 1, column 2: expected "a\n", got "a" (only white space differs)`},
		{Exact, "a", "a\n", `line 1, column 2: expected "a\n", got "a" (only white space differs)`},
		{Exact, "a\n\n", "a\n", `line 2, column 1: expected the end of output, got "\n" (only white space differs)`},
		{Floats, "x 0.52", "x 0.5", `line 1, column 3: expected "0.5", got "0.52" (off by 0.02, allowed 0.001)`},
		{Floats, "nan", "0.5", `line 1, column 1: expected "0.5", got "nan" (not a decimal number)`},
		{Floats, "1", "1 2", `line 1: output ends, expected "2"`},
		{Floats, "1 2", "12", `line 1, column 1: expected "12", got "1" (only white space differs)`},
		{Floats, "yes 0.5001", "Yes 0.5", `line 1, column 1: expected "Yes", got "yes" (only letter case differs)`},
	} {
		if got := verdict(t, Rule{Mode: tt.mode, Absolute: 1e-3}, tt.output, tt.answer); got != tt.want {
			t.Errorf("%s: %q against %q\n got: %s\nwant: %s", tt.mode, tt.output, tt.answer, got, tt.want)
		}
	}
}

func TestTolerance(t *testing.T) {
	zeros, threes := strings.Repeat("0", 100_000), strings.Repeat("3", 2000)
	for _, tt := range []struct {
		output, answer     string
		absolute, relative float64
		accept             bool
	}{
		{"0.4", "0.3", 0.1, 0, true},
		{"0.40000000000000000001", "0.3", 0.1, 0, false},
		{"1.000001", "1", 1e-6, 0, true},
		{"1000000.000001", "1000000", 1e-6, 0, true},
		{"110", "100", 0, 0.1, true},
		{"100", "90.5", 0, 0.1, false},
		{"-110", "-100", 0, 0.1, true},
		{"1000000000000000001", "1000000000000000000", 1e-6, 0, false},
		{"-0.0", "0", 0, 0, true},
		{"+.5E1", "5.", 0, 0, true},
		{"1e999", "10e998", 0, 0, true},
		{"2e999", "1e999", 1e-6, 1e-6, false},
		{"1e99999999999999999999", "1", 1, 1, false},
		{"1e99999999999999999999", "1e99999999999999999998", 0, 0, false},
		{"1e-99999999999999999999", "0", 1e-9, 0, true},
		{"1e-99999999999999999999", "0", 0, 0, false},
		{"0.5" + zeros, zeros + ".5", 0, 0, true},
		{"0.5" + zeros + "1", "0.5", 1e-9, 0, true},
		{"0.5" + zeros + "1", "0.5", 0, 0, false},
		{"1" + zeros + "e-100000", "1", 0, 0, true},
		{threes + "1", threes + "2", 1e-6, 0, false},
		{threes + "1", threes + "2", 0, 1e-6, true},
		{"nan", "nan", 0, 0, true},
		{"inf", "1e308", 1, 1, false},
		{"0x10", "16", 1, 1, false},
		{"1_0", "10", 1, 1, false},
		{"1,5", "1.5", 1, 1, false},
		{"1e", "1", 1, 1, false},
		{".", "0", 1, 1, false},
		{"1.0,", "1,", 1, 1, false},
	} {
		got := verdict(t, Rule{Mode: Floats, Absolute: tt.absolute, Relative: tt.relative}, tt.output, tt.answer)
		if (got == "") != tt.accept {
			t.Errorf("%.30q against %.30q within %v or %v: accept = %v, got %q", tt.output, tt.answer, tt.absolute,
				tt.relative, tt.accept, got)
		}
	}
}

func TestBadRule(t *testing.T) {
	for _, rule := range []Rule{{Mode: "token"}, {Mode: Floats, Absolute: -1}, {Mode: Floats, Relative: math.NaN()},
		{Mode: Floats, Absolute: math.Inf(1)}} {
		if m, err := rule.Compare(strings.NewReader("1"), strings.NewReader("1")); m != nil || err == nil {
			t.Errorf("%+v: got %v, %v, want an error", rule, m, err)
		}
	}
}

var modes = []Mode{Tokens, Lines, Exact, Floats}

// repeated is an endless reader of one byte.
type repeated byte

func (r repeated) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(r)
	}
	return len(p), nil
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func TestReadErrorIsNeverAVerdict(t *testing.T) {
	long := strings.Repeat("a\n", 100_000)
	for _, mode := range Modes() {
		for _, tt := range [][2]string{{"", ""}, {"1", "1"}, {"1", "2"}, {long, long}, {strings.ToUpper(long), long}} {
			for want, tail := range map[error]io.Reader{
				io.ErrUnexpectedEOF: iotest.ErrReader(io.ErrUnexpectedEOF),
				io.ErrNoProgress:    stalled{},
			} {
				for broken := range 2 {
					if mode == Contains && broken == 1 && len(tt[0]) > 1 && tt[0] != tt[1] {
						continue // the first line is missing, whatever the rest of the answer holds
					}
					sides := []io.Reader{strings.NewReader(tt[0]), strings.NewReader(tt[1])}
					sides[broken] = io.MultiReader(sides[broken], tail)
					if m, err := (Rule{Mode: mode}).Compare(sides[0], sides[1]); m != nil || !errors.Is(err, want) {
						t.Errorf("%s, side %d of %.9q: got %v, %v, want %v", mode, broken, tt, m, err, want)
					}
				}
			}
		}
	}
}

func TestHugeTokenInConstantMemory(t *testing.T) {
	const size = 60 << 20
	token := func(end string) io.Reader {
		return io.MultiReader(io.LimitReader(repeated('7'), size), strings.NewReader(end))
	}
	for _, mode := range modes {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := Rule{Mode: mode}.Compare(token("1"), token("2"))
		runtime.ReadMemStats(&after)
		window := ellipsis + strings.Repeat("7", reach)
		if want := (Mismatch{1, size + 1, window + "2", window + "1", "", 1, size + 1}); err != nil || m == nil || *m != want {
			t.Errorf("%s: got %v, %v, want %v", mode, m, err, &want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%s: allocated %d bytes", mode, used)
		}
	}
}
