package icpc

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file reads the tests in data/.

const groupKeys = `on_reject grading grader_flags accept_score reject_score range input_validator_flags
	output_validator_flags max_score score_aggregation require_pass scoring static_validation_score
	static_validator_args ` + testKeys

const testKeys = `args input_validator_args output_validator_args input_visualizer_args output_visualizer_args
	full_feedback hint description`

// A folder is data/ or one below it.
type folder struct {
	name     string // from data/, with slashes
	parent   *folder
	file     string // of its settings, if it has them
	settings value
	members  []member // in judging order
}

// A member is a folder, or else a test.
type member struct {
	folder *folder
	test   int
}

func (m member) isFolder() bool { return m.folder != nil }

// inherited returns the nearest value of a key, or of its other names.
func (f *folder) inherited(keys ...string) value {
	if f == nil {
		return value{}
	}
	if own := f.settings.get(keys...); own.stated() {
		return own
	}
	return f.parent.inherited(keys...)
}

func (f *folder) some(is func(*folder) bool) bool {
	return is(f) || slices.ContainsFunc(f.members, func(m member) bool { return m.folder != nil && m.folder.some(is) })
}

func (l *loader) readData() {
	root := l.openFolder(nil, "")
	var secret *folder
	for _, name := range []string{"sample", "secret"} {
		secret = l.readFolder(root, name)
		if len(secret.members) > 0 {
			root.members = append(root.members, member{folder: secret})
		}
	}
	secretDir := l.path("data", "secret")
	switch recipe, script := l.path("generators", "generators.yaml"), l.path("data", "generator.sh"); {
	case len(secret.members) > 0:
	case userfile.Exists(recipe):
		l.fail(l.Incomplete(recipe, "the tests that %s describes have not been generated; "+
			"run 'bt generate' from BAPCtools in the package", recipe))
	case userfile.Exists(script):
		l.fail(l.Incomplete(script, "the tests that %s makes have not been generated; read it, then run it", script))
	case len(l.Tests) == 0 || l.scoring:
		l.fail(l.Incomplete(l.Dir, "there are no tests in %s; add each as NAME.in and NAME.ans", secretDir))
	default:
		l.Warnf("%s has no tests, so submissions are judged on the samples alone", secretDir)
	}
	l.settleAnswers()
	if l.err != nil {
		return
	}
	if l.interactive {
		l.Limits.Output = cmp.Or(l.Limits.Output, mebibytes(defaultDialogue))
	}
	// The default is only typical, and must let a right output through.
	twiceLargest := mebibytes(float64(2 * (l.largestAnswer>>20 + 1)))
	l.Limits.Output = cmp.Or(l.Limits.Output, max(mebibytes(defaultOutput), twiceLargest))
	l.Rule = l.ruleOf("", secret.inherited("output_validator_args", "output_validator_flags"))
	for i := range l.Tests {
		if test := &l.Tests[i]; *test.Rule == l.Rule {
			test.Rule = nil
		}
	}
	l.makeGroups(root)
	if l.Groups == nil && !slices.ContainsFunc(secret.members, member.isFolder) {
		l.SaveDir = secretDir
	}
}

// openFolder reads a folder's settings.
func (l *loader) openFolder(parent *folder, name string) *folder {
	f := &folder{name: name, parent: parent}
	for _, base := range []string{"test_group.yaml", "testdata.yaml"} {
		if file := l.path("data", name, base); userfile.Exists(file) && f.file != "" {
			l.fail(fault.Of(f.file, "and %s both describe one group", file).WithFix("remove one"))
		} else if source := l.readSettings(file); userfile.Exists(file) {
			f.file, f.settings = file, l.parseYAML(file, l.substitute(file, source))
		}
	}
	f.settings.warnOfUnknown(groupKeys)
	l.statesGrading = l.statesGrading || f.settings.get("grading").stated()
	if static := f.settings.get("static_validation_score", "static_validation"); static.stated() {
		static.failf("static validators are not supported")
	}
	return f
}

