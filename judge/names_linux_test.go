package main

import (
	"strings"
	"testing"
)

func TestNamesThatAreNotUTF8StayApartInJSON(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := sumWorkspace(t, files{
		"solutions/\xc0\xee/sum":      addsInSh,
		"solutions/\xcd\xf5/sum":      shell,
		"solutions/\xcd\xf5/\xff.txt": "",
	})
	r := gradeIn(t, dir)
	var got []string
	for _, result := range r.Results[1:] {
		got = append(got, result.Contestant, result.Source, result.Verdict.String())
	}
	got = append(got, r.Skipped[0].Path)
	if owner := r.Skipped[0].Contestant; owner != `\xcd\xf5` {
		t.Errorf("the skipped file belongs to %q", owner)
	}
	want := `\xc0\xee solutions/\xc0\xee/sum AC \xcd\xf5 solutions/\xcd\xf5/sum WA solutions/\xcd\xf5/\xff.txt`
	if strings.Join(got, " ") != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
