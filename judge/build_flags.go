package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

// buildOptions are the flags of the commands that build a user's own program.
type buildOptions struct{ asked lang.Own }

func (o *buildOptions) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&o.asked.Debug, "debug", false,
		"stop at the first overflow or bad access, and name its line (C, C++ and Rust)")
	flags.StringArrayVarP(&o.asked.Libraries, "include", "I", nil,
		"look for headers and modules in `DIR` too; may be repeated")
	flags.StringArrayVarP(&o.asked.Macros, "define", "D", nil,
		"define the C or C++ macro `NAME`, or NAME=VALUE; may be repeated")
	command.MarkFlagDirname("include")
}

var macro = memo.Regexp(`^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$`)

// own checks the flags, and returns how to build a source.
func (o *buildOptions) own(w *workspace.Workspace, problems []problem.Entry, source string) (lang.Own, error) {
	for _, definition := range o.asked.Macros {
		if !macro().MatchString(definition) {
			return lang.Own{}, fmt.Errorf("-D %q: give NAME or NAME=VALUE", definition)
		}
		if name := config.Placeholder().FindString(definition); name != "" {
			return lang.Own{}, fmt.Errorf("-D %q: %s is read as a placeholder: put a space after the {",
				definition, name)
		}
	}
	language, err := lang.Code{Path: source, NoScripts: true}.Identify(w.Config.Languages)
	if o.asked.Debug && err == nil && !lang.HasChecks(language) {
		w.Warn("--debug changes nothing for %s: it serves C, C++ and Rust", language.Name)
	}
	return w.Own(o.asked, problems, source)
}

// words returns the flags as a shell takes them.
func (o *buildOptions) words() (words []string) {
	if o.asked.Debug {
		words = append(words, "--debug")
	}
	for _, folder := range o.asked.Libraries {
		words = append(words, "-I", text.ShellWord(folder))
	}
	for _, definition := range o.asked.Macros {
		words = append(words, "-D", text.ShellWord(definition))
	}
	return words
}
