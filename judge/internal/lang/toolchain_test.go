//go:build linux

package lang

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

func TestAMissingToolchain(t *testing.T) {
	for settings, want := range map[string]string{
		"tool = ['no-such-compiler']":          "no-such-compiler is not on PATH; install gcc",
		"tool = ['false']":                     "false failed",
		"tool = ['true']\nlocate = ['{tool}']": "does not say where it is installed",
	} {
		b := configured(t, shared(t), "[languages.c]\n"+settings)
		_, err := b.Toolchain(t.Context(), b.Config.Languages["c"])
		if _, missing := errors.AsType[*MissingError](err); !missing || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestABrokenToolchainIsAnError(t *testing.T) {
	t.Parallel()
	sample := config.Default().Languages["c"].Sample
	for _, settings := range []string{
		"languages.c.build = ['{tool}', '--no-such-flag']",
		"languages.c.build = ['/no/such/compiler', '{source}']",
		"languages.c.build = ['sh', '-c', 'kill -SEGV $$']",
		"build.memory = '1MB'",
	} {
		// A failure stored the first time would be a CE the second.
		for range 2 {
			b := configured(t, shared(t), settings)
			if program, err := b.Build(t.Context(), read(t, b, "a.c", sample)); err == nil {
				t.Errorf("%s: got the failure %q and no error", settings, program.Failure)
			}
		}
	}
	for _, settings := range []string{"run = ['false']", "run = ['echo', '41']", "build = ['true']"} {
		b := configured(t, shared(t), "[languages.c]\n"+settings)
		if err := b.Check(t.Context(), read(t, b, "a.c", sample).Toolchain); err == nil {
			t.Errorf("%s: passed the check", settings)
		}
	}
}

func TestAFullDiskIsAnError(t *testing.T) {
	b := configured(t, builderAt(t, sandbox.None), `build.memory = "64MB"
[languages.shell]
extensions = [".sh"]
build = ["sh", "{source}"]
run = ["true"]`)
	source := "echo 'write: No space left on device'; false # " + rand.Text()
	real := freeSpace
	freeSpace = func(string) uint64 { return 0 }
	program, err := b.Build(t.Context(), read(t, b, "a.sh", source))
	if freeSpace = real; err == nil {
		t.Errorf("got the failure %q and no error", program.Failure)
	}
	trial{"a.sh", source, "CE wrote more than 384MB"}.check(t, b)
}

// The toolchain is laid out as by a version manager: a shim on PATH reads a
// file of the user's to find the real tool, which needs its own lib folder.
func TestAToolchainBehindAShim(t *testing.T) {
	dir := openDir(t)
	home := filepath.Join(dir, "versions", "toy [1]")
	const toy = "#!/bin/sh\n[ \"$1\" = --where ] && exec echo \"$0\"\n. \"${0%/*}/../lib/a\"; . \"${0%/*}/../share/b\"; . \"$1\"\n"
	real := write(t, home, "bin/toy", toy)
	write(t, home, "lib/a", "a=40")
	write(t, home, "share/b", "b=2")
	write(t, home, "private", "")
	write(t, dir, "shims/toy", fmt.Sprintf("#!/bin/sh\nexec \"$(cat %s)\" \"$@\"\n", write(t, dir, "chosen", real)))
	t.Setenv("PATH", filepath.Join(dir, "shims")+":"+os.Getenv("PATH"))

	const settings = `[languages.toy]
extensions = [".toy"]
tool = ["toy"]
locate = ["{tool}", "--where"]
expose = ["{home}/share"]
run = ["{tool}", "{program}/{source}"]`
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		b = configured(t, b, settings)
		trial{"a.toy", "echo $((a + b))", "AC"}.check(t, b)
		trial{"b.toy", `cat "${0%/*}/../private"`, "RE private"}.check(t, b)
	})

	before := read(t, configured(t, shared(t), settings), "a.toy", "true")
	write(t, home, "bin/toy", toy+"# upgraded\n")
	if after := read(t, configured(t, shared(t), settings), "a.toy", "true"); after.Key == before.Key || after.Toolchain.Path != real {
		t.Errorf("after an upgrade, the tool is %s and the key is the same: %v", after.Toolchain.Path, after.Key == before.Key)
	}
}

func TestACompilerCacheIsPassedOver(t *testing.T) {
	dir := t.TempDir()
	real := write(t, dir, "real/cc", "")
	if err := os.Symlink(write(t, dir, "ccache", ""), filepath.Join(dir, "cc")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+filepath.Dir(real))
	if got := lookPath([]string{"gcc", "cc"}); got != real {
		t.Errorf("got %q", got)
	}
}
