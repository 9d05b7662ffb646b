package receive

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestANameStaysAName(t *testing.T) {
	for title, want := range map[string]string{
		"G. Castle Defense":      "g",
		"C1 - Easy":              "c1",
		"Ex - Hard":              "ex",
		"P1000 超级玛丽":             "p1000",
		"A Simple Task":          "a_simple_task",
		"Problem 2. Cow Dance":   "problem_2_cow_dance",
		"Задача":                 "задача",
		"../../.ssh/x":           "ssh_x",
		"-rf $(x) \x00\x1b":      "rf_x",
		"..":                     "problem",
		strings.Repeat("長", 999): strings.Repeat("長", 40),
	} {
		if got, _ := namesOf(title); got != want {
			t.Errorf("%q: got %q, want %q", title, got, want)
		}
	}
}

func TestOnlyTheExtensionWritesAndNothingIsReplaced(t *testing.T) {
	listener, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Fatalf("it listens on %v", address)
	}
	dir := t.TempDir()
	var said []string
	r := &Receiver{Dir: dir, OnRefusal: func(string) {}, OnProblem: func(p Problem) { said = append(said, p.Summary()) }}
	done := make(chan error)
	go func() { done <- r.Serve(t.Context(), listener) }()

	body := func(name, input, more string) string {
		return fmt.Sprintf(`{"name": %q, "url": "u", "timeLimit": 1500, "memoryLimit": 256, %s
			"tests": [{"input": %q, "output": "3"}], "batch": {"id": "b", "size": 5}}`, name, more, input)
	}
	refused := body("Z. Refused", "", "")
	for _, c := range []struct {
		header, value, body string
		want                int
	}{
		{"Origin", "https://page.invalid", refused, 403},
		{"Origin", "http://localhost:8000", refused, 403},
		{"Origin", "null", refused, 403},
		{"Host", "page.invalid:10043", refused, 403},
		{"Content-Type", "text/plain", refused, 415},
		{"Accept", "", `{"name": 1}`, 400},
		{"Accept", "", `{}`, 400},
		{"Accept", "", `{"name": "Z", "tests": [{}` + strings.Repeat(",{}", 1000) + "]}", 413},
		{"Accept", "", `{"name": "` + strings.Repeat("Z", largestRequest), 413},
		{"Origin", "chrome-extension://id", body("A. Sum", "first", ""), 200},
		{"Origin", "moz-extension://id", body("A. Sum", "again", ""), 200},
		{"Host", "localhost:10043", body("A. Other", "other", ""), 200},
		{"Accept", "", body("B. Files", "", `"input": {"type": "file", "fileName": "b.in"},
			"output": {"type": "file", "fileName": "../b"},`), 200},
		{"Accept", "", body("C. Guess", "", `"interactive": true,`), 200},
	} {
		request, _ := http.NewRequest("POST", "http://"+listener.Addr().String(), strings.NewReader(c.body))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(c.header, c.value)
		request.Host = request.Header.Get("Host")
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		if reply.StatusCode != c.want {
			t.Fatalf("%s: %s, %.40s: got %s, want %d", c.header, c.value, c.body, reply.Status, c.want)
		}
	}
	if err := <-done; err != nil {
		t.Fatal(err)
	}

	files, _ := fs.Glob(os.DirFS(dir), "*/*/*.in")
	first, _ := os.ReadFile(filepath.Join(dir, "tests/a/1.in"))
	if fmt.Sprint(files) != "[tests/a/1.in tests/a_other/1.in tests/b/1.in]" || string(first) != "first" {
		t.Errorf("got the inputs %v, and the first is %q", files, first)
	}
	for i, want := range []string{
		"A. Sum (1 sample, 1.5s, 256MB)", "which has A. Sum already", "name the source for a_other",
		"its input is the file b.in\n  Note: the site has its output in a file", "give --interactor",
	} {
		if !strings.Contains(said[i], want) {
			t.Errorf("got %q, want %q in it", said[i], want)
		}
	}
}
