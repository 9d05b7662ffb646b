//go:build linux

package lang

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/runner"
)

func TestEachSampleAtEachLevel(t *testing.T) {
	onlyInCI(t)
	for _, language := range config.Default().Languages.Sorted() {
		t.Run(language.ID, func(t *testing.T) {
			t.Parallel()
			if _, err := shared(t).Toolchain(t.Context(), language); err != nil && language.ID == "python2" {
				t.Skip(err) // few systems still offer it
			}
			atConfinedLevels(t, func(t *testing.T, b *Builder) {
				program := buildCode(t, b, Code{Path: write(t, t.TempDir(), language.Source, language.Sample), Language: language.ID})
				expect(t, grade(t, b, program, usualLimits), "AC")
				// Runtimes are told the limit, and must start whatever it is.
				for _, memory := range []config.Size{16 << 20, 2 << 30} {
					expect(t, grade(t, b, program, config.Limits{Memory: memory}.Over(usualLimits)), "AC")
				}
			})
		})
	}
}

// Each program in testdata/idioms adds two numbers, provided that ONLINE_JUDGE
// is defined and that what contestants commonly use works.
func TestIdioms(t *testing.T) {
	onlyInCI(t)
	paths, _ := filepath.Glob("testdata/idioms/*")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			program := build(t, shared(t), filepath.Base(path), string(source))
			atConfinedLevels(t, func(t *testing.T, b *Builder) { expect(t, grade(t, b, program, usualLimits), "AC") })
		})
	}
}

// The object file and the executable each hold the whole array.
func TestALargeArrayWithAnInitialValueBuilds(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	const source = `#include <stdio.h>
char ways[130 << 20] = {1};
int main(void) { int a, b; scanf("%d %d", &a, &b); ways[a << 20] = ways[0]; printf("%d\n", a + b * ways[a << 20]); }`
	trial{"ways.c", source, "AC"}.check(t, configured(t, shared(t), "build.time = '60s'"))
}

func TestTheManualsPerlExample(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("\\[languages.perl][^`]*").FindString(string(manual))
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		b = configured(t, b, example)
		trial{"a.pl", "use strict; use warnings; use bigint; use List::Util 'sum'; print sum(split ' ', <STDIN>) * $ENV{ONLINE_JUDGE};", "AC"}.check(t, b)
		trial{"b.pl", "print (;", "CE syntax error"}.check(t, b)
		trial{"c.pl", "die 'no answer';", "RE no answer"}.check(t, b)
	})
}

