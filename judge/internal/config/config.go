// Package config reads config.toml, and holds what every TOML file of a
// workspace shares: quantities with units, and errors that name the line.
//
// A setting that is misspelt or has no unit is an error, never a default.
package config

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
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

	// StatedLimits are those of Limits that a file sets.
	StatedLimits Limits
	// Isolation is the level that the user's own file asks for, or "".
	Isolation sandbox.Isolation
}

// IsolationLevels are the values of --isolation, and of the key.
var IsolationLevels = []string{
	string(sandbox.Auto), string(sandbox.Namespaces), string(sandbox.Landlock), string(sandbox.None),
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

// Read returns the settings with a file over them, if there is one. It trusts the
// file as the user's own; for any other, use [Config.InWorkspace].
func (c Config) Read(path string) (Config, *File, error) {
	var written struct {
		Encoding  text.Encoding     `toml:"encoding"`
		Isolation sandbox.Isolation `toml:"isolation"`
		Limits    Limits            `toml:"limits"`
		Scoring   Scoring           `toml:"scoring"`
		Weights   map[string]Weight `toml:"weights"`
		Build     BuildLimits       `toml:"build"`
		Setter    Limits            `toml:"setter"`
		Cache     struct {
			Size Size `toml:"size"`
		} `toml:"cache"`
		Languages map[string]languageOverride `toml:"languages"`
	}
	written.Build, written.Setter, written.Cache.Size = c.Build, c.Setter, c.CacheSize
	file, err := ReadFile(path, c.Encoding, &written, "languages.*.name", "languages.*.install")
	if err != nil {
		return Config{}, nil, err
	}
	if file.Has("isolation") && !slices.Contains(IsolationLevels, string(written.Isolation)) {
		return Config{}, nil, file.Errorf("isolation", `use "auto", "namespaces", "landlock" or "none"`)
	}
	c.Encoding = cmp.Or(written.Encoding, c.Encoding)
	c.Isolation = cmp.Or(written.Isolation, c.Isolation)
	c.Limits = written.Limits.Over(c.Limits)
	c.StatedLimits = written.Limits.Over(c.StatedLimits)
	c.Scoring = written.Scoring.Over(c.Scoring)
	c.Build, c.Setter, c.CacheSize = written.Build, written.Setter, written.Cache.Size
	if len(written.Weights) > 0 {
		c.Weights = written.Weights
	}
	c.Languages = c.Languages.clone()
	ids := slices.Sorted(maps.Keys(written.Languages))
	for _, id := range ids {
		if err := c.Languages.override(file, id, written.Languages[id]); err != nil {
			return Config{}, nil, err
		}
	}
	return c, file, c.Languages.settleExtensions(file, ids)
}

// clone returns languages that share no list with these, as decoding writes into lists.
func (all Languages) clone() (copied Languages) {
	data, _ := json.Marshal(all)
	json.Unmarshal(data, &copied)
	return copied
}
