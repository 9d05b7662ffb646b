package lang

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

// This file starts the JVM from a snapshot: for runs, and with javac warmed up, for builds.

//go:embed CairnSnapshot.java
var jvmHook []byte

const (
	jvmHookClass = "CairnSnapshot"
	jvmHookJar   = "hook.jar"
	// jvmAgent is -javaagent, without the search of modules that makes that slow.
	jvmAgent = "-agentlib:instrument=" + sandbox.ProgramDir + "/" + jvmHookJar + "="
)

// slowAtFirst names the parts of the hook, and how a source shows that it uses each. A
// program's time includes the start-up, which should hold only what it needs.
var slowAtFirst = []struct {
	part string
	sign pattern
}{
	{"lambda", memo.Regexp(`->|::|\bScanner\b`)},
	{"concat", memo.Regexp(`"\s*\+|\+\s*"`)},
	{"scanner", memo.Regexp(`\bScanner\b`)},
	{"format", memo.Regexp(`\b(printf|format)\s*\(`)},
}

// feelsTheStart matches the ways in which a program could learn when its JVM started. The order
// of an unmodifiable set or map is one: it is drawn at random then, and should differ in each test.
var feelsTheStart = memo.Regexp(`\b(ManagementFactory|ProcessHandle|toUnmodifiable(Set|Map))\b|` +
	`\b(Set|Map)\s*(\.|::)\s*(<.*>\s*)?(of|copyOf|\*)`)

var (
	keyType = memo.Regexp(`(?:Map|Set|Hashtable)\s*<\s*([\w.]+\s*\[?)`)
	// hashedByValue matches the usual types whose hash is their own. Kotlin's names are among them.
	hashedByValue = memo.Regexp(`^(?:String|Int|Integer|Long|Short|Byte|Char|Character|Double|Float|Boolean|` +
		`BigInteger|BigDecimal|List|ArrayList|Set|HashSet)\s*$`)
)

// hashesObjects reports whether a source may have a set or a map of enums, arrays or other objects
// that are hashed by identity. The hook uses up some of those hashes, which would change its order.
func hashesObjects(source []byte) bool {
	return slices.ContainsFunc(keyType().FindAllSubmatch(source, -1), func(match [][]byte) bool {
		return !hashedByValue().Match(match[1])
	})
}

func (jvmRules) snapshot(ctx context.Context, b *Builder, s *Source) *sandbox.Snapshot {
	var source []byte
	for _, name := range s.units {
		source = append(source, s.files[name]...)
	}
	if feelsTheStart().Match(source) || hashesObjects(source) {
		return nil
	}
	dir := b.jvmHookDir(ctx)
	if dir == "" {
		return nil
	}
	parts := []string{"run"}
	for _, slow := range slowAtFirst {
		if slow.sign().Match(source) {
			parts = append(parts, slow.part)
		}
	}
	return &sandbox.Snapshot{Program: dir, Options: []string{jvmAgent + strings.Join(parts, ",")}}
}

// jvmHookDir returns the folder of the hook's jar and source, or "" if it cannot be built.
func (b *Builder) jvmHookDir(ctx context.Context) string {
	dir, _ := b.jvmHook.Get(ctx, struct{}{}, func() (string, error) {
		java, err := b.Toolchain(ctx, b.Config.Languages["java"])
		if err != nil {
			return "", err
		}
		source := &Source{Toolchain: java.variant()}
		source.Toolchain.Language = &config.Language{
			Source: jvmHookClass + ".java", TimeFactor: java.TimeFactor, Build: builtIn()["java"].Build, Run: java.Run,
		}
		source.setFile(source.Toolchain.Source, jvmHook)
		hook, err := b.build(ctx, b.withKey(source))
		if err != nil {
			return "", err
		}
		return b.Cache.Dir(ctx, hooksKind, source.Key, func(dir string) error {
			jar, err := agentJar(hook.dir)
			return errors.Join(err, writeFiles(dir, map[string][]byte{jvmHookJar: jar, source.units[0]: jvmHook}))
		})
	})
	return dir
}

func agentJar(classes string) ([]byte, error) {
	class, err := os.ReadFile(filepath.Join(classes, jvmHookClass+".class"))
	if err != nil {
		return nil, err
	}
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	for _, f := range [][2]string{
		{"META-INF/MANIFEST.MF", "Premain-Class: " + jvmHookClass + "\n"},
		{jvmHookClass + ".class", string(class)},
	} {
		// Nothing fails in memory.
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: f[0], Method: zip.Store})
		io.WriteString(entry, f[1])
	}
	err = archive.Close()
	return jar.Bytes(), err
}

// javacUse counts a command's Java builds.
type javacUse struct{ expected, begun atomic.Int64 }

func (u *javacUse) expect(codes []Code) {
	for _, code := range codes {
		if code.Language == "java" {
			u.expected.Add(1)
		}
	}
}

// pays counts a build, and reports whether to start it from a snapshot. Each slot takes
// its own, at the cost of two builds. The first build goes on while the hook is built.
func (u *javacUse) pays(slots int) bool {
	const buildsToPayBack = 3
	begun := u.begun.Add(1)
	return begun > 1 && max(begun, u.expected.Load()) > int64(buildsToPayBack*slots)
}

func (r javaRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	failure, settled := "", false
	if b.javac.pays(b.Pool.Slots()) {
		failure, settled = b.compileFromSnapshot(ctx, p, p.buildCommand(sources))
	}
	if !settled {
		return r.jvmRules.compile(ctx, b, p, sources)
	}
	if failure != "" {
		return failure, nil
	}
	return r.findEntry(p)
}

// compileFromSnapshot settles a build that succeeds, or in which javac finds errors. Anything
// else, such as a limit, is left to a usual build.
func (b *Builder) compileFromSnapshot(
	ctx context.Context, p *Program, command sandbox.Command,
) (failure string, settled bool) {
	commands, _ := buildCommands(p.Toolchain.Language, p.code.Standard)
	if len(commands) != 1 || !slices.Equal(commands[0], builtIn()["java"].Build) {
		return "", false
	}
	dir := b.jvmHookDir(ctx)
	// The sources are named in a file, so that every build has the same command line.
	const list = ".sources" // no source has a hidden name
	words := append(where(commands[0], func(word string) bool { return word != "{source}" }), "@"+list)
	names := p.Toolchain.expand([]string{"{source}"}, p.values(0))
	if dir == "" || slices.ContainsFunc(names, needsQuoting().MatchString) {
		return "", false
	}
	command.Data = map[string]io.Reader{list: strings.NewReader(strings.Join(names, "\n"))}
	command.Snapshot = &sandbox.Snapshot{Program: dir, Options: []string{"-J" + jvmAgent + "javac"}}
	failure, stopped, err := b.try(ctx, p.Source, words, command, buildScratchLimit)
	return failure, err == nil && stopped == "" && (failure == "" || onlyErrors().MatchString(failure))
}

var (
	needsQuoting = memo.Regexp(`[^\w./-]`)
	onlyErrors   = memo.Regexp(`\n\d+ errors?\z`)
)
