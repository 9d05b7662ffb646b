package web

import (
	"fmt"
	"testing"
)

// devTools sends a command that only Chromium has.
func (b *tab) devTools(method string, result any) {
	var tab struct{ Session string }
	b.call("goog:cdp.getSession", object{"context": b.id}, &tab)
	b.call("goog:cdp.sendCommand", object{"method": method, "params": object{}, "session": tab.Session}, result)
}

// busy returns the CPU time of the page's main thread so far, in milliseconds.
func (b *tab) busy() float64 {
	var reply struct {
		Result struct {
			Metrics []struct {
				Name  string
				Value float64
			}
		}
	}
	b.devTools("Performance.getMetrics", &reply)
	for _, metric := range reply.Result.Metrics {
		if metric.Name == "ThreadTime" {
			return 1000 * metric.Value
		}
	}
	b.Fatal("the browser does not report ThreadTime")
	return 0
}

// BenchmarkPage reports the CPU time from each action to the frames after it.
func BenchmarkPage(bench *testing.B) {
	b := open(bench, chromium, largeClass(bench, 1000, 12), "")
	b.devTools("Performance.enable", nil)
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
		measure("load", b.reload)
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
