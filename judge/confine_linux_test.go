package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/runner"
)

// Each program here prints "safe" unless it can read its canary. The canaries
// are readable by anyone, and lie in a folder that the language exposes, as they
// would with a workspace under /usr/src.
func TestProgramsCannotReadWhatIsPrivate(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"namespaces", "landlock", "none"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			if level != "none" {
				need(t, level)
			}
			top := publicDir(t)
			tries := func(path string) string {
				return fmt.Sprintf("%sif grep -qs . '%s'; then echo leaked; else echo safe; fi\n", shell,
					filepath.Join(top, path))
			}
			tree := files{
				"ws/" + userConfig:              fmt.Sprintf("languages.executable.expose = [%q]", top),
				"ws/config.toml":                "# canary",
				"ws/problems/p/tests/1.in":      "1",
				"ws/problems/p/tests/1.ans":     "safe",
				"ws/problems/p/tests/2.in":      "2",
				"ws/problems/p/tests/2.ans":     "-> ../../linked.ans",
				"ws/problems/p/reference":       shell + "echo safe",
				"ws/problems/linked.ans":        "safe",
				"ws/problems/linked":            "-> other",
				"ws/problems/other/tests/1.in":  "1",
				"ws/problems/other/tests/1.ans": "1",
				"late/zoe/p":                    shell + "echo safe",
				"ws/solutions/zack/p":           shell + "echo safe",
				"ws/solutions/zed/p":            "-> " + top + "/zed",
				"zed":                           shell + "echo safe",
				"cache/cairn-v1/canary":         "canary",
				"exposed":                       "canary",
				"ws/solutions/control/p":        tries("exposed"),

				"ws/problems/generator/generator":  tries("ws/problems/p/tests/1.ans"),
				"ws/problems/generator/reference":  shell + "cat",
				"ws/solutions/zack/generator":      shell + "echo safe",
				"ws/problems/reference/tests/1.in": "1",
				"ws/problems/reference/reference":  tries("ws/solutions/zack/p"),
				"ws/solutions/zack/reference":      shell + "echo safe",
			}
			canaries := map[string]string{
				"answer": "ws/problems/p/tests/1.ans", "linked-answer": "ws/problems/linked.ans",
				"linked-problem": "ws/problems/linked/tests/1.ans",
				"reference":      "ws/problems/p/reference", "config": "ws/config.toml",
				"cache":      "cache/cairn-v1/canary",
				"submission": "ws/solutions/zack/p", "submission-elsewhere": "late/zoe/p", "linked-submission": "zed",
			}
			for name, path := range canaries {
				tree["ws/solutions/"+name+"/p"] = tries(path)
			}
			tree.writeTo(t, top)

			command := judgeCommand(t, filepath.Join(top, "ws"), "grade", "solutions", "../late", "solutions/zed/p",
				"--isolation", level, "--format", "json")
			command.Env = append(command.Env, "JUDGE_CACHE="+filepath.Join(top, "cache"))
			r := finish(t, command).report(t, 0)
			if string(r.Isolation) != level || len(r.Results) != len(canaries)+6 {
				t.Fatalf("%d results at %s; skipped %v", len(r.Results), r.Isolation, r.Skipped)
			}
			for _, result := range r.Results {
				hasCanary := canaries[result.Contestant] != "" || result.Problem != "p"
				wantLeak := result.Contestant == "control" || hasCanary && level == "none"
				leaked := strings.Contains(result.Message, `"leaked"`)
				if leaked != wantLeak || !slices.Contains([]runner.Verdict{runner.AC, runner.WA}, result.Verdict) {
					t.Errorf("%s: %s %q; want a leak: %v", result.Source, result.Verdict, result.Message, wantLeak)
				}
			}
		})
	}
}

func TestCompilerCannotReadTheAnswers(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c")
	dir := sumWorkspace(t, nil)
	includeAnswer := `#include "` + dir + `/problems/sum/tests/1.ans"`
	source := "#include <stdio.h>\nint main(void) { printf(\"%d\\n\",\n" + includeAnswer + "\n); }\n"
	files{"solutions/bob/sum.c": source}.writeTo(t, dir)
	// Unconfined comes first: what it built must not be served to the other.
	for _, test := range [][2]string{{"none", "AC AC"}, {"auto", "AC CE"}} {
		if got := verdictsOf(gradeIn(t, dir, "--isolation", test[0])); got != test[1] {
			t.Errorf("--isolation %s gives %s, want %s", test[0], got, test[1])
		}
	}
}
