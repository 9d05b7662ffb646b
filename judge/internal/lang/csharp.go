package lang

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

func init() {
	rulesByKind[config.MonoKind] = monoRules{}
	syntaxes[".cs"] = &Syntax{
		quotes:   slashQuotes(`@\$?"(?:""|[^"])*"`),
		main:     memo.Regexp(`\b(?:void|int|Int32|Task(?:\s*<\s*\w+\s*>)?)\s+Main\s*\(`),
		defines:  definedClasses,
		borrows:  usesClass,
		mainName: "Main",
	}
}

type monoRules struct{ plain }

func (monoRules) helper() string { return "c" }

func (r monoRules) suit(j *joint) error {
	err := r.plain.suit(j)
	j.renameStartingClass()
	return err
}

// Mono aborts if it cannot set a thread's priority, or read the bounds of its
// stack from /proc, and a confined program may be unable to do either. Rather
// than open the sandbox, a small library answers both from within the process.

const monoShim = "confined.so"

const monoShimSource = `#ifdef __linux__
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

extern void *__libc_stack_end;

int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *param) { return 0; }

int pthread_getattr_np(pthread_t thread, pthread_attr_t *attr) {
	int (*real)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
	struct rlimit limit;
	if (real(thread, attr) == 0) return 0;
	getrlimit(RLIMIT_STACK, &limit);
	uintptr_t page = getpagesize(), arguments = 256 << 10;
	uintptr_t top = ((uintptr_t)__libc_stack_end + page) & -page, size = (limit.rlim_cur - arguments) & -page;
	pthread_attr_init(attr);
	return pthread_attr_setstack(attr, (void *)(top - size), size);
}
#endif
`

// compile builds with the library loaded, and leaves it beside the program.
func (monoRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	dir, err := b.monoShimDir.Get(ctx, struct{}{}, func() (string, error) { return b.buildMonoShim(ctx) })
	if err != nil {
		return "", err
	}
	library, err := os.ReadFile(filepath.Join(dir, monoShim))
	if err == nil {
		err = writeFiles(p.dir, map[string][]byte{monoShim: library})
	}
	if err != nil {
		return "", err
	}
	command := p.buildCommand(sources)
	command.Program = dir
	command.Env = []string{"LD_PRELOAD=" + sandbox.ProgramDir + "/" + monoShim}
	failure, _, err := b.tryStandards(ctx, p, command)
	return failure, err
}

func (b *Builder) buildMonoShim(ctx context.Context) (dir string, err error) {
	c, err := b.Toolchain(ctx, b.Config.Languages["c"])
	if err != nil {
		return "", err
	}
	toolchain := *c
	toolchain.Language = &config.Language{
		Source: "shim.c", TimeFactor: 1, Run: []string{"{program}/" + monoShim},
		Build: []string{"{tool}", "-O2", "-shared", "-fPIC", "-o", "out/" + monoShim, "{source}", "-ldl"},
	}
	source := &Source{Toolchain: &toolchain}
	source.setFile(toolchain.Source, []byte(monoShimSource))
	shim, err := b.build(ctx, b.withKey(source))
	if err == nil && shim.Failure != "" {
		err = fmt.Errorf("running Mono takes a working C compiler, and %s failed:\n%s", c.Path, shim.Failure)
	}
	return shim.dir, err
}
