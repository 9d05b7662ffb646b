package config

import (
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

// This file finds the line of a key, which the TOML decoder does not tell. Each
// search takes a pass over the file.

func (f *File) line(number int) fault.Place { return fault.Place{File: f.path, Line: number} }

// Place returns where a dotted key is set.
func (f *File) Place(key string) fault.Place { return f.PlaceInEntry(key, 0) }

// PlaceInEntry is [File.Place] for a key that every entry of a [[list]] sets. The
// entries are counted from 0.
func (f *File) PlaceInEntry(key string, entry int) fault.Place {
	number, _ := f.find(key, entry)
	return f.line(number)
}

// PlaceInText returns the place of a line, counted from 1, of the text that
// is a key's value.
func (f *File) PlaceInText(key string, line int) fault.Place {
	number, opening := f.find(key, 0)
	_, value, _ := strings.Cut(opening, "=")
	switch value = strings.TrimSpace(value); {
	case value == `"""` || value == "'''": // the text begins below its quotes
		number += line
	case strings.HasPrefix(value, `"""`) || strings.HasPrefix(value, "'''"):
		number += line - 1
	}
	return f.line(number)
}

var (
	textOrComment = memo.Regexp(`(?s)#[^\n]*|("""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')`)
	tableHeader   = memo.Regexp(`^\s*\[+([^\]]*)\]`)
	bare          = strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace
)

// find returns the line that sets a dotted key, after skipping some that do, and its
// number or 0. For a key with no line of its own, as in an inline table, it finds the table.
func (f *File) find(key string, skip int) (int, string) {
	// Text and comments can look like keys and tables.
	skeleton := textOrComment().ReplaceAllStringFunc(f.source, func(match string) string {
		if match[0] != '#' && !strings.ContainsAny(match, "\n=[]") {
			return match // it may be a key
		}
		return strings.Repeat("\n", strings.Count(match, "\n"))
	})
	table, depth := "", 0
	for i, line := range strings.Split(skeleton, "\n") {
		name := ""
		if match := tableHeader().FindStringSubmatch(line); match != nil && depth == 0 {
			name = bare(match[1])
			table = name + "."
		} else if before, _, found := strings.Cut(line, "="); found && depth == 0 {
			name = table + bare(before)
		}
		if name == key || strings.HasPrefix(name, key+".") {
			if skip == 0 {
				return i + 1, strings.Split(f.source, "\n")[i]
			}
			skip--
		}
		depth += strings.Count(line, "[") - strings.Count(line, "]")
	}
	if dot := strings.LastIndexByte(key, '.'); dot > 0 {
		return f.find(key[:dot], 0)
	}
	return 0, ""
}
