package infer

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/inputspec"
)

// A ruleTest has a generator, a check of the rule that it keeps, and how many
// words are left of an input when everything fails.
type ruleTest struct {
	sample   func(r *random) string
	keeps    func(input string) bool
	smallest int
}

func eachRow(from int, keeps func(head, row []int) bool) func(string) bool {
	return func(input string) bool {
		all := rows([]byte(input))
		return !slices.ContainsFunc(all[min(from, len(all)):], func(row []int) bool { return !keeps(all[0], row) })
	}
}

func withQueries(r *random, query func(n int) string) string {
	n, q := between(r, 5, 30), between(r, 5, 30)
	return lineOf(n, q) + draws(r, n, 1000) + times(q, func() string { return query(n) })
}

func validIn(source string) func(string) bool {
	f, err := inputspec.Parse(source)
	return func(input string) bool { return err == nil && valid(f, []byte(input)) }
}

var allCommands = regexp.MustCompile(`^((add \w+ \w+|list|drop \w+)\n)+$`).MatchString

func secondRow(input string) []int { return append(rows([]byte(input)), nil)[1] }

var ruleTests = map[string]ruleTest{
	"queries of two kinds": {func(r *random) string {
		return withQueries(r, func(n int) string {
			if l := between(r, 1, n); r.oneIn(2) {
				return lineOf(2, l, between(r, l, n))
			}
			return lineOf(1, between(r, 1, n), between(r, 1, 1000))
		})
	}, eachRow(2, func(head, q []int) bool {
		return 1 <= q[1] && q[1] <= head[0] && (q[0] == 1 || q[0] == 2 && q[1] <= q[2] && q[2] <= head[0])
	}), 6},
	"queries of two widths": {func(r *random) string {
		return withQueries(r, func(n int) string {
			if l := between(r, 1, n); r.oneIn(2) {
				return lineOf(2, l, between(r, l, n))
			}
			return lineOf(1, between(r, 1, 1000))
		})
	}, eachRow(2, func(head, q []int) bool {
		return q[0] == 1 && len(q) == 2 || q[0] == 2 && len(q) == 3 && q[1] <= q[2] && q[2] <= head[0]
	}), 6},
	"commands": {func(r *random) string {
		return withQueries(r, func(n int) string {
			return []string{"set " + lineOf(between(r, 1, n), between(r, 1, 1000)), "max\n", "get " + draws(r, 1, n)}[r.IntN(3)]
		})
	}, func(input string) bool {
		lines := strings.Split(strings.TrimSpace(input), "\n")
		n := rows([]byte(lines[0]))[0][0]
		return !slices.ContainsFunc(lines[2:], func(line string) bool {
			name, rest, _ := strings.Cut(line, " ")
			width := map[string]int{"max": 1, "get": 2, "set": 3}[name]
			return len(strings.Fields(line)) != width || width > 1 && rows([]byte(rest))[0][0] > n
		})
	}, 6},
	"counted commands that fit no shape": {func(r *random) string {
		q := between(r, 5, 30)
		return lineOf(q) + times(q, func() string { return []string{"add bob 5\n", "list\n", "drop al\n"}[r.IntN(3)] })
	}, func(input string) bool {
		lines := strings.SplitAfter(input, "\n")
		return lines[0] == lineOf(len(lines)-2) && allCommands(strings.Join(lines[1:], ""))
	}, 4},
	"commands that fit no shape": {func(r *random) string {
		return times(between(r, 5, 30), func() string { return []string{"add bob 5\n", "list\n", "drop al\n"}[r.IntN(3)] })
	}, allCommands, 3},
	"parent array": {func(r *random) string {
		n, i := between(r, 10, 40), 0
		return lineOf(n) + times(n-1, func() string { i++; return fmt.Sprint(between(r, 1, i), " ") }) + "\n"
	}, func(input string) bool {
		for i, p := range secondRow(input) {
			if p < 1 || p > i+1 {
				return false
			}
		}
		return true
	}, 1},
	"parents on their own lines": {func(r *random) string {
		n, i := between(r, 10, 40), 0
		return lineOf(n) + times(n-1, func() string { i++; return lineOf(between(r, 1, i), between(r, 1, 1000)) })
	}, func(input string) bool {
		for i, row := range rows([]byte(input))[1:] {
			if row[0] > i+1 {
				return false
			}
		}
		return true
	}, 1},
	"parent array with any root": {func(r *random) string {
		n := between(r, 10, 40)
		order, parents := r.Perm(n), make([]int, n)
		for i := 1; i < n; i++ {
			parents[order[i]] = order[r.IntN(i)] + 1
		}
		return lineOf(n) + join(parents)
	}, func(input string) bool {
		parents, roots := secondRow(input), 0
		for v := 1; v <= len(parents); v++ {
			at := v
			for steps := 0; at != 0; steps++ {
				if at > len(parents) || steps > len(parents) {
					return false
				}
				at = parents[at-1]
			}
			roots += 1 - min(parents[v-1], 1)
		}
		return roots == 1
	}, 6},
	"connected graph and two vertices": {func(r *random) string {
		n := between(r, 4, 12)
		edges := strings.SplitAfter(usualTree(r, n, func() string { return "" }), "\n")[:n-1]
		for range r.IntN(10) {
			if u, v := twoOf(r, n); !slices.Contains(edges, lineOf(min(u, v), max(u, v))) {
				edges = append(edges, lineOf(min(u, v), max(u, v)))
			}
		}
		return lineOf(n, len(edges)) + strings.Join(edges, "") + lineOf(twoOf(r, n))
	}, validIn("n, m: 1..99; e[m]: simple connected graph on 1..n; a[2]: distinct 1..n"), 8},
	"tree and two vertices": {func(r *random) string {
		n := between(r, 5, 20)
		return lineOf(n) + usualTree(r, n, func() string { return "" }) + lineOf(twoOf(r, n))
	}, validIn("n: 1..20; e: tree on 1..n; a[2]: distinct 1..n"), 5},
	"two vertices and a tree": {func(r *random) string {
		n := between(r, 5, 20)
		return lineOf(n) + lineOf(twoOf(r, n)) + usualTree(r, n, func() string { return "" })
	}, validIn("n: 1..20; a[2]: distinct 1..n; e: tree on 1..n"), 5},
	"no loops": {func(r *random) string {
		n, m := between(r, 5, 20), between(r, 1, 20)
		return lineOf(n, m) + times(m, func() string { return lineOf(twoOf(r, n)) })
	}, eachRow(1, func(head, e []int) bool { return e[0] != e[1] && max(e[0], e[1]) <= head[0] }), 4},
	"k below n": {func(r *random) string {
		n := between(r, 50, 100)
		return lineOf(n, between(r, 2, 10)) + draws(r, n, 1000)
	}, eachRow(0, func(head, _ []int) bool { return head[1] <= head[0] }), 4},
	"even count": {func(r *random) string {
		n := 2 * between(r, 3, 30)
		return lineOf(n) + draws(r, n, 1000)
	}, eachRow(0, func(head, _ []int) bool { return head[0]%2 == 0 }), 3},
	"signs": {func(r *random) string {
		n := between(r, 5, 30)
		return lineOf(n) + times(n, func() string { return []string{"-1 ", "1 "}[r.IntN(2)] }) + "\n"
	}, eachRow(1, func(_, a []int) bool { return !slices.Contains(a, 0) }), 2},
	"one array above another": {func(r *random) string {
		n := between(r, 5, 30)
		a := rows([]byte(draws(r, n, 100)))[0]
		b := slices.Clone(a)
		for i := range b {
			b[i] = between(r, a[i], 100)
		}
		return lineOf(n) + join(a) + join(b)
	}, func(input string) bool {
		all := rows([]byte(input))
		return slices.EqualFunc(all[1], all[2], func(a, b int) bool { return a <= b })
	}, 3},
	"rising times": {func(r *random) string {
		n, now := between(r, 5, 30), 0
		return lineOf(n) + times(n, func() string { now += between(r, 1, 50); return lineOf(now, between(r, 1, 9)) })
	}, func(input string) bool {
		last := 0
		return eachRow(1, func(_, row []int) bool { ok := last < row[0]; last = row[0]; return ok })(input)
	}, 3},
	"strings of one length": {func(r *random) string {
		n := between(r, 5, 30)
		return wordOver(r, n, "abc") + wordOver(r, n, "abc")
	}, func(input string) bool { s := strings.Fields(input); return len(s[0]) == len(s[1]) }, 2},
	"balanced brackets": {func(r *random) string {
		s := ""
		for range between(r, 3, 15) {
			i := r.IntN(len(s) + 1)
			s = s[:i] + "()" + s[i:]
		}
		return lineOf(len(s)) + s + "\n"
	}, func(input string) bool {
		s := strings.Fields(input)[1]
		for strings.Contains(s, "()") {
			s = strings.ReplaceAll(s, "()", "")
		}
		return s == ""
	}, 2},
	"maze with a start": {func(r *random) string {
		n, m := between(r, 3, 9), between(r, 3, 9)
		grid := []byte(times(n, func() string { return wordOver(r, m, ".#") }))
		grid[r.IntN(n)*(m+1)+r.IntN(m)] = 'S'
		return lineOf(n, m) + string(grid)
	}, func(input string) bool { return strings.Count(input, "S") == 1 }, 3},
}

func TestShapeKeepsWhatEverySampleShows(t *testing.T) {
	for name, test := range ruleTests {
		samples := samplesOf(31, test.sample)
		shape := From(samples)
		for i, input := range samples[:8] {
			got, err := shape.Shrink(t.Context(), input, func(candidate []byte) bool {
				if !test.keeps(string(candidate)) {
					t.Fatalf("%s: offered %q for the shape %s", name, candidate, oneLine(shape))
				}
				return i < 2 || crc32.ChecksumIEEE(candidate)%3 == 0
			})
			if err != nil || i < 2 && len(strings.Fields(string(got))) > test.smallest {
				t.Errorf("%s: got %q, %v for the shape %s; want at most %d words", name, got, err, oneLine(shape), test.smallest)
			}
		}
	}
}
