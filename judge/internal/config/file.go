package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A File is a TOML file that a user wrote. Its errors name the file and line.
type File struct {
	path     string
	source   string
	encoding text.Encoding
	lossy    bool // some of its bytes are no character
	meta     toml.MetaData
}

// ReadFile decodes a TOML file over the struct that into points to. A missing file
// changes nothing; an unknown key is an error.
//
// The file's own key encoding, or else the one given, is its code page. Bytes that
// are still no character are an error, except in comments and under the dotted
// keys that match a pattern in lenient, which are left to [File.CheckText].
func ReadFile(path string, encoding text.Encoding, into any, lenient ...string) (*File, error) {
	f, err := decodeFile(path, encoding, into, lenient)
	if err != nil {
		return nil, err
	}
	for _, key := range f.meta.Keys() {
		if err := f.checkKey(key, reflect.TypeOf(into)); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// decodeFile is [ReadFile], but allows any key.
func decodeFile(path string, encoding text.Encoding, into any, lenient []string) (*File, error) {
	var data []byte
	_, err := os.Lstat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		if data, err = ReadSettings(path, LargestSettings); err != nil {
			return nil, err
		}
	}
	f := &File{path: path, encoding: encoding}
	if key := encodingKey().FindSubmatch(text.Decode(data)); key != nil {
		f.encoding.Set(string(key[1])) // an unknown label is reported with the other values
	}
	f.source, f.lossy = DecodeSettings(data, f.encoding, textOrComment())
	if err := f.checkNesting(); err != nil {
		return nil, err
	}
	if err := f.checkValues(lenient); err != nil {
		return nil, err
	}
	if f.meta, err = toml.Decode(f.source, into); err != nil {
		return nil, f.explain(err)
	}
	return f, nil
}

// Has reports whether the file sets the key.
func (f *File) Has(key ...string) bool { return f.meta.IsDefined(key...) }

// Errorf returns an error about a dotted key.
func (f *File) Errorf(key, format string, args ...any) error {
	return fault.At(f.Place(key), "%s: %s", key, fmt.Sprintf(format, args...))
}

// explain restates an error of the decoder.
func (f *File) explain(err error) error {
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		message := syntax.Message
		lines, number := strings.Split(f.source, "\n"), syntax.Position.Line
		if number >= 1 && number <= len(lines) {
			message = f.explainLine(lines[number-1], message)
		}
		if syntax.LastKey != "" {
			message = syntax.LastKey + ": " + message
		}
		return fault.At(f.line(number), "%s", message)
	}
	if match := typeError().FindStringSubmatch(err.Error()); match != nil {
		return f.Errorf(match[1], "%s", wrongType(match[2]))
	}
	return fault.In(f.path, "%w", err)
}

var (
	typeError = memo.Regexp(`^toml: (?:line \d+ )?\(last key "(.*)"\): (.*)`)
	unquoted  = memo.Regexp(`^[^=#]*=\s*([0-9.]+ ?[A-Za-z]+|[A-Za-z][^"'#]*?)\s*(#.*)?$`)
)

// explainLine improves on the decoder's message if the line has a common mistake.
func (f *File) explainLine(line, message string) string {
	switch value := unquoted().FindStringSubmatch(line); {
	case f.lossy && strings.ContainsAny(line, "\ufffd\x00"):
		return fmt.Sprint("the line ", text.EncodingError{Stated: f.encoding})
	case value != nil && !slices.Contains([]string{"true", "false", "inf", "nan"}, value[1]):
		return fmt.Sprintf("the value needs quotes: write %q", value[1])
	case strings.ContainsAny(line, "\u00a0\u3000"):
		return message + "; the line has a no-break or full-width space, as pasted text may: " +
			"type a plain space in its place"
	case strings.ContainsAny(textOrComment().ReplaceAllString(line, ""), "“”‘’"):
		return message + `; use straight quotes (")`
	}
	return message
}

// wrongType restates a complaint about Go types as what to write.
func wrongType(message string) string {
	for _, kind := range [][2]string{
		{"type string", `text in quotes, like "this"`},
		{"type integer", "a whole number without quotes"},
		{"type float", "a number without quotes"},
		{"type slice", `a list, like ["a", "b"], or tables in double brackets, like [[tests]]`},
	} {
		if strings.HasSuffix(message, "destination has "+kind[0]) {
			return "the value must be " + kind[1]
		}
	}
	if strings.Contains(message, "expected table") {
		return "this is a table: write its name in [brackets], with its keys below"
	}
	return message
}

// checkKey follows a key through the type that it decodes into. Unlike the
// decoder's own list of undecoded keys, this knows what would have been right.
func (f *File) checkKey(key toml.Key, t reflect.Type) error {
	top := t
	for depth, name := range key {
		t = element(t)
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		known := fields(t)
		if next, ok := known[name]; ok {
			t = next
			continue
		}
		names := slices.Sorted(maps.Keys(known))
		hint := "the keys here are " + strings.Join(names, ", ")
		table, guess := tableWith(name, top), text.Closest(name, names)
		if outer, ok := fields(element(top))[name]; ok && len(fields(outer)) > 0 {
			hint = fmt.Sprintf("it is a table of its own: write [%s]", name)
		} else if ok {
			hint = "move it to the top of the file, above every [table]"
		} else if table != "" && (depth == 0 || guess == "") {
			hint = fmt.Sprintf("put it below a [%s] line", table)
		} else if guess != "" {
			hint = fmt.Sprintf("did you mean %q?", guess)
		}
		return f.Errorf(strings.Join(key[:depth+1], "."), "unknown key; %s", hint)
	}
	// The decoder passes over any other value where it wants a map.
	if kind := f.meta.Type(key...); t.Kind() == reflect.Map && kind != "Hash" {
		return f.Errorf(strings.Join(key, "."), "%s", wrongType("expected table"))
	}
	return nil
}

func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t == reflect.TypeFor[languageOverride]() {
		return reflect.TypeFor[Language]()
	}
	return t
}

// fields returns a struct's fields by their TOML names.
func fields(t reflect.Type) map[string]reflect.Type {
	known := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct {
		return known
	}
	for field := range t.Fields() {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			known[name] = field.Type
		}
	}
	return known
}

// tableWith returns the first top-level table that has the key.
func tableWith(key string, top reflect.Type) string {
	for field := range element(top).Fields() {
		if _, ok := fields(field.Type)[key]; ok {
			return field.Tag.Get("toml")
		}
	}
	return ""
}
