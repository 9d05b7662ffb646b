// Package config reads config.toml, and holds what every TOML file of a
// workspace shares: quantities with units, and errors that name the line.
//
// A setting that is misspelt or has no unit is an error, never a default.
package config

import (
	"cmp"
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/text"
)

// Template is the config.toml of a new workspace. It states the defaults.
//
//go:embed template.toml
var Template string

// Config is a workspace's settings.
type Config struct {
	// Encoding is the code page of files that are not UTF-8, unless a problem states another.
	Encoding  text.Encoding
	Limits    Limits // for a submission on one test
	Scoring   Scoring
	Weights   map[string]Weight // by problem, in place of its own
	Build     BuildLimits
	Setter    Limits // for a problem's own programs
	CacheSize Size
	Languages Languages
}

// Limits bound one run. A zero field is not set.
type Limits struct {
	Time    Duration `toml:"time"`
	Memory  Size     `toml:"memory"`
	Output  Size     `toml:"output"`
	Threads Count    `toml:"threads"`
}

// Over returns l, with base's value wherever l has none.
func (l Limits) Over(base Limits) Limits {
	return Limits{
		Time:    cmp.Or(l.Time, base.Time),
		Memory:  cmp.Or(l.Memory, base.Memory),
		Output:  cmp.Or(l.Output, base.Output),
		Threads: cmp.Or(l.Threads, base.Threads),
	}
}

// BuildLimits bound one run of a compiler.
type BuildLimits struct {
	Time   Duration `toml:"time"`
	Memory Size     `toml:"memory"`
}

// Default returns the settings of a workspace with no config.toml.
func Default() Config {
	return Config{
		Limits:    Limits{Time: Duration(time.Second), Memory: 32 << 20, Output: 64 << 20, Threads: 64},
		Scoring:   Scoring{Mode: AllOrNothing, Total: 100},
		Build:     BuildLimits{Time: Duration(10 * time.Second), Memory: 1 << 30},
		Setter:    Limits{Time: Duration(10 * time.Second), Memory: 1 << 30, Output: 256 << 20, Threads: 64},
		CacheSize: 2 << 30,
		Languages: builtinLanguages(),
	}
}

// A languageOverride is decoded late, over the built-in language of its name.
type languageOverride = toml.Primitive

// Load returns the defaults with the file at path, if there is one, over them.
func Load(path string) (Config, error) {
	c := Default()
	var written struct {
		Encoding text.Encoding     `toml:"encoding"`
		Limits   Limits            `toml:"limits"`
		Scoring  Scoring           `toml:"scoring"`
		Weights  map[string]Weight `toml:"weights"`
		Build    BuildLimits       `toml:"build"`
		Setter   Limits            `toml:"setter"`
		Cache    struct {
			Size Size `toml:"size"`
		} `toml:"cache"`
		Languages map[string]languageOverride `toml:"languages"`
	}
	written.Limits, written.Build, written.Setter, written.Cache.Size = c.Limits, c.Build, c.Setter, c.CacheSize
	written.Scoring = c.Scoring
	file, err := ReadFile(path, &written)
	if err != nil {
		return Config{}, err
	}
	c.Limits, c.Build, c.Setter, c.CacheSize = written.Limits, written.Build, written.Setter, written.Cache.Size
	c.Encoding, c.Scoring = written.Encoding, written.Scoring
	if len(written.Weights) > 0 {
		c.Weights = written.Weights
	}
	ids := slices.Sorted(maps.Keys(written.Languages))
	for _, id := range ids {
		if err := c.Languages.override(file, id, written.Languages[id]); err != nil {
			return Config{}, err
		}
	}
	return c, c.Languages.settleExtensions(file, ids)
}

// UserFile returns the path of the user's own settings, which are outside any workspace.
func UserFile() string {
	home, _ := os.UserHomeDir()
	folder := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(cmp.Or(home, "/nonexistent"), ".config")
	}
	return cmp.Or(os.Getenv("JUDGE_CONFIG"), filepath.Join(folder, "judge", "config.toml"))
}
