package main

import (
	"os"

	"golang.org/x/term"

	"cairn/judge/internal/progress"
	"cairn/judge/internal/report"
)

// This file says how to draw on what a stream leads to.

const (
	defaultWidth   = 80
	narrowestWidth = 60
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminalWidth(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		return defaultWidth
	}
	return max(width, narrowestWidth)
}

// newProgressBar returns nil where a bar does not belong.
func newProgressBar() *progress.Bar {
	if !isTerminal(os.Stderr) || os.Getenv("NO_COLOR") != "" {
		return nil
	}
	bar := progress.New(os.Stderr, terminalWidth(os.Stderr))
	bar.Reword = shown
	return bar
}

func styleOf(file *os.File) report.Style {
	if !isTerminal(file) {
		return report.Style{Width: defaultWidth}
	}
	return report.Style{Width: terminalWidth(file), Colour: os.Getenv("NO_COLOR") == ""}
}
