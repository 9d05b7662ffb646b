package layout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/lemon"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file refuses settings and programs that would change results if they were
// used, and that the problem's loader passed over.

var (
	// These names are some judge's settings, whatever the file holds.
	judgesSettings = memo.Regexp(`(?i)^(task\.(ya?ml|toml)|(data|init)\.ya?ml|problem\.(json|conf|cfg|ini|xml)|` +
		`info\.toml|subtasks\.json|config\.ini|domjudge-problem\.ini|\.timelimit)(\.txt)?$`)
	// These are if they have a key that marks.
	otherSettings = memo.Regexp(`(?i)\.toml$|^(problem|task|config|settings|limits?|meta(data)?|info|init|data|judge|` +
		`tests?|testdata|test_group|subtasks?|scoring)\.(ya?ml|json|xml|ini|conf|cfg|properties)(\.txt)?$`)
	markingKey = memo.Regexp(`(?im)(^|[{,<\[])[ \t-]*["']?([\w.-]*(limit|subtask|checker|interactor|score)[\w-]*|` +
		`(time|timeout|memory)(_?(m?s|sec\w*|[km]i?b))?|scoring|validation|\w*validator_flags|` +
		`(test_?)?cases)["']?[ \t]*[:=>\]]|^type: *interactive`)
	// And these paths are if they state a limit, and are not Cairn's own reports.
	anySettings = memo.Regexp(`(?i)\.(ya?ml|json|ini|conf|cfg|properties)$|(^|/)(config|settings|limits|info)$`)
)

// filesNear lists the usual folders of a problem's settings and programs, and some more.
func filesNear(dir string, more ...string) (paths []string) {
	places := more
	for _, name := range slices.Concat([]string{".", "tests", "samples", "sol"}, listing.DataFolders) {
		places = append(places, filepath.Join(dir, name))
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		if !userfile.IsFolder(place) {
			continue
		}
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			if !listing.IsClutter(entry.Name()) || entry.Name() == ".timelimit" {
				paths = append(paths, filepath.Join(place, entry.Name()))
			}
		}
	}
	return paths
}

// These hold what contestants write or are given, generators, and the validators of ICPC packages.
var noCheckerFolder = memo.Regexp(`(?i)^(solutions|submissions|starter|include|attachments|additional_file|` +
	`gen|generators|(in|out)put_\w+)$`)

// filesBelow lists the files of those folders in dir that are not read or used whole,
// and that may hold a checker.
func filesBelow(dir string, read, used []string) (paths []string) {
	folders, _ := os.ReadDir(dir)
	for _, folder := range folders {
		name, place := folder.Name(), filepath.Join(dir, folder.Name())
		if !folder.IsDir() || listing.IsClutter(name) || noCheckerFolder().MatchString(name) ||
			listing.IsToolFolder(place) || slices.Contains(read, name) || slices.Contains(used, place) {
			continue
		}
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			if !entry.IsDir() && !listing.IsClutter(entry.Name()) {
				paths = append(paths, filepath.Join(place, entry.Name()))
			}
		}
	}
	return paths
}

func unreadSettings(l *loading.Layout, path string) error {
	return fault.Of(path, "has settings that are not read, and could change results").
		WithFix("state its limits, checker and scores in %s, then remove it", l.Settings)
}

// refuseForeignSettings comes before loading, as such a file explains any other fault.
func refuseForeignSettings(l *loading.Layout, dir string) error {
	if c := lemon.Find(dir); c != nil && c.HasSettings() && (l.Marks == nil || !l.Marks(dir)) {
		return fault.Of(dir, "is a contest of LemonLime or Cena, not one problem").
			WithFix("run the judge in its folder, or give that to -C")
	}
	for _, path := range filesNear(dir) {
		name := filepath.Base(path)
		isRead := path == filepath.Join(dir, name) && slices.Contains(l.Reads, name)
		if judgesSettings().MatchString(name) && !isRead && !userfile.IsFolder(path) {
			return unreadSettings(l, path)
		}
	}
	return nil
}

func hasMarkingKey(path string) bool {
	data, _ := userfile.ReadStart(path, int64(config.LargestSettings))
	return markingKey().Match(text.Decode(data))
}

func statesLimit(path string) bool {
	return anySettings().MatchString(path) &&
		loading.Mentions(path, `(?i)\b(time|memory)[-_]?limit\w*["']?\s*[:=]`) &&
		!loading.Mentions(path, `"(memory_limit_kib|time_limit_ms)"`)
}

// changesNothing reports whether a file is the config.toml that is in force, or as good as it.
func changesNothing(path string, settings config.Config) bool {
	if filepath.Base(path) != "config.toml" {
		return false
	}
	over, err := settings.InWorkspace(path)
	return err == nil && over.Limits == settings.Limits && over.Scoring == settings.Scoring
}

