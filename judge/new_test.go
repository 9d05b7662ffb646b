package main

import (
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/verify"
)

// verifyClean runs judge verify on one problem, which must have no finding.
func verifyClean(t *testing.T, dir, problem string) verify.Problem {
	t.Helper()
	p := verifyIn(t, dir, problem).Problems[0]
	for _, f := range p.Findings {
		if f.Kind != "time-limit-close" { // which depends on the machine and its load
			t.Errorf("verify %s: %s", problem, f.Message)
		}
	}
	if len(p.Skipped) > 0 {
		t.Errorf("verify %s skipped %v", problem, p.Skipped)
	}
	return p
}

// Between them, these keep and drop every optional part of every Go template.
func TestNewProblemsVerify(t *testing.T) {
	t.Parallel()
	need(t, "auto", "go")
	for _, options := range []string{
		"", "--groups --files --validator",
		"--checker", "--checker --groups", "--checker --convention icpc --validator",
		"--checker --groups --convention icpc --files",
		"--interactor", "--interactor --checker --validator", "--interactor --convention icpc --groups --validator",
		"--function", "--language cpp --function", "--language python --interactor",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			if rest, ok := strings.CutPrefix(options, "--language "); ok {
				need(t, "auto", strings.Fields(rest)[0])
			}
			dir := t.TempDir()
			e := finish(t, judgeCommand(t, dir, append([]string{"new", "p"}, strings.Fields(options)...)...))
			if e.status != 0 {
				t.Fatal(e.stderr)
			}
			if strings.HasPrefix(options, "--language") { // to save time, only the problem's own programs are run
				os.RemoveAll(filepath.Join(dir, "problems/p/solutions"))
				if inCI() {
					verifyClean(t, dir, "p")
				}
			} else if inCI() || options == "--interactor" {
				if p := verifyClean(t, dir, "p"); len(p.Solutions) < 2 {
					t.Errorf("it has the solutions %v", p.Solutions)
				}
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
