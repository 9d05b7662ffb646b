package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestThePageHasEachCommandsHelp(t *testing.T) {
	says := map[string]string{
		"--version": "judge version 1.2 (abc)\n",
		"--help": `Grades a file like
.zip or 'a\b'.

Available Commands:
  run         Run one
  longestname Do more

Flags:
  -C, --workspace DIR   use DIR

Use "judge [command] --help" for more information about a command.
`,
		"run --help":         "Runs.\n\n  n: 1..2^9\n\nExamples:\n  judge run -j 2\n\nGlobal Flags:\n  -C   again\n",
		"longestname --help": "More.\n",
	}
	run := func(args ...string) (string, error) {
		if said, ok := says[strings.Join(args, " ")]; ok {
			return said, nil
		}
		return "", errors.New("no such command")
	}
	page, err := manualPage("2001-02-03", run)
	if err != nil {
		t.Fatal(err)
	}
	const want = `.PP
Grades a file like
\&.zip or \(aqa\eb\(aq.
.SS Available Commands
.TP
\fBrun\fR
Run one
.TP
\fBlongestname\fR
Do more
.SS Flags
.TP
\fB\-C, \-\-workspace DIR\fR
use DIR
.SH JUDGE RUN
.PP
Runs.
.PP
.EX
  n: 1..2\(ha9
.EE
.SS Examples
.EX
  judge run \-j 2
.EE
.SH JUDGE LONGESTNAME
.PP
More.
`
	const title = `.TH JUDGE 1 2001-02-03 "judge version 1.2 (abc)"`
	if !strings.HasPrefix(page, title) || !strings.HasSuffix(page, want+closing) {
		t.Errorf("the page is:\n%s", page)
	}

	delete(says, "run --help")
	if _, err := manualPage("2001-02-03", run); err == nil {
		t.Error("a page was made without the help of run")
	}
}

func TestTheReleaseGradesWithoutGo(t *testing.T) {
	if os.Getenv("CI") == "" || runtime.GOOS != "linux" {
		t.Skip("a release is built only on Linux, when CI is set")
	}
	checkout, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	shell := func(script string) string {
		t.Helper()
		command := exec.Command("bash", "-euo", "pipefail", "-c", script)
		command.Dir = dir
		command.Env = append(os.Environ(), "checkout="+checkout, "arch="+runtime.GOARCH)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
		return string(output)
	}

	shell(`"$checkout/.ci/package" 'a release' "linux/$arch"`)
	if sums := shell(`cd 'a release'; sha256sum -c SHA256SUMS`); strings.Count(sums, ": OK\n") != 2 {
		t.Errorf("want the checksums of an archive and a package, got:\n%s", sums)
	}
	shell(`dpkg-deb -x 'a release'/*.deb root
		tar -xf 'a release'/*.tar.gz
		cmp cairn_*/judge root/usr/bin/judge
		cd root/usr/share
		grep -q __complete bash-completion/completions/judge
		grep -q __complete zsh/vendor-completions/_judge
		grep -q __complete fish/vendor_completions.d/judge.fish
		grep -q spf13/cobra doc/cairn/THIRD-PARTY-NOTICES`)

	if _, err := os.Stat(filepath.Join(checkout, ".git")); err == nil {
		commit := shell(`git -C "$checkout" rev-parse HEAD`)[:12]
		if version := shell(`root/usr/bin/judge --version`); !strings.Contains(version, commit) {
			t.Errorf("%q does not name the commit %s", version, commit)
		}
	}

	page := strings.ReplaceAll(shell(`zcat root/usr/share/man/man1/judge.1.gz`), `\-`, "-")
	for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(shell(`root/usr/bin/judge help grade`), -1) {
		if !strings.Contains(page, flag) {
			t.Errorf("the manual page lacks %s", flag)
		}
	}

	// The judge finds /usr/local/go without PATH, so the user's settings must hide it.
	grades := shell(`mkdir -p home/.config/judge path problems/sum/tests solutions/{ann,bob}
		echo 'languages.go.tool = ["no-such-go"]' >home/.config/judge/config.toml
		ln -s "$(command -v gcc)" path
		echo 1 2 >problems/sum/tests/1.in
		echo 3 >problems/sum/tests/1.ans
		echo 'int puts(const char *); int main(void) { puts("3"); }' >solutions/ann/sum.c
		echo 'int puts(const char *); int main(void) { puts("4"); }' >solutions/bob/sum.c
		env -i HOME="$PWD/home" PATH="$PWD/path" root/usr/bin/judge grade --format csv`)
	grades = strings.ReplaceAll(grades, `"`, "")
	if !strings.Contains(grades, "ann,100,100,") || !strings.Contains(grades, "bob,0,0,") {
		t.Errorf("want 100 for ann and 0 for bob, got:\n%s", grades)
	}
}
