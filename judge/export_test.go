package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cairn/judge/internal/userfile"
)

// prints returns a contestant's program for the problem double, which prints the
// shell's word for each input n.
func prints(word string) string { return shell + "read n; printf '%b' \"" + word + "\"\n" }

const (
	twice = `$((2 * n))\n`
	// These are right but for one input.
	wrongOnSample = `$((2 * n + (n == 3)))\n`
	wrongOnFour   = `$((2 * n + (n == 4)))\n`
	wrongOnNine   = `$((2 * n + (n == 9)))\n`

	// Checkers read the output into got, and act on what it says.
	testlibJudgement = `case $got in
$want) exit 0;;
crash) kill -SEGV $$;;
fail) echo FAIL the answer is wrong >&2; exit 3;;
odd) exit $((40 + 2));;
throw) printf 'Traceback (most recent call last):\n  File "c.py"\n' >&2; exit 1;;
quote) printf 'wrong answer got\nTraceback (most recent call last):\n  File "c.py"\n' >&2; exit 1;;
format) exit 2;;
parse) echo "$2: line 1: syntax error" >&2; exit 1;;
typo) echo "$0: 9: Syntax error: word unexpected" >&2; exit 2;;
`
	testlibScores = `points) echo points 5 of 20 >&2; exit 7;;
full) echo points 20 >&2; exit 7;;
none) echo points 0 >&2; exit 7;;
over) echo points 21 >&2; exit 7;;
percent) echo 'partially correct (40) so far' >&2; exit 40;;
`
	testlibEnd     = "esac\necho wrong answer >&2; exit 1\n"
	testlibChecker = shell + "read got < $2; read want < $3\n" + testlibJudgement
	icpcJudgement  = `case $got$4 in
${want}strict) exit 42;;
odd*) exit 0;;
`
	icpcScores = `points*) echo 5 > $3score.txt; exit 42;;
over*) echo 21 > $3score.txt; exit 42;;
none*) echo 5 > $3score.txt; exit 43;;
`
	icpcEnd   = "esac\nexit 43\n"
	talks     = shell + "read n < $1; echo $n; read got; want=$((2 * n))\n"
	sharedOut = "[[groups]]\nname = \"small\"\nscore = 30\ntests = [\"tests/0\", \"tests/4\"]\n" +
		"[[groups]]\nname = \"all\"\nscore = 70\nmode = \"share\"\ntests = [\"tests/*\"]\n"

	cChecker = `#include <stdio.h>
#include "status.h"
int main(int argc, char **argv) { int got, want; fscanf(fopen(argv[2], "r"), "%d", &want); return scanf("%d", &got) == 1 && got == want ? YES : NO; }`
	cDoubles = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }"
)

func says(words ...string) (programs []string) {
	for _, word := range words {
		programs = append(programs, prints(word))
	}
	return programs
}

// resultsOn grades the contestants of dir on a problem, as "AC:100 WA:30".
func resultsOn(t *testing.T, dir string, programs []string, status int) string {
	t.Helper()
	for i, program := range programs {
		files{fmt.Sprintf("solutions/c%02d/double", i): program}.writeTo(t, dir)
	}
	var results []string
	for _, r := range finish(t, judgeCommand(t, dir, "grade", "--format", "json")).report(t, status).Results {
		results = append(results, fmt.Sprintf("%s:%.4g", r.Verdict, r.Score))
	}
	return strings.Join(results, " ")
}

func exportIn(t *testing.T, dir string, args ...string) ending {
	t.Helper()
	e := finish(t, judgeCommand(t, dir, append([]string{"export"}, args...)...))
	if e.status != 0 {
		t.Fatalf("export: exit status %d\n%s", e.status, e.stderr)
	}
	return e
}

