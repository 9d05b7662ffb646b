//go:build linux

package lang

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/runner"
)

func TestTheSharedLibraryBuildsWhatGoBuildDoes(t *testing.T) {
	t.Parallel()
	// It shows the language version, the runtime's settings and the library at work.
	const source = `package main
import ("fmt"; "math/big"; "runtime"; "slices")
func main() {
	var later []func() int
	for i := range 3 { later = append(later, func() int { return i }) }
	_, file, _, _ := runtime.Caller(0)
	fmt.Println(later[0](), slices.Max([]int{2, 7}), new(big.Int).Lsh(big.NewInt(1), 99), runtime.Version(), file[len(file)-7:])
	defer func() { fmt.Println(recover() != nil) }()
	panic(nil)
}`
	b := shared(t)
	program := build(t, b, "main.go", source)
	plain := exec.Command(program.Toolchain.Path, "run", write(t, t.TempDir(), "main.go", source))
	plain.Dir, plain.Env = t.TempDir(), append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=")
	want, err := plain.Output()
	if err != nil || program.Failure != "" || !strings.HasPrefix(string(want), "0 7 ") {
		t.Fatalf("go run gave %q, %v; the judge's build %q", want, err, program.Failure)
	}
	if result, err := program.Job(usualLimits).Run(t.Context(), b.Pool, runner.Test{Answer: runner.Bytes(want)}); err != nil || result.Verdict != runner.AC {
		t.Errorf("got %v %s, %v", result.Verdict, result.Message, err)
	}
	// A program must not learn where the cache is.
	if binary, err := os.ReadFile(filepath.Join(program.dir, "main")); err != nil || strings.Contains(string(binary), b.Cache.Root()) {
		t.Errorf("the executable names the cache, or cannot be read: %v", err)
	}
}
