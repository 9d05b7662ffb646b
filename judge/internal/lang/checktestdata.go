package lang

import "cairn/judge/internal/config"

// Checktestdata is the [Code.Language] of an input validator's script, which exits
// with status 0 for a valid input.
const Checktestdata = "checktestdata"

// forValidators are the languages that only a problem can name. They are not in the
// workspace's table, as no solution is written in one.
var forValidators = config.Languages{Checktestdata: {
	ID: Checktestdata, Name: "Checktestdata", Tool: []string{"checktestdata"}, Source: "main.ctd",
	Install: "build it from github.com/DOMjudge/checktestdata, and put it on your PATH",
	// Status 1 is for an invalid input, and 2 for a faulty script.
	Build: []string{"/bin/sh", "-c", `"$0" "$1" </dev/null; test $? -le 1`, "{tool}", "{source}"},
	// The shell drops a test's arguments, which would be taken for the input's file.
	Run:        []string{"/bin/sh", "-c", `exec "$0" "$1"`, "{tool}", "{program}/{source}"},
	TimeFactor: 1, MemoryFactor: 1,
}}