// refuseUnused looks at the files that a loaded problem does not name.
func refuseUnused(l *loading.Layout, p *problem.Problem, settings config.Config) error {
	var testFolders []string
	if l.Native {
		for _, test := range p.Tests {
			if test.Input != "" {
				testFolders = append(testFolders, filepath.Dir(test.Input))
			}
		}
	}
	used := p.Files()
	for _, path := range filesNear(p.Dir, testFolders...) {
		name := filepath.Base(path)
		if isAmong(path, used) || path == filepath.Join(p.Dir, name) && slices.Contains(l.Reads, name) {
			continue
		}
		if judgesSettings().MatchString(name) || statesLimit(path) ||
			otherSettings().MatchString(name) && hasMarkingKey(path) && !changesNothing(path, settings) {
			return unreadSettings(l, path)
		}
		if err := refuseProgram(l, p, path, roleOf(path, settings.Languages)); err != nil {
			return err
		}
	}
	for _, path := range filesBelow(p.Dir, l.Reads, used) {
		isData := l.Native && filepath.Dir(path) == filepath.Join(p.Dir, "files") // where Polygon keeps checkers
		if (isData || !isAmong(path, used)) && roleOf(path, settings.Languages) == "checker" {
			if err := refuseProgram(l, p, path, "checker"); err != nil {
				return err
			}
		}
	}
	// CMS also keeps a task's settings beside its folder.
	if beside := filepath.Join(p.Dir, "..", p.ID+".yaml"); hasMarkingKey(beside) {
		return unreadSettings(l, beside)
	}
	return nil
}

// isAmong reports whether a path is one of some that are in order, or holds one.
func isAmong(path string, sorted []string) bool {
	_, found := slices.BinarySearch(sorted, path)
	below, _ := slices.BinarySearch(sorted, path+"/")
	return found || below < len(sorted) && strings.HasPrefix(sorted[below], path+"/")
}

var (
	checkerName = memo.Regexp(`(?i)^((checker|chk|spj)([-_]\w+|\d+)?|\w+[-_](checker|spj)|` +
		`checkers|cor|correttore|special_?judge|scorer|output_validators?)$`)
	// A script that runs the tests may have these too.
	weakName       = memo.Regexp(`(?i)^(check|judge|compar(e|ator)|verif(y|ier)|evaluat(e|or))$`)
	interactorName = memo.Regexp(`(?i)^(interactor([-_]\w+|\d+)?|\w+[-_]interactor|interact|interactive_lib)$`)
	graderName     = memo.Regexp(`(?i)^(graders?|implementer|stub)$`)
	notAProgram    = memo.Regexp(`(?i)\.(md|txt|pdf|tex|html|png|jpe?g|svg|log|h|hpp|in|out|ans|json|ya?ml|bak|o)$`)
)

// takesFiles matches a source that reads a second argument, or SYZOJ's file of the output.
const takesFiles = `(?i)(\bv|arg[sv]|paramstr)[[(][23]|\bargs\[1\]|\$\{?[23]|,\s*\w+\s*=.*\bargv\b|\bargv\[1:|` +
	`(?s:add_argument.*){2}|\buser_out\b`

// roleOf returns "checker", "interactor", "grader" or "" for a file or a folder.
func roleOf(path string, languages config.Languages) string {
	name := filepath.Base(path)
	stem, _, _ := strings.Cut(name, ".")
	isSource := stem != name && languages.ForFile(name) != nil
	switch {
	case notAProgram().MatchString(name):
	case isSource && loading.Mentions(path, `\bregisterInteraction\s*\(`), interactorName().MatchString(stem):
		return "interactor"
	case isSource && loading.Mentions(path, `\bregisterTestlibCmd\s*\(`), checkerName().MatchString(stem):
		return "checker"
	case weakName().MatchString(stem) && (userfile.IsFolder(path) || loading.Mentions(path, `\x00`)):
		if strings.EqualFold(stem, "check") { // it has no source to tell by
			return "checker"
		}
	case weakName().MatchString(stem) && loading.Mentions(path, takesFiles):
		return "checker"
	case graderName().MatchString(stem):
		return "grader"
	case isSource && strings.EqualFold(stem, "driver"):
		return "driver"
	}
	return ""
}

// refuseProgram returns an error if an unused file has a role that nothing else fills.
func refuseProgram(l *loading.Layout, p *problem.Problem, path, role string) error {
	if userfile.IsFolder(path) {
		if entries, _ := os.ReadDir(path); len(entries) == 0 {
			return nil
		}
	}
	decidesAlone := p.Interactor != nil && p.Interactor.Convention == runner.ICPC
	var fix string
	switch {
	case role == "checker" && p.Checker == nil && !decidesAlone:
		fix = l.AddChecker
	case role == "interactor" && p.Interactor == nil:
		fix = l.AddInteractor
	case role == "grader" && l.Native:
		fix = "move it to include/<language>/, as in include/cpp/grader.cpp"
	case role == "driver" && l.Native && p.Included == nil && !p.Reference.Exists():
		fix = "move it to include/<language>/"
	case role == "grader":
		fix = "graders are not supported here, so make the task one with a whole program"
	}
	if fix == "" || l.DeclinesPrograms != nil && l.DeclinesPrograms(p.Dir) {
		return nil
	}
	return fault.Of(path, "looks like the problem's %s, and is not used", role).
		WithFix("%s, or else remove or rename it", fix)
}
