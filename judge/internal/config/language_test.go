package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestBuiltinLanguagesFollowTheRulesForNewOnes(t *testing.T) {
	if got := load(t, builtinTOML).Languages; !reflect.DeepEqual(got, Default().Languages) {
		t.Errorf("got %+v", got)
	}
	for id, language := range Default().Languages {
		want := 1.0
		if !slices.Contains([]string{"c", "cpp", "go", "rust", "pascal", "executable"}, id) {
			want = 2
		}
		if language.TimeFactor != want || language.MemoryFactor != want || language.Sample == "" {
			t.Errorf("%s: %+v", id, language)
		}
	}
}

func TestAnOverrideChangesOnlyItsKeys(t *testing.T) {
	got := load(t, "[languages.cpp]\ntime_factor = 1.5\nbuild = ['{tool}', '{source}']").Languages
	want := Default().Languages
	if want["cpp"].TimeFactor != 1 {
		t.Error("loading changed the defaults")
	}
	want["cpp"].TimeFactor, want["cpp"].Build = 1.5, []string{"{tool}", "{source}"}
	want["cpp"].Previous, want["cpp"].Fallbacks, want["cpp"].FallbackIf = nil, nil, "" // they belong to the built-in command
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got["cpp"])
	}
}

func TestExtensions(t *testing.T) {
	all := load(t, perl+`[languages.pypy]
extensions = ["PY"]
run = ["pypy3", "{program}/{source}"]
[languages.rust]
extensions = []`).Languages
	for path, want := range map[string]string{
		"a.go": "go", "A.CPP": "cpp", "v1.2/a": "executable", "a.b.c": "c", "a.pl": "perl",
		"a.py": "pypy", "a.py3": "python", "a.rs": "", "a.go.txt": "", "a.": "",
	} {
		got := ""
		if language := all.ForFile(path); language != nil {
			got = language.ID
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if p := all["perl"]; p.Name != "perl" || p.Source != "main.pl" || p.TimeFactor != 1 || p.MemoryFactor != 1 {
		t.Errorf("got %+v", p)
	}
	if got := all.Unknown("bob/a.go.txt"); !strings.HasSuffix(got, "rename the file to a.go") {
		t.Error(got)
	}
	if got := all.Unknown("bob/a.txt"); !strings.Contains(got, "add the language") {
		t.Error(got)
	}
	if sorted := all.Sorted(); len(sorted) != len(all) ||
		!slices.IsSortedFunc(sorted, func(a, b *Language) int { return strings.Compare(a.ID, b.ID) }) {
		t.Error("not sorted")
	}
}
