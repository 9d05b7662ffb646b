package similar

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

var languages = config.Default().Languages

func work(name, language, source string) Work {
	return Work{Name: name, Authors: []string{name}, Files: []File{{name, languages[language], source}}}
}

func compare(t *testing.T, p Problem) *Report {
	t.Helper()
	r, err := Compare(t.Context(), []Problem{p}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// body returns statements that are different for each seed.
func body(seed, lines int, assign string) (statements string) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	name := func() string { return fmt.Sprint("v", random.IntN(5)) }
	for range lines {
		statements += fmt.Sprintf("    %s %s %s %c %d %c %s;\n", name(), assign, name(), "+-*/"[random.IntN(4)],
			random.IntN(1000), "+-*/"[random.IntN(4)], name())
	}
	return statements
}

func function(seed, lines int) string { return "int f(int v0) {\n" + body(seed, lines, "=") + "}\n" }

// classOf gives each seed a student, who has the handout too.
func classOf(handout string, seeds ...int) (p Problem) {
	for i, seed := range seeds {
		p.Works = append(p.Works, work(fmt.Sprint("s", i), "c", handout+function(seed, 20)))
	}
	return p
}

func upTo(n int) (seeds []int) {
	for i := range n {
		seeds = append(seeds, i)
	}
	return seeds
}

func wantGroups(t *testing.T, r *Report, want ...string) {
	t.Helper()
	var got []string
	for _, g := range r.Groups {
		got = append(got, strings.Join(g.Members, " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the groups are %q, want %q", got, want)
	}
}

func TestDisguisesChangeNothing(t *testing.T) {
	// Each form is the start of a file, a function around BODY, and the end.
	forms := map[string][3]string{
		"c":          {"#include <stdio.h>\n", "static int v5(int v0) {\nBODY puts(\"// v\");\n}\n", ""},
		"cpp":        {"using namespace std;\n", "auto v5(vector<int> &v0) -> int {\nBODY if (v0) { v1++; }\n}\n", ""},
		"java":       {"public class v6 {\n", "@Override public int v5(int v0) throws v7 {\nBODY}\n", "}\n"},
		"csharp":     {"namespace v7 { class v6 {\n", "int v5(int v0) {\nBODY v8($\"{v0}\");\n}\n", "} }\n"},
		"go":         {"package main\nimport (\"fmt\")\n", "func (v6 v7) v5(v0 int) {\nBODY}\n", ""},
		"rust":       {"use std::io;\n", "fn v5<'v6>(v0: &'v6 i32) {\nBODY println!(\"{v0}\");\n}\n", ""},
		"kotlin":     {"import java.io.*\n", "fun v5(v0: Int) {\nBODY println(\"$v0\")\n}\n", ""},
		"javascript": {"const v6 = require('fs')\n", "function v5(v0) {\nBODY v7(`${v0}`)\n}\n", "v5(1, 2)\n"},
		"python":     {"import sys\n", "def v5(v0):\nBODY    print(f'{v0}')\n", "print(v5(1, 2))\n"},
		"pascal":     {"program v6;\n", "procedure v5(v0: integer);\nbegin\nBODY end;\n", "begin v5(1, 2) end.\n"},
	}
	for id, language := range languages {
		form, ok := forms[id]
		if !ok {
			if language.Kind != config.PythonKind && id != config.Executable {
				t.Errorf("%s has no form", id)
			}
			continue
		}
		source := func(seeds ...int) (all string) {
			for _, seed := range seeds {
				all += strings.Replace(form[1], "BODY", body(seed, 6, "="), 1)
			}
			return form[0] + all + form[2]
		}
		copied := regexp.MustCompile(`v(\d)`).ReplaceAllString(source(3, 1, 2), "größe_$1")
		disguise := []string{";\n", "; // it's \"mine\n\n", " = ", "=/* { */\n\t", "1, 2)", "1,\n 2,\n)"}
		switch id {
		case "python":
			disguise = []string{";\n", " # it's mine\n\n", " = ", "=", "):\n", "):\n    '''Mine.'''\n"}
		case "pascal":
			disguise = []string{";\n", "; { it's mine }\n", "begin", "BEGIN", "end", "End"}
		}
		copied = strings.NewReplacer(disguise...).Replace(copied)
		r := compare(t, Problem{Works: []Work{
			work("ann", id, source(1, 2, 3)), work("bob", id, copied), work("cy", id, source(4, 5, 6)),
		}})
		if top := r.Pairs[0]; top.B != "bob" || top.Similarity != 1 || r.Pairs[1].Similarity > 0.2 {
			t.Errorf("%s: %s and %s have %v, then %v", id, top.A, top.B, top.Similarity, r.Pairs[1].Similarity)
		}
	}
}

func TestHandoutsDoNotCount(t *testing.T) {
	handout := function(100, 200)
	two := classOf(handout, 1, 2)
	wantGroups(t, compare(t, two), "s0 s1") // nothing tells it from a copy
	two.Starter = work("starter", "c", handout).Files
	wantGroups(t, compare(t, two))
	wantGroups(t, compare(t, classOf(handout, 1, 2, 1)), "s0 s2")

	most := classOf(handout, upTo(30)...)
	copy(most.Works, classOf("", upTo(12)...).Works)
	wantGroups(t, compare(t, most))

	// This year's handout is one that few have among all the years.
	years := classOf("", upTo(50)...)
	copy(years.Works, classOf(handout, upTo(15)...).Works)
	for i := range 15 {
		years.Works[i].Class = 1
	}
	wantGroups(t, compare(t, years))
}

func TestRingsAreFound(t *testing.T) {
	ring := classOf(function(100, 50), upTo(30)...)
	for i := range 10 {
		ring.Works[i].Files[0].Text = function(100, 50) + function(0, 20) + function(200+i, 2)
	}
	wantGroups(t, compare(t, ring), "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9")
	wantGroups(t, compare(t, classOf("", 1, 1, 1, 1, 1, 2)), "s0 s1 s2 s3 s4")
}

func TestALargeGroupHidesNoOther(t *testing.T) {
	p := classOf("", append(make([]int, 200), 1, 1)...)
	r := compare(t, p)
	if len(r.Groups) != 2 || len(r.Groups[0].Members) != 200 || len(r.Pairs) > mostPairs ||
		len(r.Pairs)+r.Omitted != 202*201/2 {
		t.Errorf("%d groups, %d pairs and %d omitted", len(r.Groups), len(r.Pairs), r.Omitted)
	}
	if !slices.ContainsFunc(r.Pairs, func(p Pair) bool { return p.Shown && p.A == "s200" && p.B == "s201" }) {
		t.Error("the small group's pair is not shown")
	}
}

func TestShortProgramsTellTooLittle(t *testing.T) {
	p := classOf("", 1, 1)
	for _, name := range []string{"x", "y"} {
		p.Works = append(p.Works, work(name, "c", "int main() {"+strings.Repeat(body(7, 3, "="), 50)+"}"))
	}
	r := compare(t, p)
	wantGroups(t, r, "s0 s1")
	if short := r.Pairs[1]; short.A != "x" || !short.TooLittle || short.Similarity > 0.5 || len(r.TooLittle) != 1 {
		t.Errorf("got %+v", short)
	}
}

func TestAnAuthorIsNotPairedWithHerself(t *testing.T) {
	p := classOf("", 1, 1, 1)
	p.Works[1].Authors = []string{"s0", "teammate"}
	for i := range p.Works {
		p.Works[i].Files[0].Text += function(10+i, 1)
	}
	r := compare(t, p)
	if len(r.Pairs) != 2 || r.Pairs[0].B != "s2" || r.Pairs[1].B != "s2" || r.Pairs[1].Similarity < Alike {
		t.Errorf("got %+v", r.Pairs)
	}
}

func TestPassagesLeaveOutStarterCode(t *testing.T) {
	handout := function(100, 5)
	r := compare(t, Problem{Starter: work("starter", "c", handout).Files, Works: []Work{
		work("a", "c", handout+function(1, 10)), work("b", "c", function(1, 10)+function(2, 10)+handout),
	}})
	var got []string
	for _, p := range r.Pairs[0].Passages {
		got = append(got, fmt.Sprint(p[0].FirstLine, p[0].LastLine, p[1].FirstLine, p[1].LastLine))
	}
	// Each function's heading is like the starter's.
	if want := []string{"9 18 2 11"}; !slices.Equal(got, want) {
		t.Errorf("the passages have the lines %q, want %q", got, want)
	}
}

func TestAnyTextIsCompared(t *testing.T) {
	parts := strings.Fields(`{ } ( ) , ; # . " ' """ /* */ // \ def func begin end x 1 é $ ` + "` \xff")
	parts = append(parts, "\n", "\n ", " ")
	random := rand.New(rand.NewPCG(1, 2))
	for id := range languages {
		var p Problem
		for i := range 20 {
			source := ""
			for range random.IntN(200) {
				source += parts[random.IntN(len(parts))]
			}
			p.Works = append(p.Works, work(fmt.Sprint(i), id, source), work(fmt.Sprint(i, "b"), id, source))
		}
		for _, pair := range compare(t, p).Pairs {
			if !(pair.Similarity >= 0 && pair.Similarity <= 1) {
				t.Fatalf("%s: %+v", id, pair)
			}
		}
	}
}
