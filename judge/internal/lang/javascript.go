package lang

import (
	"cmp"
	"path"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

const (
	nodeMain   = `(?m:^)(?:if\W+require\.main\b|main\s*\()`
	nodeImport = "\\b(?:require|import|from)[\\s(]*['\"`].*?['\"`]"
)

func init() {
	rulesByKind[config.NodeKind] = nodeRules{}
	syntaxes[".js"] = &Syntax{
		quotes:        slashQuotes(backQuoted, singleQuoted),
		main:          memo.Regexp(nodeMain),
		imports:       memo.Regexp(nodeImport),
		defines:       definedAtMargin,
		needs:         nodeNeeds,
		folderModules: []string{"index"},
		ownPath:       []string{"__dirname"},
	}
}

var nodeFile = memo.Regexp(`\b(?:require|import|from)[\s(]*['"](\.\.?/[^'".]+)(\.[cm]?js)?['"]`)

func nodeNeeds(f file, _ []file) (needs []need) {
	for _, match := range nodeFile().FindAllStringSubmatch(f.outline.text, -1) {
		needs = append(needs, moduleNeed(path.Join(path.Dir(f.name), match[1]), cmp.Or(match[2], ".js")))
	}
	return needs
}

type nodeRules struct{ plain }

func (nodeRules) libraryFolders() []string { return []string{"lib/node", "lib/nodejs"} }

// fileName keeps the extension, which tells Node what kind of module a file is.
func (nodeRules) fileName(language *config.Language, f file, alone bool) string {
	if alone && slices.Contains(language.Extensions, f.extension()) {
		return userfile.Stem(language.Source) + f.extension()
	}
	return ""
}

func (r nodeRules) arrange(s *Source, sources, all []file) ([]file, error) {
	units, err := r.plain.arrange(s, sources, all)
	return withImported(units, sources), err
}
