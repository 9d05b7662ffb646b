package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/verify"
)

// verifyIn runs judge verify, whose exit status must go with its findings.
func verifyIn(t *testing.T, dir string, args ...string) (r verify.Report) {
	t.Helper()
	end := finish(t, judgeCommand(t, dir, append([]string{"verify", "--format", "json"}, args...)...))
	if err := json.Unmarshal([]byte(end.stdout), &r); err != nil {
		t.Fatalf("exit status %d (%v)\n%s", end.status, err, end.stderr)
	}
	failed := slices.ContainsFunc(r.Problems, func(p verify.Problem) bool { return !p.OK })
	if failed != (end.status == 1) || end.status > 1 {
		t.Fatalf("exit status %d\n%s%s", end.status, end.stderr, end.stdout)
	}
	return r
}

// In the sound problem, the answer to n is twice n.
const (
	doubles     = shell + "read n; echo $((2 * n))\n"
	doubleInput = "title = \"Double\"\ninput = \"\"\"\nn: 0..9\n\"\"\"\n"
	onePlanned  = doubleInput + "[[tests]]\nname = \"g\"\n"
	twoGroups   = doubleInput + "[[groups]]\nname = \"small\"\nscore = 30\nbounds = \"n: 0..4\"\ntests = [\"tests/0\", \"tests/4\"]\n" +
		"[[groups]]\nname = \"all\"\nscore = 70\ntests = [\"tests/*\"]\n"
	fairChecker    = shell + "read got < $2; read want < $3; [ \"$got\" = \"$want\" ]\n"
	fairInteractor = shell + "read n < $1; echo $n; read got; [ \"$got\" = $((2 * n)) ]\n"
)

var soundProblem = files{
	"problem.toml": doubleInput, "reference": doubles,
	"samples/1.in": "3\n", "samples/1.ans": "6\n", "tests/0.in": "0\n", "tests/4.in": "4\n", "tests/9.in": "9\n",
}

// doubleWorkspace writes the sound problem with changes. An empty file is left out.
func doubleWorkspace(t *testing.T, changes files) string {
	all, workspace := maps.Clone(soundProblem), files{}
	maps.Copy(all, changes)
	for name, content := range all {
		if content != "" {
			workspace["problems/double/"+name] = content
		}
	}
	return workspace.writeTo(t, publicDir(t))
}

// spins returns a right solution that takes some CPU time on the input 9.
func spins(milliseconds int) string {
	return fmt.Sprintf("#include <stdio.h>\n#include <time.h>\n"+
		`int main(void) { int n; scanf("%%d", &n); while (n == 9 && clock() < %d * (CLOCKS_PER_SEC / 1000)); printf("%%d\n", 2 * n); }`, milliseconds)
}

