package config

import (
	"reflect"
	"slices"

	"cairn/judge/internal/text"
)

// IsForeign reports whether a config.toml is some other tool's: it has a key at its top
// that is like none of the judge's, and no key that could be meant for the judge.
func IsForeign(path string) bool {
	// Hugo and Cargo have these too, so only what is in them tells.
	shared := []string{"build", "cache", "languages"}
	own := []string{"encoding", "isolation", "limits", "scoring", "weights"}
	leaves := []string{"time", "memory", "threads", "total"}

	var anything map[string]any
	file, err := decodeFile(path, "", &anything, []string{"*"})
	if err != nil {
		return false
	}
	languages, languageKeys := builtinLanguages(), fields(reflect.TypeFor[Language]())
	foreign := false
	for _, key := range file.meta.Keys() {
		top := text.Closest(key[0], slices.Concat(own, shared))
		switch {
		case slices.Contains(own, top), key[0] == "setter", // which is too like "server" to allow for slips
			key.String() == "cache.size",
			len(key) <= 2 && slices.Contains(leaves, key[len(key)-1]),
			top == "languages" && len(key) > 1 && languages[key[1]] != nil,
			top == "languages" && len(key) == 3 && key[2] != "name" && languageKeys[key[2]] != nil:
			return false
		}
		foreign = foreign || top == ""
	}
	return foreign
}
