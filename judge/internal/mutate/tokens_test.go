package mutate

import (
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestTokenMutants(t *testing.T) {
	for _, c := range []struct{ language, source, want string }{
		{"cpp", "#include <map>\nmap<int, vector<int>> a[9]; // 1 < 2\n" +
			"int main() { cin.tie(0); cin >> n; cout << n << \"1+1\"; return 0; }", ""},
		{"cpp", "\nfor (; i < p->n; i++) s ^= -x;", "2 for (; i <= p->n; i++) s ^= -x;|" +
			"2 for (; i < p->n; i++) s |= -x;|2 for (; i < p->n; i++) s += -x;|2 for (; i < p->n; i++) s = -x;|" +
			"2 for (; i < p->n; i++) s ^= x;|"},
		{"c", "long long x;\nscanf(\"%lld\", &x);", "1 int x;|1 int x;|"},
		{"c", "if (f(x)) y = 1e3;", "1 if (0 && (f(x))) y = 1e3;|1 if (1 || (f(x))) y = 1e3;|" +
			"1 if (f(x)) y = 1001.0;|1 if (f(x)) y = 999.0;|"},
		{"python", "from a import *\nif a[i:] // b:\n    print(*c)  # 1 + 1\n",
			"2 if False and (a[i:] // b):|2 if True or (a[i:] // b):|2 if a[i:] * b:|"},
		{"python", "for i in range(n): x = 0", "1 for i in range(n)[:-1]: x = 0|1 for i in range(n): x = 1|" +
			"1 for i in range(n): x = (-1)|"},
	} {
		got := ""
		for _, m := range Tokens(config.Default().Languages[c.language], c.source) {
			got += fmt.Sprintf("%d %s|", m.Line, m.After)
		}
		if got != c.want {
			t.Errorf("%s\ngives %s\n want %s", c.source, got, c.want)
		}
	}
}

func TestManyMutantsAreSpread(t *testing.T) {
	mutants := Tokens(config.Default().Languages["cpp"], strings.Repeat("a = b + c;\n", 10*Most["cpp"]))
	if len(mutants) != Most["cpp"] {
		t.Fatalf("there are %d", len(mutants))
	}
	for i, m := range mutants {
		if m.Line != 10*i+1 {
			t.Fatalf("mutant %d is on line %d", i, m.Line)
		}
	}
}
