// Package terminal says how to draw on what a standard stream leads to.
package terminal

import (
	"os"

	"golang.org/x/term"

	"cairn/judge/internal/display"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/report"
)

// Plain is the style for anything but a terminal.
var Plain = report.Style{Width: 80}

// Style returns the width and the colours that suit a stream.
func Style(file *os.File) report.Style {
	const narrowest = 60
	style := Plain
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return style
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		style.Width = max(width, narrowest)
	}
	style.Colour = os.Getenv("NO_COLOR") == ""
	return style
}

// Bar starts a progress bar on standard error. It returns nil where colour does not belong.
func Bar(names display.Names) *progress.Bar {
	style := Style(os.Stderr)
	if !style.Colour {
		return nil
	}
	bar := progress.New(os.Stderr, style.Width)
	bar.Reword = names.Text
	return bar
}

// Status keeps a line up to date wherever [Bar] would show, until erase is called.
func Status(line func() string) (erase func()) {
	style := Style(os.Stderr)
	if !style.Colour {
		return func() {}
	}
	return progress.Line(os.Stderr, style.Width, line)
}