// Each finding is written "level kind place: message; hint", and must match its pattern.
var brokenProblems = map[string]struct {
	changes files
	want    []string
}{
	"sound": {files{
		"brute":          doubles,
		"validator":      shell + "read n; [ $n -le 9 ]",
		"solutions/AC/a": doubles,
		"solutions/WA/b": shell + "echo 6",
	}, nil},
	"sound with a checker":     {files{"checker": fairChecker, "brute": doubles}, nil},
	"sound with an interactor": {files{"interactor": fairInteractor, "brute": doubles, "samples/1.ans": ""}, nil},
	"sound with groups": {files{
		"problem.toml":        twoGroups,
		"solutions/30/a":      shell + "read n; echo $((2 * n % 10))",
		"solutions/partial/a": shell + "read n; echo $((2 * n % 10))",
	}, nil},
	"sound with named files": {files{"problem.toml": doubleInput + "[files]\ninput = \"in\"\noutput = \"out\"\n",
		"reference": shell + "read n < in; echo $((2 * n)) > out",
		"brute":     shell + "read n < in; echo $((n + n)) > out"},
		nil},
	"sound with an empty answer": {files{
		"checker":   fairChecker,
		"reference": shell + "read n; [ $n = 0 ] || echo $((2 * n))",
	}, nil},

	"does not load": {files{"problem.toml": "\ntitel = 1"},
		[]string{`error broken-problem problem.toml:2: .*titel`}},
	"generator crashes": {files{"problem.toml": onePlanned, "generator": shell + "exit 3"},
		[]string{`error broken-problem generator: .*exit status 3`}},
	"reference crashes on an invalid input": {files{
		"tests/x.in": "x\n",
		"reference":  shell + "read n; [ $n != x ] && echo $n",
	},
		[]string{`error broken-problem reference: .*tests/x`, `error invalid-input tests/x.in:1: `}},

	"input breaks the format": {files{"tests/ten.in": "10\n"},
		[]string{`error invalid-input tests/ten.in:1: .*the input format refuses it`}},
	"generated input is wrong": {files{"problem.toml": onePlanned, "generator": shell + "echo 77"},
		[]string{`error invalid-input generator: .*generated/g, from 'generator 1'`}},
	"validator refuses": {files{"validator": shell + "read n; [ $n != 4 ] || { echo four >&2; exit 1; }"},
		[]string{`error invalid-input tests/4.in: .*validator refuses it.*four`}},
	"validator crashes": {files{"validator": shell + "kill -SEGV $$"},
		slices.Repeat([]string{`error invalid-input .*SIGSEGV.*; every input is refused`}, 4)},
	"input breaks its group": {files{"problem.toml": twoGroups, "tests/4.in": "5\n"},
		[]string{`error invalid-input tests/4.in:1: .*for the group small`}},
	"generator is random": {files{"problem.toml": "[[tests]]", "generator": shell + "date +1%N"},
		[]string{`error generator-unstable generator: .*'generator 1'`}},
	"generator reads the clock": {files{"problem.toml": "[[tests]]", "generator": shell + "date +%s"},
		[]string{`error generator-unstable generator: `}},
	"generator makes no test": {files{"problem.toml": "tests = []", "generator": shell + "date +1%N"},
		[]string{`error generator-unstable generator: `}},

	"stored answers are wrong": {files{"samples/1.ans": "7\n", "tests/9.ans": "19\n"},
		[]string{`error answer-mismatch samples/1.ans:1: the sample answer`, `error answer-mismatch tests/9.ans:1: `}},
	"checker says that a sample is wrong": {files{"checker": fairChecker, "samples/1.ans": "7\n"},
		[]string{`error answer-mismatch samples/1.ans: `}},
	"checker does not read a wrong sample": {files{
		"checker":       shell + "read n < $1; read got < $2; [ \"$got\" = $((2 * n)) ]",
		"samples/1.ans": "7\n",
	},
		[]string{`error answer-mismatch samples/1.ans: .*not an output that the checker accepts`}},
	"answers are notes for the checker": {files{
		"checker":       shell + "read n < $3; read got < $2; [ \"$got\" = $((2 * n)) ]",
		"samples/1.ans": "3\n",
		"tests/0.in":    "",
		"tests/4.in":    "",
		"tests/9.ans":   "9\n",
		"problem.toml":  "",
	},
		[]string{`warning answer-mismatch samples/1.ans: `}},
	"checker allows another answer": {files{
		"checker":       shell + "read got < $2; read want < $3; [ \"${got#+}\" = \"${want#+}\" ]",
		"samples/1.ans": "+6\n",
		"brute":         shell + "read n; echo +$((2 * n))",
	}, nil},
	"answers contradict each other": {files{
		"problem.toml": "",
		"reference":    "",
		"tests/0.in":   "3\n",
		"tests/0.ans":  "5\n",
		"tests/4.in":   "",
		"tests/9.in":   "",
	},
		[]string{`error answer-mismatch tests/0.ans: .*same input, but different answers`, `warning duplicate-tests`}},
	"reference is random": {files{"reference": shell + "date +%N", "samples/1.ans": ""},
		[]string{`error reference-fails reference: .*two different answers`}},
	"reference is too slow": {files{
		"problem.toml": doubleInput + "[limits]\ntime = \"50ms\"",
		"reference":    "",
		"reference.c":  spins(100),
	},
		[]string{`error reference-fails reference.c: under the contestants' limits.*TLE on tests/9`}},

	"brute force disagrees between the tests": {files{
		"brute": shell + "read n; [ $n -ge 5 -a $n -le 8 ] && echo 0 || echo $((2 * n))",
	},
		[]string{`error brute-mismatch reference: .*it has "10", and the brute force "0"`}},
	"brute force disagrees on the generator's": {files{
		"problem.toml": "[[tests]]",
		"generator":    shell + "echo $1",
		"brute":        shell + "read n; echo $((2 * n % 40))",
	},
		[]string{`error brute-mismatch reference: .*'generator \d+'`}},
	"brute force beats the reference": {files{
		"checker": shell + "read got < $2; read want < $3; [ \"$got\" -ge $want ] || exit 1",
		"brute":   shell + "read n; echo $((3 * n))",
	},
		[]string{`error brute-mismatch reference: .*the checker says`}},
	"brute force costs the reference marks": {files{
		"checker": shell + "read got; read want < $2; [ \"$got\" -ge 0 ] || exit 43; [ $got -ge $want ] || echo 0.5 > $3score_multiplier.txt; exit 42",
		"brute":   shell + "read n; echo $((3 * n))",
	},
		[]string{`error brute-mismatch reference: .*the checker says: partly right`}},
	"brute force is slow on some": {files{
		"brute": shell + "read n; while [ $n -gt 4 ]; do :; done; echo $((2 * n))",
	}, nil},
	"brute force is spared large numbers": {files{
		"problem.toml": `input = "n: 0..1e9"`,
		"tests/9.in":   "1000000000\n",
		"brute":        shell + "read n; echo $((2 * n % 65536))",
	}, nil},
	"brute force never answers": {files{"brute": shell + "exit 1"}, []string{`warning brute-unused brute: .*RE`}},

	"labels are missed": {files{
		"solutions/AC/a":  shell + "echo 6",
		"solutions/TLE/b": shell + "exit 1",
		"solutions/WA/c":  doubles,
	}, []string{
		`error label-missed solutions/AC/a: .*labelled AC, but it got WA on tests/0`,
		`error label-missed solutions/TLE/b: .*got RE`,
		`error label-missed solutions/WA/c: .*got AC; add a test`}},
	"scores are missed": {files{
		"problem.toml":        twoGroups,
		"solutions/30/a":      shell + "echo 1",
		"solutions/partial/b": doubles,
	}, []string{
		`error label-missed solutions/30/a: .*scored 0, not 30`,
		`error label-missed solutions/partial/b: .*scored 100, not more than 0 and less than 100`}},
	"solution does not build": {files{"solutions/WA/a.c": "int main( {", "solutions/CE/b.c": "int main( {"},
		[]string{`error label-missed solutions/WA/a.c: .*does not build`}},
	"solution has no label": {files{"solutions/good/a": doubles}, []string{`warning unlabelled solutions/good: `}},
	"language is missing": {files{"solutions/AC/a.zzz": "?", "solutions/WA/b": doubles},
		[]string{`error label-missed solutions/WA/b`, `warning unavailable solutions/AC/a.zzz: .*\.zzz`}},

	"checker rejects all": {files{"checker": shell + "echo never >&2; exit 1"},
		[]string{`error checker-rejects-reference checker: .*never`}},
	"checker accepts all": {files{"checker": shell + "exit 0"},
		[]string{`error checker-accepts-empty checker: `, `error checker-accepts-junk checker: `}},
	"checker gives points to all": {files{"checker": shell + "cmp -s $2 $3 && exit 0; echo points 0.5 >&2; exit 7"},
		[]string{`error checker-accepts-empty checker: .*0.5 of 1`, `error checker-accepts-junk checker: `}},
	"checker gives no points to junk": {files{"checker": shell + "cmp -s $2 $3 && exit 0; echo points 0 >&2; exit 7"},
		nil},
	"checker scores out of 1": {files{"checker": shell + "cmp -s - $2 || exit 43; echo 1 > $3score.txt; exit 42"},
		[]string{`warning score-unreached checker: .*gives it 1 of 100; .*out_of`}},
	"checker scores out of 1, as stated": {files{
		"checker":      shell + "cmp -s - $2 || exit 43; echo 1 > $3score.txt; exit 42",
		"problem.toml": doubleInput + "[checker]\nout_of = 1",
	}, nil},
	"checker reads 0": {files{"checker": shell + "read got < $2; read want < $3; [ \"${got:-0}\" = $want ]"},
		[]string{`error checker-accepts-empty checker: .*on tests/0`}},
	"junk crashes checker": {files{"checker": shell + "grep -q junk $2 && kill -SEGV $$\n" + fairChecker},
		[]string{`error checker-fails checker: given junk`}},
	"index crashes checker": {files{"checker": shell + "grep -q 00000 $2 && kill -SEGV $$\n" + fairChecker},
		[]string{`warning checker-fails checker: given numbers out of range`}},
	"interactor accepts all": {files{"interactor": shell + "cat $1; read got; exit 0"},
		[]string{`error checker-accepts-empty interactor: .*prints nothing`,
			`error checker-accepts-junk interactor: `}},
	"interactor rejects all": {files{"interactor": shell + "cat $1; read got; exit 1"},
		[]string{`error checker-rejects-reference interactor: `}},

	"bound is not reached": {files{"tests/9.in": "8\n"},
		[]string{`warning bound-unreached problem.toml:3: .*n at its greatest, 9`}},
	"group's bound is missed": {files{"problem.toml": twoGroups, "tests/4.in": "2\n"},
		[]string{`warning bound-unreached problem.toml:6: .*group small.*greatest, 4`}},
	"tests are duplicates": {files{"tests/again.in": "4\r\n"},
		[]string{`warning duplicate-tests tests/again.in: tests/4 and tests/again`}},
	"groups share a copy": {files{
		"problem.toml":  strings.Replace(twoGroups, `"tests/*"`, `"tests/9", "tests/copy"`, 1),
		"tests/copy.in": "4\n",
	}, nil},
	"answers are all alike": {files{"reference": shell + "echo 6"},
		[]string{`warning lopsided-answers .*100% of them are "6".*pass 3 of 3 tests`}},
	"cases are lopsided": {files{
		"samples/1.ans": "",
		"reference":     shell + "read n; for i in $(seq 40); do echo Case $i: NO; done; echo Case 41: $n",
	},
		[]string{`warning lopsided-answers .*97% of them are "NO"`}},

	"limit is near a right solution": {files{
		"problem.toml":     doubleInput + "[limits]\ntime = \"400ms\"",
		"solutions/AC/a.c": spins(210),
	},
		[]string{
			`warning time-limit-close problem.toml:6: .*slowest right.*a.c takes 2\d\dms on tests/9; a time limit of [56]00ms`,
		}},
	"limit is near a slow solution": {files{
		"problem.toml":      doubleInput + "[limits]\ntime = \"200ms\"",
		"solutions/TLE/a.c": spins(210),
	},
		[]string{
			`warning time-limit-close problem.toml:6: .*fastest slow.*a.c takes 2\d\dms on tests/9; a time limit of \d+ms`,
		}},
	"no limit suits": {files{
		"problem.toml":      doubleInput + "[limits]\ntime = \"400ms\"",
		"solutions/AC/a.c":  spins(210),
		"solutions/TLE/b.c": spins(410),
	},
		[]string{`slowest right.*no limit suits`, `fastest slow.*no limit suits`}},
}

