package config

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

//go:embed languages.toml
var builtinTOML string

// A Kind selects the handling that a language needs beyond its commands.
type Kind string

// The kinds. Most languages have none.
const (
	GoKind         Kind = "go"         // supply the standard library, then link
	JavaKind       Kind = "java"       // name the file after its class, and find main
	JVMKind        Kind = "jvm"        // find main among the classes
	PythonKind     Kind = "python"     // drop the encoding declaration, and check imported modules
	NodeKind       Kind = "node"       // check imported modules, and keep a module's extension
	MonoKind       Kind = "mono"       // supply a library that lets Mono run confined
	ExecutableKind Kind = "executable" // already built
)

// Executable is the ID of the language of built programs.
const Executable = "executable"

// A Language says how to build and run a source file. docs/configuration.md
// describes each key and placeholder.
type Language struct {
	ID         string   `toml:"-"`
	Name       string   `toml:"name"`
	Kind       Kind     `toml:"kind"`
	Extensions []string `toml:"extensions"`
	FirstLine  string   `toml:"first_line"`

	Tool         []string `toml:"tool"`
	Runtime      string   `toml:"runtime"`
	Locate       []string `toml:"locate"`
	LocatePrefix string   `toml:"locate_prefix"`
	Version      []string `toml:"version"`
	Expose       []string `toml:"expose"`
	Install      string   `toml:"install"`

	Source     string     `toml:"source"`
	Together   bool       `toml:"together"`
	Build      []string   `toml:"build"`
	Previous   []string   `toml:"previous"`
	Fallbacks  [][]string `toml:"fallbacks"`
	FallbackIf string     `toml:"fallback_if"`
	Link       []string   `toml:"link"`
	Run        []string   `toml:"run"`
	Env        []string   `toml:"env"`

	BuildFactor     float64 `toml:"build_factor"`
	TimeFactor      float64 `toml:"time_factor"`
	MemoryFactor    float64 `toml:"memory_factor"`
	MemoryAllowance Size    `toml:"memory_allowance"`

	Sample string `toml:"sample"`

	// Withheld, if set, says why the language cannot be used as the workspace describes it.
	Withheld string `toml:"-"`
}

// OnJVM reports whether the language's programs are classes, one of which starts.
func (l *Language) OnJVM() bool { return l.Kind == JavaKind || l.Kind == JVMKind }

// Placeholder matches {name}, {name+N} and {name-N} in a language's commands.
var Placeholder = memo.Regexp(`\{([a-z_]+)([+-][0-9]+)?\}`)

var placeholders = []string{"tool", "home", "runtime", "source", "folder", "program",
	"entry", "memory_mb", "stack_mb", "go_tools"}

// runtimes are the languages that others can run on.
var runtimes = []string{"java", "javascript", "python"}

// Languages holds languages by ID.
type Languages map[string]*Language

func builtinLanguages() Languages {
	var builtin struct{ Languages Languages }
	if _, err := toml.Decode(builtinTOML, &builtin); err != nil {
		panic(err)
	}
	for id, language := range builtin.Languages {
		language.ID = id
		language.TimeFactor, language.MemoryFactor = cmp.Or(language.TimeFactor, 1), cmp.Or(language.MemoryFactor, 1)
	}
	return builtin.Languages
}

// Sorted returns the languages in order of ID.
func (all Languages) Sorted() []*Language {
	return slices.SortedFunc(maps.Values(all), func(a, b *Language) int { return cmp.Compare(a.ID, b.ID) })
}

// ForFile returns the language that a file's extension names, or nil.
func (all Languages) ForFile(path string) *Language {
	extension := strings.ToLower(filepath.Ext(path))
	for _, language := range all {
		if slices.Contains(language.Extensions, extension) {
			return language
		}
	}
	return nil
}

func (all Languages) override(file *File, id string, written languageOverride) error {
	key := "languages." + id
	language, builtin := all[id]
	if !builtin {
		language = &Language{ID: id, Name: id, TimeFactor: 1, MemoryFactor: 1}
	}
	inherited := language.Env
	language.Env = nil
	// The built-in fallbacks would undo the options of a workspace's own command.
	if file.Has("languages", id, "build") {
		language.Previous, language.Fallbacks, language.FallbackIf = nil, nil, ""
	}
	if err := file.meta.PrimitiveDecode(written, language); err != nil {
		return file.explain(err)
	}
	// Verdicts rest on the built-in variables, so those not named again stay.
	for _, setting := range inherited {
		name, _, _ := strings.Cut(setting, "=")
		if !slices.ContainsFunc(language.Env, func(own string) bool { return strings.HasPrefix(own, name+"=") }) {
			language.Env = append(language.Env, setting)
		}
	}
	if !builtin && (len(language.Extensions) == 0 || len(language.Run) == 0) {
		if guess := text.Closest(id, slices.Sorted(maps.Keys(all))); guess != "" {
			return file.Errorf(key, "unknown language; did you mean %q? A new one needs extensions and run", guess)
		}
		return file.Errorf(key,
			`a new language needs extensions, like [".pl"], and run, like ["{tool}", "{program}/{source}"]`)
	}
	for i, extension := range language.Extensions {
		if extension != "" {
			name := strings.TrimPrefix(strings.ToLower(extension), ".")
			if name == "" || strings.ContainsAny(name, ".*/, ") {
				return file.Errorf(key+".extensions", `%q would match no file: write each like ".pl"`, extension)
			}
			language.Extensions[i] = "." + name
		}
	}
	if language.Source == "" && len(language.Extensions) > 0 {
		language.Source = "main" + language.Extensions[0]
	}
	all[id] = language
	return language.check(file, key)
}

