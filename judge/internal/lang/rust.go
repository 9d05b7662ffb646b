package lang

import (
	"path"
	"slices"

	"cairn/judge/internal/memo"
)

// Only mod brings in a file. A use names what is in the program already.
const rustImport = `\bmod\s+\w+\s*;`

func init() {
	rulesByID["rust"] = rustRules{}
	syntaxes[".rs"] = &Syntax{
		quotes:        slashQuotes(),
		main:          memo.Regexp(`\bfn\s+main\s*\(`),
		imports:       memo.Regexp(rustImport),
		defines:       definedAtMargin,
		needs:         rustNeeds,
		mainName:      "main",
		folderModules: []string{"mod"},
	}
}

type rustRules struct{ plain }

func (rustRules) bringNamed(s *Source, name, folder string) error {
	return s.bringModules(name, folder)
}

func (rustRules) debugOptions() []string {
	return []string{"-Coverflow-checks=on", "-Cdebuginfo=1", "-Cstrip=none"}
}

// suitDebug asks for a trace, as an overflow in sum or pow is placed in the library.
func (rustRules) suitDebug(s *Source) {
	s.Toolchain.Env = append(slices.Clip(s.Toolchain.Env), "RUST_BACKTRACE=1")
}

var rustFile = memo.Regexp(`\bmod\s+(\w+)\s*;|\binclude!\s*\(\s*"([^"]+)\.rs"`)

func rustNeeds(f file, _ []file) (needs []need) {
	if !hasMain(f) { // another source's modules lie in a folder of its own
		return nil
	}
	for _, match := range rustFile().FindAllStringSubmatch(f.outline.text, -1) {
		needs = append(needs, moduleNeed(path.Join(path.Dir(f.name), match[1]+match[2]), ".rs"))
	}
	return needs
}