func TestExportGradesAsItsSource(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c")
	for _, c := range []struct {
		name, needs string
		quick       bool // it runs outside CI too, where few can, as most packages take a second to build
		problem     files
		programs    []string
		want        string
		exported    string // if the format forces a difference
	}{
		{
			name:  "tokens",
			quick: true,
			problem: files{
				"reference":      "",
				"solutions/AC/a": prints(`n$n`),
				"samples/1.ans":  "n3",
				"tests/0.ans":    "n0",
				"tests/4.ans":    "n4",
				"tests/9.ans":    "n9",
			},
			programs: append(says(` n$n \n\n`, `N$n`), shell+"exit 1\n"),
			want:     "AC:100 WA:0 RE:0",
		},
		{name: "exact", problem: files{"problem.toml": doubleInput + "[checker]\ncompare = \"exact\"\n"},
			programs: says(twice, `$((2 * n))`, twice+`\n`), want: "AC:100 WA:0 WA:0"},
		{name: "lines", problem: files{"problem.toml": doubleInput + "[checker]\ncompare = \"lines\"\n"},
			programs: says(`$((2 * n)) \r\n\n`, " "+twice, `\n`+twice), want: "AC:100 WA:0 WA:0"},
		{name: "floats", problem: files{"problem.toml": doubleInput + "[checker]\nabsolute = 0.01\n"},
			programs: says(`$((2 * n)).009`, `$((2 * n)).011`), want: "AC:100 WA:0"},
		{name: "limits", problem: files{"problem.toml": doubleInput + "[limits]\ntime = \"150ms\"\noutput = \"1MB\"\n"},
			programs: []string{shell + "while :; do :; done\n", shell + "printf '%2000000s' ''\n"},
			want:     "TLE:0 OLE:0"},
		{name: "a total", problem: files{"problem.toml": doubleInput + "[scoring]\ntotal = 20\n"},
			programs: says(twice, wrongOnSample, wrongOnNine), want: "AC:20 WA:0 WA:0"},
		{name: "shares", problem: files{"problem.toml": doubleInput + "[scoring]\nmode = \"share\"\ntotal = 20\n"},
			programs: says(twice, wrongOnSample, wrongOnNine), want: "AC:20 WA:15 WA:15"},
		{name: "groups", quick: true, problem: files{"problem.toml": doubleInput + sharedOut},
			programs: says(twice, wrongOnSample, wrongOnFour, wrongOnNine), want: "AC:100 WA:100 WA:46.67 WA:76.67"},
		{name: "dependencies",
			problem:  files{"problem.toml": doubleInput + sharedOut + "needs = [\"samples\", \"small\"]\n"},
			programs: says(twice, wrongOnSample, wrongOnFour, wrongOnNine), want: "AC:100 WA:30 WA:0 WA:76.67"},
		{name: "a lone group that needs the samples", problem: files{"problem.toml": doubleInput +
			"[[groups]]\nname = \"secret\"\nscore = 90\nmode = \"share\"\n" +
			"tests = [\"tests/*\"]\nneeds = [\"samples\"]\n"},
			programs: says(twice, wrongOnSample, wrongOnNine), want: "AC:90 WA:0 WA:60"},

		{name: "testlib checker", quick: true, problem: files{"checker": testlibChecker + testlibEnd},
			programs: says(twice, wrongOnNine, "format", "quote", "crash", "fail", "odd", "throw", "parse", "typo"),
			want:     "AC:100 WA:0 WA:0 WA:0 JE:0 JE:0 JE:0 JE:0 WA:0 JE:0"},
		{
			name: "testlib scores",
			problem: files{
				"checker":      testlibChecker + testlibScores + testlibEnd,
				"problem.toml": doubleInput + "[checker]\nout_of = 20\n" + sharedOut,
			},
			programs: append(says(twice, "full", "none", "over", "points"),
				shell+"read n; [ $n = 9 ] && echo percent || echo $((2 * n))\n"),
			want:     "AC:100 AC:100 WA:0 JE:0 WA:25 WA:86",
			exported: "AC:100 AC:100 WA:0 JE:0 WA:25 AC:86",
		},
		{
			name: "scores that the source does not show",
			problem: files{
				"checker": shell + "cmp -s $2 $3 && exit; cat $2 >&2; echo poi''nts 0.25 >&2; exit $((3 + 4))\n",
			},
			programs: says(twice, wrongOnNine, `points 1\n`, `points 0\npoints 0.25\n`),
			want:     "AC:100 WA:25 WA:25 WA:25",
			exported: "AC:100 AC:25 AC:25 AC:25",
		},
		{name: "scores in a group that is needed",
			problem: files{"checker": testlibChecker + testlibScores + testlibEnd,
				"problem.toml": doubleInput + "[checker]\nout_of = 20\n" + sharedOut + "needs = [\"small\"]\n"},
			programs: says(twice, "points", wrongOnNine), want: "AC:100 WA:7.5 WA:76.67"},
		{name: "checker that repeats the output",
			problem:  files{"checker": shell + "cmp -s $2 $3 && exit; cat $2 >&2; exit 1\n"},
			programs: says(twice, "partially correct (1)", "Terminating due to java.lang"), want: "AC:100 WA:0 WA:0"},
		{name: "interactor that repeats the output",
			problem:  files{"interactor": talks + "[ \"$got\" = $want ] && exit; echo $got >&2; exit 1\n"},
			programs: says(twice, `partially correct (1)\n`, `Terminating due to java.lang\n`),
			want:     "AC:100 WA:0 WA:0"},
		{name: "CMS checker", problem: files{"problem.toml": doubleInput + "[checker]\nconvention = \"cms\"\n",
			"checker": shell + "case $(cat $3) in $(cat $2)) echo 1.0;; half) echo 0.5;; odd) exit 1;; *) echo 0.0;; esac\n"},
			programs: says(twice, wrongOnNine, "half", "odd"), want: "AC:100 WA:0 WA:50 JE:0",
			exported: "AC:100 WA:0 AC:50 JE:0"},
		{
			name: "ICPC checker with arguments",
			problem: files{
				"checker":      shell + "read got; read want < $2\n" + icpcJudgement + icpcEnd,
				"problem.toml": doubleInput + "[checker]\nargs = [\"strict\"]\n",
			},
			programs: says(twice, wrongOnNine, "odd"),
			want:     "AC:100 WA:0 JE:0",
		},
		{
			name: "ICPC scores",
			problem: files{
				"checker":      shell + "read got; read want < $2\n" + icpcJudgement + icpcScores + icpcEnd,
				"problem.toml": doubleInput + "[checker]\nargs = [\"strict\"]\nout_of = 20\n",
			},
			programs: says(twice, "points", "none", "over"),
			want:     "AC:100 AC:25 WA:0 JE:0",
		},
		{
			name: "C with a header",
			problem: files{
				"checker.c":    cChecker,
				"status.h":     "enum { YES = 42, NO = 43 };\n",
				"problem.toml": doubleInput + "[checker]\nconvention = \"icpc\"\n",
			},
			programs: says(twice, wrongOnNine),
			want:     "AC:100 WA:0",
		},
		{
			name:  "Python of several files",
			needs: "python",
			problem: files{
				"checker/main.py":     "import sys\nfrom lib import same\nsys.exit(0 if same.numbers(*sys.argv[2:]) else 1)\n",
				"checker/lib/same.py": "def numbers(a, b): return int(open(a).read()) == int(open(b).read())\n",
			},
			programs: says(twice, wrongOnNine, "junk"),
			want:     "AC:100 WA:0 JE:0",
		},
		{name: "Go", needs: "go", problem: files{"checker.go": `package main
import "os"
func main() { got, _ := os.ReadFile(os.Args[2]); want, _ := os.ReadFile(os.Args[3]); if got[len(want)-1] != '\n' || string(got) != string(want) { os.Exit(1) } }`},
			programs: says(twice, wrongOnNine, ""), want: "AC:100 WA:0 JE:0"},

		{name: "testlib interactor", problem: files{"interactor": talks + testlibJudgement + testlibEnd},
			programs: append(says(twice, wrongOnNine, `fail\n`), prints(twice)+"exit 1\n",
				prints(`wrong\n`)+"while :; do :; done\n"),
			want: "AC:100 WA:0 JE:0 RE:0 WA:0"},
		{
			name: "ICPC interactor with groups",
			problem: files{
				"interactor":   talks + "[ \"$got\" = $want ] && exit 42; exit 43\n",
				"problem.toml": doubleInput + sharedOut,
			},
			programs: says(twice, wrongOnNine),
			want:     "AC:100 WA:76.67",
		},
		{
			name: "interactor and checker",
			problem: files{
				"interactor": talks + "[ -n \"$got\" ] || exit 1; echo $got > $2\n",
				"checker":    testlibChecker + testlibEnd,
			},
			programs: says(twice, wrongOnNine, "", `fail\n`),
			want:     "AC:100 WA:0 WA:0 JE:0",
		},
		{
			name: "interactor and ICPC checker",
			problem: files{
				"interactor": talks + "echo $got > $2\n",
				"checker":    shell + "read got; read want < $2; [ \"$got\" = $want ] && exit 42; exit 43\n",
			},
			programs: says(twice, wrongOnNine),
			want:     "AC:100 WA:0",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !c.quick {
				onlyInCI(t)
			}
			t.Parallel()
			need(t, strings.Fields(c.needs)...)
			problem := files{"statement.md": "Double a number.\n"}
			maps.Copy(problem, c.problem)
			source := doubleWorkspace(t, problem)
			status := 0
			if strings.Contains(c.want, "JE") {
				status = 2
			}
			if got := resultsOn(t, source, c.programs, status); got != c.want {
				t.Fatalf("the source gives %s, want %s", got, c.want)
			}
			trip := func(from, name string, args ...string) (target, warnings string) {
				target = publicDir(t)
				e := exportIn(t, from, append(args, "double", "-o", filepath.Join(target, "problems", name))...)
				got, want := resultsOn(t, target, c.programs, status), cmp.Or(c.exported, c.want)
				if len(args) > 0 { // legacy accepts any score above 0
					scored := regexp.MustCompile(`WA(:[1-9])`)
					got, want = scored.ReplaceAllString(got, "AC$1"), scored.ReplaceAllString(want, "AC$1")
				}
				if got != want {
					t.Errorf("%s %s gives %s, want %s", name, args, got, want)
				}
				return target, e.stderr
			}
			target, warnings := trip(source, "double.zip")
			if c.exported != "" && !strings.Contains(warnings, "in the package it is AC") {
				t.Errorf("the warnings are %q", warnings)
			}
			trip(source, "double", "--to", "legacy")
			if c.name == "testlib scores" { // one adapter then runs another
				trip(target, "double")
			}
		})
	}
}

