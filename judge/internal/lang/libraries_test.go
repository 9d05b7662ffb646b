package lang

import (
	"os"
	"path/filepath"
	"testing"

	"cairn/judge/internal/config"
)

func TestALibraryEditedInPlaceChangesTheState(t *testing.T) {
	const site = "lib/python3.11/site-packages/"
	for _, c := range []struct {
		kind         config.Kind
		file, source string
		changes      bool
	}{
		{"", "include/course/deep/list.h", "#include <course/all.h>", true},
		{"", "lib/libcourse.a", "int main;", true},
		{config.PythonKind, site + "course/deep/list.py", "from course import x", true},
		{config.PythonKind, site + "course/deep/list.py", "n = 1; import course", true},
		{config.PythonKind, site + "course/deep/list.py", "__import__('course')", true},
		{config.PythonKind, site + "course.py", "import course", true},
		{config.PythonKind, "lib/python3.11/json/decoder.py", "import json", true},
		{config.PythonKind, site + "course/deep/list.py", "import sys", false},
		{config.PythonKind, site + "course/__pycache__/list.pyc", "import course", false},
	} {
		home := t.TempDir()
		path := filepath.Join(home, c.file)
		toolchain := &Toolchain{Language: &config.Language{Kind: c.kind, Build: []string{"-lcourse"}}, home: home}
		stateWith := func(content string) string {
			if err := writeOver(path, content); err != nil {
				t.Fatal(err)
			}
			return toolchain.findLibraries(nil).stateFor(map[string][]byte{"main": []byte(c.source)})
		}
		if changed := stateWith("1") != stateWith("22"); changed != c.changes {
			t.Errorf("%s, for %q: changed is %v", c.file, c.source, changed)
		}
	}
}

func writeOver(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// A stored regrade pays for this once for each language.
func BenchmarkFindLibraries(b *testing.B) {
	for _, id := range []string{"c", "cpp", "python"} {
		b.Run(id, func(b *testing.B) {
			toolchain, err := (&Toolchain{Language: config.Default().Languages[id]}).find(b.Context())
			if err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				toolchain.findLibraries(nil)
			}
		})
	}
}
