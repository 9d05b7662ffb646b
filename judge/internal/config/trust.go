package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A workspace may come from anyone, so what would run a command unconfined, or let
// a program read more of the machine, is taken only from the user's own file.

// UserFile returns the path of the user's own settings, which are outside any workspace.
func UserFile() string {
	home, _ := os.UserHomeDir()
	folder := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(cmp.Or(home, "/nonexistent"), ".config")
	}
	return cmp.Or(os.Getenv("JUDGE_CONFIG"), filepath.Join(folder, "judge", "config.toml"))
}

// LoadUser returns the defaults with [UserFile] over them. That file is in the
// code page given, unless it is UTF-8 or states its own.
func LoadUser(encoding text.Encoding) (Config, error) {
	// A relative path would make any folder's file the user's own.
	if path := os.Getenv("JUDGE_CONFIG"); path != "" && (!filepath.IsAbs(path) || !userfile.Exists(path)) {
		return Config{}, fmt.Errorf("JUDGE_CONFIG is %s: give the full path of a file that exists, or unset it", path)
	}
	c := Default()
	c.Encoding = encoding
	c, _, err := c.Read(UserFile())
	return c, err
}

// InWorkspace returns the user's settings with a workspace's file, if there is one,
// over them. A language for which that file asks too much is withheld: to build
// with another tool than the one it names could give other verdicts.
func (c Config) InWorkspace(path string) (Config, error) {
	over, file, err := c.Read(path)
	if err != nil {
		return Config{}, err
	}
	if over.Isolation != c.Isolation {
		return Config{}, file.Errorf("isolation",
			"a workspace cannot set it: give --isolation, or move it to %s", UserFile())
	}
	for id, language := range over.Languages {
		own := cmp.Or(c.Languages[id], &Language{})
		if keys := language.trustedKeysOver(own); len(keys) > 0 {
			language.Withheld = file.Errorf("languages."+id+"."+keys[0],
				"a workspace cannot set %s, which can run commands unconfined or open private files: "+
					"if you trust it, move the table [languages.%s] to %s",
				strings.Join(keys, " or "), id, UserFile()).Error()
			language.Tool, language.Locate = own.Tool, own.Locate
			language.Version, language.Expose = own.Version, own.Expose
		}
	}
	return over, nil
}

// trustedKeysOver lists the keys that need trust, and differ from own's.
func (l *Language) trustedKeysOver(own *Language) (keys []string) {
	for key, same := range map[string]bool{
		"tool":          slices.Equal(l.Tool, own.Tool),
		"locate":        slices.Equal(l.Locate, own.Locate),
		"locate_prefix": l.LocatePrefix == own.LocatePrefix,
		"version":       slices.Equal(l.Version, own.Version),
		"expose":        slices.Equal(l.Expose, own.Expose),
		"kind":          l.Kind == own.Kind || l.Kind != GoKind, // Go's tool compiles its library unconfined
	} {
		if !same {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
