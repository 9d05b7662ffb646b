package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// This file has the benchmarks that start from an empty cache.

const classTests = 10

// BenchmarkNewSubmissions times a first class, and a later one, for which the cache has what
// the judge makes for a language.
func BenchmarkNewSubmissions(b *testing.B) {
	const gxx = "g++ -std=gnu++20 -O2 -o $1/a $1/tally.cpp"
	for _, class := range []struct {
		name, source, tool string
		build, run         string // as a teacher's script would, with the student's folder as $1
		students, tests    int
	}{
		{"python", ".py", "python3", ":", "$python $1/tally.py", 30, 20},
		{"system-python", ".py", "/usr/bin/python3", ":", "$python $1/tally.py", 30, 20},
		{"java", ".java", "javac", "javac -d $1/a $1/tally.java", "java -cp $1/a tally", 20, 10},
		{"cpp", ".cpp", "g++", gxx, "$1/a", 20, 10},
		{"cpp-headers", "-headers.cpp", "g++", gxx, "$1/a", 20, 10},
		{"go", ".go", "go", "go build -o $1/a $1/tally.go", "$1/a", 60, 10},
	} {
		b.Run(class.name, func(b *testing.B) {
			s := newSite(b, class.tool, "bash", "xargs", "cmp")
			if filepath.IsAbs(class.tool) {
				b.Setenv("PATH", filepath.Dir(class.tool)+":"+os.Getenv("PATH"))
			}
			if class.source == ".py" { // the interpreter itself, past any version manager's shim
				b.Setenv("python", string(s.run("python3", "-c", "import sys; print(end=sys.executable)").output))
			}
			s.addTallyTests(class.tests)
			s.write("one.sh", class.build+`
				for i in problems/tally/tests/*.in; do `+class.run+` <$i | cmp - ${i%.in}.ans; done
				rm -rf $1/a`)
			// Go's own cache keeps its standard library, but has never seen these sources.
			next := os.Getpid() % 1000 * 1000
			renew := func() {
				for i := range class.students {
					next++
					s.write(fmt.Sprintf("solutions/s%d/tally%s", i, filepath.Ext(class.source)), tally(class.source, next))
				}
			}
			renew()
			s.shell("bash -e one.sh solutions/s0")
			s.grade(1, 0, "solutions/s0")
			times := byTurns(b, 3, "xargs judge later",
				func() measure { renew(); return s.shell("ls -d solutions/* | xargs -P2 -n1 bash -e one.sh") },
				func() measure { s.emptyCache(); return s.grade(class.students, 0, "-j", "2") },
				func() measure { renew(); return s.grade(class.students, 0, "-j", "2") })
			b.ReportMetric(times[0]/times[1], "times-faster")
			b.ReportMetric(times[0]/times[2], "later-times-faster")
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
