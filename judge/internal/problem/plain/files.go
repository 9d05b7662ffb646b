package plain

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
)

// This file pairs inputs with answers by their names.

// A part is a file that looks like half of a test.
type part struct {
	name string // in the data folder
	key  string // is the same for both halves
	role string // "in", "out" or "ans"
}

var (
	byExtension = memo.Regexp(`^(.+)\.(in|out|ou|ans)(\d*)(?:\.txt)?$`)
	byWord      = memo.Regexp(`^(|.*[^a-z])(in|out|ans)(?:put|wer)?([-_.]?\d[-_.\d]*)\.txt$`)
	bySuffix    = memo.Regexp(`^(.*\d[-_.]?)(in|out|ans)(?:put|wer)?()\.txt$`)
	byWholeWord = memo.Regexp(`^(|.*[^a-z])(in|out)put((?:[^a-z].*)?)\.txt$`)
	roleWords   = strings.NewReplacer("input", "*", "output", "*")
)

// partOf reads a file's name. A file in input/ or output/ needs no mark of its own.
func partOf(folder, name string) (p part, ok bool) {
	lower := strings.ToLower(name)
	p.name = path.Join(folder, name)
	for _, pattern := range []*regexp.Regexp{byExtension(), byWord(), bySuffix()} {
		if match := pattern.FindStringSubmatch(lower); match != nil {
			if p.key, p.role = roleWords.Replace(match[1])+match[3], match[2]; p.role == "ou" {
				p.role = "out"
			}
			return p, true
		}
	}
	p.key, p.role = strings.TrimSuffix(lower, ".txt"), strings.TrimSuffix(folder, "put")
	return p, folder != "" && strings.ContainsAny(name, "0123456789")
}

// partsIn returns the halves of tests in a folder, and in its input/ and output/.
func partsIn(dir string) (parts []part) {
	hasInput := map[string]bool{}
	texts := map[string]string{}
	var unsure []part
	for _, folder := range []string{"", "input", "output"} {
		for _, name := range namesIn(filepath.Join(dir, folder)) {
			if p, ok := partOf(folder, name); ok && !config.IsFolder(filepath.Join(dir, p.name)) {
				parts, hasInput[p.key] = append(parts, p), hasInput[p.key] || p.role == "in"
			} else if !ok && folder == "" && strings.EqualFold(path.Ext(name), ".txt") {
				texts[roleWords.Replace(p.key)] = name
				// Plain input.txt and output.txt are what a run left.
				if match := byWholeWord().FindStringSubmatch(strings.ToLower(name)); match != nil && match[1]+match[3] != "" {
					unsure = append(unsure, part{name, match[1] + "*" + match[3], match[2]})
				}
			} else if !ok && folder != "" && !config.IsFolder(filepath.Join(dir, p.name)) {
				unsure = append(unsure, p)
			}
		}
	}
	// A name with no number is a test's only if both halves are there.
	for _, p := range unsure {
		if slices.ContainsFunc(unsure, func(other part) bool { return other.key == p.key && other.role != p.role }) {
			parts, hasInput[p.key] = append(parts, p), true
		}
	}
	// 1.txt is an input only if something answers it.
	for _, p := range parts {
		if name := texts[p.key]; name != "" && !hasInput[p.key] {
			parts, hasInput[p.key] = append(parts, part{name, p.key, "in"}), true
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p.name == "a.out" && !hasInput[p.key] })
}

// findCases returns the tests that the names of the files show, in natural order.
func (l *loader) findCases() (cases []testCase, err error) {
	files := map[string]map[string]string{} // by key, then role
	for _, p := range partsIn(l.data) {
		if files[p.key] == nil {
			files[p.key] = map[string]string{}
		}
		if other := files[p.key][p.role]; other != "" {
			return nil, fmt.Errorf("%s and %s are the same part of one test: remove one", filepath.Join(l.data, other), filepath.Join(l.data, p.name))
		}
		files[p.key][p.role] = p.name
	}
	for _, key := range slices.SortedFunc(maps.Keys(files), text.NaturalCompare) {
		input, answer, spare := files[key]["in"], files[key]["ans"], files[key]["out"]
		if l.file != "" {
			answer, spare = spare, answer // as Hydro chooses
		}
		if answer != "" && spare != "" {
			l.warn("%s is not used: %s is the answer", filepath.Join(l.data, spare), answer)
		}
		if answer = cmp.Or(answer, spare); input == "" {
			return nil, l.incomplete("%s has no input; add it, or remove the answer", filepath.Join(l.data, answer))
		}
		cases = append(cases, testCase{Input: input, Output: answer})
	}
	slices.SortStableFunc(cases, func(a, b testCase) int {
		return text.NaturalCompare(strings.ToLower(a.Input), strings.ToLower(b.Input))
	})
	for _, name := range namesIn(l.data) {
		if folder := filepath.Join(l.data, name); !slices.Contains([]string{"input", "output", "testdata", "data", "additional_file"}, name) && len(partsIn(folder)) > 0 {
			l.warn("%s is not used: tests belong directly in %s", folder, l.data)
		}
	}
	if len(cases) == 0 {
		return nil, l.incomplete("%s has no tests; add 1.in and 1.out", l.data)
	}
	return cases, nil
}

var (
	inputEnding = memo.Regexp(`(?i)(\.in)?(\.txt)?$`)
	sampleName  = memo.Regexp(`(?i)^(sample|example)`)
)

// addTest returns the index of a case's test, which it adds unless an earlier
// subtask has.
func (l *loader) addTest(c testCase) (int, error) {
	p := l.p
	if c.Input == "" {
		return 0, l.errorf("a case has no input: name its file")
	}
	input, err := l.need(c.Input)
	if err != nil {
		return 0, err
	}
	test := problem.Test{Name: inputEnding().ReplaceAllString(c.Input, ""), Sample: sampleName().MatchString(c.Input), Input: input, OutOf: 1}
	if c.Output != "" && c.Output != "/dev/null" {
		if test.Answer, err = l.need(c.Output); err != nil {
			return 0, err
		}
	} else if p.NeedsAnswers() {
		return 0, l.incomplete("%s has no answer; add it, or remove the input", input)
	}
	if at := slices.IndexFunc(p.Tests, func(t problem.Test) bool { return t.Input == test.Input && t.Answer == test.Answer }); at >= 0 {
		return at, nil
	}
	p.Tests = append(p.Tests, test)
	return len(p.Tests) - 1, nil
}

// need returns the path of a file that must be beside the tests, or else beside
// the settings that name it.
func (l *loader) need(name string) (string, error) {
	path, err := problem.Inside(l.data, name)
	if err != nil {
		return "", l.errorf("%v", err)
	}
	if other, _ := problem.Inside(filepath.Dir(l.file), name); l.file != "" && !config.Exists(path) && config.Exists(other) {
		path = other
	}
	if !config.Exists(path) {
		return "", l.incomplete("it lacks %s, which %s names; add it", path, filepath.Base(l.file))
	}
	return path, config.CheckFile(path)
}
