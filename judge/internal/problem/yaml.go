package problem

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file serves the loaders of formats whose settings are YAML.

// mostValues bounds a file with its aliases expanded.
const mostValues = 250_000

// DecodeSettings returns the text of a settings file whose comments start with #.
// They have no say in whether it is UTF-8.
func (p *Problem) DecodeSettings(data []byte) string {
	source := string(text.Decode(data))
	if text.HasStrayBytes(comment().ReplaceAllString(source, "$1")) {
		decoded, _ := p.Encoding.Decode(data)
		return string(decoded)
	}
	return source
}

var comment = memo.Regexp(`(?m)("[^"\n]*"|'[^'\n]*')|(?:^|[ \t])#.*`)

// StrayBytes is what to say of a value for which [text.HasStrayBytes] holds.
func (p *Problem) StrayBytes() string {
	return fmt.Sprint("the value ", text.EncodingError{Stated: p.Encoding})
}

// ParseYAML returns a file's top value, or nil if it is empty. Following every
// alias in it takes bounded time.
func ParseYAML(path, source string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return nil, fmt.Errorf("%s is not valid YAML (%s): correct it", path, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	room := mostValues
	if !fits(&document, &room, config.DeepestSettings) {
		return nil, fmt.Errorf("%s expands to more than %d values or %d levels: "+
			"write it without nested aliases or lists", path, mostValues, config.DeepestSettings)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

func fits(node *yaml.Node, room *int, depth int) bool {
	const bytesPerValue = 64 // long strings repeated by aliases count too
	if *room -= 1 + len(node.Value)/bytesPerValue; *room < 0 || depth < 0 {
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
