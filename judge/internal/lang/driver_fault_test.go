package lang

import (
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/fault"
)

func TestIncludedCodeAnswersForItsOwnFaults(t *testing.T) {
	t.Parallel()
	const (
		square, cube = "int sq(int n) { return n * n; }", "int cube(int n) { return n; }"
		calling      = "int sq(int);\nint main() { return sq(0); }"
		pasting      = "#include \"sq.c\"\nint main() { return sq(0); }"
		python       = "def sq(n): return n * n"
		java         = "class Sq { static int sq(int n) { return n; } }"
		golang       = "package main\nfunc sq(n int) int { return n }"
		broken, idle = "JE does not build, whatever", "JE builds without a submission"
		unimported   = "JE uses a library that it does not import"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		included         files
		file, work, want string
		usual            bool // it is tried outside CI too
	}{
		"C syntax":          {files{"main.c": calling + "}"}, "a.c", square, broken, true},
		"C name":            {files{"main.c": "int main() { return m; }"}, "a.c", square, broken, false},
		"C pasted":          {files{"main.c": strings.Replace(pasting, "0);", "0)", 1)}, "a.c", square, broken, false},
		"C author's brace":  {files{"main.c": pasting}, "a.c", "int sq(int n) { return n;", "CE expected", true},
		"C author's macro":  {files{"main.c": pasting}, "a.c", square + "\n#define return (", "CE expected", false},
		"C author's main.c": {files{"main.c": calling}, "main.c", "int sq(int n) { return n }", "CE expected", false},
		"C author's name":   {files{"main.c": calling}, "a.c", cube, "CE does not define sq", false},
		"C author's header": {files{"main.c": "#include \"a.h\"\n" + calling}, "a.c", square, "CE a.h", false},
		"C++ author's type": {files{"main.cpp": "#include \"a.cpp\"\nstruct T { T(Node *n); };\nint main() {}"},
			"a.cpp", "struct node {};", "CE expected", false},
		"C bracket":          {files{"main.c": strings.Replace(pasting, "0);", "0;", 1)}, "a.c", square, broken, false},
		"C solution left in": {files{"main.c": calling, "sq.c": square}, "a.c", cube, idle, false},
		"C whole solution":   {files{"main.c": square + "\n" + calling}, "a.c", square, idle, false},
		"C helper": {files{"main.c": cube + "\n" + calling}, "a.c", cube + "\n" + square,
			"CE the problem's own code defines cube too", false},
		"two drivers": {files{"main.c": calling, "test.c": calling}, "a.c", square,
			"JE could each be the driver", true},
		"Python syntax":   {files{"main.py": "from sq import sq\nprint(sq(1)"}, "a.py", python, broken, true},
		"Python indent":   {files{"main.py": "from sq import sq\n print(sq(1))"}, "a.py", python, broken, false},
		"Python author's": {files{"main.py": "from sq import sq"}, "main.py", python + "(", "CE SyntaxError", false},
		"Python solution left in": {files{"main.py": "import sys\nfrom sq import sq", "sq.py": python}, "sq.py", python,
			"JE imports no module", true},
		"Python no import": {files{"main.py": "print(sq(1))"}, "a.py", python, "JE imports no module", true},
		"Go syntax":        {files{"main.go": "package main\nfunc main() { sq(1 }"}, "a.go", golang, broken, false},
		"Go unused": {files{"main.go": "package main\nfunc main() { n := sq(1) }"},
			"a.go", golang, broken, false},
		"C header left out": {files{"main.c": "#include \"sq.c\"\nint main() { return !stdin; }"}, "a.c", square,
			unimported, false},
		"C++ header left out": {files{"main.cpp": "#include \"a.cpp\"\nint main() { std::cout << sq(1); }"},
			"a.cpp", square, unimported, false},
		"C++ author's swap": {files{"main.cpp": "#include <utility>\n#include \"a.cpp\"\nint main() { swap(1, 2); }"},
			"a.cpp", square, "CE does not define swap", false},
		"Go import left out": {files{"main.go": "package main\nfunc main() { fmt.Print(sq(1)) }"}, "a.go", golang,
			unimported, false},
		"Go author's import": {files{"main.go": "package main\nfunc main() { sq(1) }"}, "a.go",
			"package main\nfunc sq(n int) { fmt.Print(n) }", "CE undefined: fmt", false},
		"Java import left out": {files{"Main.java": "class Main { public static void main(String[] a){Scanner s;} }"},
			"Sq.java", java, unimported, false},
		"Go author's name": {files{"main.go": "package main\nfunc main() { cube(1) }"}, "a.go", golang,
			"CE does not define cube", false},
		"Go name like an error": {files{"main.go": "package main\nfunc main() { unclosed(1) }"}, "a.go", golang,
			"CE does not define unclosed", false},
		"Java author's name": {files{"Main.java": "class Main { public static void main(String[] a) { Sq.cube(); } }"},
			"Sq.java", java, "CE does not define cube", false},
		"Java syntax": {files{"Main.java": "class Main { public static void main(String[] a) { Sq.sq(1) } }"},
			"Sq.java", java, broken, false},
		"JavaScript syntax": {files{"main.js": "require('./sq').sq(1;"}, "a.js", "exports.sq = n => n", broken, false},
		"Rust syntax": {files{"main.rs": "mod sq;\nfn main() { sq::sq(1; }"}, "a.rs", "pub fn sq(_: i32) {}",
			broken, false},
		"Pascal syntax": {files{"main.pas": "uses sq;\nbegin writeln(1 end."}, "sq.pas",
			"unit sq; interface implementation end.", broken, false},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.usual {
				onlyInCI(t)
			}
			t.Parallel()
			b, dir := shared(t), t.TempDir()
			readCode(t, b, Code{Path: write(t, t.TempDir(), c.file, c.work)}) // skips without the toolchain
			for name, content := range c.included {
				write(t, dir, name, content+"\n")
			}
			var program Program
			source, err := b.Read(t.Context(), Code{
				Path: write(t, t.TempDir(), c.file, c.work+"\n"), Included: Included{"": {dir}},
			})
			if err == nil {
				program, err = b.Build(t.Context(), source)
			}
			got := "CE " + program.Failure
			if place, _ := fault.PlaceOf(err); err != nil && filepath.Dir(place.File) == dir {
				got = "JE " + err.Error()
			}
			if verdict, words, _ := strings.Cut(c.want, " "); got[:2] != verdict || !strings.Contains(got, words) {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}
