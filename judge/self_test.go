package main

import (
	"bytes"
	"os/exec"
	"runtime"
	"testing"
)

func TestBuildIDIsGos(t *testing.T) {
	need(t, "go")
	if runtime.GOOS != "linux" {
		t.Skip("only ELF files are read")
	}
	judge, _ := exec.LookPath("judge")
	want, err := exec.Command("go", "tool", "buildid", judge).Output()
	if got := buildID(judge); err != nil || len(want) < 80 || !bytes.Contains(got, bytes.TrimSpace(want)) {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
	if got := buildID("/bin/sh"); got != nil {
		t.Errorf("got %q for a program that Go did not build", got)
	}
}
