package polygon

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
)

// addGraders takes the resources that go with every solution: sources to build with it,
// and files for it to read.
func (l *loader) addGraders() error {
	for _, resource := range l.xml.Resources {
		if !slices.Contains(resource.Assets, named{"solution"}) {
			continue
		}
		file, err := l.find(resource.Path)
		if err != nil {
			return err
		}
		languages := languagesFor(resource.ForTypes)
		isSource := lang.IsHeader(file) || filepath.Ext(file) != "" && l.languages.ForFile(file) != nil
		switch {
		case file == "":
			return l.incomplete("%s, which goes with every solution", resource.Path)
		case !isSource && slices.Contains(resource.Stages, named{"run"}):
			l.files[filepath.Base(file)] = file
		case languages == nil:
			return l.errorf(`%s is for the types %q, which are not supported: name a language, like "cpp.*"`,
				resource.Path, resource.ForTypes)
		// A contestant's program is not read as one for Windows.
		case loading.Mentions(file, `%\S*I64|\b__int64\b`) && !loading.Mentions(file, `_?WIN(32|64)\b`):
			return l.errorf("%s goes with every solution, and is for Windows only: "+
				"write long long and %%lld in it", resource.Path)
		default:
			for _, language := range languages {
				l.Include(language, file)
			}
		}
	}
	return nil
}

// languagesFor returns those that patterns of source types mean, such as "cpp.*;c.gcc".
func languagesFor(patterns string) (languages []string) {
	for pattern := range strings.SplitSeq(patterns, ";") {
		pattern = strings.TrimSpace(pattern)
		stated := languageOfType(pattern)
		for _, known := range sourceTypes {
			if matches, _ := path.Match(pattern, known[0]); matches || known[1] == stated {
				languages = append(languages, strings.Replace(known[1], "pypy", "python", 1))
			}
		}
	}
	slices.Sort(languages)
	return slices.Compact(languages)
}
