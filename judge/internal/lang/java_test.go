//go:build linux

package lang

import (
	"strings"
	"testing"
)

func TestPublicClass(t *testing.T) {
	for source, want := range map[string]string{
		"class A { public class B {} }":                                   "",
		"package p.record; import q.*; public final class A<T> {}":        "A",
		"// public class X\n/* public class Y */ public/**/class\nA{}":    "A",
		`class B { String s = "\"} public class X"; } public class A {}`:  "A",
		"class B { char c = '{', d = '\"', e = '\\''; } public enum A {}": "A",
		"class B { String s = \"\"\"\n} \" public class X\"\"\"; }":       "",
		`class B { String s = "//"; } public record A(int x) {}`:          "A",
		`@N(B.class) public @S({"a"}) abstract class A {}`:                "A",
		"public interface $A_1 {}":                                        "$A_1",
		"public class 题解 {}":                                              "题解",
		"public class हिंदी€ {}":                                          "हिंदी€",
		`public class \u9898\uu89e3 {}`:                                   "题解",
		"public class " + strings.Repeat("A", 300) + " {}":                "",
	} {
		if got := publicClass([]byte(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestJava(t *testing.T) {
	onlyInCI(t)
	const (
		right = " public static void main(String... a) { System.out.println(42); } "
		wrong = " public static void main(String[] a) {} "
	)
	try(t, []trial{
		{"package.java", "package a.b; /* public class X */ @SuppressWarnings({\"all\"}) public class Sum {" + right +
			"long l = 1L << 40; double d = .1; Runnable r = () -> {}; static class Test {" + wrong + "} } class Main {" + wrong + "}", "AC"},
		{"not-public.java", "class A { static class B {" + wrong + "} } class Sum {" + right + "}", "AC"},
		{"named-main.java", "class A {" + wrong + "} class Main {" + right + "}", "AC"},
		{"nested.java", "public class A { static void main(int n) {} static class B {" + right + "} }", "AC"},
		{"inherited.java", "class A { static int n; public static void main(String[] a) { System.out.println(n); } } public class B extends A { static { n = 42; } }", "AC"},
		{"no-main.java", "public class A { int main; private static void main(String[] a) {} }", "CE entry point"},
		{"typo.java", "public class A {\n int x = y; }", "CE typo.java:2:"},
		{"throws.java", "public class A {\n public static void main(String[] a) { a[0] = null; } }", "RE length 0 (throws.java:2)"},
	})
}

func TestJavaMemory(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	b := shared(t)
	program := build(t, b, "memory.java", `public class Main {
	static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
	public static void main(String[] args) {
		int n = Integer.parseInt(args[1]);
		switch (args[0]) {
		case "array": java.util.Arrays.fill(new byte[n << 20], (byte) 1); break;
		case "caught": try { java.util.Arrays.fill(new byte[n << 20], (byte) 1); } catch (Throwable e) {} break;
		case "garbage": byte[][] live = new byte[n * 16][]; for (int i = 0; i < 20000; i++) live[i % live.length] = new byte[64 << 10]; break;
		case "recursion": down(n); break;
		case "thread": new Thread(null, () -> System.out.println(down(n) - n + 42), "big", 1 << 30).start(); return;
		}
		System.out.println(42);
	}
}`)
	for args, want := range map[string]string{
		"array 60": "AC", "array 100": "MLE", "caught 100": "MLE", "garbage 55": "AC",
		"recursion 500000": "AC", "thread 500000": "AC",
	} {
		t.Run(args, func(t *testing.T) {
			expect(t, grade(t, b, program, usualLimits, strings.Fields(args)...), want)
		})
	}
}

func TestJavaNamesInAStatedCodePage(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	const source = "package \xd6\xd0; public class \xd6\xd0\xce\xc4 {\n" +
		"public static void main(String[] a) { System.out.println(42); } }"
	b, code := shared(t), Code{Path: write(t, t.TempDir(), "gbk.java", source), Encoding: "gbk"}
	expect(t, grade(t, b, buildCode(t, b, code), usualLimits), "AC")
}
