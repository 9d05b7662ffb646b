//go:build linux

package lang

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf16"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
)

func wide(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryEncodingIsTheSameSource(t *testing.T) {
	b := shared(t)
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for _, language := range b.Config.Languages {
		if language.FirstLine != "" { // a dialect of another
			continue
		}
		t.Run(language.ID, func(t *testing.T) {
			name, plain := "a"+language.Extensions[0], language.Sample+"// 两数之和\n"
			want := read(t, b, name, plain).Key
			for encoding, content := range map[string]string{
				"BOM": "\ufeff" + plain, "CRLF": crlf(plain), "CR": strings.ReplaceAll(plain, "\n", "\r"),
				"UTF-16LE": wide(binary.LittleEndian, crlf(plain)), "UTF-16BE": wide(binary.BigEndian, plain),
			} {
				if source := read(t, b, name, content); source.Key != want {
					t.Errorf("%s became %q, refused for %q", encoding, source.files[source.units[0]], source.refusal)
				}
			}
		})
	}
}

func TestOddSources(t *testing.T) {
	const right = "#include <stdio.h>\nint main() { puts(\"42\"); }"
	try(t, []trial{
		{"-o x.c", right, "AC"},
		{"@args $(id) '副本' (1).C", right, "AC"},
		{strings.Repeat("n", 250) + ".c", right, "AC"},
		{"utf16.c", wide(binary.LittleEndian, right+"\r\n"), "AC"},
		// The second byte of this GBK character is a backslash.
		{"gbk.c", "// \xd6\xd0\xce\xc4\xd5\x5c\n" + right, "AC"},
		{"$1\x1b.c", "oops", `CE $1\x1b.c:1:`},
		{"empty.py", "\ufeff \r\n", "CE empty"},
		{"huge.c", right + strings.Repeat(" ", 4<<20), "CE larger than 4MB"},
	})
}

func TestRenameTouchesOnlyPlaces(t *testing.T) {
	source := &Source{userNames: map[string]string{"main.c": "nim.c"}}
	for message, want := range map[string]string{
		"main.c: In f:\nmain.c:1: (main.c:2) ./main.c:3": "nim.c: In f:\nnim.c:1: (nim.c:2) ./nim.c:3",
		`File "main.c", line 1`:                          `File "nim.c", line 1`,
		`domain.c:1: got "main.c:"`:                      `domain.c:1: got "main.c:"`,
	} {
		if got := source.Rename(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExecutables(t *testing.T) {
	built := build(t, shared(t), "sum.c", config.Default().Languages["c"].Sample)
	data, err := os.ReadFile(filepath.Join(built.dir, "main"))
	if err != nil {
		t.Fatal(err)
	}
	const typeAt, machineAt = 16, 18
	elf := string(data)
	try(t, []trial{
		{"elf", elf, "AC"},
		{"script", "#!/bin/sh\necho $((42 * ONLINE_JUDGE))\n", "AC"},
		{"windows-script", "\ufeff#!/usr/bin/env sh\r\necho 42\r\nexit 0\r\n", "AC"},
		{"failing", "#!/bin/sh\nexit 3\n", "RE exit status 3"},
		{"empty", "", "CE must be a Linux executable"},
		{"source", "int main() {}", "CE needs its language's extension"},
		{"junk", "MZ\x90\x00\x03\x00", "CE must be a Linux executable"},
		{"cut-short", elf[:len(elf)/2], "CE must be a Linux executable"},
		{"object", elf[:typeAt] + "\x01" + elf[typeAt+1:], "CE must be a Linux executable"},
		{"foreign", elf[:machineAt] + "\xf3" + elf[machineAt+1:], "CE built for RISCV"},
	})
}

func TestAnErrorAboutAFileHasItsPlace(t *testing.T) {
	b, dir := shared(t), t.TempDir()
	fifo, missing := filepath.Join(dir, "fifo"), filepath.Join(dir, "missing")
	if err := syscall.Mkfifo(fifo, 0o644); err != nil {
		t.Fatal(err)
	}
	sound, haskell := write(t, dir, "a.c", "int main() {}"), write(t, dir, "a.hs", "")
	misread := write(t, dir, "b.c", "char *s = \"\xff\"; oops")
	for _, c := range []struct {
		code Code
		want string
	}{
		{Code{Path: fifo, Language: "executable"}, fifo},
		{Code{Path: missing, Language: "executable"}, missing},
		{Code{Path: haskell}, haskell},
		{Code{Path: sound, Language: "ocaml"}, sound},
		{Code{Path: sound, Beside: []string{missing}}, missing},
		{Code{Path: sound, Included: Included{"c": {missing}}}, missing},
		{Code{Path: misread}, misread},
	} {
		source, err := b.Read(t.Context(), c.code)
		if err == nil {
			_, err = b.Build(t.Context(), source)
		}
		if place, _ := fault.PlaceOf(err); place.File != c.want {
			t.Errorf("%+v: the place of %v is %q", c.code, err, place)
		}
	}
}

func TestTheKeyFollowsWhatDecidesTheBuild(t *testing.T) {
	b := shared(t)
	const code = "int main() {}"
	key := read(t, b, "a.c", code).Key
	for settings, changes := range map[string]bool{
		"":                   false,
		"limits.time = '9s'": false,
		"languages.cpp.build = ['{tool}', '-O0']":    false,
		"languages.c.build = ['{tool}', '{source}']": true,
		"languages.c.tool = ['/bin/echo']":           true,
		"languages.c.expose = ['/usr/include']":      true,
		"languages.c.time_factor = 3":                true, // it scales the build's time too
		"build.time = '9s'":                          true,
		"build.memory = '9MB'":                       true,
	} {
		if got := read(t, configured(t, b, settings), "other-name.c", code).Key != key; got != changes {
			t.Errorf("%q: changed the key: %v", settings, got)
		}
	}
	if read(t, b, "a.c", code+" ").Key == key || read(t, b, "a.cpp", code).Key == key {
		t.Error("another source has the same key")
	}
	unconfined := configured(t, builderAt(t, "none"), "")
	if unconfined.Judge = b.Judge; read(t, unconfined, "a.c", code).Key == key {
		t.Error("an unconfined build would stand in for a confined one")
	}
}

func TestAStoredFailureNamesEachAuthorsFile(t *testing.T) {
	for _, name := range []string{"alice.c", "bob.c"} {
		trial{name, "the same mistake", "CE " + name + ":1:"}.check(t, shared(t))
	}
}

func TestWhatIsLongLongOnWindowsIsSoHere(t *testing.T) {
	code := Code{ForWindows: true, Path: write(t, t.TempDir(), "a.cpp", `#include <cstdint>
		#include <cstdio>
		template<class T> constexpr int kind(T) { return 0; }
		constexpr int kind(long long) { return 1; }
		constexpr int kind(unsigned long long) { return 2; }
		static_assert(kind(2147483648) * kind(1'000'000'000'000) * kind(1000000000000L) * kind(0x100000000) == 1);
		static_assert(kind(std::int64_t(1)) * kind(INT64_MAX) * kind(INT64_C(1000000000000)) == 1);
		static_assert(kind(4294967296u) + kind(0xFFFFFFFFFFFFFFFF) + kind((uint64_t) 1) + kind(UINT64_MAX) == 8);
		static_assert(kind(2147483647) + kind(4294967295U) + kind(0xFFFFFFFF) + kind(.5000000000) + kind(5000000000.) == 0);
		int main() { printf("%d", 17 + (int) sizeof "5000000000 int64_t" + (int) sizeof R"(a"b"c)"); }`)}
	expect(t, grade(t, shared(t), buildCode(t, shared(t), code), usualLimits), "AC")
}

func TestWindowsSpellingsAreReadOnlyWhereTheyAreMeant(t *testing.T) {
	b := shared(t)
	for _, c := range []struct {
		forWindows bool
		source     string
	}{
		{true, `typedef unsigned __int64 big;
			int main() { big n; char s[99]; sscanf("42000000000", "%I64u", &n); sprintf(s, "%2I64d%%I64d", n); printf("%.2s", s[14] == '4' ? s : ""); }`},
		{true, `typedef long long __int64; int main() { puts("42"); }`},
		{false, `int main() { printf("%d", 36 + (int) sizeof "%I64d"); }`},
	} {
		code := Code{Path: write(t, t.TempDir(), "a.c", "#include <stdio.h>\n"+c.source), ForWindows: c.forWindows}
		expect(t, grade(t, b, buildCode(t, b, code), usualLimits), "AC")
	}
}
