// Package progress draws a bar on a terminal while long work runs, and leaves
// no trace of it afterwards.
package progress

import (
	"io"
	"slices"
	"sync"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"cairn/judge/internal/text"
)

// delay keeps quick commands from flashing a bar.
const delay = 200 * time.Millisecond

func newContainer(terminal io.Writer, barWidth int) *mpb.Progress {
	due := make(chan any)
	time.AfterFunc(delay, func() { close(due) })
	return mpb.New(mpb.WithOutput(terminal), mpb.WithRenderDelay(due), mpb.WithWidth(barWidth))
}

// Line shows a spinner and a status on a terminal, for work whose length is not
// known, until the returned function erases them.
func Line(terminal io.Writer, width int, status func() string) (erase func()) {
	const besideStatus = 12
	container := newContainer(terminal, 1)
	shown := func(decor.Statistics) string { return twwidth.Truncate(text.Safe(status()), width-besideStatus) }
	spinner := container.New(0, mpb.SpinnerStyle("-", `\`, "|", "/"),
		mpb.AppendDecorators(decor.Elapsed(decor.ET_STYLE_GO), decor.Name("  "), decor.Any(shown)))
	return func() {
		spinner.Abort(true)
		container.Wait()
	}
}

// A Bar shows how much is done and what is being done. It is safe for
// concurrent use, and a nil Bar shows nothing.
type Bar struct {
	// Reword, if set before use, changes each activity as it is shown.
	Reword func(string) string

	container *mpb.Progress
	bar       *mpb.Bar

	mu    sync.Mutex
	total int64
	doing []string
}

// New starts a bar on a terminal of the given width.
func New(terminal io.Writer, width int) *Bar {
	const barWidth, figuresWidth = 22, 22
	b := &Bar{container: newContainer(terminal, barWidth)}
	activity := func(decor.Statistics) string {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.doing) == 0 {
			return ""
		}
		return twwidth.Truncate(b.doing[len(b.doing)-1], max(0, width-barWidth-figuresWidth))
	}
	b.bar = b.container.AddBar(0, mpb.AppendDecorators(
		decor.CountersNoUnit("%d/%d "), decor.Elapsed(decor.ET_STYLE_GO), decor.Name("  "), decor.Any(activity)))
	return b
}

// Expect adds steps to the total.
func (b *Bar) Expect(steps int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	b.total += int64(steps)
	total := b.total
	b.mu.Unlock()
	b.bar.SetTotal(total, false)
}

// Advance marks steps as done.
func (b *Bar) Advance(steps int) {
	if b != nil {
		b.bar.IncrBy(steps)
	}
}

// Doing shows an activity until the returned function is called.
func (b *Bar) Doing(activity string) (done func()) {
	if b == nil {
		return func() {}
	}
	if b.Reword != nil {
		activity = b.Reword(activity)
	}
	activity = text.Safe(activity)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.doing = append(b.doing, activity)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		i := slices.Index(b.doing, activity)
		b.doing = slices.Delete(b.doing, i, i+1)
	}
}

// Close erases the bar. Closing again does nothing.
func (b *Bar) Close() {
	if b != nil {
		b.bar.Abort(true)
		b.container.Wait()
	}
}
