//go:build linux

package lang

import (
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestJavaScript(t *testing.T) {
	try(t, []trial{
		{"module.mjs", "import rl from 'readline'; for await (const line of rl.createInterface({input: process.stdin})) console.log(42)", "AC"},
		{"typo.js", "console.log(42)\nlet a = ;", "CE typo.js:2"},
		{"null.js", "\nnull.x", "RE (reading 'x') (null.js:2)"},
		{"library.js", "\nrequire('fs').readFileSync('none')", "RE open 'none' (library.js:2)"},
		{"endless.js", "function f() { f() } f()", "RE RangeError"},
		{"heap.js", "for (const a = [];;) a.push({n: a.length})", "MLE"},
		{"buffer.js", "new Float64Array(2 ** 32).fill(1)", "MLE"},
	})
}

func TestPyPy(t *testing.T) {
	onlyInCI(t)
	const first = "#!/usr/bin/env pypy3\n"
	try(t, []trial{
		{"deep.py", first + "import sys, __pypy__\nsys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1) + 1\nprint(f(50000) - 49958)", "AC"},
		{"typo.py", first + "print 42", `CE "typo.py", line 2`},
		{"zero.py", first + "1 / 0", "RE ZeroDivisionError: division by zero (zero.py:2)"},
		{"huge.py", first + "a = [0] * 10**11", "MLE"},
	})
}

func TestKotlin(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	b, dir := shared(t), t.TempDir()
	write(t, dir, "sum.kt", "package lib\nfun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1")
	write(t, dir, "start.kt", `fun main(args: Array<String>) {
	if (args[0] == "crash") listOf<Int>().first()
	if (args[0] == "memory") println(LongArray(1 shl 26).size)
	if (System.getProperty("ONLINE_JUDGE") != null) println(lib.depth(500000) - 499958)
}`)
	program := buildCode(t, b, Code{Path: dir})
	for argument, want := range map[string]string{"deep": "AC", "crash": "RE List is empty. (start.kt:2)", "memory": "MLE"} {
		expect(t, grade(t, b, program, usualLimits, argument), want)
	}
	trial{"typo.kt", "fun main() { x }", "CE typo.kt:1:"}.check(t, b)
}

func TestCSharp(t *testing.T) {
	onlyInCI(t)
	const main = "using System.Linq; class A {\nstatic void Main() { "
	try(t, []trial{
		{"typo.cs", main + "x } }", "CE typo.cs(2,"},
		{"no-main.cs", "class A {}", "CE entry point"},
		{"empty.cs", main + "new int[0].First(); } }", "RE InvalidOperationException: Sequence contains no elements (empty.cs:2)"},
		{"huge.cs", main + "System.Console.Write(new long[2000000000, 100]); } }", "MLE"},
	})
}

func TestPascal(t *testing.T) {
	try(t, []trial{
		{"not-delphi.pas", "function f: longint; var result: longint; begin result := 42; f := result end; begin writeln(f) end.", "AC"},
		{"typo.pas", "begin x end.", "CE typo.pas(1,7)"},
		{"unit.pas", "unit main; interface implementation end.", "CE made no program"},
		{"zero.pp", "var a: longint; begin read(a);\nwriteln(1 div (a - 20)) end.", "RE division by zero (zero.pp:2)"},
		{"raise.pas", "uses SysUtils; begin StrToInt('x') end.", "RE EConvertError"},
		{"huge.pas", "var a: array of int64; begin SetLength(a, 100000000000) end.", "MLE"},
	})
}

func TestTheFirstLineChoosesAPython(t *testing.T) {
	for _, c := range []struct{ name, first, given, want string }{
		{"a.py", "#!/usr/bin/env python", "", "python"},
		{"a.py", "#!/usr/bin/env python2.7\r", "", "python2"},
		{"a.py", "\ufeff#!/usr/bin/pypy2", "python", "python2"},
		{"a.py", "#!/usr/bin/env pypy", "", "pypy"},
		{"a.py", "# python2 and pypy", "", "python"},
		{"a.py", "#!/usr/bin/python3", "pypy", "pypy"},
		{"a.py", "#!/usr/bin/pypy", "python2", "python2"},
		{"a.py2", "#!/usr/bin/pypy", "", "python2"},
		{"a", "#!/usr/bin/pypy", "", "executable"},
	} {
		code := Code{Path: write(t, t.TempDir(), c.name, c.first+"\n# pypy\n"), Language: c.given}
		if got, err := code.Identify(config.Default().Languages); err != nil || got.ID != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestAMissingRuntimeIsNamed(t *testing.T) {
	b := configured(t, shared(t), "[languages]\njava.tool = ['no-such-compiler']\nkotlin.tool = ['sh']")
	_, err := b.Toolchain(t.Context(), b.Config.Languages["kotlin"])
	if _, missing := err.(*MissingError); !missing || !strings.Contains(err.Error(), "no Kotlin toolchain: it needs Java") {
		t.Error(err)
	}
}
