package lang

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func TestPrecompiledHeaderChangesNothing(t *testing.T) {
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
	var dir string
	for i := range buildsToPayBack {
		if dir = with.headerDir(t.Context(), toolchain); (dir != "") != (i == buildsToPayBack-1) {
			t.Fatalf("build %d got the header %q", i+1, dir)
		}
	}
	for _, source := range []string{right, wrong} {
		plainBinary, plainFailure := outcome(without, source)
		binary, failure := outcome(with, source)
		if !bytes.Equal(binary, plainBinary) || failure != plainFailure || (failure == "") != (source == right) {
			t.Errorf("with the header: %d bytes, %q\nwithout: %d bytes, %q", len(binary), failure, len(plainBinary), plainFailure)
		}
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
