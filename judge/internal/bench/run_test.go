package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// This file has the benchmarks in which everything is already built.

// overTests is a shell loop that runs a command on each of a problem's tests.
func overTests(command string) string {
	return `for i in problems/tally/tests/*.in; do ` + command + ` <$i >$out; diff $out ${i%.in}.ans; done`
}

func BenchmarkTinyTests(b *testing.B) {
	const tests = 1000
	s := newSite(b, "gcc", "bash", "diff")
	s.addTallyTests(tests)
	s.addStudents(1, ".c")
	s.shell("gcc -O2 -w -o a solutions/s0/tally.c")
	s.grade(1, 0)
	bare := func() measure {
		began := time.Now()
		for i := range tests {
			test := filepath.Join(s.dir, "problems/tally/tests", strconv.Itoa(i))
			input, err := os.Open(test + ".in")
			if err != nil {
				b.Fatal(err)
			}
			command := exec.Command(filepath.Join(s.dir, "a"))
			command.Stdin = input
			output, err := command.Output()
			input.Close()
			if answer, _ := os.ReadFile(test + ".ans"); err != nil || !bytes.Equal(output, answer) {
				b.Fatalf("%s: got %q, %v", test, output, err)
			}
		}
		return measure{wall: time.Since(began)}
	}
	names, contenders := "bare judge shell", []func() measure{
		bare,
		func() measure { return s.grade(1, 0, "-j", "1", "--rerun") },
		func() measure { return s.shell("out=out; " + overTests("./a")) },
	}
	const wrap = "bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind /lib /lib --ro-bind-try /lib64 /lib64 --ro-bind a /a /a"
	if _, err := exec.LookPath("bwrap"); err == nil {
		names += " bubblewrap"
		contenders = append(contenders, func() measure { return s.shell("out=out; " + overTests(wrap)) })
	}
	times := byTurns(b, 7, names, contenders...)
	for i, unit := range []string{"judge/bare", "shell/bare", "bubblewrap/bare"}[:len(times)-1] {
		b.ReportMetric(times[i+1]/times[0], unit)
	}
}

func BenchmarkTwoSlots(b *testing.B) {
	// About a tenth of a second. The generator's period keeps it from reaching 0.
	const spin = `#include <stdio.h>
int main(void) {
    unsigned long long seed, x;
    scanf("%%llu", &seed);
    x = seed + %d;
    for (int i = 0; i < 60000000; i++) x ^= x << 13, x ^= x >> 7, x ^= x << 17;
    printf("%%llu\n", x ? seed : 0);
}`
	for _, batch := range []struct {
		name               string
		submissions, tests int
	}{{"one", 1, 40}, {"many", 10, 4}} {
		b.Run(batch.name, func(b *testing.B) {
			s := newSite(b, "gcc")
			for i := range batch.tests {
				s.write(fmt.Sprintf("problems/spin/tests/%d.in", i), fmt.Sprintln(i+1))
				s.write(fmt.Sprintf("problems/spin/tests/%d.ans", i), fmt.Sprintln(i+1))
			}
			for i := range batch.submissions {
				s.write(fmt.Sprintf("solutions/s%d/spin.c", i), fmt.Sprintf(spin, i))
			}
			s.grade(batch.submissions, 0)
			with := func(slots string) func() measure {
				return func() measure { return s.grade(batch.submissions, 0, "--rerun", "-j", slots) }
			}
			times := byTurns(b, 3, "j1 j2", with("1"), with("2"))
			b.ReportMetric(times[0]/times[1], "times-faster")
		})
	}
}

func BenchmarkStress(b *testing.B) {
	const runs = 2000
	s := newSite(b, "gcc", "bash", "diff")
	s.write("a.c", tally(".c", 1))
	s.write("b.c", tally(".c", 2))
	s.write("gen.c", `#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) {
    srand(atoi(args[1]));
    int n = 1 + rand() % 20;
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", 1 + rand() % 1000000000, i < n ? ' ' : '\n');
}`)
	s.shell("for name in a b gen; do gcc -O2 -w -o $name $name.c; done")
	stress := func(inputs ...string) func() measure {
		return func() measure {
			m := s.judge(append([]string{"stress", "a.c", "--reference", "b.c", "--runs", strconv.Itoa(runs), "--for",
				"1h", "--format", "json"}, inputs...)...)
			var report struct{ Runs int }
			if err := json.Unmarshal(m.output, &report); err != nil || report.Runs != runs {
				b.Fatalf("%v\n%s", err, m.output)
			}
			return m
		}
	}
	withGenerator := stress("--generator", "gen.c")
	withGenerator()
	times := byTurns(b, 5, "bash generator input", func() measure {
		return s.shell(fmt.Sprintf(`for ((i = 1; i <= %d; i++)); do ./gen $i >in; ./a <in >got; ./b <in >want; diff got want; done`, runs))
	}, withGenerator, stress("--input", "n: 1..20; a[n]: 1..1e9"))
	b.ReportMetric(times[0]/times[1], "generator-times-faster")
	b.ReportMetric(times[0]/times[2], "input-times-faster")
}

func BenchmarkLargeOutput(b *testing.B) {
	// Each prints 200MB: as fast as it can, and as contestants do.
	for _, program := range []struct{ name, body string }{
		{"fwrite", `static char block[1 << 16];
    for (int i = 0; i < 3200; i++) {
        for (int at = 0; at < sizeof block; at += 8) {
            for (int d = 6, x = (i * 8192 + at / 8) % 10000000; d >= 0; d--, x /= 10) block[at + d] = '0' + x % 10;
            block[at + 7] = '\n';
        }
        fwrite(block, 1, sizeof block, stdout);
    }`},
		{"printf", `for (int i = 0; i < 20 << 20; i++) printf("%d\n", 100000000 + i);`},
	} {
		b.Run(program.name, func(b *testing.B) {
			s := newSite(b, "gcc", "bash", "cmp")
			s.write("config.toml", "[limits]\ntime = \"20s\"\noutput = \"256MB\"\n")
			s.write("problems/flood/tests/1.in", "go\n")
			s.write("solutions/s/flood.c", "#include <stdio.h>\nint main(void) {\n"+program.body+"\n}\n")
			s.shell("gcc -O2 -o a solutions/s/flood.c; ./a >problems/flood/tests/1.ans")
			time.Sleep(3 * time.Second) // a newer file is hashed again by every command
			s.grade(1, 0)
			var largest float64
			times := byTurns(b, 5, "cmp judge",
				func() measure { return s.shell("./a | cmp - problems/flood/tests/1.ans") },
				func() measure {
					m := s.grade(1, 0, "--rerun")
					largest = max(largest, m.largest)
					return m
				})
			b.ReportMetric(times[1]/times[0], "judge/cmp")
			b.ReportMetric(largest, "MB")
		})
	}
}
