package cms

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
)

// settings are what task.yaml says that later steps need.
type settings struct {
	language   string
	count      *int // of the tests
	total      float64
	decimals   int
	scoreType  string
	parameters yaml.Node // of the score type
}

// idleKey matches those that are for running a contest, or for the setter's tools.
var idleKey = memo.Regexp(`^(token_\w+|max_\w+_number|min_\w+_interval|score_mode|feedback_level|` +
	`public_testcases|risultati|version|only_gen|num_processes|user_io)$`)

func (l *loader) readSettings() error {
	written, err := readMapping(l.Draft, l.File)
	if err != nil {
		return err
	}
	s := &l.settings
	s.total = 100
	var name, title, outputTests string
	var seconds, mebibytes float64
	input, output := "input.txt", "output.txt"
	targets := map[string]any{
		"name": &name, "nome_breve": &name, "title": &title, "nome": &title, "primary_language": &s.language,
		"time_limit": &seconds, "timeout": &seconds, "memory_limit": &mebibytes, "memlimit": &mebibytes,
		"infile": &input, "outfile": &output, "output_only": &l.OutputOnly, "n_input": &s.count,
		"total_value": &s.total, "score_type": &s.scoreType, "score_type_parameters": &s.parameters,
		"output_only_testcases": &outputTests, "output_optional_testcases": &outputTests,
		"score_precision": &s.decimals,
	}
	taken := map[any]string{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		target, node := targets[key], written[key]
		place := fault.Place{File: l.File, Line: node.Line}
		switch {
		case idleKey().MatchString(key):
		case target == nil:
			err = l.UnknownKey(l.File, key, slices.Sorted(maps.Keys(targets)))
		case taken[target] != "" && target != &outputTests:
			err = fault.At(place, "%s and %s mean the same: remove one", taken[target], key)
		case !decode(node, target):
			err = fault.At(place, "%s is not of the type that CMS wants: correct it", key)
		case outputTests != "":
			err = l.RefuseType("BatchAndOutput")
		case target == &seconds:
			l.Noted.Time = place
		}
		if err != nil {
			return err
		}
		taken[target] = key
	}
	l.SetNames(name, title)
	if !l.OutputOnly {
		if err := l.SetLimits(seconds, mebibytes*(1<<20)); err != nil {
			return err
		}
	}
	return l.SetFiles(input, output)
}

// decode takes a number in quotes too, and an empty value for "", as CMS's tools do.
func decode(node *yaml.Node, target any) bool {
	switch target := target.(type) {
	case *yaml.Node:
		*target = *node
		return true
	case *string:
		*target = ""
	case *float64, *int, **int:
		node = &yaml.Node{Kind: node.Kind, Value: node.Value}
	}
	return node.Kind == yaml.ScalarNode && node.Decode(target) == nil
}

func readMapping(d loading.Draft, path string) (map[string]*yaml.Node, error) {
	source, err := d.ReadSettings(path)
	if err != nil {
		return nil, err
	}
	top, err := loading.ParseYAML(path, source)
	if top == nil {
		return nil, err
	}
	return valuesOf(path, top)
}

func valuesOf(path string, mapping *yaml.Node) (map[string]*yaml.Node, error) {
	if mapping.Kind != yaml.MappingNode {
		return nil, fault.At(fault.Place{File: path, Line: mapping.Line}, "write this as lines of key: value")
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(itemsOf(mapping), 2) {
		if values[pair[0].Value] != nil {
			return nil, fault.At(fault.Place{File: path, Line: pair[0].Line},
				"the key %q is given twice: remove one", pair[0].Value)
		}
		values[pair[0].Value] = pair[1]
	}
	return values, nil
}

// itemsOf follows aliases.
func itemsOf(node *yaml.Node) []*yaml.Node {
	items := slices.Clone(node.Content)
	for i, item := range items {
		if item.Alias != nil {
			items[i] = item.Alias
		}
	}
	return items
}
