package export

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/runner/compare"
)

func TestComparerAgreesWithCairn(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it builds ten programs, so it runs only with CI set")
	}
	alike := [][]string{
		{"yes", "YES", "yes.", "é", "y\x00s"}, {" ", "  ", "\t", "", "\n", "\r\n", " \n", "\n\n", "\f"},
		{"\n", " ", "\n "},
		{"0.3", "0.4", "0.41", ".2", "3e-1", "3E-1", "+.3", "0.3e", "-0.3", "nan"},
		{"16", "0x10", "16.", "17.6", "17.61", "1_6", "inf"}, {"1000000000000000000", "1000000000000000001", "1e18"},
	}
	for _, rule := range []compare.Rule{
		{}, {Mode: compare.Lines}, {Mode: compare.TokensByLine}, {Mode: compare.Exact}, {IgnoreCase: true, SameSpace: true},
		{Mode: compare.Floats, Absolute: 0.1}, {Mode: compare.Floats, Relative: 0.1, IgnoreCase: true},
		{Mode: compare.Numbers}, {Mode: compare.Numbers, Absolute: 0.1}, {Mode: compare.Contains, IgnoreCase: true},
	} {
		dir := t.TempDir()
		program, answerFile := filepath.Join(dir, "compare"), filepath.Join(dir, "answer")
		build := exec.Command("cc", "-Wall", "-Werror", "-o", program, "-xc", "-", "-lm")
		build.Stdin = strings.NewReader(string(comparer(rule)))
		if message, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, message)
		}
		random, seen := rand.New(rand.NewPCG(1, 2)), map[int]int{}
		for range 120 {
			var output, answer string
			for i := range 1 + random.IntN(4) {
				choices := alike[[][]int{{0, 3, 3, 4, 5}, {1, 1, 2, 2, 1}}[i%2][random.IntN(5)]]
				own := choices[random.IntN(2)*random.IntN(len(choices))]
				if answer += own; random.IntN(2) == 0 {
					own = choices[random.IntN(len(choices))]
				}
				output += own
			}
			if rule.Mode.SkipsText() && random.IntN(4) > 0 {
				output, answer = gluedPair(random)
			}
			if err := os.WriteFile(answerFile, []byte(answer), 0o644); err != nil {
				t.Fatal(err)
			}
			run := exec.Command(program, os.DevNull, answerFile, dir)
			run.Stdin = strings.NewReader(output)
			run.Run()
			mismatch, _ := rule.Compare(strings.NewReader(output), strings.NewReader(answer))
			want := map[bool]int{true: 42, false: 43}[mismatch == nil]
			if seen[want]++; run.ProcessState.ExitCode() != want {
				t.Errorf("%+v: %q against %q gives %d, want %d", rule, output, answer, run.ProcessState.ExitCode(),
					want)
			}
		}
		if len(seen) != 2 {
			t.Errorf("%+v: the cases gave only %v", rule, seen)
		}
	}
}

// gluedPair returns an answer of pieces that make words and numbers together, and an output with a few more.
func gluedPair(random *rand.Rand) (output, answer string) {
	pieces := []string{
		" ", " ", "\n", "a", " a ", "A", "é", "石", "×", "\xc3", "\xe7\x9f", "\x00", "st", "e1 ", "-", ".", ",", "/", "'",
		"1", "1", "0", "00", "1.0", "123456789012345678901234",
	}
	for range 1 + random.IntN(6) {
		piece := pieces[random.IntN(len(pieces))]
		if random.IntN(3) == 0 {
			output += pieces[random.IntN(len(pieces))]
		}
		output, answer = output+piece, answer+piece
	}
	return output, answer
}
