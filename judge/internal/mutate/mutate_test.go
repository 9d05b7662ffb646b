package mutate

import (
	"bytes"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustMutate(t *testing.T, source string) []Mutant {
	t.Helper()
	mutants, err := Go([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return mutants
}

func TestMutantsOfOneLine(t *testing.T) {
	const around = `package main
import ("bufio"; "fmt"; "strconv")
var ( a, b int; w int64; u uint64; f float64; ok bool; s string; list []int; _ = bufio.ScanWords; _ = strconv.Itoa; _ = fmt.Sprint; _ = int64(1<<40) )
func main() {
	LINE
}`
	for line, want := range map[string][]string{
		"ok = a < b":              {"ok = a <= b"},
		"a = 5":                   {"a = 6", "a = 4", "a = 0"},
		"a = b / 1":               {"a = b * 1", "a = b / 2"},
		"u = 0":                   {"u = 1"},
		"f = 1e-9":                {"f = 0.0"},
		"switch a { case 1, 2: }": {"switch a { case 0, 2: }", "switch a { case 1, 3: }", "switch a { case 1, 0: }"},
		"a = list[0]":             {"a = list[1]"},
		"s += s":                  {"s = s"},
		"a++":                     {"a--"},
		"a ^= b":                  {"a |= b", "a += b", "a = b"},
		"a = min(a, -b)":          {"a = max(a, -b)", "a = min(a, b)"},
		"w = w * bufio.X":         {"w = w / bufio.X", "w = int64(int32(w * bufio.X))"},
		"a = a * b":               {"a = a / b", "a = int(int32(a * b))"},
		"w += w - w":              {"w -= w - w", "w = w - w", "w = int64(int32(w + (w - w)))", "w += w + w"},
		"fmt.Scan(&u)":            {"fmt.Scan(&u); u = uint64(int64(u))", "fmt.Scan(&u); u = uint64(uint32(u))"},
		"ok = ok && a == b":       {"ok = ok || a == b", "ok = true && a == b", "ok = ok && true", "ok = ok && a != b"},
		"if ok {}":                {"if !(ok) {}", "if false {}", "if true {}"},
		"if x := ok; !x {}":       {"if x := ok; (false && (!x)) {}", "if x := ok; (true || (!x)) {}", "if x := ok; x {}"},
		"if x := fmt.Sprint() < s; x {}": {
			"if x := fmt.Sprint() <= s; x {}", "if x := fmt.Sprint() < s; !(x) {}",
			"if x := fmt.Sprint() < s; (false && (x)) {}", "if x := fmt.Sprint() < s; (true || (x)) {}",
		},
		"for range a {}":    {"for range a-1 {}", "for range a+1 {}"},
		"for range list {}": {"for range list[:max(len(list)-1, 0)] {}"},
		"s = s[:a]":         {"s = s[:a-1]", "s = s[:a+1]"},

		`s = fmt.Sprint(a) + "x"`:                         nil,
		"for ; ; a++ {}":                                  nil,
		"const n = 9; list = make([]int, n+1, 1<<20)":     nil,
		"var x [100]int; _ = x":                           nil,
		"bufio.NewReaderSize(nil, 1<<20)":                 nil,
		"s = strconv.FormatInt(w, 10)":                    nil,
		"if _, err := fmt.Scan(&s); err != nil { s = s }": nil,
	} {
		var got []string
		for _, m := range mustMutate(t, strings.Replace(around, "LINE", line, 1)) {
			if m.Line == 5 {
				if got = append(got, m.After); m.Before != line {
					t.Errorf("%q is shown as %q", line, m.Before)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%q:\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestNarrowingEverywhere(t *testing.T) {
	const source = "package main\nimport \"strconv\"\nfunc id(n int64) int64 { return n }\nfunc main() { var n int64; strconv.FormatInt(int64(id(n)), 10) }"
	want := strings.Replace(source, "int64", "int32", 3)
	if !slices.ContainsFunc(mustMutate(t, source), func(m Mutant) bool { return string(m.Source) == want && m.Line == 3 }) {
		t.Errorf("no mutant is %q", want)
	}
}

func TestSourceThatDoesNotParse(t *testing.T) {
	if _, err := Go([]byte("package main\nfunc {")); err == nil || !strings.HasPrefix(err.Error(), "2:") {
		t.Errorf("got %v, want an error on line 2", err)
	}
}

func TestMutantsOfBundledProgramsBuild(t *testing.T) {
	names, _ := filepath.Glob("../../../problems/*/reference.go")
	if len(names) == 0 {
		t.Fatal("found no reference")
	}
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		exported, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(string(bytes.TrimSpace(exported)))
	})}
	total, built := 0, 0
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		mutants, seen := mustMutate(t, string(source)), map[string]bool{string(source): true}
		if t.Logf("%s: %d", name, len(mutants)); len(mutants) < 5 || len(mutants) > 300 {
			t.Errorf("%s has %d mutants", name, len(mutants))
		}
		if !reflect.DeepEqual(mutants, mustMutate(t, string(source))) {
			t.Errorf("%s: two runs differ", name)
		}
		for _, m := range mutants {
			lines := bytes.Split(m.Source, newline)
			if seen[string(m.Source)] || len(lines) != bytes.Count(source, newline)+1 || string(bytes.TrimSpace(lines[m.Line-1])) != m.After || m.After == m.Before {
				t.Errorf("%s:%d: %q is a duplicate or out of place", name, m.Line, m.After)
			}
			seen[string(m.Source)] = true
			file, err := parser.ParseFile(files, name, m.Source, 0)
			if err == nil {
				_, err = config.Check("main", files, []*ast.File{file}, nil)
			}
			if total++; err == nil {
				built++
			} else {
				t.Logf("%s: %v", m.After, err)
			}
		}
	}
	if t.Logf("%d of %d build", built, total); built < total*98/100 {
		t.Error("too few build")
	}
}
