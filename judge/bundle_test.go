package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/verify"
	"cairn/solutions"
)

// bundle returns a workspace as judge init writes it, and its problems.
func bundle(t *testing.T) (string, []*problem.Problem) {
	t.Helper()
	need(t, "auto")
	dir := publicDir(t)
	if end := finish(t, judgeCommand(t, dir, "init")); end.status != 0 {
		t.Fatal(end.stderr)
	}
	ids, err := layout.IDs(filepath.Join(dir, "problems"))
	if err != nil || len(ids) != 12 {
		t.Fatalf("the problems are %v (%v)", ids, err)
	}
	var loaded []*problem.Problem
	for _, id := range ids {
		entry := layout.Folder(filepath.Join(dir, "problems", id), config.Default())
		if entry.Err != nil || len(entry.Problem.Warnings) > 0 {
			t.Fatal(entry.Err, entry.Problem)
		}
		loaded = append(loaded, entry.Problem)
	}
	return dir, loaded
}

// quickProblem stands for the other bundled problems, except in CI.
const quickProblem = "nim"

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// expectVerdicts grades the contestants, and has a subtest for each source in want.
func expectVerdicts(t *testing.T, dir string, want map[string]string) {
	r := gradeIn(t, dir, "solutions")
	got := map[string]string{}
	for _, result := range r.Results {
		got[result.Source] = fmt.Sprintf("%s on %s: %s", result.Verdict, result.FailedTest, result.Message)
	}
	for _, file := range r.Skipped {
		got[file.Path] = "skipped: " + file.Reason
	}
	for _, source := range slices.Sorted(maps.Keys(want)) {
		t.Run(source, func(t *testing.T) {
			need(t, config.Default().Languages.ForFile(source).ID)
			if !strings.HasPrefix(got[source], want[source]+" ") {
				t.Errorf("want %s, got %s", want[source], got[source])
			}
		})
	}
}

func TestBundledContestantsGetTheirVerdicts(t *testing.T) {
	t.Parallel()
	dir, _ := bundle(t)
	label := regexp.MustCompile(`^(?://|#) Expected verdict: ([A-Z]+)\.`)
	sources, _ := fs.Glob(solutions.Files, "*/*")
	want := map[string]string{}
	for _, source := range sources {
		match := label.FindStringSubmatch(readText(t, filepath.Join(dir, "solutions", source)))
		if match == nil {
			t.Fatalf("%s does not start with its verdict", source)
		}
		want["solutions/"+source] = match[1]
	}
	if earned := slices.Compact(slices.Sorted(maps.Values(want))); fmt.Sprint(earned) != "[AC CE MLE OLE RE TLE WA]" {
		t.Errorf("the contestants earn only %v", earned)
	}
	if !inCI() {
		for source := range want {
			if filepath.Base(source) != quickProblem+".go" {
				delete(want, source)
				os.Remove(filepath.Join(dir, source))
			}
		}
	}
	expectVerdicts(t, dir, want)
}

func TestBundledProblemsVerify(t *testing.T) {
	t.Parallel()
	dir, all := bundle(t)
	need(t, "go", "c", "python")
	for _, p := range all {
		if p.Format == nil {
			t.Errorf("%s needs an input format", p.ID)
		}
	}
	var only []string
	if !inCI() {
		only = []string{quickProblem}
	}
	for _, p := range verifyIn(t, dir, only...).Problems {
		if p.BruteInputs < 10 {
			t.Errorf("the brute force of %s follows on only %d inputs", p.ID, p.BruteInputs)
		}
		if !slices.ContainsFunc(p.Solutions, func(s verify.Solution) bool { return s.Expected == "WA" }) {
			t.Errorf("%s has no wrong solution", p.ID)
		}
		for _, f := range p.Findings {
			// How near a time is to the limit depends on the machine.
			if f.Kind != "time-limit-close" {
				t.Errorf("%s: %s: %s", f.File, f.Kind, f.Message)
			}
		}
	}
}

func TestBundledStatementsShowTheSample(t *testing.T) {
	t.Parallel()
	_, all := bundle(t)
	for _, p := range all {
		sample := p.Tests[0]
		if sample.Name != "samples/1" || sample.Answer == "" {
			t.Fatalf("%s has no sample with an answer", p.ID)
		}
		for _, name := range []string{"statement.md", "statement.zh.md"} {
			statement := readText(t, filepath.Join(p.Dir, name))
			for _, file := range []string{sample.Input, sample.Answer} {
				if !strings.Contains(statement, "```\n"+readText(t, file)+"```") {
					t.Errorf("%s/%s does not show %s", p.ID, name, filepath.Base(file))
				}
			}
		}
	}
}

func TestCheckoutsConfigIsTheTemplate(t *testing.T) {
	if readText(t, "../config.toml") != config.Template {
		t.Error("config.toml differs from judge/internal/config/template.toml, which judge init writes")
	}
}