// substitute replaces the constants in a settings file.
func (l *loader) substitute(file, source string) string {
	l.checkGrowth(file, source)
	if l.err != nil {
		return ""
	}
	return strings.NewReplacer(l.constants...).Replace(source)
}

// checkGrowth refuses a text that its constants would make far longer.
func (l *loader) checkGrowth(file, source string) {
	growth := 0
	for pair := range slices.Chunk(l.constants, 2) {
		growth += strings.Count(source, pair[0]) * len(pair[1])
	}
	if growth > int(largestSettings) {
		l.fail(fault.Of(file, "is too large with its constants replaced").WithFix("shorten them"))
	}
}

var validName = memo.Regexp(`^[\w.-]+$`)

func (l *loader) readFolder(parent *folder, name string) *folder {
	f, dir := l.openFolder(parent, name), l.path("data", name)
	// Tests and folders are judged in the order of their names.
	type entry struct {
		name     string
		isFolder bool
	}
	var entries []entry
	for _, base := range l.list(dir) {
		file, stem := filepath.Join(dir, base), userfile.Stem(base)
		bare := filepath.Join(dir, stem)
		_, err := os.Stat(file)
		switch extension := filepath.Ext(base); {
		case !l.legacy && !l.draftVersion && !validName().MatchString(base):
			if extension == ".in" || userfile.IsFolder(file) {
				l.fail(fault.Of(file, "has a name that 2025-09 forbids").
					WithFix("use only ASCII letters, digits, _, . and -, or remove it"))
			}
		case err != nil && slices.Contains([]string{"", ".in", ".ans", ".files"}, extension):
			l.incomplete(file, "is a link to nothing; restore the file, or remove the test")
		case userfile.IsFolder(file) && extension == ".files":
		case userfile.IsFolder(file):
			entries = append(entries, entry{base, true})
		case extension == ".in":
			entries = append(entries, entry{stem, false})
		case extension == ".ans" && !userfile.Exists(bare+".in") && !isShownOnly(name, bare):
			l.incomplete(file, "has no input; add %s.in, or remove the answer", stem)
		}
	}
	l.refuseOtherNames(dir)
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	for _, e := range entries {
		if l.err != nil {
			break
		}
		if !e.isFolder {
			f.members = append(f.members, l.readTest(f, e.name)...)
		} else if below := l.readFolder(f, path.Join(name, e.name)); len(below.members) > 0 {
			f.members = append(f.members, member{folder: below})
		} else if below.file != "" {
			l.incomplete(below.file, "describes a group with no tests; add them, or remove the folder")
		}
	}
	return f
}

// refuseOtherNames finds a test whose files are named as in another format.
func (l *loader) refuseOtherNames(dir string) {
	if !userfile.IsFolder(dir) {
		return
	}
	found, _ := listing.Tests(dir, false)
	for _, pair := range found.Tests {
		if pair.Input != "" && pair.Answer != "" && filepath.Ext(pair.Input) != ".in" {
			l.fail(fault.Of(filepath.Join(dir, pair.Input), "looks like a test, and is not read").
				WithFix("name its files NAME.in and NAME.ans, or remove them"))
		}
	}
}

// refuseOtherTests finds a test in data/ that is outside sample/ and secret/.
func (l *loader) refuseOtherTests() {
	data := l.path("data")
	found, _ := listing.Tests(data, false)
	for _, pair := range found.Tests {
		if pair.Input != "" {
			l.fail(fault.Of(filepath.Join(data, pair.Input), "looks like a test, and is not read").
				WithFix("move it into secret/, or remove it"))
		}
	}
	l.fail(l.RefuseTestsIn(data, found.Folders, []string{"sample", "secret"}, "secret/", false))
	if !slices.ContainsFunc(l.Tests, func(t problem.Test) bool { return !t.Sample }) {
		top, _ := listing.Tests(l.Dir, false)
		l.fail(l.RefuseTestsIn(l.Dir, top.Folders, []string{"data"}, "data/secret/", false))
	}
}

