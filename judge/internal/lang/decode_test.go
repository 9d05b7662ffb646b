package lang

import (
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

func TestOnlyBytesOutsideCommentsAreInDoubt(t *testing.T) {
	const hello, yes = "\xcf\xf0\xe8\xe2\xe5\xf2", "\xca\xc7" // Привет in Windows-1251, 是 in GBK
	const doubted = "in doubt"
	languages := config.Default().Languages
	for _, c := range []struct {
		language     string
		stated       text.Encoding
		source, want string // want is part of the result
	}{
		{"c", "", `puts("m²");`, `"m²"`},
		{"c", "gbk", `puts("m²");`, `"m²"`},
		{"c", "", "/* " + hello + " */ puts(\"a\"); // it's " + hello, `puts("a");`},
		{"c", "", "// \xd5\\\nint n;", "// \ufffd\nint n;"},
		{"c", "", "// \xd5\\\nint n; // \xff", "// \ufffd\nint n;"},
		{"c", "gbk", "// caf\xe9\nputs(\"a\");", `puts("a");`},
		{"c", "gbk", "// caf\xe9\nputs(\"" + yes + "\");", `"是"`},
		{"c", "", `puts("` + hello + `");`, doubted},
		{"c", "", `puts("// ` + hello + `");`, doubted},
		{"c", "", `c = '"'; puts("//` + hello + `");`, doubted},
		{"c", "", "c = '\xe9';", doubted},
		{"c", "utf-8", "c = '\xe9';", doubted},
		{"c", "gbk", "puts(\"caf\xe9\");", doubted},
		{"c", "windows-1251", `puts("` + hello + `");`, `"Привет"`},
		{"c", "", "i\x00n\x00t\x00", doubted},
		{"c", "utf-16le", "i\x00n\x00t\x00", "int"},
		// 谢 in GBK is л in UTF-8.
		{"c", "", "puts(\"\xd0\xbb\"); // " + yes, doubted},
		{"java", "", "// \xd5\\u\nint n;", "// \ufffdu\n"},
		{"go", "", "s := `\n// " + hello + "`", doubted},
		{"rust", "", "fn f<'a>(s: &'a str) {} // " + hello, "fn f<'a>"},
		{"pascal", "", "{ " + hello + " } (* " + hello + " *) write('a')", "write('a')"},
		{"pascal", "", "write('{" + hello + "}')", doubted},
		{"python", "", "def f():\n    '''" + hello + "'''\nprint('a') # " + hello, "print('a')"},
		{"python", "", "print('#" + hello + "')", doubted},
		{"python", "", "s = '''\n#" + hello + "\n'''", doubted},
		{"python", "", "print(\n'''" + hello + "'''\n)", doubted},
		{"python", "gbk", "#!/bin/python\r\n# -*- coding: cp1251 -*-\r\nprint('" + hello + "')", "#\nprint('Привет')"},
		{"python", "", "# coding=gbk\nprint('\xd0\xbb')", "'谢'"},
		{"python", "", "# coding=gbk\nprint('是')", "'是'"},
		{"python", "", "# coding: shift_jis\nprint('\x95\\')", "'表'"},
		{"python", "", "# coding: cp437\nprint('\x82')", "# coding: cp437\nprint('\x82')"},
		{"python", "", "# coding: utf-8\nprint('" + yes + "')", doubted},
		{"executable", "", "#!/bin/sh\necho " + hello, doubted},
	} {
		s := &Source{Toolchain: &Toolchain{Language: languages[c.language]}, code: Code{Encoding: c.stated}}
		got := string(s.decode("a", []byte(c.source)))
		if s.Doubt != nil {
			got = doubted
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in %q, %q: got %q, want %q", c.language, c.stated, c.source, got, c.want)
		}
	}
}
