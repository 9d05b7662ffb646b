package cairn

import (
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file reads generators/. A program there is a generator if the plan names it.

const usesTestlibGenerator = `\bregisterGen\s*\(`

// findGenerators returns the plan's generators, by the names that it has for them.
func (l *loader) findGenerators(plan []planStep) (map[string]problem.Generator, error) {
	dir := l.path("generators")
	var programs, others []string // the first may be generators
	if userfile.IsFolder(dir) {
		names, err := listFolder(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			path := filepath.Join(dir, name)
			if lang.IsHeader(name) {
				others = append(others, path)
			} else if language := l.languages.ForFile(name); userfile.IsFolder(path) ||
				language != nil && !lang.IsExecutable(language) {
				programs = append(programs, path)
			}
		}
	}
	byName := map[string][]string{}
	for _, path := range programs {
		for _, name := range slices.Compact([]string{userfile.Stem(path), filepath.Base(path)}) {
			byName[name] = append(byName[name], path)
		}
	}
	imported := importedBy(slices.Concat(programs, others))
	for _, path := range programs {
		if imported[userfile.Stem(path)] {
			others = append(others, path)
		}
	}

	found, used := map[string]problem.Generator{}, map[string]bool{}
	if l.Generator.Exists() {
		found[""] = problem.Generator{Code: l.Generator}
	}
	beside := append(others, l.headers()...)
	for i, step := range plan {
		if _, known := found[step.Generator]; known {
			continue
		}
		paths := byName[step.Generator]
		switch {
		case step.Generator == "" && len(programs) == 0:
			return nil, l.file.Errorf("tests", "a test plan needs a generator: add %s", l.path("generator.go"))
		case step.Generator == "":
			return nil, l.file.Errorf("tests", "entry %d names no generator: add a line like generator = %q",
				i+1, userfile.Stem(programs[0]))
		case len(paths) == 0:
			return nil, l.file.Errorf("tests", "entry %d: there is no generator %q: correct the name, or add a source "+
				"with that name to %s", i+1, step.Generator, dir)
		case len(paths) > 1:
			return nil, fault.Of(paths[0], "and %s are both the generator %q", paths[1], step.Generator).
				WithFix("remove or rename one")
		}
		g := problem.Generator{Code: lang.Code{Path: paths[0], Beside: beside, BuildTime: loading.BuildTime}}
		g.SeedLast = callsRegisterGen(g.Path, beside)
		if !used[g.Path] {
			l.FurtherGenerators = append(l.FurtherGenerators, g)
		}
		found[step.Generator], used[g.Path] = g, true
	}
	for _, path := range programs {
		if !used[path] && !imported[userfile.Stem(path)] && !userfile.IsFolder(path) &&
			len(l.Warnings) < loading.MostWarnings {
			l.WarnUnused(path, `name it in an entry of [[tests]], as generator = "`+userfile.Stem(path)+`"`)
		}
	}
	return found, nil
}

var (
	importLine = memo.Regexp(`(?m)^.*\b(?:import|include|require|mod|uses)\b.*$`)
	moduleName = memo.Regexp(`[\pL\pN_-]+`)
	// Standard headers have names that generators do, such as <random> and <queue>.
	standardHeader = memo.Regexp(`<[a-z_]+>`)
)

// importedBy returns the words of the lines on which some sources take in others.
func importedBy(paths []string) map[string]bool {
	const most = 1 << 20
	words := map[string]bool{}
	for _, path := range paths {
		source, _ := userfile.ReadStart(path, most) // building reports one that cannot be read
		for _, line := range importLine().FindAllString(string(text.Decode(source)), -1) {
			for _, word := range moduleName().FindAllString(standardHeader().ReplaceAllString(line, ""), -1) {
				// As a module, generators/random.py would hide Python's own.
				words[word] = word != "random"
			}
		}
	}
	return words
}

// callsRegisterGen looks in a generator's sources, and in the shared headers that it includes.
func callsRegisterGen(path string, shared []string) bool {
	sources := []string{path}
	if userfile.IsFolder(path) {
		names, _ := listFolder(path)
		sources = nil
		for _, name := range names {
			sources = append(sources, filepath.Join(path, name))
		}
	}
	imported := importedBy(sources)
	for _, header := range shared {
		if lang.IsHeader(header) && imported[userfile.Stem(header)] {
			sources = append(sources, header)
		}
	}
	return slices.ContainsFunc(sources, func(path string) bool { return loading.Mentions(path, usesTestlibGenerator) })
}

// checkSeedPlace warns of a generator at the top that would take its seed for a real argument.
func (l *loader) checkSeedPlace(plan []planStep) {
	const readsFirst = `\bopt\s*(<[^<>]*>)?\s*\(\s*1\s*[,)]|\bargv\s*\[\s*1\s*\]`
	path := l.Generator.Path
	hasArgs := slices.ContainsFunc(plan, func(step planStep) bool { return step.Generator == "" && len(step.Args) > 0 })
	if hasArgs && !userfile.IsFolder(path) && loading.Mentions(path, usesTestlibGenerator) &&
		loading.Mentions(path, readsFirst) && !loading.Mentions(path, `(?i)seed`) {
		l.Warnf("%s reads its first argument, which is the seed: to get the seed last, as testlib expects, "+
			"move it to generators/ and name it in [[tests]]", path)
	}
}
