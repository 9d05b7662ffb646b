package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	var check func(command *cobra.Command)
	check = func(command *cobra.Command) {
		path := command.CommandPath()
		help := finish(t, judgeCommand(t, t.TempDir(), append(strings.Fields(path)[1:], "--help")...))
		_, examples, _ := strings.Cut(help.stdout, "\nExamples:\n")
		if help.status != 0 || command.Example == "" || !strings.Contains(examples, path) {
			t.Errorf("%s --help has no example of it:\n%s", path, help.stdout)
		}
		if command.Name() == "completion" {
			return // each shell's help is cobra's own
		}
		for _, sub := range command.Commands() {
			check(sub)
		}
	}
	check(newRootCommand())
}
