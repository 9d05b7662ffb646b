package report

import (
	"fmt"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Stress lays out a hunt. The input and the commands are neither wrapped nor
// indented, so that they can be copied.
func Stress(r *stress.Report, style Style) []byte {
	p := &page{Style: style}
	if r.Found {
		p.finding(r)
	} else {
		p.nothingFound(r)
	}
	if r.LimitsAssumed {
		p.paragraph("",
			0, fmt.Sprintf("The limits were %s and %s. For your problem's own, give --time-limit and --memory-limit.",
				time.Duration(r.TimeLimit)*time.Millisecond, config.Size(r.MemoryLimit<<10)))
	}
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

func (p *page) nothingFound(r *stress.Report) {
	var tried []string
	if r.Tests > 0 {
		tried = append(tried, text.Count(r.Tests, "test")+" of the problem")
	}
	if r.Runs > 0 || r.Tests == 0 {
		tried = append(tried, text.Count(r.Runs, "run"))
	}
	line := "No failing input in " + strings.Join(tried, " and ")
	if r.Interrupted {
		line = "Interrupted. " + line
	}
	if r.Runs > 0 && r.Seconds > 0 {
		line += fmt.Sprintf(" (%.1fs, %.0f a second). For other inputs, give --seed %d or a longer --for",
			r.Seconds, float64(r.Runs)/r.Seconds, r.Seed+uint64(r.Runs))
	}
	p.paragraph("", 0, line+".")
	if r.CrashesOnly {
		p.paragraph("", 0, "Wrong answers were not looked for in these runs, only crashes and overruns. "+
			"To find those too, give --reference.")
	}
}

func (p *page) finding(r *stress.Report) {
	where := fmt.Sprintf("on run %d (seed %d)", r.Runs, r.Seed)
	if r.Test != "" {
		where = "on the problem's test " + text.Safe(r.Test)
	}
	if len(r.Input) < len(r.Original) {
		where += fmt.Sprintf(", shrunk from %s to %s",
			text.Count(len(r.Original), "byte"), text.Count(len(r.Input), "byte"))
	}
	p.paragraph(p.verdict(r.Verdict)+" ", 4, where+".")

	p.extras(r.Args, r.Files)
	p.heading("Input")
	whole := p.input(r.Input, int64(len(r.Input)))
	if r.Interactive {
		p.dialogue("Dialogue", r.Got, shortDialogue)
	} else if r.Verdict != runner.TLE && r.Verdict != runner.MLE || r.Got != "" {
		c := contrast{expected: splitLines(r.Expected), got: splitLines(r.Got), answered: r.Answered}
		if r.Verdict == runner.WA {
			c.line, c.column, c.answerColumn = r.Line, r.Column, r.Column
		}
		p.sideBySide(c)
	}
	p.gap()
	p.paragraph("", 0, r.Message)
	p.fault("this input", r.Fault, r.Message)
	p.hints(r.Hints)

	switch {
	case r.Interrupted:
		p.gap()
		p.paragraph("", 0, "Interrupted: this is the smallest input so far.")
	case r.CutShort:
		p.gap()
		p.paragraph("", 0, "Shrinking ran out of time; a longer --shrink-for may give a smaller input.")
	}
	if !r.Validated {
		p.gap()
		p.paragraph("", 0, unvalidated)
	}
	p.gap()
	if !whole {
		fmt.Fprintln(p, "Whole input:", text.ShellWord(r.InputFile))
	}
	if r.Input != r.Original {
		fmt.Fprintln(p, "Original input:", text.ShellWord(r.OriginalFile))
	}
	if r.Saved != "" {
		fmt.Fprintln(p, "Saved as:", text.ShellWord(r.Saved))
	}
	fmt.Fprintln(p, "Replay:", text.Safe(r.Replay))
}

// input writes an input, or the start of a long one, and reports which. It may be given
// only the first part of an input of that size.
func (p *page) input(input string, size int64) (whole bool) {
	const mostBytes, mostLines, previewLines = 2000, 40, 5
	lines := splitLines(input)
	if len(input) <= mostBytes && len(lines) <= mostLines {
		fmt.Fprintln(p, text.SafeLines(strings.Join(lines, "\n")))
		return true
	}
	for _, line := range lines[:min(len(lines), previewLines)] {
		fmt.Fprintln(p, window(line, 0, p.Width))
	}
	amount := text.Count(int(size), "byte")
	if int(size) == len(input) {
		amount = text.Count(len(lines), "line") + ", " + amount
	}
	fmt.Fprintf(p, "[%s in all]\n", amount)
	return false
}

func splitLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(s, "\r\n", "\n"), "\n"), "\n")
}

// window returns the part of a line around the byte at focus that fits in width
// columns, made safe.
func window(line string, focus, width int) string {
	const dots = "..."
	prefix := ""
	if start := min(focus, len(line)) - width/3; len(line) > width && start > 0 {
		for start < len(line) && line[start]&0xc0 == 0x80 { // not inside a character
			start++
		}
		prefix, line = dots, line[start:]
	}
	shown := prefix + text.Safe(line[:min(len(line), 4*width+4)])
	if widest(shown) <= width {
		return shown
	}
	runes := []rune(shown)
	for runes = runes[:min(len(runes), width)]; widest(string(runes)) > width-len(dots); {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + dots
}
