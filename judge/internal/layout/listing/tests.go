package listing

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file pairs inputs with answers by their names.

// A Pair is the files of one test. Input or Answer is "" if it is missing. Where
// there are two answers, the one named "ans" is Answer and the other is Unused.
type Pair struct{ Input, Answer, Unused string }

// A Folder is the listing of a folder of tests. Its names are from that folder, and take in
// its input/ and output/.
type Folder struct {
	Tests   []Pair
	Others  []string // files
	Folders []string
}

var (
	inputEnding = memo.Regexp(`(?i)(\.inp?|\.input|\.dat)?(\.txt)?$`)
	sampleName  = memo.Regexp(`(?i)^(sample|example)`)
)

// TestName returns the name of the test that has an input.
func TestName(input string) string { return inputEnding().ReplaceAllString(input, "") }

// IsNamedSample reports whether a test is a sample by its name.
func IsNamedSample(name string) bool { return sampleName().MatchString(name) }

// A half is a file that may be an input or an answer.
type half struct {
	name  string
	role  string // "in", "out" or "ans"
	key   string // is the same for both halves of a test
	exact string // takes the key's place where several inputs have that
	sure  bool   // it is a test's even if the other half is missing
}

var (
	// Each of these has the start of the key, the role and the end of the key.
	byExtension = memo.Regexp(`(?i)^(.+)\.(in|inp|out|ou|ans)(\d*)(?:\.txt)?$`)
	byWord      = memo.Regexp(`^(|.*[^a-z])(in|out|ans|expected)(?:put|wer)?([-_.]?\d[-_.\d]*)\.txt$`)
	bySuffix    = memo.Regexp(`^(.*\d[-_.]?)(in|out|ans|expected)(?:put|wer)?()\.txt$`)
	byWholeWord = memo.Regexp(`^(|.*[^a-z])(input|output|answer|expected)((?:[^a-z].*)?)(?:\.txt|\.dat)?$`)
	byLetter    = memo.Regexp(`^(.+)\.(i|o)(\d+)$`)
	byRareWord  = memo.Regexp(`^(.+)\.(txt|dat|a|ok|sol|res|exp)()$`)

	numbered   = memo.Regexp(`^(test|case|sample)?[-_]?\d[-_\d]*$`)
	roleFolder = memo.Regexp(`(?i)^(in|inputs?|out|outputs?|ans|answers?|expected)$`)
	roleMark   = memo.Regexp(`^((std)?(in|out)(put)?|ans(wer)?|exp(ected)?|sol(ution)?|res(ult)?|correct|txt|dat)$`)
	template   = memo.Regexp(`(?i)^(requirements.*|makefile|manifest|configure|.*\.(h|hpp|pc|cmake))\.in$`)
	roleWords  = strings.NewReplacer("input", "*", "output", "*")
	digits     = memo.Regexp(`\d+`)
	notData    = memo.Regexp(`(?i)\.(md|pdf|tex|html|png|jpe?g|gif|svg|interaction|args(\.txt)?|log|bak|` +
		`exe|o|class|sh|bat|c|cc|cpp|h|hpp|py|java|go|rs|pas|kt|cs|js|ya?ml|toml)$`)
)

// roleOf reads the word that marks an input or an answer.
func roleOf(word string) string {
	switch word = strings.ToLower(word); {
	case word[0] == 'i' || word == "txt" || word == "dat":
		return "in"
	case word[0] == 'a':
		return "ans"
	}
	return "out"
}

