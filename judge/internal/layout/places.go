package layout

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/text"
)

// searchedPlaces finds the settings of the problem in a folder by their look.
type searchedPlaces string

func (dir searchedPlaces) at(line int) fault.Place {
	return fault.Place{File: dir.settingsFile(), Line: line}
}

func (dir searchedPlaces) Settings() fault.Place { return dir.at(0) }

func (dir searchedPlaces) TimeLimit() fault.Place {
	return dir.at(dir.settingsLine(`time(_limit)?\s*[=:]|<time-limit>`))
}

func (dir searchedPlaces) InputSpec(line int) fault.Place { return dir.at(dir.formatLine(line)) }

func (dir searchedPlaces) Group(name string) fault.Place { return dir.at(dir.groupLine(name)) }

// settingsFile returns the file that has the problem's settings, or else its folder.
func (dir searchedPlaces) settingsFile() string {
	for _, name := range []string{"problem.toml", "problem.yaml", "problem.xml", "config.yaml"} {
		if _, err := os.Stat(filepath.Join(string(dir), name)); err == nil {
			return filepath.Join(string(dir), name)
		}
	}
	return string(dir)
}

// settingsLine returns the line of that file on which the first match of a pattern
// ends, or 0. The match must begin a line, but for its indent.
func (dir searchedPlaces) settingsLine(pattern string) int {
	data, _ := os.ReadFile(dir.settingsFile())
	settings := string(text.Decode(data))
	at := regexp.MustCompile(`(?m)^[ \t]*(?:` + pattern + `)`).FindStringIndex(settings)
	if at == nil {
		return 0
	}
	return 1 + strings.Count(settings[:at[1]], "\n")
}

// formatLine turns a line of the input format into one of the settings.
func (dir searchedPlaces) formatLine(line int) int {
	if first := dir.settingsLine(`input\s*=\s*(?:"""|''')\n?`); first > 0 {
		return first + line - 1
	}
	return dir.settingsLine(`input\s*=`)
}

func (dir searchedPlaces) groupLine(name string) int {
	return dir.settingsLine(`\[\[groups\]\][^\[]*?name\s*=\s*["']` + regexp.QuoteMeta(name) + `["']`)
}
