package lang

import (
	"bytes"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// ModuleFile marks the top of a program whose folders are packages that it can import.
const ModuleFile = "go.mod"

func init() {
	rulesByKind[config.GoKind] = goRules{}
	syntaxes[".go"] = &Syntax{
		Linking:  ByFolder,
		quotes:   slashQuotes(backQuoted),
		main:     memo.Regexp(`\bfunc\s+main\s*\(`),
		finish:   func(o *Outline) { o.Library = !isPackageMain([]byte(o.text)) },
		defines:  definedInGo,
		borrows:  (*Outline).calls,
		needs:    ownPackages,
		mainName: "main",
	}
}

var (
	// goDefinition matches the names of one declaration, or the inside of a group of them.
	goDefinition = memo.Regexp(
		`(?m)^(?:func(?: *\([^)]*\))?|type|var|const) +([\pL\pN_, ]+)|^(?:type|var|const) *\(((?s:.*?))^\)`)
	leadingNames = memo.Regexp(`(?m)^[ \t]*[\pL\pN_]+(?:, *[\pL\pN_]+)*`)
)

// definedInGo uses no parser, as it must make sense of sources with syntax errors too.
func definedInGo(o *Outline) (names []string) {
	for _, match := range goDefinition().FindAllStringSubmatch(o.code, -1) {
		for _, list := range leadingNames().FindAllString(match[1]+match[2], -1) {
			names = append(names, identifier().FindAllString(list, -1)...)
		}
	}
	return names
}

// goRules has its compile in go_build.go.
type goRules struct{ plain }

// arrange returns the main package. The build finds the others by their imports.
func (r goRules) arrange(s *Source, sources, all []file) ([]file, error) {
	sources = narrow(sources, suitsThisSystem, func(f file) bool { return isPackageMain(f.data) })
	units, err := r.plain.arrange(s, sources, all)
	return where(units, func(f file) bool { return path.Dir(f.name) == path.Dir(units[0].name) }), err
}

// ownPackages returns the packages of its own module that a source imports.
func ownPackages(f file, included []file) (needs []need) {
	for _, module := range where(included, func(f file) bool { return f.name == ModuleFile }) {
		for _, imported := range goImports(f.name, f.data) {
			if folder, ok := strings.CutPrefix(imported.path, modfile.ModulePath(text.Decode(module.data))+"/"); ok {
				needs = append(needs, need{file: path.Join(folder, "submission.go"), folder: folder})
			}
		}
	}
	return needs
}

var packageClause = memo.Regexp(`(?m)^(\x{feff}?[ \t]*package[ \t]+)[\pL\pN_]+`)

// suit also puts the author's sources in the package that the driver takes them to be in.
func (r goRules) suit(j *joint) error {
	for _, f := range j.sources {
		folder := path.Dir(f.name)
		isImported := slices.ContainsFunc(j.needs, func(n need) bool { return n.folder == folder })
		if folder == path.Dir(j.driver.name) {
			j.edit(f, packageClause(), "${1}main")
		} else if isImported && isPackageMain(f.data) {
			j.edit(f, packageClause(), "${1}"+path.Base(folder))
		}
	}
	return r.plain.suit(j)
}

// suitsThisSystem reports whether the go command would build a file here, going
// by its name and its //go:build line.
func suitsThisSystem(f file) bool {
	system := gobuild.Default
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.data)), nil }
	match, err := system.MatchFile("", filepath.Base(f.name))
	return match || err != nil
}

// packageOf returns the package that a source is in, or "" if it does not say.
func packageOf(name string, data []byte) (string, token.Position) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, data, parser.PackageClauseOnly)
	if err != nil {
		return "", token.Position{}
	}
	return file.Name.Name, positions.PositionFor(file.Name.Pos(), false)
}

// isPackageMain gives a source that names no package the benefit of the doubt.
func isPackageMain(source []byte) bool {
	clause, _ := packageOf("", source)
	return clause == "main" || clause == ""
}

// A goImport is one import of a source.
type goImport struct {
	path  string
	place token.Position
	sound bool // false beside a syntax error, which the compiler words better
}

// goImports returns the imports of a source that need an archive.
func goImports(name string, data []byte) (imports []goImport) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, data, parser.ImportsOnly)
	for _, spec := range file.Imports {
		if imported, quoteErr := strconv.Unquote(spec.Path.Value); quoteErr == nil && imported != "unsafe" {
			imports = append(imports, goImport{imported, positions.PositionFor(spec.Pos(), false), err == nil})
		}
	}
	return imports
}
