// Package doctor finds out by trying what this machine can enforce and which
// languages work on it.
package doctor

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/progress"
	"cairn/runner/sandbox"
)

// A Report is the findings. Its JSON form is a contract.
type Report struct {
	Format    int               `json:"format"`
	OK        bool              `json:"ok"`
	Isolation sandbox.Isolation `json:"isolation"`
	Jobs      int               `json:"jobs"`
	Cache     string            `json:"cache"`
	Levels    []Level           `json:"levels"`
	Languages []Language        `json:"languages"`
}

// A Level is how one isolation level fares.
type Level struct {
	Name      sandbox.Isolation `json:"name"`
	Available bool              `json:"available"`
	Message   string            `json:"message,omitempty"`
	Fix       string            `json:"fix,omitempty"`
	Gaps      []string          `json:"gaps,omitempty"`
	Guards    []Guard           `json:"guards,omitempty"`
}

// A Guard is one thing that a program should be unable to do.
type Guard struct {
	Name    string `json:"name"`
	Holds   bool   `json:"holds"`
	Message string `json:"message,omitempty"` // why it could not be tried
}

// A Language is how one language fares.
type Language struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Tool    string `json:"tool,omitempty"`
	Version string `json:"version,omitempty"`
	Message string `json:"message,omitempty"`
}

// A Status is whether a language can be used.
type Status string

// The statuses.
const (
	Works   Status = "works"
	Missing Status = "missing"
	Broken  Status = "broken"
	Untried Status = "untried"
)

// Examine tries the guards at both confined levels, and at the builder's if
// that is None, and tries the languages at the builder's.
func Examine(ctx context.Context, builder *lang.Builder, bar *progress.Bar) (*Report, error) {
	report := &Report{Format: 1, OK: true, Isolation: builder.Pool.Isolation(),
		Jobs: builder.Pool.Slots(), Cache: builder.Cache.Root()}
	levels := []sandbox.Isolation{sandbox.Namespaces, sandbox.Landlock}
	if report.Isolation == sandbox.None {
		levels = append(levels, sandbox.None)
	}
	languages := builder.Config.Languages.Sorted()
	bar.Expect(len(levels) + len(languages))

	dir, err := builder.Cache.TempDir()
	if err == nil {
		err = installProbe(dir)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range levels {
		done := bar.Doing("trying " + string(name))
		level := examineLevel(ctx, name, dir)
		for _, guard := range level.Guards {
			report.OK = report.OK && (guard.Holds || name == sandbox.None)
		}
		report.Levels = append(report.Levels, level)
		done()
		bar.Advance(1)
	}

	report.OK = report.OK && slices.ContainsFunc(report.Levels, func(l Level) bool {
		return l.Available && l.Name != sandbox.None
	})

	report.Languages = make([]Language, len(languages))
	var group errgroup.Group
	group.SetLimit(builder.Pool.Slots())
	for i, language := range languages {
		group.Go(func() error {
			defer bar.Advance(1)
			defer bar.Doing("trying " + language.Name)()
			report.Languages[i] = examineLanguage(ctx, builder, language)
			return nil
		})
	}
	group.Wait()
	for _, language := range report.Languages {
		report.OK = report.OK && language.Status != Broken
	}
	return report, ctx.Err()
}

func examineLevel(ctx context.Context, name sandbox.Isolation, probeDir string) Level {
	pool, err := sandbox.Open(sandbox.Options{Isolation: name, Slots: 1})
	if err != nil {
		return Level{Name: name, Message: err.Error(), Fix: fix(name)}
	}
	defer pool.Close()
	return Level{Name: name, Available: true, Gaps: pool.Gaps(), Guards: tryGuards(ctx, pool, probeDir)}
}

func examineLanguage(ctx context.Context, builder *lang.Builder, language *config.Language) Language {
	toolchain, err := builder.Toolchain(ctx, language)
	if missing := new(lang.MissingError); errors.As(err, &missing) {
		return Language{ID: language.ID, Status: Missing, Message: err.Error()}
	} else if err != nil {
		return Language{ID: language.ID, Status: Broken, Message: err.Error()}
	}
	found := Language{ID: language.ID, Status: Works, Tool: toolchain.Path, Version: toolchain.Version}
	if language.Sample == "" {
		found.Status, found.Message = Untried, "give languages."+language.ID+".sample in config.toml a program that "+
			"adds two numbers"
	} else if err := builder.Check(ctx, toolchain); err != nil {
		found.Status, found.Message = Broken, err.Error()
	}
	return found
}

// fix says what would make a level available.
func fix(level sandbox.Isolation) string {
	setting := func(path string) string {
		value, _ := os.ReadFile("/proc/sys/" + path)
		return strings.TrimSpace(string(value))
	}
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	switch {
	case runtime.GOOS != "linux":
		return "run the judge in a Linux virtual machine or container."
	case setting("kernel/yama/ptrace_scope") == "2" || setting("kernel/yama/ptrace_scope") == "3":
		return "the judge must trace its own children; set kernel.yama.ptrace_scope to 1."
	case level == sandbox.Landlock:
		return "use Linux 5.13 or later, with landlock in the kernel's lsm= list; in Docker, version 23 or later. " +
			"Do not run the judge under a debugger."
	case setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces. Landlock does as well; " +
			"or give the judge an AppArmor profile with the rule \"userns,\"."
	case setting("kernel/unprivileged_userns_clone") == "0":
		return "set kernel.unprivileged_userns_clone to 1, or use landlock."
	case setting("user/max_user_namespaces") == "0":
		return "raise user.max_user_namespaces, or use landlock."
	case exists("/.dockerenv") || exists("/run/.containerenv"):
		return "containers usually refuse user namespaces; use landlock, which needs no change to the container."
	}
	return "allow unprivileged user namespaces, or use landlock."
}
