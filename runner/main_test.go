//go:build linux

package runner

import (
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/runner/sandbox"
)

// puppetSource is a program that does what its input says, a word and a number
// at a time.
const puppetSource = `
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
void *rest(void *unused) { sleep(60); }
int main(void) {
	char word[16];
	long n;
	while (scanf("%15s %ld", word, &n) == 2) {
		#define ON(name) if (!strcmp(word, name))
		ON("say") printf("%ld\n", n);
		ON("count") for (long i = 0; i < n; i++) printf("%ld\n", i);
		ON("log") for (long i = 0; i < n; i++) fwrite(calloc(1, 1 << 20), 1, 1 << 20, stderr);
		ON("spin") while (clock() < n * 1000) for (volatile int i = 0; i < 10000; i++);
		ON("sleep") usleep(n * 1000);
		ON("touch") memset(malloc(n << 20), 1, n << 20);
		ON("ask") malloc(n << 30);
		ON("file") { FILE *f = fopen("big", "w"); while (n--) fwrite(calloc(1, 1 << 20), 1, 1 << 20, f); }
		ON("threads") for (pthread_t t; n--;) pthread_create(&t, 0, rest, 0);
		ON("pin") { cpu_set_t s; CPU_ZERO(&s); CPU_SET(n, &s); sched_setaffinity(0, sizeof s, &s); }
		ON("signal") raise(n);
		ON("exit") exit(n);
		fflush(stdout);
	}
}
`

const mib = 1 << 20

var (
	puppetDir string
	// pool has no more slots than cores, so that its own load explains nothing.
	pool    *sandbox.Pool
	poolErr error
)

func TestMain(m *testing.M) {
	// The parallel tests mostly wait for a limit to pass, so they need no core each.
	flag.Set("test.parallel", "8")
	var err error
	if puppetDir, err = os.MkdirTemp("", "puppet"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(puppetDir)
	if pool, poolErr = sandbox.Open(sandbox.Options{Slots: min(2, usableCores())}); poolErr == nil {
		defer pool.Close()
	}
	m.Run()
}

func inCI() bool { return os.Getenv("CI") != "" }

// onlyInCI skips a slow test that repeats another, such as in one more language.
func onlyInCI(t *testing.T) {
	t.Helper()
	if !inCI() {
		t.Skip("set CI to run this")
	}
}

// lacking skips a test that this machine cannot run, except in CI.
func lacking(t testing.TB, what error) {
	t.Helper()
	if inCI() {
		t.Fatal(what)
	}
	t.Skip(what)
}

var buildPuppet = sync.OnceValues(func() ([]byte, error) {
	gcc := exec.Command("gcc", "-w", "-O0", "-fno-builtin", "-pthread", "-x", "c", "-o",
		filepath.Join(puppetDir, "puppet"), "-")
	gcc.Stdin = strings.NewReader(puppetSource)
	return gcc.CombinedOutput()
})

func puppet(t *testing.T, limit time.Duration) Job {
	t.Helper()
	if output, err := buildPuppet(); errors.Is(err, exec.ErrNotFound) {
		lacking(t, err)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if poolErr != nil {
		lacking(t, poolErr)
	}
	return Job{
		Program: Program{Dir: puppetDir, Args: []string{sandbox.ProgramDir + "/puppet"}},
		Limits:  Limits{Time: limit, Memory: 32 * mib, Output: 4 * mib, Threads: 8},
	}
}

func ownPool(t *testing.T, options sandbox.Options) *sandbox.Pool {
	t.Helper()
	own, err := sandbox.Open(options)
	if err != nil {
		lacking(t, err)
	}
	t.Cleanup(func() { own.Close() })
	return own
}

func script(orders, answer string) Test {
	return Test{Input: Bytes([]byte(orders)), Answer: Bytes([]byte(answer))}
}

// inTurn gives each text to one opening, and the last to all that follow.
func inTurn(texts ...string) Source {
	return func() (io.ReadCloser, error) {
		text := texts[0]
		if len(texts) > 1 {
			texts = texts[1:]
		}
		return Bytes([]byte(text))()
	}
}

func judge(t *testing.T, job Job, pool *sandbox.Pool, test Test, want Verdict, message string) Result {
	t.Helper()
	result, err := job.Run(t.Context(), pool, test)
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != want || !strings.Contains(result.Message, message) {
		t.Errorf("got %+v, want %s with %q", result, want, message)
	}
	return result
}
