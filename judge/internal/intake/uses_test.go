package intake

import (
	"strings"
	"testing"
)

func TestPrograms(t *testing.T) {
	const (
		guard    = "\nif __name__ == '__main__': pass"
		javaMain = " { public static void main(String[] a) { "
	)
	tests := map[string]findTest{
		"Python imports": {files: fixture{"nim.py=import sys, game\nfrom pkg.xor import (\n f)", "game.py=import rules", "rules.py", "pkg/__init__.py", "pkg/xor.py", "draft.py"},
			found: "nim nim.py [game.py nim.py pkg/__init__.py pkg/xor.py rules.py]", skipped: "draft.py: unknown problem"},
		"a shared helper":         {files: fixture{"nim.py=import io2", "B.py=import io2", "io2.py"}, found: "bash-game B.py [B.py io2.py] | nim nim.py [io2.py nim.py]"},
		"main takes its part's":   {files: fixture{"main.py=import nim", "nim.py=" + guard}, found: "nim main.py [main.py nim.py] or nim.py"},
		"a test is not a program": {files: fixture{"test_nim.py=import nim", "nim.py=f()"}, found: "nim nim.py", skipped: "test_nim.py: instead"},
		"a demo may be one":       {files: fixture{"demo.py=import nim", "nim.py=f()"}, found: "nim demo.py [demo.py nim.py] or nim.py"},
		"one answer uses another": {files: fixture{"misere-nim.py=import nim", "nim.py"}, found: "misere-nim misere-nim.py [misere-nim.py nim.py] | nim nim.py"},
		"a menu":                  {files: fixture{"main.py=import nim, B", "nim.py", "B.py"}, found: "bash-game B.py | nim nim.py", skipped: "main.py: unknown problem"},
		"imports in a circle":     {files: fixture{"nim.py=import game", "game.py=import nim"}, found: "nim nim.py [game.py nim.py]"},
		"a longer circle":         {files: fixture{"nim.py=import x", "x.py=import y", "y.py=import nim"}, found: "nim nim.py [nim.py x.py y.py]"},
		"copies of both": {files: fixture{"nim.py=import game", "game.py", "nim (1).py=import game", "game (1).py"},
			found: "nim nim (1).py [game.py nim.py]", skipped: "game.py: no graded program | nim.py: instead"},
		"a linked helper":  {files: fixture{"nim.py=import game", "game.py>/etc/passwd"}, skipped: "game.py: links are not | nim.py: it needs"},
		"a damaged helper": {files: fixture{"x.zip/nim.py=import game", "x.zip/game.py=CORRUPT"}, skipped: "x.zip/game.py: damaged | x.zip/nim.py: it needs"},
		"C with a header": {files: fixture{"nim/src/main.c=#include \"../inc/x.h\"\nint main() { f(); }", "nim/inc/x.h=int f();", "nim/src/x.c=#include \"../inc/x.h\"\nint f() {}", "nim/src/junk.c=int g() { broken"},
			found: "nim nim/src/main.c [inc/x.h src/main.c src/x.c]", skipped: "nim/src/junk.c: instead"},
		"C with a declaration": {files: fixture{"nim.cpp=int f(int);\nint main() { f(1); }", "x.cpp=int f(int n)\n{\n}"}, found: "nim nim.cpp [nim.cpp x.cpp]"},
		"an included source":   {files: fixture{"nim.c=#include \"x.c\"\nint main() {}", "x.c"}, found: "nim nim.c [nim.c x.c]"},
		"a draft shares names": {files: fixture{"nim.cpp=int f() {}\nint main() { int n = f(); }", "x.cpp=int n;\nint f() {}", "y.cpp=int n;"}, found: "nim nim.cpp", skipped: "x.cpp | y.cpp"},
		"two mains":            {files: fixture{"nim/main.c=int main() {}", "nim/second.c=int main() {}"}, found: "nim nim/main.c or nim/second.c"},
		"main by a macro":      {files: fixture{"nim/x.c=#define M main\nint M() {}", "nim/y.c=int main() {}"}, found: "nim nim/x.c or nim/y.c"},
		"main in a comment":    {files: fixture{"nim (1).c=// int main() {}", "nim.c=int main() {}"}, found: "nim nim.c", skipped: "nim (1).c: instead"},
		"no main is still an answer": {files: fixture{"nim.go=func main() { solve() }\nfunc solve() {}", "B.go=func solve() {}\nfunc Println() {}"},
			found: "bash-game B.go | nim nim.go"},
		"Go": {files: fixture{"nim/main.go=func main() { p.move(limit) }", "nim/a2.go=func (p pile) move(int) {}", "nim/b2.go=const (\n\tlimit = 1\n)"},
			found: "nim nim/main.go [a2.go b2.go main.go]"},
		"Java": {files: fixture{"nim/app/Main.java=class Main" + javaMain + "new Pile(); Io.read(); } }", "nim/model/Pile.java=public class Pile {}", "nim/app/Io.java=class Io" + javaMain + "} }"},
			found: "nim nim/app/Main.java [app/Io.java app/Main.java model/Pile.java] or nim/app/Io.java"},
		"a Go module": {files: fixture{"nim/go.mod", "nim/cmd/main.go=package main\nfunc main() {}", "nim/x/y/z.go=package y", "nim/x/y/z_test.go=package y"},
			found: "nim nim/cmd/main.go [cmd/main.go go.mod x/y/z.go]", skipped: "nim/x/y/z_test.go"},
		"two helpers that would do": {files: fixture{"nim.c=int f();\nint main() { f(); }", "draft.c=int g() {}", "x.c=int f() {}", "y.c=int f() {}"},
			found: "nim nim.c [nim.c x.c] or y.c [nim.c y.c]", skipped: "draft.c"},
		"a variable named like a class": {files: fixture{"B.java=class B" + javaMain + "int nim; } }", "nim.java=class nim" + javaMain + "broken"}, found: "bash-game B.java | nim nim.java"},
		"a function named like a file":  {files: fixture{"nim.py=from math import comb", "comb.py"}, found: "nim nim.py", skipped: "comb.py"},
		"Rust":                          {files: fixture{"nim/src/main.rs=mod game;\nfn main() {}", "nim/src/game/mod.rs=pub mod xor;", "nim/src/game/xor.rs"}, found: "nim nim/src/main.rs [game/mod.rs game/xor.rs main.rs]"},
	}
	inFolder := func(list string, edit func(string) string) (joined string) {
		for i, item := range split(list) {
			if i > 0 {
				joined += " | "
			}
			joined += edit(item)
		}
		return joined
	}
	for name, test := range tests {
		for i := range test.files {
			test.files[i] = "s/al/" + test.files[i]
		}
		test.found = inFolder(test.found, func(s string) string {
			return "al: " + strings.ReplaceAll(strings.Replace(s, " ", " s/al/", 1), " or ", " or s/al/")
		})
		test.paths, test.skipped = "s", inFolder(test.skipped, func(s string) string { return "s/al/" + s })
		tests[name] = test
	}
	tests["Canvas's marks"] = findTest{files: fixture{"d/al_1_10_game.py", "d/al_1_11_nim-1.py=import game", "d/al_1_12_game-2.py"}, paths: "d",
		found: "al: nim d/al_1_11_nim-1.py [game.py nim.py]", skipped: "d/al_1_10_game.py: no graded program"}
	runFindTests(t, tests)
}
