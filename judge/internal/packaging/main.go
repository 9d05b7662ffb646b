// Packaging prints the manual page that .ci/package ships. It makes the page
// from a built judge's own help, so the two cannot disagree.
//
//	go run ./judge/internal/packaging JUDGE DATE
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: packaging JUDGE DATE")
	}
	page, err := manualPage(os.Args[2], func(args ...string) (string, error) {
		output, err := exec.Command(os.Args[1], args...).Output()
		return string(output), err
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(page)
}

// A judge runs the judge with some arguments, and returns what it printed.
type judge func(args ...string) (string, error)

const opening = `.TH JUDGE 1 %s "%s" "Cairn"
.nh
.nr HY 0
.ad l
.SH NAME
judge \- grade programs against problems, confined and under limits
.SH SYNOPSIS
.B judge
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
`

const closing = `.SH SEE ALSO
The guides and the reference start at README.md, which is in
.I /usr/share/doc/cairn
or beside the program in its archive.
`

func manualPage(date string, run judge) (string, error) {
	version, err := run("--version")
	if err != nil {
		return "", fmt.Errorf("judge --version: %w", err)
	}
	var page strings.Builder
	fmt.Fprintf(&page, opening, date, escape(strings.TrimSpace(version)))
	if err := writeCommand(&page, run, nil); err != nil {
		return "", err
	}
	return page.String() + closing, nil
}

// writeCommand writes a command's help, and then a section for each command under it.
func writeCommand(page *strings.Builder, run judge, command []string) error {
	help, err := run(slices.Concat(command, []string{"--help"})...)
	if err != nil {
		return fmt.Errorf("the help of %q: %w", command, err)
	}
	var subcommands []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(help), "\n\n") {
		heading, body, _ := strings.Cut(paragraph, "\n")
		switch {
		case heading == "Global Flags:", strings.HasPrefix(heading, `Use "judge`):
			// The first section has those flags, and the page has the help that this line points to.
		case heading == "Flags:", heading == "Available Commands:":
			fmt.Fprintf(page, ".SS %s\n", strings.TrimSuffix(heading, ":"))
			for _, entry := range listEntry.FindAllStringSubmatch(body, -1) {
				fmt.Fprintf(page, ".TP\n\\fB%s\\fR\n%s\n", escape(entry[1]), escape(entry[2]))
				if heading != "Flags:" {
					subcommands = append(subcommands, strings.TrimSpace(entry[1]))
				}
			}
		case heading == "Usage:", heading == "Examples:", heading == "Aliases:":
			fmt.Fprintf(page, ".SS %s\n.EX\n%s\n.EE\n", strings.TrimSuffix(heading, ":"), escape(body))
		case strings.HasPrefix(heading, " "), strings.HasPrefix(heading, "\t"):
			fmt.Fprintf(page, ".PP\n.EX\n%s\n.EE\n", escape(paragraph))
		default:
			fmt.Fprintf(page, ".PP\n%s\n", escape(paragraph))
		}
	}
	// The help of each shell is cobra's, and tells how to install what the package already has.
	if slices.Equal(command, []string{"completion"}) {
		return nil
	}
	for _, name := range subcommands {
		subcommand := slices.Concat(command, []string{name})
		fmt.Fprintf(page, ".SH JUDGE %s\n", strings.ToUpper(strings.Join(subcommand, " ")))
		if err := writeCommand(page, run, subcommand); err != nil {
			return err
		}
	}
	return nil
}

// listEntry matches a flag or a command, and its description. Cobra leaves only one
// space after the longest command, but at least two after a flag and its value.
var listEntry = regexp.MustCompile(`(?m)^ +(-.*?\S  |\w\S* ) *(.*)$`)

// Roff would print these as typographic marks, which a shell does not take when they are pasted.
var plainCharacters = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "^", `\(ha`, "~", `\(ti`)

var leadingDot = regexp.MustCompile(`(?m)^\.`)

// escape makes roff print text as it is.
func escape(text string) string {
	return leadingDot.ReplaceAllString(plainCharacters.Replace(strings.TrimRight(text, " ")), `\&.`)
}
