package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// Open opens a workspace with the settings for the problems that a command names.
// Unless the folder was chosen, a problem given by its path keeps those of its own workspace.
func Open(o Options, problems ...string) (*Workspace, error) {
	if !userfile.IsFolder(o.Dir) {
		return nil, fault.Of(o.Dir, "is not a folder: give -C a workspace, or make one with 'judge init %s'", o.Dir)
	}
	var homes []string
	for _, name := range problems {
		homes = append(homes, o.homeOf(name))
	}
	if len(homes) == 0 || !o.isAbove() && userfile.Exists(o.Join("config.toml")) {
		homes = append(homes, o.Dir)
	}
	slices.Sort(homes)
	homes = slices.Compact(homes)
	settings, err := o.configIn(homes[0])
	if err != nil {
		return nil, err
	}
	for _, home := range homes[1:] {
		other, err := o.configIn(home)
		if err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(settings, other) {
			return nil, fmt.Errorf("the workspaces %s and %s have different settings in config.toml: "+
				"choose with -C %[1]s or -C %[2]s", text.ShellWord(homes[0]), text.ShellWord(home))
		}
	}
	return &Workspace{Options: o, Config: settings, names: display.From(o.Dir)}, nil
}

// OpenWithoutConfig opens a workspace with the user's own settings alone.
func OpenWithoutConfig(o Options) (*Workspace, error) {
	settings, err := o.userConfig()
	if err != nil {
		return nil, err
	}
	return &Workspace{Options: o, Config: settings, names: display.From(o.Dir)}, nil
}

// homeOf returns the workspace whose settings suit a problem.
func (o Options) homeOf(problem string) string {
	absolute, _ := filepath.Abs(problem)
	inProblems := userfile.Exists(problem) && filepath.Base(filepath.Dir(absolute)) == "problems"
	home := filepath.Join(problem, "..", "..")
	if !o.Chosen && inProblems && userfile.Exists(filepath.Join(home, "config.toml")) && samefile.Differ(home, o.Dir) {
		return home
	}
	return o.Dir
}

func (o Options) userConfig() (config.Config, error) {
	settings, err := config.LoadUser(o.Encoding)
	settings.Encoding = cmp.Or(o.Encoding, settings.Encoding)
	return settings, err
}

func (o Options) configIn(dir string) (config.Config, error) {
	path := filepath.Join(dir, "config.toml")
	if !userfile.Exists(path) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			switch strings.ToLower(entry.Name()) {
			case "config.toml", "config.toml.txt", "config.toml.toml":
				misnamed := filepath.Join(dir, entry.Name())
				if !config.IsForeign(misnamed) {
					return config.Config{}, fault.Of(misnamed, "is not read: rename it to config.toml")
				}
			}
		}
	}
	settings, err := o.userConfig()
	if err != nil {
		return settings, err
	}
	own := settings
	settings, err = own.InWorkspace(path)
	if err != nil && config.IsForeign(path) {
		o.OnWarning(path + " is ignored, as it has none of the judge's settings")
		return own, nil
	}
	// The error would quote whatever private file a link leads to.
	if target, _ := os.Readlink(path); err != nil && target != "" && userfile.Check(path) == nil {
		err = fault.Of(path, "is a link to %s, which has a fault as settings: "+
			"put a copy in its place to see where", target)
	}
	settings.Encoding = cmp.Or(o.Encoding, settings.Encoding)
	return settings, err
}