// slowFaults compute for a second or more, and each has a quicker one like it.
var slowFaults = []string{"brute force is slow on some", "limit is near a slow solution", "no limit suits"}

func TestVerifyFindsEachFault(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	matches := func(got, want string) bool { return regexp.MustCompile("(?s)" + want).MatchString(got) }
	for name, c := range brokenProblems {
		t.Run(name, func(t *testing.T) {
			if slices.Contains(slowFaults, name) {
				onlyInCI(t)
			}
			t.Parallel()
			if strings.Contains(fmt.Sprint(c.changes), ".c:") {
				need(t, "c")
			}
			dir := doubleWorkspace(t, c.changes)
			// The second time, what was stored must say the same.
			times := 1
			if inCI() || strings.HasSuffix(name, "are missed") {
				times = 2
			}
			for range times {
				var got []string
				for _, f := range verifyIn(t, dir).Problems[0].Findings {
					place := strings.TrimPrefix(f.File, "problems/double/")
					if f.Line > 0 {
						place += fmt.Sprint(":", f.Line)
					}
					got = append(got, fmt.Sprintf("%s %s %s: %s; %s", f.Level, f.Kind, place, f.Message, f.Hint))
					if f.Hint == "" {
						t.Errorf("%s has no hint", f.Kind)
					}
				}
				if !slices.EqualFunc(got, c.want, matches) {
					t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
				}
			}
		})
	}
}

func TestPartialScoreKillsAMutant(t *testing.T) {
	t.Parallel()
	need(t, "auto", "go")
	dir := doubleWorkspace(t, files{"reference": "",
		"reference.go": "package main\nimport \"os\"\nfunc main() { in := []byte{0}; os.Stdin.Read(in); in[0]++; os.Stdout.Write(in) }",
		"problem.toml": "", "samples/1.ans": "4",
		"checker": shell + "read got; read want < $2; [ \"$got\" = $want ] || echo 0.5 > $3score_multiplier.txt; [ ${#got} = 1 ] || exit 43; exit 42"})
	m := verifyIn(t, dir, "--mutants", "--for", "100ms").Problems[0].Mutants
	if m == nil || m.Killed == 0 ||
		slices.ContainsFunc(m.Survivors, func(s verify.Survivor) bool { return strings.Contains(s.After, "in[0]--") }) {
		t.Errorf("got %+v", m)
	}
}