// halfOf reads a file's name. One in a folder such as input/ needs no mark of its own.
func halfOf(folder, name string) (h half, ok bool) {
	lower := strings.ToLower(name)
	h.name = path.Join(folder, name)
	if match := byExtension().FindStringSubmatch(name); match != nil {
		h.role, h.key = roleOf(match[2]), roleWords.Replace(strings.ToLower(match[1]))+match[3]
		h.exact, h.sure = path.Join(folder, match[1])+"."+match[3], true
		return h, true
	}
	for _, pattern := range []*regexp.Regexp{byWord(), bySuffix()} {
		if match := pattern.FindStringSubmatch(lower); match != nil {
			h.role, h.key, h.sure = roleOf(match[2]), roleWords.Replace(match[1])+match[3], true
			h.exact = h.key + "/word"
			return h, true
		}
	}
	stem := strings.TrimSuffix(lower, ".txt")
	word, letter := byWholeWord().FindStringSubmatch(stem), byLetter().FindStringSubmatch(lower)
	switch rare := byRareWord().FindStringSubmatch(lower); {
	case notData().MatchString(name):
		return h, false
	case folder != "" && word == nil:
		h.role, h.key, h.sure = roleOf(folder), strings.TrimSuffix(stem, ".a"), digits().MatchString(name)
	case word != nil:
		h.role, h.key = roleOf(word[2]), word[1]+"*"+word[3]
		h.sure = folder != "" && digits().MatchString(name)
	case letter != nil:
		h.role, h.key = roleOf(letter[2]), letter[1]+letter[3]
	case rare != nil:
		h.role, h.key = roleOf(rare[2]), rare[1]
		h.sure = rare[2] == "a" && numbered().MatchString(rare[1])
	case numbered().MatchString(lower):
		h.role, h.key = "in", lower
	default:
		return h, false
	}
	h.exact = h.key + "/other"
	return h, true
}

// Tests pairs the files in a folder. It is an error if one looks like part of
// a test and is in no pair; the listing is whole even then.
//
// A folder that is not onlyTests may hold anything else too, such as what a run
// left, so names must say more there.
func Tests(dir string, onlyTests bool) (Folder, error) {
	l := lister{dir: dir, onlyTests: onlyTests, sources: map[string]bool{}}
	l.read("")
	l.pair()
	l.checkOthers()
	slices.SortFunc(l.Folders, text.NaturalCompare)
	return l.Folder, l.err
}

// HasInputs reports whether there is a test's input in the listing.
func (f Folder) HasInputs() bool {
	return slices.ContainsFunc(f.Tests, func(test Pair) bool { return test.Input != "" })
}

type lister struct {
	Folder
	dir            string
	onlyTests      bool
	halves         []half
	sources        map[string]bool // names without their extension
	hasInputFolder bool
	err            error
}

func (l *lister) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lister) fail(err error) { l.err = cmp.Or(l.err, err) }

func (l *lister) clash(a, b string) {
	l.fail(fault.Of(l.path(a), "and %s are the same part of one test", l.path(b)).WithFix("remove one"))
}

func (l *lister) read(folder string) {
	entries, err := os.ReadDir(l.path(folder))
	l.fail(userfile.Unreadable(l.path(folder), err))
	for _, entry := range entries {
		if IsClutter(entry.Name()) {
			continue
		}
		name, isFolder := path.Join(folder, entry.Name()), entry.IsDir()
		if entry.Type() == fs.ModeSymlink {
			info, err := os.Stat(l.path(name))
			isFolder = err == nil && info.IsDir()
			if l.onlyTests {
				l.fail(userfile.Unreadable(l.path(name), err))
			}
		}
		switch h, ok := halfOf(folder, entry.Name()); {
		case isFolder && roleFolder().MatchString(name):
			l.hasInputFolder = l.hasInputFolder || roleOf(name) == "in"
			l.read(name)
		case isFolder:
			l.Folders = append(l.Folders, name)
		case ok:
			l.halves = append(l.halves, h)
		case path.Ext(name) == "" && (userfile.Exists(l.path(name+".a")) || userfile.Exists(l.path(name+".ans"))):
			key := strings.ToLower(name)
			l.halves = append(l.halves, half{name: name, role: "in", key: key, exact: key + "/other"})
		default:
			l.Others = append(l.Others, name)
			l.sources[strings.TrimSuffix(name, path.Ext(name))] = true
		}
	}
}

func (l *lister) pair() {
	byKey := map[string][]half{}
	for _, h := range l.halves {
		isBare := numbered().MatchString(strings.ToLower(h.name))
		switch {
		case l.onlyTests:
			h.sure = h.sure || isBare && !l.sources[h.name]
		case isBare && l.sources[h.name], h.key == "*" && !strings.Contains(h.name, "/"):
			continue // an executable beside its source, or the input.txt and output.txt of a run
		case template().MatchString(h.name):
			continue
		case h.name == "a.out", h.role != "in" && strings.Contains(h.name, "/") && !l.hasInputFolder:
			h.sure = false
		}
		byKey[h.key] = append(byKey[h.key], h)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), text.NaturalCompare) {
		halves := byKey[key]
		if !areSeveralTests(halves) {
			l.add(halves)
			continue
		}
		byExact := map[string][]half{}
		for _, h := range halves {
			byExact[h.exact] = append(byExact[h.exact], h)
		}
		for _, exact := range slices.Sorted(maps.Keys(byExact)) {
			l.add(byExact[exact])
		}
	}
	inputs := map[string]string{} // by test's name
	for _, test := range l.Tests {
		if other := inputs[TestName(test.Input)]; other != "" && test.Input != "" {
			l.clash(other, test.Input)
		}
		inputs[TestName(test.Input)] = test.Input
		if strings.EqualFold(test.Input, "input.txt") && len(l.Tests) > 1 {
			l.fail(fault.Of(l.path(test.Input), "may be a test, or left from a run").
				WithFix("number it and its answer, or remove them"))
		}
	}
}

