package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the settings that a command runs under.

// userConfig returns the settings outside any workspace.
func (w *workspace) userConfig() (config.Config, error) {
	settings, err := config.LoadUser(w.encoding)
	settings.Encoding = cmp.Or(w.encoding, settings.Encoding)
	return settings, err
}

// config returns the settings for the problems that the command line names. Without
// -C, a problem that is given by its path keeps those of its own workspace.
func (w *workspace) config(problems ...string) (config.Config, error) {
	if !userfile.IsFolder(w.dir) {
		return config.Config{}, fmt.Errorf("%s is not a folder: give -C a workspace, or make one with 'judge init %s'", w.dir, w.dir)
	}
	var homes []string
	for _, name := range problems {
		homes = append(homes, w.homeOf(name))
	}
	if len(homes) == 0 || userfile.Exists(w.join("config.toml")) {
		homes = append(homes, w.dir)
	}
	slices.Sort(homes)
	homes = slices.Compact(homes)
	settings, err := w.configIn(homes[0])
	if err != nil {
		return settings, err
	}
	for _, home := range homes[1:] {
		if other, err := w.configIn(home); err != nil {
			return other, err
		} else if !reflect.DeepEqual(settings, other) {
			return other, fmt.Errorf("the workspaces %s and %s have different settings in config.toml: choose with -C %[1]s or -C %[2]s",
				text.ShellWord(homes[0]), text.ShellWord(home))
		}
	}
	return settings, nil
}

// homeOf returns the workspace whose settings suit a problem.
func (w *workspace) homeOf(problem string) string {
	home := filepath.Join(problem, "..", "..")
	inProblems := userfile.Exists(problem) && filepath.Base(filepath.Dir(absolute(problem))) == "problems"
	if w.named() || !inProblems || !userfile.Exists(filepath.Join(home, "config.toml")) || !differ(home, w.dir) {
		return w.dir
	}
	return home
}

func (w *workspace) configIn(dir string) (config.Config, error) {
	path := filepath.Join(dir, "config.toml")
	if !userfile.Exists(path) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if slices.Contains([]string{"config.toml", "config.toml.txt", "config.toml.toml"}, strings.ToLower(entry.Name())) {
				return config.Config{}, fmt.Errorf("%s is not read: rename it to config.toml", filepath.Join(dir, entry.Name()))
			}
		}
	}
	settings, err := w.userConfig()
	if err != nil {
		return settings, err
	}
	settings, err = settings.InWorkspace(path)
	// The error would quote whatever private file a link leads to.
	if target, _ := os.Readlink(path); err != nil && target != "" && userfile.Check(path) == nil {
		err = fmt.Errorf("%s is a link to %s, which has a fault as settings: put a copy in its place to see where", path, target)
	}
	settings.Encoding = cmp.Or(w.encoding, settings.Encoding)
	return settings, err
}
