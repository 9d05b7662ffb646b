// Package self identifies the running executable.
package self

import (
	"debug/elf"
	"fmt"
	"os"

	"cairn/judge/internal/cache"
)

// Identity identifies this build, so that a new one trusts no result of an old one.
func Identity() (identity string, err error) {
	path := "/proc/self/exe"
	info, err := os.Stat(path)
	if err != nil {
		if path, err = os.Executable(); err != nil {
			return "", err
		}
	} else if id := buildID(path); id != nil {
		return cache.KeyOf(string(id), fmt.Sprint(info.Size())).String(), nil
	}
	return cache.HashFile(path)
}

// buildID returns the note in which Go records a hash of the executable, which
// saves reading all of it. It is nil if the build set a shorter ID of its own.
func buildID(path string) []byte {
	const usualLength = 83
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if section := file.Section(".note.go.buildid"); section != nil {
		if note, err := section.Data(); err == nil && len(note) >= usualLength {
			return note
		}
	}
	return nil
}