// BAPCtools gives every output validator the default one's flags. To testlib, a fourth
// argument names a report, and a fifth is an error.
func TestExportedAdapterIgnoresOtherFlags(t *testing.T) {
	t.Parallel()
	onlyInCI(t)
	need(t, "auto", "c")
	dir := doubleWorkspace(t, files{
		"statement.md": "Double a number.\n", "checker": shell + "[ $# = 3 ] || exit 3; cmp -s $2 $3\n",
	})
	exportIn(t, dir, "double", "-o", "package")
	validator := filepath.Join(dir, "package/output_validator")
	sample := filepath.Join(dir, "package/data/sample/1")
	run := exec.Command("sh", "-c", `./build && ./run "$0.in" "$0.ans" "$1" case_sensitive --scored -- x < "$0.ans"`,
		sample, t.TempDir())
	run.Dir = validator
	if e := finish(t, run); e.status != 42 {
		t.Errorf("exit status %d\n%s", e.status, e.stderr)
	}
}

func TestExportOfNewProblemVerifies(t *testing.T) {
	t.Parallel()
	onlyInCI(t)
	need(t, "auto", "go", "c", "cpp")
	dir := t.TempDir()
	finish(t, judgeCommand(t, dir, "new", "guess", "--interactor", "--checker", "--groups", "--validator"))
	exportIn(t, dir, "guess", "-o", "guess.zip")
	if p := verifyClean(t, dir, "guess.zip"); len(p.Solutions) != 3 {
		t.Errorf("the package has the solutions %v", p.Solutions)
	}
}

