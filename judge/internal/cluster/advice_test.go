package cluster

import (
	"os"
	"testing"
)

func TestWorkersJudgeLenientlyAndForAdvice(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	must(t, os.RemoveAll(r.path("ws/solutions")))
	r.write(files{
		"ws/problems/sum/problem.toml": "[checker]\nany_exit_status = true\n",
		"ws/solutions/ann/sum":         shell + adds + "\nexit 3\n",
		"ws/solutions/bob/sum":         shell + "printf Terms:\n" + adds + "\nexit 3\n",
		"ws/solutions/cy/sum":          shell + "echo Terms?\n" + adds,
	})
	r.worker("one")
	advice := r.grade().report(0, "AC WA WA").Advice
	if len(advice) != 1 || advice[0].Lines[0] != `compare = "contains"` || len(advice[0].Contestants) != 2 {
		t.Errorf("got the advice %+v", advice)
	}
}
