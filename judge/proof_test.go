package main

import (
	"fmt"
	"regexp"
	"testing"
)

// Each problem is graded with a right program and a wrong one. It gives their
// results, or else is broken with a message that matches.
func TestJudgingIsProvedBeforeMarking(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	const (
		sound   = "AC:100 WA:0"
		reads   = shell + "read got < $2; read want < $3\n"
		scores  = `[ "$got" = "$want" ] && echo 1.0 || echo 0.0` + "\n"
		numeric = `case $got$want in *[!0-9]*) %s;; esac; [ -n "$got" ] || %[1]s` + "\n"
		word    = `[ "$got" = "$want" ] && echo Correct || echo Wrong` + "\n"
		cms     = "[checker]\nconvention = \"cms\"\n"
	)
	stored := func(changes files) files {
		all := files{"reference": "", "tests/0.ans": "0\n", "tests/4.ans": "8\n", "tests/9.ans": "18\n"}
		for name, content := range changes {
			all[name] = content
		}
		return all
	}
	notes := files{
		"samples/1.ans": "3\n",
		"tests/0.in":    "",
		"tests/0.ans":   "",
		"tests/4.ans":   "4\n",
		"tests/9.ans":   "9\n",
		"checker":       reads + `[ "$got" = $((2 * want)) ]`,
	}
	for name, c := range map[string]struct {
		problem files
		want    string
	}{
		"prints a score": {files{"checker": reads + scores},
			`checker accepts an empty output on samples/1.*"cms"`},
		"prints a score, as told": {files{"checker": reads + scores, "problem.toml": cms}, sound},
		"prints a score, and crashes on junk": {files{
			"checker": reads + fmt.Sprintf(numeric, "kill -SEGV $$") + scores,
		},
			`prints a low score`},
		"prints a score, and rejects junk": {files{"checker": reads + fmt.Sprintf(numeric, "exit 1") + scores},
			`prints a low score`},
		"prints a word, and crashes on junk": {files{
			"checker": reads + fmt.Sprintf(numeric, "kill -SEGV $$") + "echo WA",
		},
			`rejects none of the same form`},
		"prints a word, and rejects junk": {files{"checker": reads + fmt.Sprintf(numeric, "exit 1") + word},
			`rejects none of the same form`},
		"prints a word, and rejects a range": {files{"checker": reads + `[ "$got" -le 99 ] || exit 1; ` + word},
			`rejects none of the same form`},
		"says a word aside, and rejects a range": {files{
			"checker": reads + `[ "$got" -le 99 ] || exit 1; exec >&2; ` + word,
		},
			`rejects none of the same form`},
		"prints a word about one answer": {files{"reference": shell + "echo YES", "samples/1.ans": "",
			"checker": reads + `case $got in ""|*" "*) exit 1;; esac; ` + word}, `rejects none of the same form`},
		"says nothing, and rejects junk": {files{"checker": reads + fmt.Sprintf(numeric, "exit 1") + "true"},
			`rejects none of the same form`},
		"prints a word about words": {files{"reference": shell + "read n; [ $n = 9 ] && echo NO || echo YES",
			"samples/1.ans": "YES\n", "checker": reads + `[ "$got" = YES -o "$got" = NO ] || exit 1; ` + word},
			`rejects none of the same form`},
		"prints half marks for a near miss": {files{"checker": reads + `[ "$got" -le $((want + 1)) ] || exit 1; ` +
			`[ $got -ge $((want - 1)) ] || exit 1; [ $got = $want ] && echo 1.0 || echo 0.5`}, `prints a low score`},
		"allows a near miss": {files{"checker": reads + `echo off by $((got - want)); [ "$got" -le $((want + 15)) ]`},
			sound},
		"accepts junk": {files{"checker": reads + `[ -n "$got" ]`}, `accepts a senseless output`},
		"reads standard input": {files{"checker": shell + `read got; read want < $2; [ "$got" = "$want" ]`},
			`an empty output on every test`},
		"takes two files": {stored(files{"checker": shell + "cmp -s $1 $2"}),
			`only with its files in another order`},
		"shows its usage": {stored(files{"checker": shell + "echo Usage: check OUT ANS >&2; exit 2"}),
			`wants other arguments`},
		"rejects everything": {files{"checker": shell + "exit 1"}, `checker rejects .*reference`},
		"takes the answer first": {stored(files{"tests/9.ans": "18\n9 9\n",
			"checker": reads + `[ "$got" = "$want" ] && ! grep -q junk $3`}), `as if each were the other`},
		"interactor accepts all": {files{"interactor": shell + "cat $1; read got; echo 0 >&2"},
			`interactor accepts an empty output`},
		"interactor prints a score, and crashes on junk": {files{"interactor": shell + "cat $1; read got\n" +
			fmt.Sprintf(numeric, "kill -SEGV $$") + "echo 0 >&2"}, `interactor accepts an output of nothing but`},
		"interactor prints a word, and rejects junk": {files{"interactor": shell + "cat $1; read got\n" +
			fmt.Sprintf(numeric, "exit 1") + "echo Wrong >&2"}, `interactor accepts an output of nothing but`},
		"interactor rejects all": {files{"interactor": shell + "cat $1; read got; exit 1"},
			`interactor rejects .*reference`},

		"an answer is empty": {
			stored(files{"tests/0.ans": "\n", "checker": reads + `[ -z "$want" ] || [ "$got" = "$want" ]`}),
			sound,
		},
		"answers are notes": {stored(notes), sound},
		"anything goes, as told": {files{
			"checker":      shell + "exit 0",
			"problem.toml": "[checker]\nconvention = \"testlib\"\n",
		},
			"AC:100 AC:100"},
		"anything earns a little": {files{
			"checker": reads + `[ "$got" = "$want" ] || { echo points 0.1 >&2; exit 7; }`,
		}, "AC:100 WA:10"},

		"reference contradicts a sample": {files{"samples/1.ans": "7\n"}, `samples/1.ans disagrees with .*reference`},
		"reference fails on a sample": {files{"reference": shell + "read n; [ $n != 3 ] && echo $((2 * n))"},
			`reference .* fails on samples/1`},
		"reference contradicts stored tests": {files{"samples/1.in": "", "samples/1.ans": "", "tests/0.ans": "1\n",
			"tests/4.ans": "9\n"}, `tests/4.ans disagrees with .*reference`},
		"one answer overrules the reference": {files{"samples/1.in": "", "samples/1.ans": "", "tests/0.ans": "0\n",
			"tests/4.ans": "8\n", "reference": shell + "read n; echo $((2 * n + (n == 0)))"}, sound},
		"reference gives no answers": {stored(files{"reference": shell + "echo 1"}), sound},

		"relative tolerance": {files{"problem.toml": "[checker]\nrelative = 1"},
			`problem.toml: the relative tolerance is 1,`},
		"absolute tolerance": {files{"problem.toml": "[checker]\nabsolute = 1e6"},
			`problem.toml: the absolute tolerance is 1e\+06`},
		"small answers": {files{"problem.toml": "[checker]\nabsolute = 0.5", "reference": shell + "read n; echo 0.0$n",
			"samples/1.ans": ""}, `the absolute tolerance is 0.5`},
		"large answers": {files{"problem.toml": "[checker]\nabsolute = 10"}, sound},

		"code page is unknown": {files{"checker": reads + "[ \"$got\" = \"$want\" ] || [ \"$got\" = \"\xc4\xe0\" ]"},
			"AC:100 JE:0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := doubleWorkspace(t, c.problem)
			programs := says(twice, `$((2 * n + 20 * (n == 9)))\n`)
			status, want := 0, c.want
			if !regexp.MustCompile(`^AC:\d+ (AC|WA):`).MatchString(want) {
				status = 2
			}
			if want[:3] != "AC:" {
				want = "JE:0 JE:0"
			}
			if got := resultsOn(t, dir, programs, status); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
			if want == c.want {
				return
			}
			end := finish(t, judgeCommand(t, dir, "run", "double", "solutions/c00/double"))
			if !regexp.MustCompile(c.want).MatchString(end.stderr) {
				t.Errorf("the message is %q, want %q", end.stderr, c.want)
			}
		})
	}
}
