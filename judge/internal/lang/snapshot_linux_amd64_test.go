package lang

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"cairn/judge/internal/config"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A showing is all that a run leaves for a verdict to rest on.
type showing struct {
	ending, stdout, stderr, file string
}

var workerFolder = regexp.MustCompile(`/\S*/box/`)

// show runs a program from its snapshot, or as usual.
func show(t *testing.T, b *Builder, p Program, input string, fromSnapshot bool, args ...string) (s showing, memory int64) {
	t.Helper()
	job := p.Job(usualLimits, args...)
	var stdout, stderr bytes.Buffer
	command := sandbox.Command{
		Args: job.Program.Args, Env: job.Program.Env, Program: job.Program.Dir, Readable: job.Program.Readable,
		Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr,
		Collect: map[string]func(io.Reader) error{"result": func(file io.Reader) error {
			data, err := io.ReadAll(file)
			s.file = string(data)
			return err
		}},
		Limits: sandbox.Limits{
			CPU: time.Minute, Wall: time.Minute, Memory: job.Limits.Memory, Threads: job.Limits.Threads,
			Stdout: 1 << 20, Stderr: 1 << 20, Scratch: 1 << 20,
		},
	}
	if fromSnapshot {
		command.Snapshot = job.Program.Snapshot
	}
	r, err := b.Pool.Run(t.Context(), command)
	if err != nil || (r.StartUp.CPU > 0) != fromSnapshot {
		t.Fatalf("from a snapshot: %v; got %+v, %v", fromSnapshot, r, err)
	}
	s.ending = fmt.Sprint(r.ExitCode, r.Signal, r.Stopped)
	s.stdout, s.stderr = workerFolder.ReplaceAllString(stdout.String(), ""), workerFolder.ReplaceAllString(stderr.String(), "")
	return s, r.Memory
}

// wantNoChange compares a usual run with one from the snapshot.
func wantNoChange(t *testing.T, b *Builder, p Program, input string, slack int64, args ...string) showing {
	t.Helper()
	want, wantMemory := show(t, b, p, input, false, args...)
	got, memory := show(t, b, p, input, true, args...)
	if got != want || max(memory-wantMemory, wantMemory-memory) > slack {
		t.Errorf("given %q, a snapshot shows\n%q in %dKB, and a usual start\n%q in %dKB", input, got, memory>>10, want, wantMemory>>10)
	}
	return got
}

// wantNewNumbers checks that no word which a program prints comes up in another run.
func wantNewNumbers(t *testing.T, b *Builder, p Program, input string) {
	t.Helper()
	var words []string
	for range b.Pool.Slots() + 2 {
		s, _ := show(t, b, p, input, true)
		words = append(words, strings.Fields(s.stdout)...)
	}
	slices.Sort(words)
	if len(words) == 0 || len(slices.Compact(slices.Clone(words))) != len(words) {
		t.Errorf("the random numbers are %v", words)
	}
}

