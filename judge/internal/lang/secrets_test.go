package lang

import (
	"path/filepath"
	"testing"
)

func TestAScreenHidesIncludedCode(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"rust/main.rs": "mod twice;\nfn main() {\n  assert_eq!(twice::twice(61_803i32), 123606, \"hush now\");\n}\n",
		"go/main.go":   "package main\nfunc main() {\n\tcheck(twice(7, \"ab\") != 0xff)\n}\n",
		"c/main.c":     "#include \"twice.c\"\nint twice(int, int);\nint main() {\n  assert(same(a, b));\n}\n",
		"own/twice.c":  "int twice(int a) { return 123606; }\n",
	} {
		if err := writeOver(filepath.Join(dir, name), content); err != nil {
			t.Fatal(err)
		}
	}
	secrets, err := SecretsOf(Included{"rust": {dir + "/rust"}, "go": {dir + "/go"}, "c": {dir + "/c"}})()
	if err != nil {
		t.Fatal(err)
	}
	screen := secrets.From(Code{Path: dir + "/own"})
	const same = "the same"
	for message, want := range map[string]string{
		"  3 | assert_eq!(twice::tw...\n    |   ^^^^\nnext":       "next",
		"  assert(same(a, b));\n  ^\nnext":                        "next",
		"  1 | int twice(int a) { return 123606; }\n  | ^~~":      same,
		"twice.c:255:7: undefined reference to `twice(int, int)'": same,
		"main.go:3:8: cannot use twice(7, \"ab\") as int":         "main.go:3:8: cannot use [hidden] as int",
		"[with int N = 255]":                                      "[with int N = [hidden]]",
		"  left: 61803":                                           "  left: [hidden]",
		"Assertion `same(a, b)' failed":                           "Assertion `[hidden]' failed",
		"RuntimeError: hush 5":                                    "RuntimeError: [hidden] 5",
	} {
		if want == same {
			want = message
		}
		if got := screen.Compilers(message); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}