// Each label here promises less than the format's folder for it would.
func TestExportKeepsLabels(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c")
	changed := func(c string) string { return strings.Replace(cDoubles, "printf(", c+"; printf(", 1) }
	dir := doubleWorkspace(t, files{
		"statement.md": "Double a number.\n", "problem.toml": "[limits]\noutput = \"1MB\"\n" + sharedOut,
		"validator": shell + "read n; [ $n -le 9 ]\n",
		"reference": "", "reference.c": cDoubles,
		"solutions/WA/then crashes.c": changed("if (n == 9) return 1; n += n == 4"),
		"solutions/RE/小明.c":           changed("if (n == 4) return 1; n += n == 9"),
		"solutions/OLE/小红.c":          changed(`while (n == 9) puts("more")`),
		"solutions/76.67/a.c":         changed("n += n == 9"),
		"solutions/partial/a.c":       changed("n += n == 4"),
		"solutions/AC/parts/main.c":   strings.Replace(cDoubles, "int main", "#include \"more.h\"\nint main", 1),
		"solutions/AC/parts/more.h":   "\n",
	})
	for _, kind := range []string{"scoring", "pass-fail"} {
		exportIn(t, dir, "double", "-o", "package", "--type", kind)
		if p := verifyClean(t, dir, "./package"); len(p.Solutions) != 7 {
			t.Errorf("the %s package has the solutions %v", kind, p.Solutions)
		}
	}
}

