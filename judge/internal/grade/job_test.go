package grade

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
)

func TestAFullDiskIsExplainedWithItsFix(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	store, err := cache.Open(t.TempDir(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	g := &Grader{Builder: &lang.Builder{Cache: store}}
	full := fmt.Errorf("tests/1: %w", os.WriteFile("/dev/full", []byte("x"), 0))
	if got := g.explain(full); !strings.Contains(got, store.Root()) || !strings.Contains(got, "JUDGE_CACHE") {
		t.Errorf("got %q", got)
	}
}