func awkwardPrograms(t *testing.T, language string) []txtar.File {
	archive, err := txtar.ParseFile("testdata/snapshots/" + language + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestPythonSnapshotChangesNothing(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, b *Builder) (printed map[string]string) {
		printed = map[string]string{}
		for _, f := range awkwardPrograms(t, "python") {
			t.Run(f.Name, func(t *testing.T) {
				slack := int64(3 << 20)
				if f.Name == "fork.py" { // the sum of several processes depends on when it is taken
					slack *= 3
				}
				printed[f.Name] = wantNoChange(t, b, build(t, b, "a.py", string(f.Data)), "20 22\n", slack, "a b", "", "é").stdout
			})
		}
		for _, start := range []string{"import random", "if True: import random"} {
			wantNewNumbers(t, b, build(t, b, "a.py", start+"\nprint(random.random())"), "")
		}
		return printed
	}
	check(t, shared(t))
	t.Run("the system's, with NumPy", func(t *testing.T) {
		onlyInCI(t)
		atConfinedLevels(t, func(t *testing.T, b *Builder) {
			b = configured(t, b, "")
			b.Config.Languages["python"].Tool = []string{"/usr/bin/python3"}
			if check(t, b)["numpy.py"] != "42\n" {
				t.Fatal("NumPy is not installed")
			}
			wantNewNumbers(t, b, build(t, b, "a.py", "import numpy\nprint(numpy.random.rand())"), "")
		})
	})
}

func TestPythonsQuickSyntaxCheckSaysWhatPyCompileDoes(t *testing.T) {
	t.Parallel()
	slow := configured(t, shared(t), `languages.python.build = ["{tool}", "-I", "-S", "-m", "py_compile", "{source}"]`)
	for _, source := range []string{"print(1 is 1)\nbreak", "if 1:\nx", "a\x00", "print(1 is 1)"} {
		got, want := build(t, shared(t), "a.py", source).Failure, build(t, slow, "a.py", source).Failure
		if got != want || (got == "") != (source == "print(1 is 1)") {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestOnlyWhatAProgramSurelyImportsIsImportedEarly(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"collections heapq math": {"main.py": "import sys, math as m, numpy\nfrom heapq import *\nfrom collections import (a,\n re)"},
		"math":                   {"main.py": "import math\nif x:\n  import re\n'''\nimport json\n'''\n# import time", "a.py": "import copy"},
		"":                       {"main.py": "import collections", "keyword/__init__.py": ""},
	} {
		s := Source{Toolchain: &Toolchain{Language: builtIn()["python"]}, units: []string{"main.py"}, files: map[string][]byte{}}
		for name, text := range files {
			s.files[name] = []byte(text)
		}
		if got := strings.Join(s.earlyImports(), " "); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func TestAWorkspacesOwnCommandGetsNoSnapshot(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]bool{
		"time_factor = 3": true, `env = ["PYTHONPATH=/opt"]`: false, `run = ["{tool}", "-O", "{program}/{source}"]`: false,
	} {
		b := configured(t, shared(t), "[languages.python]\n"+settings)
		if got := build(t, b, "a.py", "print(42)").snapshot != nil; got != want {
			t.Errorf("%s: got %v", settings, got)
		}
	}
}

func TestASnapshotThatSpoilsTheSampleIsNotUsed(t *testing.T) {
	t.Parallel()
	b := configured(t, shared(t), "")
	b.Judge = t.TempDir() // so that no trial is remembered
	source, hook := read(t, b, "a.py", "print(42)"), openDir(t)
	write(t, hook, "sitecustomize.py", "import os; os.symlink('cairn-snapshot', 'a'); print('spoilt')")
	faulty := &sandbox.Snapshot{Program: hook, Env: []string{"PYTHONPATH=" + sandbox.ProgramDir}}
	if b.trySnapshot(t.Context(), source.Toolchain, faulty) || b.snapshotFor(t.Context(), source) == nil {
		t.Error("the trial does not tell a faulty hook from the right one")
	}
}

// Across the limit, memory is that of a usual start, and so is the verdict.
func TestASnapshotDecidesNothingNearTheMemoryLimit(t *testing.T) {
	t.Parallel()
	b := shared(t)
	program := build(t, b, "a.py", "data = b'x' * (30 << 20)\nprint(42)")
	_, need := show(t, b, program, "", false)
	for spare, want := range map[int64]runner.Verdict{-512 << 10: runner.MLE, 512 << 10: runner.AC} {
		limits := config.Limits{Memory: config.Size(need+spare) / 2}.Over(usualLimits)
		if got := grade(t, b, program, limits); got.Verdict != want {
			t.Errorf("with %d bytes to spare: got %+v", spare, got)
		}
	}
}

func TestJavaSnapshotChangesNothing(t *testing.T) {
	t.Parallel()
	source := string(awkwardPrograms(t, "java")[0].Data)
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		program := build(t, b, "Main.java", source)
		for _, input := range strings.Fields("surroundings threads hook collect file null memory") {
			wantNoChange(t, b, program, input, 16<<20)
		}
		wantNewNumbers(t, b, program, "random")
	})
}

func TestJavaThatCouldFeelTheStartGetsNoSnapshot(t *testing.T) {
	for source, want := range map[string]bool{
		"Map.of(1, 2)": true, "Set.<Long>copyOf(a)": true, "Map.ofEntries()": true, "ManagementFactory.get": true,
		"List.of(1)": false, "Map.Entry<A, B> e": false, "EnumSet.of(A)": false,
		"Map<Colour, Long> m": true, "new HashSet<int[]>()": true, "Set<Integer []> s": true, "HashMap<Node,Long>": true,
		"Map<String, Node> m = new HashMap<>()": false, "Set<List<Long>> s": false,
	} {
		if got := feelsTheStart().MatchString(source) || hashesObjects([]byte(source)); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestJavacSnapshotChangesNothing(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	const main = "public class Main { public static void main(String[] args) { %s } }"
	// Each step doubles the size of the type.
	endless := "class Main<T> { Main<java.util.Map<T, T>> n; void f() { var x = n" + strings.Repeat(".n", 60) + "; } }"
	sources := []string{
		string(awkwardPrograms(t, "java")[0].Data),
		"class Secret {} " + fmt.Sprintf(main, `System.out.println("é" + 1);`),
		fmt.Sprintf(main, "new Secret(); new Typical(); new CairnSnapshot(); int é = \"\";"),
		endless,
		"package a.b; class Other { public static void main(String[] args) {} }",
		"class Main {}",
	}
	outcome := func(b *Builder, source string) string {
		p := build(t, b, "a.java", source)
		classes := map[string]string{}
		paths, _ := filepath.Glob(filepath.Join(p.dir, "*.class"))
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			classes[filepath.Base(path)] = string(data)
		}
		return fmt.Sprintf("%s %q %q %x", p.Entry, p.Failure, slices.Sorted(maps.Keys(classes)), classes)
	}
	builder := func(b *Builder, name string) *Builder {
		b = configured(t, b, "[build]\ntime = \"2s\"")
		b.Judge += name
		return b
	}
	var wants []string
	without := builder(shared(t), "without")
	for _, source := range sources {
		without.javac.begun.Store(0)
		wants = append(wants, outcome(without, source))
	}
	if !strings.Contains(wants[3], "took more than") {
		t.Errorf("the endless build gave %.300s", wants[3])
	}
	atConfinedLevels(t, func(t *testing.T, b *Builder) {
		with := builder(b, "with")
		with.javac.begun.Store(1000)
		for i, source := range sources {
			if source == endless && b.Pool.Isolation() != sandbox.Namespaces {
				continue // once is enough
			}
			if got := outcome(with, source); got != wants[i] {
				t.Errorf("from a snapshot: %.300s\nas usual: %.300s", got, wants[i])
			}
		}
	})
}
