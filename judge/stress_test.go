package main

import (
	"encoding/json"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/stress"
	"cairn/problems"
	"cairn/runner"
)

// finding decodes the output of a stress command that must have found an input.
func (e ending) finding(t *testing.T, status int) (r stress.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(e.stdout), &r); err != nil || e.status != status || !r.Found {
		t.Fatalf("exit status %d, want %d and a finding (%v)\n%s%s", e.status, status, err, e.stdout, e.stderr)
	}
	return r
}

// casesIn counts the cases in an input of a bundled problem.
func casesIn(id, input string) int {
	lines := strings.Count(input, "\n")
	switch id {
	case "bash-game", "bounded-nim", "nim", "misere-nim":
		count, _ := strconv.Atoi(strings.Fields(input)[0])
		return count
	case "pile-spreading", "mixed-piles":
		return (lines - 1) / 2
	case "wythoff-moves":
		return lines - 1
	}
	return lines
}

func TestBundledWrongAnswersShrinkToTheFewestCases(t *testing.T) {
	t.Parallel()
	dir, all := bundle(t)
	for _, p := range all {
		sources, _ := fs.Glob(problems.Files, p.ID+"/solutions/WA/*")
		for _, source := range sources {
			t.Run(source, func(t *testing.T) {
				if p.ID != quickProblem || path.Ext(source) != ".c" {
					onlyInCI(t)
				}
				t.Parallel()
				need(t, config.Default().Languages.ForFile(source).ID)
				r := finish(t, judgeCommand(t, dir, "stress", "-p", p.ID, filepath.Join("problems", source),
					"--shrink-for", "15s", "--format", "json")).finding(t, 1)
				// These are right on any input with a single case.
				fewest := 1
				if name := path.Base(source); strings.HasPrefix(name, "no_reset.") || name == "one_case.c" {
					fewest = 2
				}
				if r.Verdict != runner.WA || casesIn(p.ID, r.Input) != fewest || r.Expected == r.Got {
					t.Errorf("want a WA on %d cases, got %s on %q", fewest, r.Verdict, r.Input)
				}
				if err := p.Format.Validate(strings.NewReader(r.Input)); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
