// Package bench times the whole judge command beside what people would use in its
// place. It has only benchmarks:
//
//	go test -bench . -benchtime 1x -timeout 0 ./judge/internal/bench
//
// Each builds the judge as it is shipped, gives it a workspace and a cache of its
// own, and fails if a verdict is not the expected one.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const moduleRoot = "../../.."

var binDir string

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(binDir) }()
	m.Run()
}

var buildJudge = sync.OnceValues(func() (_ string, err error) {
	if binDir, err = os.MkdirTemp("", "judge-bench-"); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-C", moduleRoot, "-o", binDir, "./judge")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the judge: %w\n%s", err, output)
	}
	return filepath.Join(binDir, "judge"), nil
})

// A site is a workspace with a cache.
type site struct {
	*testing.B
	dir, cache string
}

// newSite skips the benchmark unless the tools are installed.
func newSite(b *testing.B, tools ...string) *site {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			b.Skip(err)
		}
	}
	if _, err := buildJudge(); err != nil {
		b.Fatal(err)
	}
	return &site{b, b.TempDir(), b.TempDir()}
}

func (s *site) emptyCache() { s.cache = s.TempDir() }

func (s *site) write(name, content string) {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.Fatal(err)
	}
}

// A measure is what one command did.
type measure struct {
	wall, cpu time.Duration
	largest   float64 // the peak resident megabytes of its largest process
	output    []byte
}

func (s *site) run(name string, args ...string) measure {
	command := exec.Command(name, args...)
	command.Dir, command.Env = s.dir, append(os.Environ(), "JUDGE_CACHE="+s.cache)
	return s.time(command)
}

func (s *site) time(command *exec.Cmd) measure {
	var output, complaint bytes.Buffer
	command.Stdout, command.Stderr = &output, &complaint
	began := time.Now()
	if err := command.Run(); err != nil {
		s.Fatalf("%s: %v\n%.2000s%.2000s", command, err, &complaint, &output)
	}
	m := measure{wall: time.Since(began), output: output.Bytes()}
	m.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	m.largest = float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		m.largest /= 1024
	}
	return m
}

func (s *site) shell(script string) measure { return s.run("bash", "-ec", script) }

func (s *site) judge(args ...string) measure {
	judge, _ := buildJudge()
	return s.run(judge, args...)
}

// grade insists on so many accepted submissions and wrong answers, and on nothing else.
func (s *site) grade(accepted, wrong int, args ...string) measure {
	m := s.judge(append([]string{"grade", "--format", "json"}, args...)...)
	var report struct {
		Isolation string
		Results   []struct{ Verdict string }
	}
	if err := json.Unmarshal(m.output, &report); err != nil {
		s.Fatal(err)
	}
	count := map[string]int{}
	for _, result := range report.Results {
		count[result.Verdict]++
	}
	if count["AC"] != accepted || count["WA"] != wrong || len(report.Results) != accepted+wrong ||
		report.Isolation == "none" {
		s.Fatalf("got %v at the level %s; want %d AC and %d WA", count, report.Isolation, accepted, wrong)
	}
	return m
}

// byTurns times each contender once a round, so that a change in the machine's
// speed reaches them all. It reports and returns their medians, in seconds.
func byTurns(b *testing.B, rounds int, names string, contenders ...func() measure) []float64 {
	times := make([][]float64, len(contenders))
	syscall.Sync() // the files of the set-up would be written out during the timing
	// A child's peak memory starts at this process's, so that is set back.
	debug.FreeOSMemory()
	os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	for b.Loop() {
		for range rounds {
			for i, contender := range contenders {
				times[i] = append(times[i], contender().wall.Seconds())
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	medians := make([]float64, len(times))
	for i, name := range strings.Fields(names) {
		slices.Sort(times[i])
		medians[i] = times[i][len(times[i])/2]
		b.ReportMetric(medians[i], name+"-s")
	}
	return medians
}
