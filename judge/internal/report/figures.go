package report

import (
	"fmt"
	"math"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// Times and sizes round up, so that one over its limit never reads as the limit.

func duration(ms float64) string { return fmt.Sprintf("%.0fms", math.Ceil(ms)) }

func memory(kib int64) string {
	if kib >= 100<<10 {
		return fmt.Sprintf("%dMB", (kib+1023)>>10)
	}
	return fmt.Sprintf("%.1fMB", math.Ceil(float64(kib)*10/1024)/10)
}

// number writes a score with at most two decimals.
func number(value float64) string { return grade.Points(value) }

func (p *page) verdict(v runner.Verdict) string {
	switch v {
	case runner.AC:
		return p.paint(green, v.String())
	case runner.WA, runner.RE:
		return p.paint(red, v.String())
	case runner.JE, runner.CE:
		return p.paint(magenta, v.String())
	}
	return p.paint(yellow, v.String())
}

// marked is the verdict with the marks that the legend explains.
func (p *page) marked(o grade.Outcome) string {
	s := p.verdict(o.Verdict)
	if o.Retimed {
		s += "*"
	}
	if o.NearLimit {
		s += "!"
	}
	return s
}

func (p *page) legend(results []grade.Result) {
	var retimed, near bool
	for _, r := range results {
		retimed, near = retimed || r.Retimed, near || r.NearLimit
	}
	if retimed {
		p.paragraph("* ", 2, "timed again alone, in case load had slowed it")
	}
	if near {
		p.paragraph("! ", 2, "within a tenth of the time or memory limit")
	}
}

func (p *page) isolation(level sandbox.Isolation, gaps []string) {
	p.paragraph("", 0, strings.Join(append([]string{"Isolation: " + string(level) + "."}, gaps...), " "))
}
