//go:build linux

package lang

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestACompilerThatLacksTheNewestStandards(t *testing.T) {
	t.Parallel()
	b := shared(t)
	real := read(t, b, "a.cpp", "int main() {}").Toolchain.Path
	const old = `#!/bin/sh
case "$*" in *-std=gnu++2*) echo "g++: error: unrecognized command line option '-std=gnu++2b'"; exit 1;; esac
exec %s "$@"`
	b = configured(t, b, fmt.Sprintf("languages.cpp.tool = [%q]", write(t, openDir(t), "bin/g++", fmt.Sprintf(old, real))))
	trial{"a.cpp", "#include <cstdio>\nint main() { std::puts(\"42\"); }", "AC"}.check(t, b)
	trial{"typo.cpp", "int main() { return x; }", "CE typo.cpp:1:"}.check(t, b)
}

func TestTheNearerMessage(t *testing.T) {
	const first, second, third = "a.c:1:2: error: x\n", "a.c:2:2: error: y\n", "a.c:3:2: error: z\n"
	for _, c := range []struct {
		message, best string
		want          bool
	}{
		{second, first + second, true},
		{first + second, first + second, false},
		{third, first + second, false},
		{"ld: no main", first, false},
		{second + third, first + second + cutMark, true},
		{first, "cc: error: unrecognized command-line option '-std=gnu2x'", true},
		{first, "error: edition 2024 is unstable and only available with -Z unstable-options", true},
		{"error: y\n --> a.rs:2:1", "error: x\n --> a.rs:1:1\nerror[E1]: y\n --> a.rs:2:1", true},
	} {
		if got := isNearer(c.message, c.best); got != c.want {
			t.Errorf("%q against %q: got %v", c.message, c.best, got)
		}
	}
}

// Globals that are never touched take no memory, and must not starve the heap.
func TestUntouchedGoGlobalsLeaveTheCollectorRoom(t *testing.T) {
	t.Parallel()
	trial{"a.go", `package main
import ("fmt"; "runtime"; "runtime/debug")
var table [15 << 20]byte
var live []byte
func main() {
	table[len(live)], live = 1, make([]byte, 12<<20)
	for range 5 { runtime.GC(); runtime.Gosched() }
	if limit := debug.SetMemoryLimit(-1); limit > 18<<20 && limit < 22<<20 { fmt.Println(42) } else { fmt.Println(limit) }
}`, "AC"}.check(t, shared(t))
}

func TestSamplesPassStrictFlags(t *testing.T) {
	onlyInCI(t)
	const warnings = "-pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -O2 -o out/main"
	for id, options := range map[string]string{
		"c":      "-ansi -Wstrict-prototypes " + warnings,
		"cpp":    "-std=c++98 " + warnings,
		"rust":   "-Dwarnings -Dunused -Dunused_results -Dmissing_docs -o out/main",
		"java":   "-J-XX:+UseSerialGC -Xlint:all -Xdoclint:all -Werror -d out",
		"csharp": "-warn:4 -warnaserror -langversion:ISO-2 -out:out/main.exe",
		"pascal": "-Miso -vwn -Sewn -oout/main",
	} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			words := strings.Join(strings.Fields("{tool} "+options+" {source}"), "', '")
			b := configured(t, shared(t), fmt.Sprintf("languages.%s.build = ['%s']", id, words))
			if err := b.Check(t.Context(), read(t, b, b.Config.Languages[id].Source, "x").Toolchain); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNoLanguageDefinesOnlineJudgeOffline(t *testing.T) {
	for _, language := range config.Default().Languages {
		usual := &Toolchain{Language: language}
		offline := usual.withoutOnlineJudge("")
		words := strings.Join(slices.Concat(offline.Build, offline.Run, offline.Env, offline.environment()), " ")
		if strings.Contains(words, "ONLINE_JUDGE") || strings.Contains(words, "--cfg") {
			t.Errorf("%s: %s", language.ID, words)
		}
		if !slices.Contains(usual.environment(), "ONLINE_JUDGE=1") {
			t.Errorf("%s: the usual toolchain has changed", language.ID)
		}
	}
	got := withoutDefinition([]string{"cc", "-D", "ONLINE_JUDGE=1", "-DNOT_ONLINE_JUDGE", "cc -DONLINE_JUDGE a.c"}, "")
	if want := []string{"cc", "-DNOT_ONLINE_JUDGE", "cc a.c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
