package lang

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

// scan also knows two languages that a workspace might add.
func scan(id, source string) *Outline {
	languages := config.Default().Languages
	languages["perl"] = &config.Language{Source: "main.pl"}
	languages["scala"] = &config.Language{Source: "Main.scala", Together: true}
	return Scan(languages[id], []byte(source))
}

func TestWhatHasAnEntryPoint(t *testing.T) {
	for id, sources := range map[string]struct{ with, without []string }{
		"cpp": {
			with: []string{
				"int main() {}", "main(){}", "ll main() {}", "auto main() -> int {}", "main(n, v) char **v; {}",
				"int n = 1'000; int main() { char c = 'x'; }", "int\nmain\n(void)\n{}",
			},
			without: []string{
				"// int main() {}", `char *s = R"(
int main() {})";`, "int main();", "void again() { main(); }", "void Main() {}", "int domain() {}",
				"void f() { if (a.main()) {} }", "/* int main() {}",
			},
		},
		"go": {
			with:    []string{"func main() {}"},
			without: []string{"func Main() {}", "func (g game) main() {}", "var s = `\nfunc main() {}`"},
		},
		"java": {
			with:    []string{"class A { public static void main(String[] a) {} }", "void main() {}"},
			without: []string{"class A { Main m = new Main(); }", "class Main { Main() {} }"},
		},
		"kotlin": {with: []string{"fun main() {}"}, without: []string{"val m = Main()", `"""\""" // fun main()`}},
		"csharp": {
			with:    []string{"static async Task<int> Main() {}", `string s = @"c:\"; static void Main() { f(""); }`},
			without: []string{"void main() {}", "var m = new Main();"},
		},
		"rust": {with: []string{"struct A<'a>(i32); fn main() { 'x'; }"}, without: []string{"// fn main() {}"}},
		"python": {
			with:    []string{"if __name__ == '__main__': f()", "if '__main__' == __name__: f()", "def main(): 1\nmain()"},
			without: []string{"def main(): 1", "'''\nif __name__ == '__main__':\n'''", "# fn main()"},
		},
		"javascript": {with: []string{"if (require.main === module) f()", "main()"}, without: []string{"function main() {}"}},
		"pascal":     {with: []string{"Program sum;"}, without: []string{"{\nprogram sum;\n} unit a;"}},
		"scala":      {with: []string{"def main(a: Array[String])"}, without: []string{"// def main()"}},
	} {
		for _, source := range slices.Concat(sources.with, sources.without) {
			if got := scan(id, source).Main; got != slices.Contains(sources.with, source) {
				t.Errorf("%s, %q: got %v", id, source, got)
			}
		}
	}
}

func TestWhatIsIncluded(t *testing.T) {
	const source = "#include <a/b.h>\n/* mine */ # include \"c\\d.h\"\n/*\n#include \"old.c\"\n*/\n// #include <e>"
	if got, want := scan("c", source).Includes, []string{"a/b.h", "c/d.h"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsImported(t *testing.T) {
	for _, c := range []struct{ id, source, imported, others string }{
		{"python", "import a, b as c", "a.py b.py", "d.py"},
		{"python", "n = 1; import a; from b import c\ntry: import d", "a.py b.py d.py", "c.py"},
		{"python", "import a, \\\n  b", "a.py b.py", ""},
		{"python", "from math import comb", "", "comb.py"},
		{"python", "from pkg import (\n a, # c\n sub)", "pkg/__init__.py pkg/a.py pkg/sub/__init__.py", "a.py pkg/c.py"},
		{"python", "from . import a", "a.py", ""},
		{"python", "import a # not b\n'''\nimport c\n'''\n# see: import d", "a.py", "b.py c.py d.py"},
		{"javascript", "import c from './a.js'\nconst b = require(\n'./lib')", "a.js lib/index.js", "b.js c.js"},
		{"javascript", "// require('./debug')", "", "debug.js"},
		{"rust", "mod a; pub mod b;\nuse crate::c; // mod d;", "a.rs b/mod.rs", "c.rs d.rs"},
		{"pascal", "program p; uses A,\n b; { uses c; }", "a.pas b.pas", "c.pas"},
		{"perl", "use A;\nrequire 'b.pl'; # use C;", "A.pl b.pl", "C.pl"},
		{"java", "import a.B;", "", "a/B.java"},
	} {
		var sources []file
		for name := range strings.FieldsSeq(c.imported + " " + c.others) {
			sources = append(sources, file{name: name})
		}
		got := namesOf(importsOf(file{outline: scan(c.id, c.source)}, sources))
		if strings.Join(got, " ") != c.imported {
			t.Errorf("%s, %q: got %q, want %q", c.id, c.source, got, c.imported)
		}
	}
}

func TestWhatIsDefined(t *testing.T) {
	for _, c := range []struct{ id, source, want string }{
		{"c", "int f(int n) {}\nstatic int g() {}\nlong a[9];\nextern int b;\nint h();", "[f a]"},
		{"go", "func (p pile) move() {}\nvar a, b int\nconst (\n\tc = 1\n\td\n)", "[move a b c d]"},
		{"java", "class A { enum B {} } // class C", "[A B]"},
		{"kotlin", "object A\nfun f() = 1", "[A f]"},
		{"python", "class A: pass", "[A]"},
	} {
		if got := fmt.Sprint(scan(c.id, c.source).Defines()); got != c.want {
			t.Errorf("%s, %q: got %s, want %s", c.id, c.source, got, c.want)
		}
	}
}

func TestEveryBuiltInLanguageHasItsSyntaxAndRules(t *testing.T) {
	for id, language := range config.Default().Languages {
		if SyntaxOf(language).quotes == nil || rulesOf(language) == nil {
			t.Errorf("%s lacks one", id)
		}
	}
}
