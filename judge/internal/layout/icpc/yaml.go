package icpc

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

const largestSettings = int64(config.LargestSettings)

// mostRead bounds the bytes of all of a package's settings, with those that a test
// inherits counted again for each.
const mostRead = config.Size(64 << 20)

// wordOverhead is what a string takes beside its bytes.
const wordOverhead = 16

// A value is part of a settings file. Reading it as the wrong kind is a fault of
// the package, which the loader keeps. The zero value is one that is not stated.
type value struct {
	l    *loader
	file string
	key  string
	node *yaml.Node
}

// readSettings returns a small file's text, or "" if there is no such file.
func (l *loader) readSettings(path string) string {
	if !userfile.Exists(path) {
		if stem, ok := strings.CutSuffix(path, ".yaml"); ok && userfile.Exists(stem+".yml") {
			l.fail(fault.Of(stem+".yml", "is not read").WithFix("rename it to %s", filepath.Base(path)))
		}
		return ""
	}
	source, err := l.ReadSettings(path)
	l.fail(err)
	if !l.spend(path, len(source)) {
		return ""
	}
	return source
}

// spend counts bytes of settings, and reports whether to go on.
func (l *loader) spend(file string, size int) bool {
	l.read += config.Size(size)
	if l.read > mostRead {
		l.fail(fault.In(file, "the settings of all the tests come to more than %v: shorten them", mostRead))
	}
	return l.err == nil
}

func (l *loader) readYAML(path string) value { return l.parseYAML(path, l.readSettings(path)) }

func (l *loader) parseYAML(path, source string) value {
	top, err := loading.ParseYAML(path, source)
	l.fail(err)
	if top == nil {
		return value{}
	}
	return value{l: l, file: path}.child("", top)
}

func (v value) child(key string, node *yaml.Node) value {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.ShortTag() == "!!null" {
		return value{}
	}
	return value{v.l, v.file, key, node}
}

func (v value) stated() bool { return v.node != nil }
func (v value) isMap() bool  { return v.stated() && v.node.Kind == yaml.MappingNode }
func (v value) isList() bool { return v.stated() && v.node.Kind == yaml.SequenceNode }

func (v value) place() fault.Place { return fault.Place{File: v.file, Line: v.node.Line} }

func (v value) errorf(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if v.key != "" {
		message = v.key + ": " + message
	}
	return fault.At(v.place(), "%s", message)
}

func (v value) failf(format string, args ...any) { v.l.fail(v.errorf(format, args...)) }
func (v value) warnf(format string, args ...any) { v.l.Warnf("%v", v.errorf(format, args...)) }

// entries returns the stated values of a map, in order. Of two with one key the
// later stands, as in the tools that packages are made with.
func (v value) entries() []value {
	if !v.isMap() {
		if v.stated() {
			v.failf("give lines of the form key: value")
		}
		return nil
	}
	var all, inherited []value
	for pair := range slices.Chunk(v.node.Content, 2) {
		entry := v.child(pair[0].Value, pair[1])
		if pair[0].ShortTag() != "!!merge" {
			all = append(all, entry)
			continue
		}
		for _, merged := range slices.Backward(entry.items()) {
			inherited = append(inherited, merged.entries()...)
		}
	}
	all = append(inherited, all...)
	seen := map[string]bool{}
	slices.Reverse(all)
	all = slices.DeleteFunc(all, func(entry value) bool {
		repeated := seen[entry.key]
		seen[entry.key] = true
		return repeated || !entry.stated()
	})
	slices.Reverse(all)
	return all
}

// get returns the value of the first of the keys that a map states.
func (v value) get(keys ...string) value {
	if !v.stated() {
		return value{}
	}
	byKey, known := v.l.maps[v.node]
	if !known {
		byKey = map[string]value{}
		for _, entry := range v.entries() {
			byKey[entry.key] = entry
		}
		v.l.maps[v.node] = byKey
	}
	for _, key := range keys {
		if entry, found := byKey[key]; found {
			return entry
		}
	}
	return value{}
}

// warnOfUnknown names a map's keys that are not among the words of known. One that
// seems meant to change results is a fault.
func (v value) warnOfUnknown(known string) {
	keys := strings.Fields(known)
	for _, entry := range v.entries() {
		if slices.Contains(keys, entry.key) {
			continue
		}
		meant, hint := text.Closest(entry.key, keys), "move or remove it"
		if meant != "" {
			hint = "did you mean " + meant + "?"
		}
		if loading.SoundsLikeMarking(entry.key) || loading.SoundsLikeMarking(meant) {
			entry.failf("the key is not read here, and may be meant to change results; %s", hint)
			return
		}
		entry.warnf("the key is unknown, and is ignored; %s", hint)
	}
}

// items returns the members of a list. Anything else is a list of one.
func (v value) items() (items []value) {
	if !v.stated() {
		return nil
	}
	if !v.isList() {
		return []value{v}
	}
	for _, node := range v.node.Content {
		if item := v.child(v.key, node); item.stated() {
			items = append(items, item)
		}
	}
	return items
}

func (v value) text() string {
	if !v.stated() {
		return ""
	}
	if v.node.Kind != yaml.ScalarNode {
		v.failf("give one value, not a list or a map")
	}
	if text.HasStrayBytes(v.node.Value) {
		v.failf("%s", v.l.StrayBytes())
	}
	if !v.l.spend(v.file, wordOverhead+len(v.node.Value)) {
		return ""
	}
	return v.node.Value
}

// words reads a list of strings, or one string of words.
func (v value) words() (words []string) {
	if !v.isList() {
		words = strings.Fields(v.text())
		if v.stated() {
			v.l.spend(v.file, wordOverhead*len(words))
		}
		return words
	}
	for _, item := range v.items() {
		words = append(words, item.text())
	}
	return words
}

// choice reads one of some words, of which the first is the default.
func (v value) choice(choices ...string) string {
	if word := v.text(); slices.Contains(choices, word) {
		return word
	} else if v.stated() {
		v.failf("%q is not known: give one of %s", word, strings.Join(choices, ", "))
	}
	return choices[0]
}

// truth reads a Boolean, which is false if it is not stated.
func (v value) truth() (truth bool) {
	if v.stated() && v.node.Decode(&truth) != nil {
		v.failf("give true or false")
	}
	return truth
}

func (v value) number(otherwise float64) float64 {
	if !v.stated() {
		return otherwise
	}
	number, err := parseNumber(v.text())
	if err != nil {
		v.failf("%q is not a number", v.text())
		return otherwise
	}
	return number
}

// amount reads a limit or a factor.
func (v value) amount(otherwise float64) float64 {
	number := v.number(otherwise)
	if v.stated() && !isAmount(number) {
		v.failf("give a number from 0.001 to 1000000")
		return otherwise
	}
	return number
}

func isAmount(number float64) bool { return number >= 1e-3 && number <= 1e6 }

func parseNumber(word string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
	if err == nil && (math.IsNaN(number) || math.IsInf(number, 0)) {
		err = errors.New("not finite")
	}
	return number, err
}
