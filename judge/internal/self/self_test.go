package self

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestBuildIDIsGos(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only ELF files are read")
	}
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	own, _ := os.Executable()
	want, err := exec.Command("go", "tool", "buildid", own).Output()
	if got := buildID(own); err != nil || len(want) < 80 || !bytes.Contains(got, bytes.TrimSpace(want)) {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
	if got := buildID("/bin/sh"); got != nil {
		t.Errorf("got %q for a program that Go did not build", got)
	}
}
