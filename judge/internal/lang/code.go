package lang

import (
	"maps"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// Code says where a program's source is. The zero Code is no program.
type Code struct {
	// Path is a file, or a folder whose files make one program.
	Path string
	// Language is a language's ID. If empty, the files decide.
	Language string
	// Standard is the version of C, C++ or Java that it is stated to be in, such as "17".
	Standard string
	// PreferPyPy runs Python under PyPy, unless the source needs CPython.
	PreferPyPy bool
	// Offline leaves ONLINE_JUDGE undefined, for the compiler and for the program.
	Offline bool
	// Macro, if set, is defined in its place.
	Macro string
	// Entry is the file or class to start. If empty, the files decide.
	Entry string
	// Encoding is the code page of its sources that are not UTF-8.
	Encoding text.Encoding
	// Beside lists files that the program may include or import, such as
	// testlib.h. They are not compiled on their own.
	Beside   []string
	Included Included
	// OnlyOverlay lays Included over the files as they are. Otherwise they are fitted to
	// a driver: the work gets the name that it wants, and may have a main of its own.
	OnlyOverlay bool
	// Texts are like Beside, for files that the judge makes: their contents by name.
	Texts map[string]string
	// Constants are pairs of a text and what replaces it in the program's files.
	Constants []string
	// NoScripts makes files named build and run mean nothing, as in a submission.
	NoScripts bool
	// ForWindows reads __int64, %I64d, int64_t and large numbers in C and C++ as compilers there do.
	ForWindows bool
	// BuildTime and BuildMemory replace the workspace's limits on a compiler, if
	// they are higher.
	BuildTime   config.Duration
	BuildMemory config.Size
	// Own names this machine's files, so it is never sent to another.
	Own Own `cbor:"-"`
}

// Included has, by language ID, the files that join a program's and replace those of
// the same name. A folder stands for all that it holds. The ID "" serves the other languages.
type Included map[string][]string

// Paths returns those of every language.
func (i Included) Paths() []string { return slices.Concat(slices.Collect(maps.Values(i))...) }

// Exists reports whether there is a program.
func (c Code) Exists() bool { return c.Path != "" }
