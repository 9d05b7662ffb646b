package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// This file has the benchmarks that start from an empty cache.

const classTests = 10

func BenchmarkNewSubmissions(b *testing.B) {
	const students = 60
	for _, language := range []struct {
		name, build string
		rounds      int
	}{
		{"cpp", "g++ -std=gnu++20 -O2 -o $1/a $1/tally.cpp", 1},
		{"go", "go build -o $1/a $1/tally.go", 3},
	} {
		b.Run(language.name, func(b *testing.B) {
			s := newSite(b, strings.Fields(language.build)[0], "bash", "xargs", "diff")
			s.addTallyTests(classTests)
			s.write("one.sh", fmt.Sprintf("%s; out=$1/out; %s; rm $1/a $out", language.build, overTests("$1/a")))
			// Go's own cache keeps its standard library, but has never seen these sources.
			next := os.Getpid() % 1000 * 1000
			renew := func() {
				for i := range students {
					next++
					s.write(fmt.Sprintf("solutions/s%d/tally.%s", i, language.name), tally("."+language.name, next))
				}
			}
			renew()
			s.shell("bash -e one.sh solutions/s0")
			s.grade(1, 0, "solutions/s0")
			times := byTurns(b, language.rounds, "xargs judge",
				func() measure { renew(); return s.shell("ls -d solutions/* | xargs -P2 -n1 bash -e one.sh") },
				func() measure { s.emptyCache(); return s.grade(students, 0, "-j", "2") })
			b.ReportMetric(times[0]/times[1], "times-faster")
		})
	}
}

func BenchmarkRegrade(b *testing.B) {
	const students = 300
	for _, class := range []struct{ name, tools, extensions string }{
		{"c", "gcc", ".c"},
		{"mixed", "gcc g++ python3", ".c .cpp .go .py"},
	} {
		b.Run(class.name, func(b *testing.B) {
			s := newSite(b, strings.Fields(class.tools)...)
			s.addTallyTests(classTests)
			s.addStudents(students, strings.Fields(class.extensions)...)
			times := byTurns(b, 1, "first again",
				func() measure { s.emptyCache(); return s.grade(students, 0) },
				func() measure { return s.grade(students, 0) })
			b.ReportMetric(times[0]/times[1], "times-faster")
		})
	}
}

func BenchmarkLargeClass(b *testing.B) {
	var largest float64
	class := func(students int) func() measure {
		s := newSite(b, "gcc")
		s.addTallyTests(classTests)
		s.addStudents(students, ".c")
		for i := 0; i < students; i += 4 {
			s.write(fmt.Sprintf("solutions/s%d/tally.c", i), strings.Replace(tally(".c", i), "j - i", "j", 1))
		}
		return func() measure {
			s.emptyCache()
			m := s.grade(students-students/4, students/4)
			largest = max(largest, m.largest)
			return m
		}
	}
	times := byTurns(b, 1, "1000 10000", class(1000), class(10000))
	b.ReportMetric(times[1]/times[0], "times-longer")
	b.ReportMetric(largest, "MB")
}

// BenchmarkFirstGrade is a new user's first command: Go's build cache is empty
// too, and only the modules are downloaded.
func BenchmarkFirstGrade(b *testing.B) {
	s := newSite(b, "gcc", "g++", "javac", "python3")
	var goCache string
	goRun := func(args ...string) measure {
		command := exec.Command("go", append([]string{"run", "./judge"}, args...)...)
		command.Dir, command.Env = moduleRoot, append(os.Environ(), "JUDGE_CACHE="+s.cache, "GOCACHE="+goCache)
		return s.time(command)
	}
	byTurns(b, 1, "first grade-alone rerun stored",
		func() measure { s.emptyCache(); goCache = b.TempDir(); return goRun("grade") },
		func() measure { s.emptyCache(); return goRun("grade") },
		func() measure { return goRun("grade", "--rerun") },
		func() measure { return goRun("grade") })
}
