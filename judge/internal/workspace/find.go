package workspace

import (
	"os"
	"path/filepath"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/userfile"
)

// Find returns the workspace that the current folder is in, or else ".". That is the
// nearest folder with problems or, failing that, with settings.
func Find() string {
	if hasProblems(".") || hasSettings(".") {
		return "."
	}
	home, _ := os.UserHomeDir()
	settled := "."
	for dir, below := "..", "."; isOwn(dir) && samefile.Differ(dir, below); dir, below = filepath.Join(dir, ".."), dir {
		// A home folder may have either for reasons of its own.
		isHome := userfile.IsFolder(home) && !samefile.Differ(dir, home)
		if hasProblems(dir) && (!isHome || userfile.IsFolder(filepath.Join(dir, "solutions"))) {
			// A folder with solutions/ is a workspace too, unless it is a problem's.
			if userfile.IsFolder("solutions") && samefile.Differ(below, filepath.Join(dir, "problems")) {
				return "."
			}
			return dir
		}
		if settled == "." && !isHome && hasSettings(dir) {
			settled = dir
		}
	}
	if userfile.IsFolder("solutions") {
		return "."
	}
	return settled
}

func hasProblems(dir string) bool {
	ids, _ := Options{Dir: dir}.ProblemIDs()
	return len(ids) > 0
}

func hasSettings(dir string) bool {
	path := filepath.Join(dir, "config.toml")
	return userfile.Exists(path) && !config.IsForeign(path)
}

// isOwn reports whether a folder is the user's, and not one such as /tmp in which anyone may write.
func isOwn(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&0o002 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
