package progress

import (
	"io"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"cairn/judge/internal/text"
)

// Line shows a spinner and a status on a terminal, for work whose length is not
// known, until the returned function erases them.
func Line(terminal io.Writer, width int, status func() string) (erase func()) {
	const besideStatus = 12
	container := newContainer(terminal, 1)
	spinner := container.New(0, mpb.SpinnerStyle("-", `\`, "|", "/"), mpb.AppendDecorators(
		decor.Elapsed(decor.ET_STYLE_GO), decor.Name("  "),
		decor.Any(func(decor.Statistics) string { return twwidth.Truncate(text.Safe(status()), width-besideStatus) })))
	return func() {
		spinner.Abort(true)
		container.Wait()
	}
}
