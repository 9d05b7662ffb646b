package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"cairn/judge/internal/doctor"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/problems"
	"cairn/runner"
)

var awkward = map[string]string{
	"plain":   "alice",
	"long":    strings.Repeat("long-name", 30),
	"words":   strings.Repeat("many words ", 30),
	"Chinese": "欧阳小明",
	"wide":    strings.Repeat("取石子，", 40),
	"accents": strings.Repeat("e\u0301", 70),
	"escapes": "\x1b[2J\x1b]0;title\a\u009b31m\r\b\t\u202e\xff\x00two\nlines",
}

// reportWith returns a batch on the twelve bundled problems and one more, with
// s wherever a user's text can be.
func reportWith(s string) *grade.Report {
	r := &grade.Report{
		Isolation: "landlock", Gaps: []string{strings.Repeat("A gap. ", 20)},
		Skipped: []intake.Skipped{{Path: s, Reason: s}}, Errors: []grade.ProblemError{{Problem: s, Message: s + "!"}},
	}
	ids := []string{s}
	statements, _ := fs.Glob(problems.Files, "*/statement.md")
	for _, path := range statements {
		ids = append(ids, strings.TrimSuffix(path, "/statement.md"))
	}
	verdicts := []runner.Verdict{runner.TLE, runner.AC, runner.WA, runner.MLE, runner.OLE, runner.RE, runner.CE, runner.JE}
	for i, id := range ids {
		r.Problems = append(r.Problems, grade.Problem{ID: id, Title: s, Tests: 2, Total: 1e9, Weight: 1})
		for j, name := range []string{s, "bob", "小明"} {
			outcome := grade.Outcome{Verdict: verdicts[(i+j)%len(verdicts)], Time: 123456, Memory: 1 << 24, Message: s, Retimed: true, NearLimit: true}
			r.Results = append(r.Results, grade.Result{
				Contestant: name, Problem: id, Source: s, Language: s, Score: 1e9 / 3, Outcome: outcome, FailedTest: s, TimeLimit: 1000, MemoryLimit: 32768,
				Tests: []grade.TestResult{{Name: "样例/1", Outcome: grade.Outcome{Verdict: runner.AC}}, {Name: s, Outcome: outcome}},
			})
		}
	}
	return r
}

// screenCells lays a line out as a terminal would, a rune for each column.
func screenCells(line string) (cells []rune) {
	for _, r := range line {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells = append(cells, r, r)
		default:
			cells = append(cells, r)
		}
	}
	return cells
}

var (
	ownColour = regexp.MustCompile(`\x1b\[(0|1|2|3[1235])m`)
	tableRule = regexp.MustCompile(`^-+(  -+)+$`)
)

// checkPage checks that text is safe and fits, and that the rows of each table
// leave free the gaps that its rule has.
func checkPage(t *testing.T, text string, columns int) {
	t.Helper()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }) {
		t.Errorf("a control character came through: %q", text)
	}
	rule, tables := "", 0
	for line := range strings.SplitSeq(text, "\n") {
		cells := screenCells(line)
		if len(cells) > columns {
			t.Errorf("%d columns: %s", len(cells), line)
		}
		if tableRule.MatchString(line) {
			rule, tables = line, tables+1
		} else if line == "" || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "The ranking") {
			rule = ""
		}
		for i, cell := range cells {
			if rule != "" && cell != ' ' && (i >= len(rule) || rule[i] == ' ') {
				t.Errorf("out of line:\n%s\n%s", rule, line)
				break
			}
		}
	}
	if tables == 0 {
		t.Errorf("there is no table:\n%s", text)
	}
}

