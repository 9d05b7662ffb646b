package hydro

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

var notANumber = memo.Regexp("cannot unmarshal !!str `(.*)` into (int|float64)$")

// readYAML decodes the keys of a file, at any level, that are among the words of
// known. It returns the others.
func (l *loader) readYAML(path, known string, into any) (unknown []string, err error) {
	source, err := l.ReadSettings(path)
	if err != nil {
		return nil, err
	}
	top, err := loading.ParseYAML(path, source)
	if top == nil {
		return nil, err
	}
	s := sifter{Draft: l.Draft, known: append(strings.Fields(known), "<<")}
	if err = s.sift("", top); err == nil {
		err = top.Decode(into)
	}
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(notANumber().ReplaceAllString(wrong.Errors[0], `"$1" must be a number, without quotes`))
	}
	if err != nil {
		reason, line := loading.ExplainYAML(err)
		wrong := fault.In(path, "%s: correct it", strings.Join(strings.Fields(reason), " "))
		wrong.Line = line
		return nil, wrong
	}
	return s.unknown, nil
}

// A sifter words its errors as the decoder does. It takes the unknown keys out of a
// file first, as the decoder compares each key of a map with every other.
type sifter struct {
	loading.Draft
	known   []string
	unknown []string
}

func (s *sifter) sift(key string, node *yaml.Node) error {
	node = resolved(node)
	switch {
	case strings.HasSuffix(key, "_rate"): // its keys are languages, and it is not decoded
		return nil
	case text.HasStrayBytes(node.Value) && key != "title" && key != "pid":
		return fmt.Errorf("line %d: %s: %s", node.Line, key, s.StrayBytes())
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			if err := s.sift(key, item); err != nil {
				return err
			}
		}
	case node.Kind == yaml.MappingNode:
		var kept []*yaml.Node
		seen := map[string]bool{}
		for pair := range slices.Chunk(node.Content, 2) {
			name := pair[0].Value
			if !slices.Contains(s.known, name) {
				s.unknown = append(s.unknown, name)
				continue
			}
			if seen[name] {
				return fmt.Errorf("line %d: the key %q is given twice", pair[0].Line, name)
			}
			if err := s.sift(name, pair[1]); err != nil {
				return err
			}
			seen[name] = true
			kept = append(kept, pair...)
		}
		node.Content = kept
	}
	return nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}
