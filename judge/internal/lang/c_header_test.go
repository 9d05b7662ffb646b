//go:build linux

package lang

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/cache"
	"cairn/runner/sandbox"
)

func TestOnlyASourceThatOpensWithTheHeaderGetsIt(t *testing.T) {
	for source, want := range map[string]bool{
		"#include <bits/stdc++.h>":                               true,
		"// by me\n//\n/** a * b **/\n # include<bits/stdc++.h>": true,
		"#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>":       false,
		"// #include <bits/stdc++.h>":                            false,
		"// joined \\\n#include <bits/stdc++.h>":                 false,
		"/* */ int a; /* */\n#include <bits/stdc++.h>":           false,
		"#include <cstdio>\nint count, next;":                    false,
	} {
		if got := opensWithHeader().MatchString(source); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

func TestOnlyAProgramThatCannotTellGetsTheLeanHeader(t *testing.T) {
	for _, c := range []struct {
		within, header string
		want           bool
	}{
		{"/", "vector<int> match;", true},
		{"", "vector<int> match;", false},
		{"/", "smatch m;", false},
		{"/", "double beta;", false},
		{"/", "#include <future>", false},
	} {
		s := Source{code: Code{Own: Own{Within: c.within}}, files: map[string][]byte{"main.cpp": nil, "a.h": []byte(c.header)}}
		if got := s.headerStart() != ""; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestTheHeaderIsMadeOnceItPays(t *testing.T) {
	b := shared(t)
	enough := buildsToPayBack + buildsWhileMaking*(b.Pool.Slots()-1)
	code := func(source string, count int) []Code {
		return slices.Repeat([]Code{{Path: write(t, t.TempDir(), "a.cpp", source), Language: "cpp"}}, count)
	}
	// Each header stands for one command.
	firstToPay := func(h *header, key string, builds int) int {
		for i := range builds {
			if h.pays(b, cache.KeyOf(t.Name(), key)) {
				return i + 1
			}
		}
		return 0
	}
	few := slices.Concat(code("#include <cstdio>", 1000), code("#include <bits/stdc++.h>", enough-1))
	if got := firstToPay(&header{expected: few}, "few", enough-1); got != 0 {
		t.Errorf("in a batch too small for it, build %d made it", got)
	}
	if got := firstToPay(&header{}, "unannounced", enough); got != enough {
		t.Errorf("unannounced, build %d made it; want %d", got, enough)
	}
	for command := range habit + 1 {
		if got := firstToPay(&header{}, "one by one", 1); (got == 1) != (command == habit) {
			t.Errorf("command %d: got %d", command+1, got)
		}
	}
}

func TestPrecompiledHeaderChangesNothing(t *testing.T) {
	onlyInCI(t)
	const right = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; assert(a); std::cout << a + b; }"
	const wrong = "#include <bits/stdc++.h>\nint main() { std::vector<int>().push_back(\"\"); }"
	b := shared(t)
	toolchain := read(t, b, "a.cpp", right).Toolchain
	if !strings.Contains(toolchain.identity, "Free Software Foundation") {
		t.Skip("only GCC gets a precompiled header")
	}
	outcome := func(b *Builder, source string) (binary []byte, failure string) {
		program := build(t, b, "a.cpp", source)
		binary, _ = os.ReadFile(filepath.Join(program.dir, "main"))
		return binary, program.Failure
	}
	// Each of these has its own keys, and so its own count of builds.
	without := &Builder{Config: b.Config, Pool: b.Pool, Cache: b.Cache, Judge: "without"}
	with := &Builder{Config: b.Config, Pool: b.Pool, Cache: b.Cache, Judge: "with"}
	with.Expect(slices.Repeat([]Code{{Path: write(t, t.TempDir(), "a.cpp", right), Language: "cpp"}}, 1000))
	dir := with.headerDir(t.Context(), toolchain, toolchain.Build, "")
	if dir == "" {
		t.Fatal("the first of many builds got no header")
	}
	for _, source := range []string{right, wrong} {
		plainBinary, plainFailure := outcome(without, source)
		binary, failure := outcome(with, source)
		if !bytes.Equal(binary, plainBinary) || failure != plainFailure || (failure == "") != (source == right) {
			t.Errorf("with the header: %d bytes, %q\nwithout: %d bytes, %q", len(binary), failure, len(plainBinary), plainFailure)
		}
	}

	// A user's own program gets the lean header.
	own := Code{Path: write(t, t.TempDir(), "a.cpp", right+" // not built before")}
	own.Own.Within = filepath.Dir(own.Path)
	plain, lean := buildCode(t, without, own), buildCode(t, with, own)
	plainBinary, _ := os.ReadFile(filepath.Join(plain.dir, "main"))
	binary, _ := os.ReadFile(filepath.Join(lean.dir, "main"))
	if len(with.header.dirs) != 2 || len(binary) == 0 || !bytes.Equal(binary, plainBinary) {
		t.Errorf("with the lean one of %d headers: %d bytes; without: %d", len(with.header.dirs), len(binary), len(plainBinary))
	}

	// GCC really takes it at both levels, and lists it with a ! if so.
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		source := read(t, b, "a.cpp", right)
		words := slices.Concat(toolchain.Build, []string{"-H", "-fsyntax-only"})
		listing, _, err := b.step(t.Context(), source, words, sandbox.Command{
			Files: map[string]string{"main.cpp": write(t, t.TempDir(), "main.cpp", wrong)}, Env: []string{"CPLUS_INCLUDE_PATH=" + dir}, Readable: []string{dir}})
		if want := fmt.Sprintf("! %s/%s.gch/", dir, commonHeader); err != nil || !strings.HasPrefix(listing, want) {
			t.Errorf("got %q, %v; want %q", listing, err, want)
		}
	})
}