func TestPagesFitAlignAndPassNoEscape(t *testing.T) {
	for name, s := range awkward {
		batch := reportWith(s)
		findings := &doctor.Report{
			Cache: s, Languages: []doctor.Language{{ID: s, Status: doctor.Untried, Version: s, Message: s}},
			Levels: []doctor.Level{
				{Name: "namespaces", Message: s, Fix: s},
				{Name: "landlock", Available: true, Guards: []doctor.Guard{{Name: "read your files", Message: s}}},
			},
		}
		for page, draw := range map[string]func(Style) []byte{
			"batch":  func(style Style) []byte { return Batch(batch, style) },
			"single": func(style Style) []byte { return Single{}.Table(batch, style) },
			"doctor": func(style Style) []byte { return Doctor(findings, style) },
		} {
			for _, columns := range []int{60, 80, 400} {
				t.Run(fmt.Sprint(name, "/", page, "/", columns), func(t *testing.T) {
					plain := string(draw(Style{Width: columns}))
					checkPage(t, plain, columns)
					if coloured := string(draw(Style{Width: columns, Colour: true})); coloured == plain || ownColour.ReplaceAllString(coloured, "") != plain {
						t.Errorf("colour should change nothing else:\n%s\n%s", plain, coloured)
					}
				})
			}
		}
	}
}

func TestMatrixShowsEveryProblemOnce(t *testing.T) {
	r := reportWith("extra")
	var shown, want []string
	for line := range strings.Lines(string(Batch(r, Style{Width: 80}))) {
		if ids, ok := strings.CutPrefix(line, "Contestant"); ok {
			shown = append(shown, strings.Fields(ids)...)
		}
	}
	for _, problem := range r.Problems {
		want = append(want, problem.ID)
	}
	if len(want) != 13 || !slices.Equal(shown, want) {
		t.Errorf("got %q, want %q", shown, want)
	}
}

func TestEqualScoresTieHoweverTheyWereSummed(t *testing.T) {
	r := &grade.Report{Problems: []grade.Problem{{ID: "a", Weight: 1}, {ID: "b", Weight: 1}}}
	for name, scores := range map[string][2]float64{"ann": {0.3, 0}, "ben": {0.1, 0.2}, "cy": {0.2, 0}} {
		for i, score := range scores {
			r.Results = append(r.Results, grade.Result{Contestant: name, Problem: r.Problems[i].ID, Score: score, Outcome: grade.Outcome{Verdict: runner.WA}})
		}
	}
	if page := Batch(r, Style{Width: 80}); !regexp.MustCompile(`1  ann +0.3 .*\n +1  ben +0.3 .*\n +3  cy +0.2 `).Match(page) {
		t.Errorf("got\n%s", page)
	}
}

func TestFiguresRoundUp(t *testing.T) {
	got := []string{duration(1000), duration(1000.001), memory(32768), memory(32769), memory(256<<10 + 1)}
	if !slices.Equal(got, []string{"1000ms", "1001ms", "32.0MB", "32.1MB", "257MB"}) {
		t.Errorf("got %q", got)
	}
}

func TestJSONKeepsValuesAndPassesNoEscape(t *testing.T) {
	const want = "小明\x1b[2J\x7f\u009b\u202e\U000e0041"
	var out bytes.Buffer
	err := JSON(&out, want)
	data := out.Bytes()
	var got string
	if err != nil || json.Unmarshal(data, &got) != nil || got != want {
		t.Errorf("got %q from %s (%v)", got, data, err)
	}
	if string(data) != `"小明\u001b[2J\u007f\u009b\u202e\udb40\udc41"`+"\n" {
		t.Errorf("got %q", data)
	}
}

func TestJSONInPiecesIsTheJSONOfTheWhole(t *testing.T) {
	result := grade.Result{Source: "\n  \"results\": []", Tests: []grade.TestResult{{Name: "石"}, {}}}
	for count := range 3 {
		r := &grade.Report{Gaps: []string{result.Source}, Results: slices.Repeat([]grade.Result{result}, count), Errors: []grade.ProblemError{{}}}
		want, _ := json.MarshalIndent(r, "", "  ")
		var got strings.Builder
		if err := JSON(&got, r); err != nil || got.String() != string(want)+"\n" || len(r.Results) != count {
			t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
		}
	}
}
