package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// busy returns the CPU time of the page's main thread so far, in milliseconds.
func (b *tab) busy() float64 {
	result, err := chromedp.Call(b.ctx, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		b.Fatal(err)
	}
	for _, metric := range result.Metrics {
		if metric.Name == "ThreadTime" {
			return 1000 * metric.Value
		}
	}
	b.Fatal("the browser does not report ThreadTime")
	return 0
}

// BenchmarkPage reports the CPU time from each action to the frames after it.
func BenchmarkPage(bench *testing.B) {
	b := open(bench, largeClass(bench, 1000, 12), "")
	if _, err := chromedp.Call(b.ctx, performance.Enable, performance.EnableParams{}); err != nil {
		bench.Fatal(err)
	}
	totals := map[string]float64{}
	measure := func(name string, act func()) {
		start := b.busy()
		if name == "load" {
			start = 0 // a new document restarts the count
		}
		act()
		b.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))")
		totals[name] += b.busy() - start
	}
	click := func(selector string) func() {
		return func() { b.eval(fmt.Sprintf("document.querySelector(%q).click()", selector)) }
	}
	for bench.Loop() {
		b.visit("#view=results")
		measure("load", func() { b.do(chromedp.Reload()) })
		measure("sort", click("[data-column=total] button"))
		measure("filter", click(".chip.WA"))
		measure("search", func() { b.press("/2") })
		measure("submission", func() { b.visit("#view=results&student=Student 500&on=c") })
		b.visit("#view=skipped")
		measure("problem", func() { b.visit("#view=problems") })
	}
	for name, total := range totals {
		bench.ReportMetric(total/float64(bench.N), name+"-ms")
	}
	bench.ReportMetric(float64(b.size)/(1<<20), "MB")
}