// isShownOnly reports whether a sample with a file missing is just for the statement.
func isShownOnly(folder, stem string) bool {
	return strings.HasPrefix(folder, "sample") &&
		(userfile.Exists(stem+".interaction") || userfile.Exists(stem+".in.statement"))
}

// readTest adds a test, unless it is only for the statement.
func (l *loader) readTest(f *folder, base string) []member {
	stem := l.path("data", f.name, base)
	test := problem.Test{Input: stem + ".in"}
	test.Name, test.Sample = path.Join(f.name, base), strings.HasPrefix(f.name, "sample")
	l.checkData(test.Input)
	if userfile.Exists(stem + ".ans") {
		test.Answer = stem + ".ans"
		size := l.checkData(test.Answer)
		l.largestAnswer = max(l.largestAnswer, size)
		if test.Sample && size > 0 && !userfile.Exists(stem+".out") && !userfile.Exists(stem+".ans.statement") {
			l.answersAreOutputs = true
		}
	} else if l.legacy && isShownOnly(f.name, stem) {
		return nil
	}
	own := &folder{parent: f}
	if base != "testdata" && base != "test_group" {
		own.settings = l.readYAML(stem + ".yaml")
		own.settings.warnOfUnknown(testKeys + " input_validator_flags output_validator_flags")
	}
	flags := own.inherited("output_validator_args", "output_validator_flags")
	rule := l.ruleOf(test.Name, flags)
	test.Rule = &rule
	test.Args = own.inherited("args").words()
	if l.hasValidator() {
		test.CheckerArgs = append(l.validatorFlags.words(), flagsOf(flags).words()...)
	}
	if dir := stem + ".files"; userfile.IsFolder(dir) {
		test.Files = map[string]string{}
		for _, file := range l.filesIn(dir) {
			name, _ := filepath.Rel(dir, file)
			test.Files[name] = file
			l.checkData(file)
		}
	}
	args := validatorArgs(own.inherited("input_validator_args", "input_validator_flags"), test.Args)
	if args != nil {
		test.Bounds = []problem.Bounds{{Group: f.name, Args: args}}
	}
	l.Tests = append(l.Tests, test)
	return []member{{test: len(l.Tests) - 1}}
}

// settleAnswers requires every answer, unless a dialogue does without them all.
func (l *loader) settleAnswers() {
	needed := !evaluate.KindOf(&l.Task).Dialogue ||
		slices.ContainsFunc(l.Tests, func(t problem.Test) bool { return t.Answer != "" && !t.Sample })
	for _, test := range l.Tests {
		if needed && test.Answer == "" {
			l.incomplete(test.Input, "has no answer; add %s.ans, or remove the input", path.Base(test.Name))
		}
	}
}

// checkData returns the size of a test's file, and refuses one that merely
// stands for the data.
func (l *loader) checkData(file string) int64 {
	const longestStandIn = 512
	start, err := userfile.ReadStart(file, longestStandIn)
	info, missing := os.Stat(file)
	switch target := string(start); {
	case missing != nil:
		l.incomplete(file, "is a link to nothing; restore the file, or remove the test")
		return 0
	case err != nil:
		l.fail(err)
	case strings.HasPrefix(target, "../") && filepath.Ext(target) == filepath.Ext(file) &&
		!strings.ContainsAny(target, " \n"):
		l.incomplete(file, "holds the target of a link, not the data; "+
			"check the package out with 'git clone -c core.symlinks=true'")
	}
	l.fail(l.RefusePointer(file, start))
	return info.Size()
}

// validatorArgs returns [problem.Bounds.Args], or nil if there are none.
func validatorArgs(v value, after []string) map[string][]string {
	args := map[string][]string{"": after}
	switch {
	case !v.isMap():
		args[""] = append(v.words(), after...)
	case v.get("name").stated() && v.get("flags").stated():
		args[userfile.Stem(v.get("name").text())] = append(v.get("flags").words(), after...)
	default:
		for _, entry := range v.entries() {
			args[userfile.Stem(entry.key)] = append(entry.words(), after...)
		}
	}
	if len(slices.Concat(slices.Collect(maps.Values(args))...)) == 0 {
		return nil
	}
	return args
}
