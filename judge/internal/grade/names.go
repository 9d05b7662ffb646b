package grade

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/display"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/text"
)

// ValidName returns a name as reports have it. One that is not UTF-8 is escaped, as
// JSON could not tell it from another.
func ValidName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return text.Safe(name)
}

// named returns a copy of a report with every path and name as users know it.
// It shares nothing that it changes.
func named(r Report, names display.Names) *Report {
	path := func(path string) string { return ValidName(names.Path(path)) }
	// A reason may name any other file of the same contestant.
	renamers := map[string]*strings.Replacer{}
	for contestant, paths := range r.pathsByContestant() {
		renamers[contestant] = renamer(paths, names.Path)
	}
	reason := func(contestant, reason string) string {
		return ValidName(names.Text(renamers[contestant].Replace(reason)))
	}

	r.Results = changed(r.Results, func(result *Result) {
		escape(&result.Contestant, &result.Problem, &result.FailedTest)
		result.Source = path(result.Source)
		result.Message = names.Text(result.Message)
		result.Sources = changed(result.Sources, func(source *string) { *source = path(*source) })
		result.Rivals = changed(result.Rivals, func(rival *Rival) { rival.Source = path(rival.Source) })
		result.Unchecked = changed(result.Unchecked, func(run *Unchecked) { escape(&run.Name) })
		tests := changed(result.Tests, func(test *TestResult) {
			escape(&test.Name)
			test.Message = names.Text(test.Message)
		})
		if !slices.Equal(tests, result.Tests) { // they are a third of a large batch's memory
			result.Tests = tests
		}
	})
	r.Skipped = changed(r.Skipped, func(file *intake.Skipped) {
		file.Path = path(file.Path)
		file.Reason = reason(file.Contestant, file.Reason)
		escape(&file.Contestant)
	})
	r.Unjudged = changed(r.Unjudged, func(u *Unjudged) {
		u.Source = path(u.Source)
		u.Reason = reason(u.Contestant, u.Reason)
		escape(&u.Contestant, &u.Problem)
	})
	r.Problems = changed(r.Problems, func(p *Problem) {
		escape(&p.ID)
		p.TestList = changed(p.TestList, func(test *Test) { escape(&test.Name) })
	})
	r.Contestants = changed(r.Contestants, func(c *intake.Contestant) { escape(&c.Key, &c.Name, &c.ID) })
	r.Errors = changed(r.Errors, func(broken *ProblemError) {
		escape(&broken.Problem)
		broken.Message = names.Text(broken.Message)
	})
	return &r
}

// changed returns a copy of a list with a change made to each item.
func changed[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

func escape(names ...*string) {
	for _, name := range names {
		*name = ValidName(*name)
	}
}

func (r *Report) pathsByContestant() map[string][]string {
	paths := map[string][]string{}
	for _, result := range r.Results {
		paths[result.Contestant] = append(paths[result.Contestant], result.Source)
	}
	for _, file := range r.Skipped {
		paths[file.Contestant] = append(paths[file.Contestant], file.Path)
	}
	for _, u := range r.Unjudged {
		paths[u.Contestant] = append(paths[u.Contestant], u.Source)
	}
	return paths
}

// renamer rewrites the paths wherever a text has them, the longest first.
func renamer(paths []string, rename func(string) string) *strings.Replacer {
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, path := range paths {
		// A bare name could be a word.
		if strings.Contains(path, "/") {
			pairs = append(pairs, path, rename(path))
		}
	}
	return strings.NewReplacer(pairs...)
}
