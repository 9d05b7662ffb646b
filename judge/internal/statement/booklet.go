package statement

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// A Booklet puts problems' statements together, with their limits, subtasks and samples.
type Booklet struct {
	Builder *lang.Builder
	Bar     *progress.Bar
	// Limits override the problems' and the workspace's.
	Limits config.Limits
	// Language picks the statements. With none, it is English, or else each problem's only one.
	Language string
	// Title is for the cover.
	Title string
	Warn  func(format string, args ...any)
}

//go:embed booklet.html
var bookletSource string

var bookletTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"say": wordsIn("en")}
	return template.Must(template.New("").Funcs(functions).Parse(bookletSource))
})

// A page is one problem, as the template takes it.
type page struct {
	Letter, Title, Language string
	Time, Memory            string
	Facts                   [][2]string
	Parts                   []part
}

// A part has one of its fields.
type part struct {
	HTML     template.HTML
	Heading  string
	Sample   *shownSample
	Subtasks *subtasks
}

type shownSample struct {
	Number int
	Facts  [][2]string
	Sides  [][2]string // a label and its text
	Turns  []turn
}

// A turn is what one side of a dialogue says before the other answers.
type turn struct{ Side, Text string }

// HTML returns the booklet as one file that needs no other. The problems are lettered in order.
func (b *Booklet) HTML(ctx context.Context, problems []*problem.Problem) ([]byte, error) {
	var pages []*page
	var faults []error
	b.Bar.Expect(len(problems))
	for i, p := range problems {
		made, err := b.pageOf(ctx, p)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		faults = append(faults, err)
		if err == nil {
			made.Letter = text.Letters(i)
			pages = append(pages, made)
		}
		b.Bar.Advance(1)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, fmt.Errorf("the booklet cannot be made:\n  %s", strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	language := cmp.Or(b.Language, pages[0].Language)
	say := wordsIn(language)
	var out bytes.Buffer
	err := template.Must(bookletTemplate().Clone()).Funcs(template.FuncMap{"say": say}).Execute(&out, map[string]any{
		"Title": cmp.Or(b.Title, say("Problems")), "Language": language, "Pages": pages, "Factors": b.factors(problems),
	})
	return out.Bytes(), err
}

// factors lists the languages that get other limits than those shown.
func (b *Booklet) factors(problems []*problem.Problem) (rows [][2]string) {
	var except []string
	for i, p := range problems {
		if p.Unscaled {
			except = append(except, text.Letters(i))
		}
	}
	names := map[string][]string{}
	for _, l := range b.Builder.Config.Languages.Sorted() {
		isUsed := func(p *problem.Problem) bool { return !p.Unscaled && !p.OutputOnly && p.Conditions.Admits(l.ID) }
		if (l.TimeFactor != 1 || l.MemoryFactor != 1) && slices.ContainsFunc(problems, isUsed) {
			factors := fmt.Sprintf("×%v, ×%v", l.TimeFactor, l.MemoryFactor)
			names[factors] = append(names[factors], l.Name)
		}
	}
	for _, factors := range slices.Sorted(maps.Keys(names)) {
		rows = append(rows, [2]string{strings.Join(names[factors], ", "), factors})
	}
	if len(rows) > 0 && len(except) > 0 {
		rows = append(rows, [2]string{wordsIn(b.Language)("Except in problems"), strings.Join(except, ", ")})
	}
	return rows
}

// pick returns the language of the statement to show.
func (b *Booklet) pick(p *problem.Problem) (string, error) {
	want := cmp.Or(b.Language, "en")
	languages := slices.Sorted(maps.Keys(p.Statements))
	for _, language := range languages {
		code, _, _ := strings.Cut(language, "-")
		if strings.EqualFold(language, want) || strings.EqualFold(code, want) ||
			b.Language == "" && len(languages) == 1 {
			return language, nil
		}
	}
	if len(languages) == 0 {
		return "", fault.Of(p.Dir, "has no statement").WithFix("add statement.md")
	}
	return "", fault.Of(p.Dir, "has a statement in %s, but none in %s", strings.Join(languages, " and "), want).
		WithFix("add statement.%s.md, or give another --language", want)
}

func (b *Booklet) pageOf(ctx context.Context, p *problem.Problem) (*page, error) {
	language, err := b.pick(p)
	if err != nil {
		return nil, err
	}
	path := p.Statements[language]
	if filepath.Ext(path) != ".md" {
		return nil, fault.Of(path, "is not Markdown").WithFix("write it as that, or leave the problem out")
	} else if !staysIn(p.Dir, path) {
		return nil, leadsOut(path)
	}
	d, err := Read(p, path)
	if err != nil {
		return nil, err
	}
	samples, limits, err := b.prepare(ctx, p)
	if err != nil {
		return nil, err
	}
	faults := append(d.Faults(), d.PlaceSamples(samples)...)
	if err := errors.Join(append(faults, d.PlaceSubtasks(p)...)...); err != nil {
		return nil, err
	}

	made := &page{Title: cmp.Or(d.Title, p.Title), Language: language, Time: "–", Memory: "–"}
	// A title that was stated is the English one.
	if language == "en" && p.Title != p.ID {
		made.Title = p.Title
	}
	say := wordsIn(cmp.Or(b.Language, language))
	if !p.OutputOnly {
		made.Time, made.Memory = limits.Time.String(), limits.Memory.String()
		made.Facts = [][2]string{{"Time limit", made.Time}, {"Memory limit", made.Memory}}
		if slices.ContainsFunc(p.Tests, func(t problem.Test) bool { return b.ownLimits(t) != "" }) {
			made.Facts = append(made.Facts, [2]string{"Note", say("some tests have limits of their own")})
		}
	}
	made.Facts = append(made.Facts, factsOf(p, say)...)
	made.Parts, err = b.partsOf(p, d, samples, say)
	return made, err
}

// prepare makes only the samples, unless the time limit is derived from every test.
func (b *Booklet) prepare(ctx context.Context, p *problem.Problem) (_ []Sample, limits config.Limits, err error) {
	set := testset.WithoutTests(b.Builder, p, b.Bar)
	if p.Timing != nil && b.Limits.Over(p.Limits).Time == 0 {
		b.Bar.Expect(len(p.Tests))
		if set, err = testset.Prepare(ctx, b.Builder, p, b.Bar); err != nil {
			return nil, limits, err
		}
	}
	var tests []testset.Test
	for i, spec := range p.Tests {
		if !spec.Sample {
			continue
		}
		test := testset.Test{TestRules: spec.TestRules, Origin: &p.Tests[i]}
		if !evaluate.KindOf(&p.Task).Dialogue {
			if test, err = set.Make(ctx, &p.Tests[i]); err != nil {
				return nil, limits, err
			}
		}
		tests = append(tests, test)
	}
	if limits, err = set.Limits(ctx, b.Limits); err != nil {
		return nil, limits, err
	}
	samples, err := SamplesOf(p, tests)
	return samples, limits, err
}

// ownLimits words those of a test's own limits that are in force.
func (b *Booklet) ownLimits(test problem.Test) string {
	var own []string
	if test.Limits.Time != 0 && b.Limits.Time == 0 {
		own = append(own, test.Limits.Time.String())
	}
	if test.Limits.Memory != 0 && b.Limits.Memory == 0 {
		own = append(own, test.Limits.Memory.String())
	}
	return strings.Join(own, ", ")
}

// factsOf says what to hand in, and where a program reads and writes.
func factsOf(p *problem.Problem, say func(string) string) (facts [][2]string) {
	kind := evaluate.KindOf(&p.Task)
	add := func(label, value string) { facts = append(facts, [2]string{label, value}) }
	if kind.TakesOutputs {
		add("Hand in", say("an output file for each input, and no program"))
		return facts
	}
	if kind.Transcript {
		add("Type", say("interactive"))
	}
	if p.Passes > 1 {
		add("Runs on a test, at most", fmt.Sprint(p.Passes))
	}
	if len(p.Included) > 0 {
		add("Type", say("built with the judge's code"))
	}
	if len(facts) == 0 || p.InputFile != "" || p.OutputFile != "" {
		add("Input", cmp.Or(p.InputFile, say("standard input")))
		add("Output", cmp.Or(p.OutputFile, say("standard output")))
	}
	if len(p.Conditions.Languages) > 0 {
		add("Languages", strings.Join(p.Conditions.Languages, ", "))
	}
	return facts
}

// partsOf puts the subtasks and the samples among a statement's blocks. Subtasks that
// have no place of their own go before the samples.
func (b *Booklet) partsOf(p *problem.Problem, d *Document, samples []Sample, say func(string) string) ([]part, error) {
	shown := make([]*shownSample, len(samples))
	var rest []part
	for i, s := range samples {
		if !s.isShown {
			b.Warn("%s: %s is not shown, as contestants do not read its input; to show a dialogue, "+
				"put one beside it in a .interaction file ('judge run --dialogue' prints it)", p.ID, s.test.Name)
			continue
		}
		if shown[i] = b.show(p, s, i+1, say); d.shown[i] == nil {
			rest = append(rest, part{Sample: shown[i]})
		}
	}
	blocks := withRestSlot(d.blocks, len(rest) > 0, say("Samples"))
	table, err := b.subtasksOf(p, d, say)
	if err != nil {
		return nil, err
	}
	var parts []part
	for _, block := range blocks {
		if table != nil && d.subtasks == nil && (isSamplesHeading(block) || block.kind >= sampleSlot) {
			parts, table = append(parts, part{Heading: "Subtasks"}, part{Subtasks: table}), nil
		}
		switch {
		case block == d.subtasks:
			parts, table = append(parts, part{Subtasks: table}), nil
		case block.kind == restSlot:
			parts, rest = append(parts, rest...), nil
		case block.kind == sampleSlot && block.number < len(shown) && d.shown[block.number] == block:
			parts = append(parts, part{Sample: shown[block.number]})
		default:
			html, err := htmlOf(block)
			if err != nil {
				return nil, err
			}
			parts = append(parts, part{HTML: html})
		}
	}
	return parts, nil
}

// withRestSlot adds a place for the samples that have none: after the section of the last
// that has one, or else under the samples' heading, or else at the end.
func withRestSlot(blocks []*node, needsHeading bool, title string) []*node {
	at, afterSlot := len(blocks), false
	if i := slices.IndexFunc(blocks, isSamplesHeading); i >= 0 {
		at, needsHeading = i+1, false
	}
	for i, block := range blocks {
		switch {
		case block.kind == restSlot:
			return blocks
		case block.kind == sampleSlot || afterSlot && block.kind != heading:
			at, afterSlot, needsHeading = i+1, true, false
		default:
			afterSlot = false
		}
	}
	added := []*node{{kind: restSlot}}
	if needsHeading {
		added = slices.Insert(added, 0, &node{kind: heading, children: []*node{{text: title}}})
	}
	return slices.Insert(slices.Clone(blocks), at, added...)
}

func (b *Booklet) show(p *problem.Problem, s Sample, number int, say func(string) string) *shownSample {
	const longestShown = 8 << 10
	cut := func(data string) string {
		if len(data) > longestShown {
			b.Warn("%s: %s is over %dKB, so only its start is shown", p.ID, s.test.Name, longestShown>>10)
			data = strings.ToValidUTF8(data[:longestShown], "") + "\n" + say("(the rest is left out)")
		}
		return text.SafeLines(data)
	}
	shown := &shownSample{Number: number}
	if len(s.test.Args) > 0 {
		var words []string
		for _, arg := range s.test.Args {
			words = append(words, text.ShellWord(arg))
		}
		shown.Facts = append(shown.Facts, [2]string{"Arguments", strings.Join(words, " ")})
	}
	if len(s.test.Files) > 0 {
		shown.Facts = append(shown.Facts,
			[2]string{"Files", strings.Join(slices.Sorted(maps.Keys(s.test.Files)), ", ")})
	}
	if s.Dialogue == "" {
		shown.Sides = [][2]string{{cmp.Or(p.InputFile, say("Input")), cut(s.Input)}}
		if s.Output != "" || s.test.Answer.Hash != "" {
			shown.Sides = append(shown.Sides, [2]string{cmp.Or(p.OutputFile, say("Output")), cut(s.Output)})
		}
	}
	for line := range strings.Lines(cut(s.Dialogue)) {
		side := map[byte]string{'<': "read", '>': "write"}[line[0]]
		if side != "" {
			line = line[1:]
		}
		if last := len(shown.Turns) - 1; last >= 0 && shown.Turns[last].Side == side {
			shown.Turns[last].Text += line
		} else {
			shown.Turns = append(shown.Turns, turn{side, line})
		}
	}
	return shown
}
