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
		"#include <iostream>\n#include <map>":                    true,
		"#include <cstdio>\n#include <iostream>":                 false,
		"#include <cstdio>\nint count, next;":                    false,
	} {
		if got := openingOf([]byte(source)).name != ""; got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

func TestOnlyAProgramThatCannotTellGetsTheLeanHeader(t *testing.T) {
	for _, c := range []struct {
		macro, header string
		want          bool
	}{
		{"LOCAL", "vector<int> match;", true},
		{"R=regex", "vector<int> match;", false},
		{"", "smatch m;", false},
		{"", "double beta;", false},
		{"", "#include <future>", false},
	} {
		s := Source{code: Code{Own: Own{Macros: []string{c.macro}}}, units: []string{"main.cpp"}}
		s.files = map[string][]byte{"main.cpp": []byte("#include <bits/stdc++.h>"), "a.h": []byte(c.header)}
		if got := s.opening().start != ""; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

var leanOpening = opening{"bits/stdc++.h", leanStart}

func TestTheHeaderIsMadeOnceItPays(t *testing.T) {
	b := shared(t)
	enough := buildsToPayBack + buildsWhileMaking*(b.Pool.Slots()-1)
	code := func(source string, count int) []Code {
		return slices.Repeat([]Code{{Path: write(t, t.TempDir(), "a.cpp", source), Language: "cpp"}}, count)
	}
	// Each header stands for one command.
	firstToPay := func(h *header, key string, builds int) int {
		for i := range builds {
			if h.pays(b, leanOpening, cache.KeyOf(t.Name(), key)) {
				return i + 1
			}
		}
		return 0
	}
	few := slices.Concat(code("#include <iostream>", 1000), code("#include <bits/stdc++.h>", enough-1))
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
	dir := with.headerDir(t.Context(), toolchain, toolchain.Build, leanOpening)
	if dir == "" {
		t.Fatal("the first of many builds got no header")
	}
	byName := strings.ReplaceAll(right, "<bits/stdc++.h>\n#include <bits/stdc++.h>", "<iostream>\n#include <cassert>")
	full := right + " // regex"
	for _, source := range []string{right, wrong, byName, full} {
		with.Expect(slices.Repeat([]Code{{Path: write(t, t.TempDir(), "a.cpp", source), Language: "cpp"}}, 1000))
		plainBinary, plainFailure := outcome(without, source)
		binary, failure := outcome(with, source)
		if !bytes.Equal(binary, plainBinary) || failure != plainFailure || (failure == "") != (source != wrong) {
			t.Errorf("with the header: %d bytes, %q\nwithout: %d bytes, %q", len(binary), failure, len(plainBinary), plainFailure)
		}
	}
	if len(with.header.dirs) != 3 || len(without.header.dirs) != 0 {
		t.Errorf("made %v, and to compare them with, %v", with.header.dirs, without.header.dirs)
	}

	// GCC really takes it at both levels, and lists it with a ! if so.
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		source := read(t, b, "a.cpp", right)
		words := slices.Concat(toolchain.Build, []string{"-H", "-fsyntax-only"})
		listing, _, err := b.step(t.Context(), source, words, sandbox.Command{
			Files: map[string]string{"main.cpp": write(t, t.TempDir(), "main.cpp", wrong)}, Env: []string{"CPLUS_INCLUDE_PATH=" + dir}, Readable: []string{dir}})
		if want := fmt.Sprintf("! %s/%s.gch/", dir, leanOpening.name); err != nil || !strings.HasPrefix(listing, want) {
			t.Errorf("got %q, %v; want %q", listing, err, want)
		}
	})
}
