package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// madeUpProgram returns so many lines of C, in functions of ten.
func madeUpProgram(seed, lines int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var value func(depth int) string
	value = func(depth int) string {
		switch kind := random.IntN(3 + 2*depth); kind {
		case 0:
			return fmt.Sprint(random.IntN(100))
		case 1, 2:
			return string(rune('a' + random.IntN(4)))
		case 3:
			return "v[" + value(depth-1) + "]"
		}
		return fmt.Sprintf("%s %c %s", value(depth-1), "+-*/%&<>"[random.IntN(8)], value(depth-1))
	}
	forms := []string{"a = %s;", "if (%s) b++;", "while (%s) c--;", `printf("%%d\n", %s);`, "d += f0(%s);"}
	var source strings.Builder
	for i := range lines / 10 {
		fmt.Fprintf(&source, "int f%d(int a) {\n", i)
		for range 8 {
			fmt.Fprintf(&source, "    "+forms[random.IntN(len(forms))]+"\n", value(3))
		}
		source.WriteString("}\n")
	}
	return strings.Replace(source.String(), "f0", "main", 1)
}

func BenchmarkSimilar(b *testing.B) {
	const students = 1000
	for _, class := range []struct {
		name   string
		source func(student int) string
	}{
		{"different", func(i int) string { return madeUpProgram(i, 200) }},
		{"identical", func(int) string { return madeUpProgram(0, 200) }},
		{"lengths", func(i int) string { return madeUpProgram(i, 20+i*360/students) }},
		{"huge", func(i int) string {
			switch i {
			case 2, 3:
				return madeUpProgram(2, 20_000)
			case 4, 5:
				return "int main() {" + strings.Repeat("a = b + 1; ", 39_000) + "}"
			}
			return madeUpProgram(i, 200)
		}},
	} {
		b.Run(class.name, func(b *testing.B) {
			s := newSite(b)
			for i := range students {
				s.write(fmt.Sprintf("class/s%d/main.c", i), class.source(i))
			}
			s.write("class/s0/main.c", class.source(students-1))
			var m measure
			byTurns(b, 1, "wall", func() measure {
				m = s.judge("similar", "class", "-o", "page.html", "-o", "-", "--format", "json")
				return m
			})
			b.ReportMetric(m.largest, "MB")
			var report struct {
				Compared int
				Groups   []struct{ Members []string }
			}
			err := json.Unmarshal(m.output, &report)
			found := len(report.Groups) > 0 && report.Groups[0].Members[0] == "s0"
			if err != nil || report.Compared != students || !found {
				b.Fatalf("got %v, %v; want every work compared, and s0's copy found", report, err)
			}
		})
	}
}
