package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cairn/judge/internal/receive"
	"cairn/judge/internal/text"
)

func newReceiveCommand() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "receive [DIR]",
		Short: "Take a problem or a contest from the Competitive Companion browser extension",
		Long: `Wait for a problem, or all of a contest's, from the Competitive Companion browser
extension. Each gets a folder such as tests/a/ in DIR (default: the current
folder), with the samples and limits that 'judge run a.cpp' then uses.

It listens on 127.0.0.1 only, refuses web pages, and overwrites nothing.`,
		Example: `  judge receive
  judge receive round-900 --port 27121`,
		Args:              argsBetween(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			return runReceive(command.Context(), command.OutOrStdout(), folderOf(command, args), int(port))
		},
	}
	command.Flags().Uint16Var(&port, "port", receive.DefaultPort, "listen on port `N`")
	return command
}

func runReceive(ctx context.Context, out io.Writer, dir string, port int) error {
	listener, err := receive.Listen(port)
	if err != nil {
		return fmt.Errorf("%w; end the program that has the port, or give another of the extension's, "+
			"such as --port 10042", err)
	}
	defer listener.Close()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Listening on %s. Open a problem or a contest, and click Competitive Companion's plus.\n",
		listener.Addr())
	var first string
	receiver := receive.Receiver{Dir: dir, OnRefusal: func(why string) { warn("a request was refused: " + why) }}
	receiver.OnProblem = func(p receive.Problem) {
		first = cmp.Or(first, p.Name)
		fmt.Fprintln(out, text.SafeLines(p.Summary()))
	}
	if err := receiver.Serve(ctx, listener); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Next, name each source for its folder, in any language: judge run %s --watch\n",
		text.ShellWord(filepath.Join(dir, first+".cpp")))
	return err
}
