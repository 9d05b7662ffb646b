package loading

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file serves the loaders of layouts whose settings are YAML.

// mostValues bounds a file with its aliases expanded.
const mostValues = 250_000

// ReadSettings returns the text of a settings file whose comments start with #.
func (d Draft) ReadSettings(path string) (string, error) {
	d.LoadedFrom = append(d.LoadedFrom, path)
	data, err := config.ReadSettings(path, config.LargestSettings)
	source, _ := config.DecodeSettings(data, d.Encoding, comment())
	return source, err
}

var comment = memo.Regexp(`(?m)("[^"\n]*"|'[^'\n]*')|(?:^|[ \t])#.*`)

// StrayBytes is what to say of a value for which [text.HasStrayBytes] holds.
func (d Draft) StrayBytes() string {
	return fmt.Sprint("the value ", text.EncodingError{Stated: d.Encoding})
}

// ParseYAML returns a file's top value, or nil if it is empty. Following every
// alias in it takes bounded time.
func ParseYAML(path, source string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		reason, line := ExplainYAML(err)
		invalid := fault.Of(path, "is not valid YAML (%s): correct it", reason)
		invalid.Line = line
		return nil, invalid
	}
	room := mostValues
	if !fits(&document, &room, config.DeepestSettings) {
		return nil, fault.Of(path, "expands to more than %d values or %d levels", mostValues, config.DeepestSettings).
			WithFix("write it without nested aliases or lists")
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

// ExplainYAML returns what an error of the YAML parser says, and its line or 0. The
// parser gives the line only in its text.
func ExplainYAML(err error) (reason string, line int) {
	reason = strings.TrimPrefix(err.Error(), "yaml: ")
	fmt.Sscanf(reason, "line %d:", &line)
	return reason, line
}

func fits(node *yaml.Node, room *int, depth int) bool {
	const bytesPerValue = 64 // long strings repeated by aliases count too
	*room -= 1 + len(node.Value)/bytesPerValue
	if *room < 0 || depth < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, room, depth-1)
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, room, depth-1) })
}

var markingWord = memo.Regexp(`(?i)limit|^time(out|_|$)|^mem|checker|interact|grad(er|ing)|spj|special_?judge|` +
	`validat(ion$|ion_pass|or$|or_(flag|arg))|scor(e|ing)|^points?$|weight|subtask|^(test_?)?cases?$|^depend|` +
	`tolerance|precision|^(in|out)(put)?_?(file|s$)|^filename$|^type$|^lang(uage)?s$|on_reject|require_pass`)

// SoundsLikeMarking reports whether a key's name suggests that it changes a result.
func SoundsLikeMarking(key string) bool { return markingWord().MatchString(key) }