func (l *Language) check(file *File, key string) error {
	switch {
	case !slices.Contains([]Kind{"", GoKind, JavaKind, JVMKind, PythonKind, NodeKind, MonoKind, ExecutableKind},
		l.Kind):
		return file.Errorf(key+".kind", "must be go, java, jvm, python, node, mono or executable, or be left out")
	case !(l.TimeFactor > 0 && l.TimeFactor <= 100):
		return file.Errorf(key+".time_factor", "must be more than 0 and at most 100")
	case !(l.MemoryFactor > 0 && l.MemoryFactor <= 100):
		return file.Errorf(key+".memory_factor", "must be more than 0 and at most 100")
	case !(l.BuildFactor >= 0 && l.BuildFactor <= 100):
		return file.Errorf(key+".build_factor", "must be more than 0 and at most 100")
	case l.Runtime != "" && !slices.Contains(runtimes, l.Runtime):
		return file.Errorf(key+".runtime", "must be one of %s", strings.Join(runtimes, ", "))
	case l.Runtime != "" && slices.Contains(runtimes, l.ID):
		return file.Errorf(key+".runtime", "%s is a runtime itself", l.ID)
	case len(l.Run) == 0:
		return file.Errorf(key+".run", "must not be empty")
	case l.Kind == GoKind && (len(l.Build) == 0 || len(l.Link) == 0):
		return file.Errorf(key, `kind "go" needs both build and link`)
	case l.Kind == GoKind && len(l.Tool) == 0:
		return file.Errorf(key, `kind "go" needs the key tool, like tool = ["go"]`)
	case l.Kind != GoKind && len(l.Link) > 0:
		return file.Errorf(key+".link", `only kind "go" has a link step; link in build`)
	case l.Source != filepath.Base(l.Source) || !filepath.IsLocal(l.Source) || l.Source == ".":
		return file.Errorf(key+".source", `must be a plain file name, like "main.c"`)
	}
	if _, err := regexp.Compile(l.FirstLine); err != nil {
		return file.Errorf(key+".first_line", "%v", err)
	}
	if _, err := regexp.Compile(l.FallbackIf); err != nil {
		return file.Errorf(key+".fallback_if", "%v", err)
	}
	for _, tool := range l.Tool {
		if !filepath.IsAbs(tool) && (tool == "" || strings.ContainsAny(tool, "/ ")) {
			return file.Errorf(key+".tool",
				"%q is neither a command's name nor an absolute path; options go in build and run", tool)
		}
	}
	for _, setting := range l.Env {
		if strings.Index(setting, "=") < 1 {
			return file.Errorf(key+".env", `%q sets nothing: write it like "NAME=value"`, setting)
		}
	}
	lists := map[string][]string{
		"locate": l.Locate, "version": l.Version, "expose": l.Expose, "build": l.Build, "previous": l.Previous,
		"fallbacks": slices.Concat(l.Fallbacks...), "link": l.Link, "run": l.Run, "env": l.Env,
	}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		words := lists[name]
		if len(words) == 1 && strings.Contains(words[0], " ") && name != "expose" && name != "env" {
			return file.Errorf(key+"."+name, `write each word as its own string, like ["{tool}", "-O2"]`)
		}
		for _, match := range Placeholder().FindAllStringSubmatch(strings.Join(words, " "), -1) {
			if !slices.Contains(placeholders, match[1]) {
				return file.Errorf(key+"."+name,
					"unknown placeholder %s; there are {%s}", match[0], strings.Join(placeholders, "}, {"))
			}
			if match[2] != "" && !strings.HasSuffix(match[1], "_mb") {
				return file.Errorf(key+"."+name, "%s: only {memory_mb} and {stack_mb} are numbers", match[0])
			}
			if len(l.Tool) == 0 && (match[1] == "tool" || match[1] == "home") {
				return file.Errorf(key+"."+name, `%s needs the key tool, like tool = ["perl"]`, match[0])
			}
		}
	}
	return nil
}

// settleExtensions gives each extension to one language. The file's claims beat
// the built-in ones.
func (all Languages) settleExtensions(file *File, written []string) error {
	owners := map[string]string{}
	for _, id := range written {
		if !file.Has("languages", id, "extensions") {
			continue
		}
		for _, extension := range all[id].Extensions {
			if owner := owners[extension]; owner != "" && owner != id {
				return file.Errorf("languages."+id+".extensions",
					"%q belongs to %s too; remove it from one of them", extension, owner)
			}
			owners[extension] = id
		}
	}
	for id, language := range all {
		language.Extensions = slices.DeleteFunc(language.Extensions, func(extension string) bool {
			return owners[extension] != "" && owners[extension] != id
		})
	}
	return nil
}

// Unknown says why a file has no language, and what to do.
func (all Languages) Unknown(path string) string {
	extension := filepath.Ext(path)
	if extension == ".viva" {
		return "VIVA is not supported; run it yourself, or add a validator that is a program or a .ctd file"
	}
	if inner := strings.TrimSuffix(path, extension); filepath.Ext(inner) != "" && all.ForFile(inner) != nil {
		return fmt.Sprintf("no language has the extension %q; rename the file to %s", extension, filepath.Base(inner))
	}
	return fmt.Sprintf("no language has the extension %q; rename the file, or add the language to config.toml",
		extension)
}
