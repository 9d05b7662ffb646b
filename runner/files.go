package runner

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/runner/sandbox"
)

// addFiles puts the program's files and a test's in the command's working folder,
// and makes room for them.
func (p Program) addFiles(command *sandbox.Command, testFiles map[string]string) {
	if len(p.Files)+len(testFiles) == 0 {
		return
	}
	command.Files = map[string]string{}
	maps.Copy(command.Files, testFiles)
	for _, name := range p.Files {
		// What a build made may stand in the place of a file.
		path := filepath.Join(p.Dir, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && !isTaken(name, testFiles) {
			command.Files[name] = path
		}
	}
	for _, path := range command.Files {
		if info, err := os.Stat(path); err == nil {
			command.Limits.Scratch += info.Size()
		}
	}
	if len(testFiles) == 0 {
		return
	}
	// An interpreter looks for modules beside its script, and the test may bring some.
	for i, arg := range p.Args {
		name, own := strings.CutPrefix(arg, sandbox.ProgramDir+"/")
		name = filepath.Clean(name)
		if i > 0 && own && slices.Contains(p.Files, name) && command.Files[name] != "" {
			command.Args[i] = sandbox.ScratchDir + "/" + name
		}
	}
}

// isTaken reports whether one of the files has the name, is under it or is above it.
func isTaken(name string, files map[string]string) bool {
	for other := range files {
		if strings.HasPrefix(name+"/", other+"/") || strings.HasPrefix(other, name+"/") {
			return true
		}
	}
	return false
}
