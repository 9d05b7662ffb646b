package beside

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A received problem is a folder in Home, with its samples and a file of [Received].
const (
	Home         = "tests"
	ReceivedName = "received.toml"
)

// Received is what a contest's site says about a problem.
type Received struct {
	Title       string        `toml:"title"`
	URL         string        `toml:"url"`
	Interactive bool          `toml:"interactive"`
	Limits      config.Limits `toml:"limits"`
	Files       struct {
		Input  string `toml:"input"`
		Output string `toml:"output"`
	} `toml:"files"`
}

// TOML returns the text of the file.
func (r Received) TOML() string {
	table := func(pairs ...string) map[string]any {
		values := map[string]any{}
		for pair := range slices.Chunk(pairs, 2) {
			if pair[1] != "" {
				values[pair[0]] = pair[1]
			}
		}
		return values
	}
	all := table("title", r.Title, "url", r.URL)
	all["interactive"] = r.Interactive
	all["limits"] = table("time", r.Limits.Time.String(), "memory", r.Limits.Memory.String())
	if files := table("input", r.Files.Input, "output", r.Files.Output); len(files) > 0 {
		all["files"] = files
	}
	var written strings.Builder
	encoder := toml.NewEncoder(&written)
	encoder.Indent = ""
	encoder.Encode(all) // which cannot fail on these types
	return written.String()
}

// ReadReceived reads a file, which need not exist.
func ReadReceived(path string, encoding text.Encoding) (r Received, err error) {
	file, err := config.ReadFile(path, encoding, &r)
	if err != nil {
		return r, err
	}
	for _, name := range []string{r.Files.Input, r.Files.Output} {
		if name != "" && !listing.IsFileName(name) {
			return r, file.Errorf("files", `%q is not a plain file name, like "input.txt"`, name)
		}
	}
	return r, nil
}

func (l *loader) readReceived(path string) error {
	if !userfile.Exists(path) {
		return nil
	}
	r, err := ReadReceived(path, l.Encoding)
	l.LoadedFrom = append(l.LoadedFrom, path)
	l.Title, l.Limits, l.InputFile, l.OutputFile = r.Title, r.Limits, r.Files.Input, r.Files.Output
	if r.Interactive {
		l.Loose.WantsInteractor = path
	}
	return err
}
