package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// This is not parallel, as its load would be in the way of other tests.
func TestVerdictsHoldAtEveryLevelAndLoad(t *testing.T) {
	need(t, "c")
	cases, err := txtar.ParseFile("testdata/cases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tree := files{
		"config.toml":             "limits = { time = '300ms', output = '1MB' }",
		"problems/sum/tests/1.in": "1 2\n", "problems/sum/tests/1.ans": "3\n",
		"problems/sum/tests/2.in": "40 -2\n", "problems/sum/tests/2.ans": "38\n",
	}
	for _, file := range cases.Files {
		tree["solutions/"+file.Name] = string(file.Data)
	}
	dir := tree.writeTo(t, publicDir(t))
	levels, loads := []string{"auto"}, []string{"16"}
	if inCI() {
		levels, loads = []string{"namespaces", "landlock"}, []string{"1", "16"}
	}
	for _, level := range levels {
		for _, jobs := range loads {
			t.Run(level+"/j"+jobs, func(t *testing.T) {
				need(t, level)
				r := gradeIn(t, dir, "--isolation", level, "-j", jobs, "--rerun")
				if len(r.Results) != len(cases.Files) {
					t.Errorf("%d results for %d cases; skipped %v", len(r.Results), len(cases.Files), r.Skipped)
				}
				for _, result := range r.Results {
					verdict, _, _ := strings.Cut(result.Contestant, ".")
					first, _, _ := strings.Cut(tree[result.Source], "\n")
					_, says, _ := strings.Cut(first, ": ")
					if result.Verdict.String() != verdict || !strings.Contains(result.Message, says) ||
						strings.Contains(result.Message, "\x1b") {
						t.Errorf("%s: got %s %q", result.Source, result.Verdict, result.Message)
					}
				}
			})
		}
	}
}
