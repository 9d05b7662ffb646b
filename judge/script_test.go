package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/userfile"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// TestScript runs testdata/script/*.txtar. Scripts share one cache; one that
// counts on what is stored starts with "env JUDGE_CACHE=$OWN_CACHE". Besides
// testscript's own commands, they have:
//
//	need THING...           end the script unless the machine has these (see need)
//	exits N PROGRAM ARG...  exec, expecting the exit status N
//	json PATH WANT          check part of the last stdout (see checkJSON)
//	remember VAR PATH RE    set a variable to what RE captures in part of it
//	write FILE LINE...      replace a file, making its folder
//	resave FORM FILE...     save files again as crlf, bom, utf16le, utf16be or in a code page
//	mkfifo FILE             make a named pipe
//	snapshot DIR            print each file's name, mode, time and hash
//
// [has:THING] is the condition that goes with need, and [ci] holds where inCI does.
func TestScript(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup:               setUpScript,
		Condition:           scriptCondition,
		Cmds: map[string]scriptFunc{
			"need":     scriptCommand(1, scriptNeed),
			"exits":    scriptCommand(2, scriptExits),
			"json":     checkJSON,
			"remember": scriptCommand(3, rememberJSON),
			"write":    scriptCommand(1, scriptWrite),
			"resave":   scriptCommand(2, scriptResave),
			"mkfifo":   scriptCommand(1, scriptMkfifo),
			"snapshot": scriptCommand(1, scriptSnapshot),
		},
	})
}

func scriptCondition(condition string) (bool, error) {
	if thing, ok := strings.CutPrefix(condition, "has:"); ok {
		return lacks(thing) == nil, nil
	}
	if condition == "ci" {
		return inCI(), nil
	}
	return false, fmt.Errorf("unknown condition %q", condition)
}

// testKey holds a script's own test, through which need skips it.
type testKey struct{}

func setUpScript(env *testscript.Env) error {
	env.Values[testKey{}] = env.T()
	// Version managers find their toolchains through the environment.
	for _, name := range []string{
		"JUDGE_CACHE", "JUDGE_CONFIG", "HOME", "TMPDIR", "XDG_CACHE_HOME",
		"GOCACHE", "RUSTUP_HOME", "CARGO_HOME", "PYENV_ROOT", "JAVA_HOME",
	} {
		if value, ok := os.LookupEnv(name); ok || name == "TMPDIR" {
			env.Setenv(name, value)
		}
	}
	if path := filepath.Join(env.WorkDir, userConfig); userfile.Exists(path) {
		env.Setenv("JUDGE_CONFIG", path)
	}
	own, err := os.MkdirTemp(os.Getenv("JUDGE_CACHE"), "own-")
	env.Setenv("OWN_CACHE", own)
	return err
}

type scriptFunc = func(ts *testscript.TestScript, negated bool, args []string)

func scriptCommand(leastArgs int, run func(*testscript.TestScript, []string)) scriptFunc {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("the command takes at least %d arguments, and no !", leastArgs)
		}
		run(ts, args)
	}
}

func scriptNeed(ts *testscript.TestScript, args []string) {
	need(ts.Value(testKey{}).(testOrScript), args...)
}

func scriptMkfifo(ts *testscript.TestScript, args []string) {
	ts.Check(syscall.Mkfifo(ts.MkAbs(args[0]), 0o666))
}

func scriptExits(ts *testscript.TestScript, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func scriptWrite(ts *testscript.TestScript, args []string) {
	path, content := ts.MkAbs(args[0]), ""
	for _, line := range args[1:] {
		content += line + "\n"
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(content), 0o666))
}

func scriptResave(ts *testscript.TestScript, args []string) {
	for _, name := range args[1:] {
		var err error
		content := ts.ReadFile(name)
		switch args[0] {
		case "crlf":
			content = strings.ReplaceAll(content, "\n", "\r\n")
		case "bom":
			content = "\ufeff" + content
		case "utf16le":
			content, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		case "utf16be":
			content, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(content)
		default:
			page, unknown := htmlindex.Get(args[0])
			ts.Check(unknown)
			content, err = page.NewEncoder().String(content)
		}
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
	}
}

func scriptSnapshot(ts *testscript.TestScript, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		ts.Check(err)
		info, err := entry.Info()
		ts.Check(err)
		var content string
		if info.Mode().IsRegular() {
			content = ts.ReadFile(path)
		}
		_, err = fmt.Fprintf(ts.Stdout(), "%s %v %d %x\n", path, info.Mode(), info.ModTime().UnixNano(),
			sha256.Sum256([]byte(content)))
		return err
	}))
}