// areSeveralTests reports whether halves with one key have more than one input.
func areSeveralTests(halves []half) bool {
	inputs, otherInput, otherAnswer := 0, false, false
	for _, h := range halves {
		isOther := strings.HasSuffix(h.exact, "/other")
		switch {
		case h.role == "in" && h.sure:
			inputs++
		case h.role == "in":
			otherInput = true
		case isOther:
			otherAnswer = true
		}
	}
	return inputs > 1 || inputs == 1 && otherInput && otherAnswer
}

// add makes a test of some halves. Those that are sure come before the others.
func (l *lister) add(halves []half) {
	isSure := map[string]bool{}
	for _, h := range halves {
		isSure[h.role] = isSure[h.role] || h.sure
	}
	hasSureAnswer := isSure["out"] || isSure["ans"]
	hasInput := slices.ContainsFunc(halves, func(h half) bool { return h.role == "in" })
	hasAnswer := slices.ContainsFunc(halves, func(h half) bool { return h.role != "in" })
	isTest := isSure["in"] || hasSureAnswer || hasInput && hasAnswer
	files := map[string]string{}
	for _, h := range halves {
		switch {
		case !isTest, !h.sure && h.role == "in" && isSure["in"], !h.sure && h.role != "in" && hasSureAnswer:
			l.Others = append(l.Others, h.name)
		case files[h.role] != "":
			l.clash(files[h.role], h.name)
		default:
			files[h.role] = h.name
		}
	}
	switch {
	case files["ans"] != "":
		l.Tests = append(l.Tests, Pair{files["in"], files["ans"], files["out"]})
	case isTest:
		l.Tests = append(l.Tests, Pair{Input: files["in"], Answer: files["out"]})
	}
}

// checkOthers refuses a file outside the pairs that is numbered as the tests are. In a
// folder of only tests, it also refuses one that is named by a number or has a partner,
// unless it shares its stem with a test.
func (l *lister) checkOthers() {
	shapeOf := func(name string) string { return digits().ReplaceAllString(strings.ToLower(name), "#") }
	stemOf := func(name string) string { return strings.SplitN(name, ".", 2)[0] }
	numbersOf := func(name string) string { return cmp.Or(strings.Join(digits().FindAllString(name, -1), " "), name) }
	shapes, stems := map[string]bool{}, map[string]bool{}
	for _, test := range l.Tests {
		shapes[shapeOf(test.Input)], shapes[shapeOf(test.Answer)] = true, true
		stems[stemOf(test.Input)] = true
	}
	var found string
	var strays []string
	for _, name := range l.Others {
		isStray := l.onlyTests && !stems[stemOf(name)] && !notData().MatchString(name)
		if isStray {
			strays = append(strays, name)
		}
		if isStray && numbered().MatchString(stemOf(name)) || shapes[shapeOf(name)] {
			found = cmp.Or(found, name)
		}
	}
	found = cmp.Or(found, partnered(strays, stemOf), partnered(strays, unmarked), partnered(strays, numbersOf))
	if found != "" {
		l.fail(fault.Of(l.path(found), "looks like part of a test, and is not read").
			WithFix("name each test's files NAME.in and NAME.ans, or remove it"))
	}
}

// unmarked returns a file's name without the words that may mark an input or an answer.
func unmarked(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	return strings.Join(slices.DeleteFunc(words, roleMark().MatchString), " ")
}

// partnered returns a name that has the same key as a later one, or "".
func partnered(names []string, key func(string) string) string {
	byKey := map[string]string{}
	for _, name := range names {
		if earlier := byKey[key(name)]; earlier != "" {
			return earlier
		}
		byKey[key(name)] = name
	}
	return ""
}
