package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProblemsInZipsAreKnownByTheZipsName(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c")
	const echo = "#include <stdio.h>\nint main(void) { putchar(getchar()); }"
	whole := files{
		"v2/echo/problem.yaml":                 "colour: red",
		"v2/echo/.timelimit":                   "2",
		"v2/echo/data/secret/1.in":             "7\n",
		"v2/echo/data/secret/1.ans":            "7\n",
		"v2/echo/submissions/accepted/a.c":     echo,
		"v2/echo/submissions/wrong_answer/b.c": echo,
	}
	dir := files{
		"problems/say.zip": zipped(t, whole), "solutions/ann/say.c": echo, "cut.zip": "PK\x03\x04",
		"quiet":       "#!/bin/sh\n",
		"lacking.kpp": zipped(t, files{"data/secret/1.in": ""}),
	}.writeTo(t, publicDir(t))
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"grade --format json", 0, `"verdict": "AC"`},
		{"grade", 0, "problems/say.zip/problem.yaml:1: colour"},
		{"verify --format json", 1, `"file": "problems/say.zip/submissions/wrong_answer/b.c"`},
		{"verify problems/say.zip", 1, "wrong_answer/b.c"},
		{"run say problems/say.zip/submissions/accepted/a.c --format json", 0,
			`"source": "problems/say.zip/submissions/accepted/a.c"`},
		{"run say quiet -o problems/say.zip --format json", 2, "would overwrite"},
		{"stress -p say quiet --input n:1..9 --save", 2, "problems/say.zip has no place"},
		{"run lacking.kpp quiet", 2, "lacking.kpp is incomplete: lacking.kpp/data/secret/1.in has no answer"},
		{"run cut.zip quiet", 2, "cut.zip: it is damaged"},
	} {
		e := finish(t, judgeCommand(t, dir, strings.Fields(c.args)...))
		said := e.stdout + e.stderr
		if e.status != c.status || !strings.Contains(said, c.want) || strings.Contains(said, "entries/packages") {
			t.Errorf("judge %s: got status %d and\n%s\nwant %d and %s", c.args, e.status, said, c.status, c.want)
		}
	}

	// An edit to a zip is seen, and a folder of the same name is read in its place.
	whole["v2/echo/data/secret/1.ans"] = "8\n"
	files{"problems/say.zip": zipped(t, whole)}.writeTo(t, dir)
	if got := gradeIn(t, dir).Results[0].Verdict.String(); got != "WA" {
		t.Errorf("got %s after the edit, want WA", got)
	}
	if err := os.Mkdir(filepath.Join(dir, "problems/say"), 0o777); err != nil {
		t.Fatal(err)
	}
	e := finish(t, judgeCommand(t, dir, "grade"))
	if !strings.Contains(e.stderr, "problems/say.zip is not read, as problems/say has the same id") {
		t.Errorf("got %s", e.stderr)
	}
}
