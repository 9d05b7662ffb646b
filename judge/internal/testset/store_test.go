package testset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
)

func TestDataIsTheSameInMemoryAndInTheCache(t *testing.T) {
	store, err := cache.Open(t.TempDir(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	path := filepath.Join(t.TempDir(), "1.in")
	// The last is stored as a file, but is small once its line ends are plain.
	for _, length := range []int{0, 1, smallData - 6, smallData - 5, 3 * smallData, smallData - 2} {
		want := strings.Repeat("7", length) + "\n"
		if err := os.WriteFile(path, []byte("\ufeff"+want[:length]+"\r\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		data, err := copyIn(t.Context(), &lang.Builder{Cache: store}, path, "")
		if err != nil {
			t.Fatal(err)
		}
		os.WriteFile(path, []byte("an edit"), 0o644)
		got, err := data.Bytes()
		last, _ := data.Last()
		if err != nil || string(got) != want || data.Hash != DataOf(want).Hash || last != '\n' || data.IsBlank() != (length == 0) {
			t.Errorf("%d digits: got %d bytes that end in %q, hash %s, %v", length, len(got), last, data.Hash, err)
		}
		if held := length+5 <= smallData; held != (data.File == "") {
			t.Errorf("%d digits are in the file %q", length, data.File)
		}
	}
}