func TestScale(t *testing.T) {
	java := &Toolchain{Language: config.Default().Languages["java"]}
	if got, want := java.Scale(config.Default().Limits), (runner.Limits{Time: 2e9, Memory: (64 + 96) << 20, Output: 64 << 20, Threads: 64}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestC(t *testing.T) {
	try(t, []trial{
		{"typo.c", "int main() {\n return x; }", "CE typo.c:2:"},
		{"no-main.c", "int f;", "CE main"},
		{"escape.c", "#error \x1b[2J", `CE [2J`},
		{"assert.c", "#include <assert.h>\nint main() { assert(0); }", "RE (assert.c:2)"},
		{"endless.c", "int f(int n) { volatile char a[99]; return f(n + 1) + a[0]; } int main() { return f(0); }", "MLE"},
		{"static.c", "long a[1 << 23][1 << 23]; int main(int n) { return a[n][n]++; }", "MLE global variables"},
		{"typo.cpp", "int main() { return x; }", "CE typo.cpp:1:"},
		{"gets.cpp", "#include <cstdio>\nchar s[9]; int main() { gets(s); puts(\"42\"); }", "AC"},
		{"byte.cpp", "#include <cstddef>\n#include <cstdio>\nusing namespace std; int byte = 42; int main() { printf(\"%d\", byte); }", "AC"},
		{"old-typo.cpp", "#include <cstddef>\nusing namespace std; int byte; int main() { return byte + x; }", "CE not declared"},
	})
}

func TestPython(t *testing.T) {
	const chinese = "print(42 * ('\xd6\xd0\xce\xc4' == '\\u4e2d\\u6587'))\n"
	try(t, []trial{
		{"coding.py", "# -*- coding: gbk -*-\n" + chinese, "AC"},
		{"second-line.py", "#!/usr/bin/env python\r\n#coding=cp936\r\n" + chinese, "AC"},
		{"both-lines.py", "# coding: gbk\n# vim: fileencoding=latin1\n" + chinese, "AC"},
		{"wrong-coding.py", "\ufeff# coding: gbk\nprint(42 * (len('中') == 1))", "AC"},
		{"unknown-coding.py", "\n# decoding: greedy\nprint(42)", "CE unknown encoding"},
		{"not-coding.py", "s = '''\n# coding: x'''\nprint(len(s) + 30)", "AC"},
		{"keeps-lines.py", "# coding: gbk\n\n1 / 0", "RE ZeroDivisionError: division by zero (keeps-lines.py:3)"},
		{"syntax.py", "print(42)\nprint 42", `CE "syntax.py", line 2`},
		{"indent.py", "if 1:\nprint(42)", "CE IndentationError"},
		{"outside.py", "print(42)\nreturn", "CE 'return' outside function"},
		{"warning.py", "print(42 if 1 is 1 else '\\d')", "AC"},
		{"long-literal.py", "print(1" + strings.Repeat("0", 5000) + "42 % 100)", "AC"},
		{"random.py", "import random; print(random.choice([42]))", "AC"},
		{"import.py", "import no_such_module", "RE ModuleNotFoundError"},
		{"deep.py", "import sys\nsys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1) + 1\nprint(f(50000) - 49958)", "AC"},
		{"exit.py", "print(42)\nexit()\nprint(43)", "AC"},
		{"quit.py", "print(42)\nquit(3)", "RE exit status 3"},
		{"fits.py", "a = b'x' * (45 << 20)\nprint(42)", "AC"},
		{"big.py", "a = b'x' * (70 << 20)\nprint(42)", "MLE"},
	})
}

func TestGo(t *testing.T) {
	const main = "\nfunc main() {}"
	try(t, []trial{
		{"no-main.go", "package main\nfunc Main() {}", "CE main is undeclared"},
		{"library.go", "package sum" + main, "CE library.go:1:9: the package is sum"},
		{"no-package.go", main, "CE no-package.go:2:"},
		{"bad-import.go", "package main\nimport (\"fmt\"\n" + main, "CE syntax error"},
		{"unused.go", "package main\nimport \"os\"" + main, `CE unused.go:2:8: "os" imported and not used`},
		{"module.go", "package main\nimport _ \"golang.org/x/exp/slices\"" + main, "CE only the standard library"},
		{"cgo.go", "package main\n// int f();\nimport \"C\"" + main, `CE cannot import "C"`},
		{"internal.go", "package main\nimport _ \"internal/abi\"" + main, "CE cannot import"},
		{"relative.go", "package main\nimport _ \"../src/fmt\"" + main, "CE cannot import"},
		{"folder.go", "package main\nimport _ \"container\"" + main, "CE cannot import"},
		{"builtin.go", "package main\nimport _ \"builtin\"" + main, "CE cannot import"},
		{"other-system.go", "package main\nimport _ \"syscall/js\"" + main, "CE cannot import"},
		{"sum_windows_test.go", "//go:build ignore\n\npackage main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(`42`) }", "AC"},
		{"panic.go", "package main\nfunc main() { panic(1) }", "RE panic: 1 (panic.go:2)"},
		{"endless.go", "package main\nfunc main() { main() }", "MLE"},
		{"garbage.go", `package main
import "os"
var live [][]byte
var garbage []byte
func filled(n int) []byte { b := make([]byte, n); for i := 0; i < n; i += 512 { b[i] = 1 }; return b }
func main() {
	for range 18 * 16 { live = append(live, filled(64 << 10)) }
	for range 5000 { garbage = filled(64 << 10) }
	os.Stdout.WriteString("42")
}`, "AC"},
	})
}

func TestRust(t *testing.T) {
	onlyInCI(t)
	try(t, []trial{
		{"typo.rs", "fn main() { x }", "CE typo.rs:1:"},
		{"no-main.rs", "fn f() {}", "CE `main` function not found"},
		{"library.rs", "#![crate_type = \"lib\"]\npub fn f() {}", "CE `main` function not found"},
		{"panic.rs", "fn main() { panic!(\"no\") }", "RE no (panic.rs:1)"},
	})
}
