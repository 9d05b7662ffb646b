//go:build linux

package runner

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// countUp has the program repeat 1, 2 and 3, a pass for each. It counts the passes in
// a folder of its own, and checks that each is given the input that it asked for.
const countUp = `
mkdir -p "$3"state; echo x >> "$3"state/passes; pass=$(wc -l < "$3"state/passes)
test ! -e "$3"nextpass.in && grep -q "say $pass" "$1" && test "$(cat "$2")" = ans || exit 1
read said
test "$said" = $pass || { echo "said $said" >> "$3"judgemessage.txt; exit 43; }
echo "pass $pass is right" >> "$3"judgemessage.txt
case $pass in
1) echo "$4 say 2" > "$3"nextpass.in;;
2) echo "$5 say 3" > "$3"nextpass.in;;
3) echo 7 > "$3"score.txt;;
esac
exit 42`

func TestPasses(t *testing.T) {
	for _, c := range []struct {
		passes        int
		second, third string // what the program is told to do first
		want          string
	}{
		{3, "", "", "AC 7/0"},
		{9, "", "", "AC 7/0"},
		{2, "", "", "JE pass 2: the checker check.sh asked for more passes than the problem allows"},
		{0, "", "", "JE the checker check.sh asked for another pass, but the problem's type is not multi-pass"},
		{3, "", "say 5", "WA pass 3: said 5"},
		{3, "exit 4", "", "RE pass 2: exit status 4"},
		{3, "touch 40", "", "MLE pass 2: "},
		{3, "touch 20 spin 200", "touch 20 spin 200", "AC 7/0"},
	} {
		job, test := puppet(t, 350*time.Millisecond), script("say 1", "ans")
		job.Checker = shellChecker(t, ICPC, countUp)
		job.Passes = c.passes
		test.CheckerArgs = []string{c.second, c.third}
		if got := summary(job.Run(t.Context(), pool, test)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPassesReportTheirHighestFiguresAndAllThatWasSaid(t *testing.T) {
	job, test := puppet(t, 5*time.Second), script("say 1", "ans")
	job.Checker = shellChecker(t, ICPC, countUp)
	job.Passes = 3
	job.Dialogue = true
	test.CheckerArgs = []string{"touch 20 spin 50", "ask 0"}
	result := judge(t, job, pool, test, AC, "")
	const want = "< say 1\n> 1\n---\n< touch 20 spin 50 say 2\n> 2\n---\n< ask 0 say 3\n> 3\n"
	if result.Memory < 20*mib || result.Time < 45*time.Millisecond || result.Dialogue != want {
		t.Errorf("got %+v", result)
	}
}

func TestAProgramRemembersNothingBetweenPasses(t *testing.T) {
	job := Job{
		Program: shell(t, `cat note ../work/out/* 2> /dev/null; echo remembered > note; echo end`),
		Limits:  roomy,
		Passes:  2,
	}
	job.Checker = shellChecker(t, ICPC,
		`test "$(cat)" = end || exit 43; test -e "$3"secret || echo hidden | tee "$3"secret > "$3"nextpass.in; exit 42`)
	judge(t, job, pool, Test{}, AC, "")
}

func TestRejectingAndAskingForAPassIsAFault(t *testing.T) {
	job := Job{
		Program: shell(t, `true`),
		Limits:  roomy,
		Passes:  2,
		Checker: shellChecker(t, ICPC, `: > "$3"nextpass.in; exit 43`),
	}
	_, err := job.Run(t.Context(), pool, Test{})
	if !errors.Is(err, ErrChecker) || !strings.Contains(err.Error(), "rejected the output, yet asked") {
		t.Errorf("got %v", err)
	}
}

// The second pass ends a little over the limit at its first attempt, and is timed again.
func TestARetimedPassStartsFromTheSameFeedback(t *testing.T) {
	const interactor = `echo x >> "$3"passes; pass=$(wc -l < "$3"passes)
cat "$1"; read said; test "$said" = $pass || exit 43
test $pass = 2 || echo 'spin 420 say 2 exit 0' > "$3"nextpass.in; exit 42`
	job := puppet(t, 400*time.Millisecond)
	job.Interactor = shellChecker(t, ICPC, interactor)
	job.Passes = 2
	if result := judge(t, job, pool, script("say 1 exit 0\n", ""), TLE, "pass 2: "); !result.Retimed {
		t.Errorf("not retimed: %+v", result)
	}
	job.Limits.Time = 5 * time.Second
	job.Dialogue = true
	const want = "< say 1 exit 0\n> 1\n---\n< spin 420 say 2 exit 0\n> 2\n"
	if result := judge(t, job, pool, script("say 1 exit 0\n", ""), AC, ""); result.Dialogue != want {
		t.Errorf("got %q", result.Dialogue)
	}
}
