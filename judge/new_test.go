package main

import (
	"encoding/json"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/verify"
)

// verifyIn runs judge verify on one problem, which must have no finding.
func verifyIn(t *testing.T, dir, problem string) verify.Problem {
	t.Helper()
	e := finish(t, judgeCommand(t, dir, "verify", problem, "--format", "json"))
	var r struct {
		Problems []struct {
			verify.Problem
			Findings []struct{ Kind, Message string }
		}
	}
	if err := json.Unmarshal([]byte(e.stdout), &r); err != nil || e.status != 0 || len(r.Problems) != 1 {
		t.Fatalf("verify %s: exit status %d (%v)\n%s%s", problem, e.status, err, e.stdout, e.stderr)
	}
	for _, f := range r.Problems[0].Findings {
		if f.Kind != "time-limit-close" { // which depends on the machine and its load
			t.Errorf("verify %s: %s", problem, f.Message)
		}
	}
	if e.stderr != "" || len(r.Problems[0].Skipped) > 0 {
		t.Errorf("verify %s skipped %v and warned %q", problem, r.Problems[0].Skipped, e.stderr)
	}
	return r.Problems[0].Problem
}

// Between them, these keep and drop every optional part of every template.
func TestNewProblemsVerify(t *testing.T) {
	need(t, "auto", "go")
	for _, options := range []string{
		"", "--groups --files --validator",
		"--checker", "--checker --groups", "--checker --convention icpc --validator", "--checker --groups --convention icpc --files",
		"--interactor", "--interactor --checker --validator", "--interactor --convention icpc --groups --validator",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if e := finish(t, judgeCommand(t, dir, append([]string{"new", "p"}, strings.Fields(options)...)...)); e.status != 0 {
				t.Fatal(e.stderr)
			}
			if p := verifyIn(t, dir, "p"); len(p.Solutions) < 2 {
				t.Errorf("it has the solutions %v", p.Solutions)
			}
			err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := os.ReadFile(path)
				if strings.Contains(string(data), "//if") || strings.Contains(string(data), "//end") {
					t.Errorf("%s has a template's condition left in it", path)
				}
				if tidy, _ := format.Source(data); filepath.Ext(path) == ".go" && string(tidy) != string(data) {
					t.Errorf("%s is not as gofmt would have it", path)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
