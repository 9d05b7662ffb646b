package cairn

import (
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestIncludedFoldersDecideTheLanguages(t *testing.T) {
	for want, files := range map[string][]string{
		"":                {"include/README.md"},
		"cpp":             {"include/C++/main.cpp", "include/.DS_Store"},
		"c pypy python":   {"Include/py/main.py", "include/c/task.h"},
		"java javascript": {"include/Java/src/Main.java", "include/js/main.js"},
		"go pypy python":  {"include/python3/main.py", "problem.toml: languages = ['go', 'python']"},
	} {
		p := mustLoad(t, append(files, "tests/1.in: 1", "tests/1.ans: 1")...)
		if got := strings.Join(p.Conditions.Languages, " "); got != want || (want == "") != (p.Included == nil) {
			t.Errorf("%v: got %q and %v, want %q", files, got, p.Included, want)
		}
	}
}

func TestIncludedFilesThatWouldNotBeUsed(t *testing.T) {
	for want, files := range map[string][]string{
		"move it to p/include/python/":     {"include/main.py"},
		"move it to p/include/<language>/": {"include/task.h"},
		`did you mean "python"?`:           {"include/pyhton/main.py"},
		"is named for no language":         {"include/default/main.c"},
		"name it include":                  {"includes/c/main.c"},
		"has no Java code":                 {"include/java/main.cpp"},
		"are both for Python":              {"include/py/main.py", "include/python/main.py"},
	} {
		write(t, append(files, "tests/1.in: 1", "tests/1.ans: 1")...)
		if _, err := load("p", config.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", files, err, want)
		}
	}
}
