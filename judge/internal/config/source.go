package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file turns a settings file into text that a parser can be trusted with.

// The bounds on a settings file.
const (
	LargestSettings Size = 1 << 20
	DeepestSettings      = 32
	longestKey           = 256
)

// ReadSettings returns a settings file, unless it is larger than most.
func ReadSettings(path string, most Size) ([]byte, error) {
	data, err := userfile.ReadStart(path, int64(most)+1)
	if len(data) > int(most) {
		return nil, fault.Of(path, "is larger than %v, the limit for a settings file", most).WithFix("shorten it")
	}
	return data, err
}

// DecodeSettings returns the text of a settings file, and whether some of its bytes
// are no character. Comments have no say in whether it is UTF-8: they are what the
// pattern matches outside its first group, which may take in quoted text.
func DecodeSettings(data []byte, encoding text.Encoding, comment *regexp.Regexp) (source string, lossy bool) {
	source = string(text.Decode(data))
	values := comment.ReplaceAllString(source, "$1")
	if !text.HasStrayBytes(values) && !strings.Contains(values, "\x00") {
		return source, false
	}
	decoded, err := encoding.Decode(data)
	return string(decoded), err != nil
}

var encodingKey = memo.Regexp(`(?m)^[ \t]*["']?encoding["']?[ \t]*=[ \t]*["']([^"'\n]*)`)

// CheckText returns an error if a dotted key's value had bytes that are no character.
func (f *File) CheckText(key, value string) error {
	if f.lossy && text.HasStrayBytes(value) {
		return f.Errorf(key, "the value %v", text.EncodingError{Stated: f.encoding})
	}
	return nil
}

// checkValues applies CheckText to every key but those that match a pattern.
func (f *File) checkValues(except []string) error {
	if !f.lossy {
		return nil
	}
	var all map[string]any
	if _, err := toml.Decode(f.source, &all); err != nil {
		return f.explain(err)
	}
	var check func(key string, value any) error
	check = func(key string, value any) error {
		for _, pattern := range except {
			if matched, _ := path.Match(pattern, key); matched {
				return nil
			}
		}
		switch value := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				below := strings.TrimPrefix(key+"."+name, ".")
				if err := cmp.Or(f.CheckText(below, name), check(below, value[name])); err != nil {
					return err
				}
			}
		case []map[string]any:
			for _, table := range value {
				if err := check(key, table); err != nil {
					return err
				}
			}
		default:
			return f.CheckText(key, fmt.Sprint(value))
		}
		return nil
	}
	return check("", all)
}

// checkNesting refuses what the decoder would need quadratic time or memory for:
// it copies the whole path of every key.
func (f *File) checkNesting() error {
	// Text keeps its length, as it may be a key.
	skeleton := textOrComment().ReplaceAllStringFunc(f.source, func(match string) string {
		if match[0] == '#' {
			return ""
		}
		return strings.Repeat("x", len(match)) + strings.Repeat("\n", strings.Count(match, "\n"))
	})
	line := 1
	length, levels, inValue := 0, 0, false // of the key that is being read
	open := []int{0}                       // the levels at the start of the line, and at each bracket that is open
	for _, c := range []byte(skeleton) {
		if (c == '=' || c == ']' && !inValue) && length > longestKey {
			return fault.At(f.line(line), "a key is longer than %d bytes: shorten it", longestKey)
		}
		switch c {
		case '\n':
			line++
			if len(open) == 1 {
				levels, length, inValue = 0, 0, false
			}
		case '[', '{':
			levels++
			open = append(open, levels)
			length = 0
		case ']', '}':
			open = open[:max(1, len(open)-1)]
		case ',':
			levels, length = open[len(open)-1], 0
		case '.':
			levels++
		case '=':
			inValue = true
		case ' ', '\t':
		default:
			length++
		}
		if levels > DeepestSettings {
			return fault.At(f.line(line), "this is nested more than %d levels deep, the limit for lists, tables "+
				"and dotted keys: flatten it, or put text in quotes", DeepestSettings)
		}
	}
	return nil
}