func TestExportNamesSubmissionsSoThatTheyRun(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := doubleWorkspace(t, files{
		"statement.md":            "Double a number.\n",
		"solutions/AC/heapq.py":   "import heapq\n",
		"solutions/AC/quick.java": "package a.b;\nclass Reader { void read() {} }\npublic class Solver { static class In {} public static void main(String[] args) {} }",
	})
	// With no factors, the solutions need not be tried.
	files{
		"config.toml": "[languages.java]\ntime_factor = 1\nmemory_factor = 1\n[languages.python]\ntime_factor = 1\nmemory_factor = 1\n",
	}.writeTo(t, dir)
	exportIn(t, dir, "double", "-o", "package")
	settings, _ := os.ReadFile(filepath.Join(dir, "package/submissions/submissions.yaml"))
	if !userfile.Exists(filepath.Join(dir, "package/submissions/accepted/heapq_solution.py")) ||
		!userfile.Exists(filepath.Join(dir, "package/submissions/accepted/quick/Solver.java")) ||
		!bytes.Contains(settings, []byte("accepted/quick:\n  language: java\n  entrypoint: a.b.Solver\n")) {
		t.Errorf("submissions.yaml has:\n%s", settings)
	}
}

// On other systems, nothing lends the script a compiled library.
func TestExportedGoBuildsElsewhere(t *testing.T) {
	t.Parallel()
	need(t, "auto", "go")
	dir := doubleWorkspace(t, files{"statement.md": "Double a number.\n",
		"validator.go": "package main\nimport \"os\"\nfunc main() { var b [1]byte; os.Stdin.Read(b[:]); if b[0] != '1' { os.Exit(1) } }\n"})
	exportIn(t, dir, "double", "-o", "package")
	validator := filepath.Join(dir, "package/input_validators/validator")
	cache, _ := exec.Command("go", "env", "GOCACHE").Output()
	build := exec.Command(filepath.Join(validator, "build"))
	build.Env = append(build.Environ(), "GOCACHE="+strings.TrimSpace(string(cache)))
	if finish(t, build).status != 0 {
		t.Fatal("the build script failed")
	}
	for input, want := range map[string]int{"1\n": 42, "2\n": 43} {
		run := exec.Command(filepath.Join(validator, "run"))
		run.Stdin = strings.NewReader(input)
		if finish(t, run).status != want {
			t.Errorf("the exit status for %q is %d, want %d", input, run.ProcessState.ExitCode(), want)
		}
	}
}
