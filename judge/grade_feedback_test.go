package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readFolder(t *testing.T, dir string) files {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	found := files{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		found[entry.Name()] = string(data)
	}
	return found
}

// Each program passes the sample, and tries to give a hidden input away by one
// channel. If feedback is the same whatever is hidden, no channel works.
func TestFeedbackDoesNotDependOnWhatIsHidden(t *testing.T) {
	t.Parallel()
	const onHidden = shell + "read word n; [ $word = open ] && { echo yes; exit; }\n"
	canaries := map[string]string{
		"output":    onHidden + "echo $word",
		"stderr":    onHidden + "echo $word >&2; exit 1",
		"exception": onHidden + `printf 'Exception in thread "main" Leak: %s\n' $word >&2; echo no`,
		"status":    onHidden + "exit $n",
		"signal":    onHidden + "kill -$n $$",
		"memory":    onHidden + `x=$(head -c ${n}00000 /dev/zero | tr '\0' x); echo yes`,
		"time":      onHidden + "i=0; while [ $i -lt ${n}000 ]; do i=$((i + 1)); done; echo yes",
		"length":    onHidden + "seq ${n}00",
		"breaker":   onHidden + "echo break",
		// This one fails the sample at length, so it is run on it again after the rest.
		"carrier": shell + "read word n; for f in note /tmp/note; do cat $f; [ $word = open ] || echo $word > $f; done 2>/dev/null; seq 2000",
	}
	feedback := func(secret, n string) files {
		workspace := files{
			"problems/p/problem.toml":  "[[groups]]\nname = 'main'\nscore = 100\n",
			"problems/p/samples/1.in":  "open 0\n",
			"problems/p/samples/1.ans": "yes\n",
			"problems/p/checker": shell + `read got < $2; [ "$got" = yes ] && { echo ok $(cat $1 $3) >&2; exit 0; }
				cat $1 $2 $3 | head -3 >&2; [ "$got" = break ] && exit 3; exit 1`,
			"problems/p/tests/main/" + secret + ".in":  secret + " " + n + "\n",
			"problems/p/tests/main/" + secret + ".ans": secret + "-answer\n",
		}
		for name, program := range canaries {
			workspace["solutions/"+name+"/p"] = program
		}
		dir := workspace.writeTo(t, publicDir(t))
		r := finish(t, judgeCommand(t, dir, "grade", "--all-tests", "--time-limit", "10s", "--feedback", "out",
			"--format", "json")).report(t, 2)
		if got := verdictsOf(r); got != "JE WA WA WA AC WA RE RE RE AC" {
			t.Fatalf("the canaries got %s: %+v", got, r)
		}
		if !strings.Contains(r.Results[5].Message, secret) {
			t.Errorf("the teacher should see the secret: %+v", r.Results[5])
		}
		return readFolder(t, filepath.Join(dir, "out"))
	}
	need(t, "auto")
	first, second := feedback("albatross", "6"), feedback("kingfisher", "11")
	for name := range canaries {
		file := first[name+".txt"]
		if file == "" || file != second[name+".txt"] {
			t.Errorf("%s shows in its feedback:\n%s\n%s", name, file, second[name+".txt"])
		}
	}
	for name, want := range map[string]string{
		"output.txt":  "Group main: wrong answer, score 0 of 100\n\nTest 1 (sample): accepted\nTest 2 (hidden): wrong answer\n",
		"breaker.txt": "Total so far: 0 of 100, with 1 problem still to be judged\n",
		"carrier.txt": "Your output:\n    1\n    2\n",
	} {
		if !strings.Contains(first[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, first[name])
		}
	}
	if !strings.Contains(first["carrier.txt"], "    1999\n    2000\n") {
		t.Error("the output on a sample is not whole")
	}
}

func TestFeedbackShowsNoOtherStudentAndNoFileOfTheProblem(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c")
	const broken = "int main(void) { return missing; }\n"
	dir := sumWorkspace(t, files{
		"problems/sum/tests/1.in":     "1 2 albatross\n",
		"solutions/bob/bob_sum.c":     broken,
		"solutions/carol/carol_sum.c": broken,
	})
	includesTest := `#include "` + dir + `/problems/sum/tests/1.in"` + "\nint main(void) {}\n"
	files{"solutions/dave/sum.c": includesTest}.writeTo(t, dir)
	gradeIn(t, dir, "-p", "sum", "--feedback", "out")
	names := []string{"alice", "bob", "carol", "dave"}
	feedback := readFolder(t, filepath.Join(dir, "out"))
	for _, name := range names {
		for _, word := range append(names, "albatross") {
			if file := feedback[name+".txt"]; strings.Contains(file, word) != (word == name) {
				t.Errorf("%q in the feedback for %s:\n%s", word, name, file)
			}
		}
	}
	if !strings.Contains(feedback["carol.txt"], "carol_sum.c:1:") {
		t.Errorf("there is no compiler's message:\n%s", feedback["carol.txt"])
	}
}

func TestFeedbackReplacesOnlyTheJudgesOwnFiles(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := sumWorkspace(t, files{
		"solutions/bob/sum":   addsInSh,
		"solutions/carol/sum": addsInSh,
		"out/notes.txt":       "mine",
		"kept":                "mine",
	})
	out := filepath.Join(dir, "out")
	gradeIn(t, dir, "--feedback", "out")

	// Bob leaves, Alice gets a namesake, Carol's file is edited, and Dave's name is a link.
	edited := readFolder(t, out)["carol.txt"] + "Well done.\n"
	files{
		"solutions/alice!/sum": shell,
		"solutions/dave/sum":   addsInSh,
		"out/carol.txt":        edited,
		"out/dave.txt":         "-> ../kept",
	}.writeTo(t, dir)
	if err := os.RemoveAll(filepath.Join(dir, "solutions/bob")); err != nil {
		t.Fatal(err)
	}
	end := finish(t, judgeCommand(t, dir, "grade", "--feedback", "out"))
	if end.status != 2 || !strings.Contains(end.stderr, "another folder:\nout/carol.txt\nout/dave.txt\n") ||
		!strings.Contains(end.stderr, "not in this batch by that name: alice.txt, bob.txt") {
		t.Errorf("exit status %d:\n%s", end.status, end.stderr)
	}
	got := readFolder(t, out)
	if got["notes.txt"] != "mine" || got["dave.txt"] != "mine" || got["carol.txt"] != edited {
		t.Errorf("a file of the teacher's was changed: %q", got)
	}
	names := slices.Sorted(maps.Keys(got))
	if len(names) != 7 || !strings.HasPrefix(names[2], "alice.") || !slices.Contains(names, "bob.txt") {
		t.Errorf("got %q, want a file with a suffix for each Alice, and the earlier ones kept", names)
	}
}
