package display

import (
	"path/filepath"
	"testing"
)

func TestPathsAreNamedAsUsersKnowThem(t *testing.T) {
	plain := From("class")
	names := plain.WithZip("class/problems/a.zip", "/cache/1/a")
	absolute, _ := filepath.Abs("class/solutions/ann/a.c")
	for path, want := range map[string]string{
		"class/solutions/ann/a.c": "solutions/ann/a.c",
		absolute:                  "solutions/ann/a.c",
		"classes/a.c":             "classes/a.c",
		"/elsewhere/a.c":          "/elsewhere/a.c",
		"/cache/1/a/data/1.in":    "problems/a.zip/data/1.in",
	} {
		if got := names.Path(path); got != want {
			t.Errorf("%s is called %s, want %s", path, got, want)
		}
		if got := (Names{}).Path(path); got != path {
			t.Errorf("with no names, %s is called %s", path, got)
		}
	}
	const message = "/cache/1/a/1.in differs from class/1.in"
	if got := names.Text(message); got != "problems/a.zip/1.in differs from class/1.in" {
		t.Errorf("got %q", got)
	}
	if got := plain.Text(message); got != message {
		t.Errorf("adding a zip changed the earlier names: %q", got)
	}
	for name, want := range map[string]string{"./problems/a.zip/1.in": "/cache/1/a/1.in", "problems/a.zip": ""} {
		if got := names.Unpacked(name); got != want {
			t.Errorf("%s lies at %q, want %q", name, got, want)
		}
	}
}
