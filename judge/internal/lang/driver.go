package lang

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file fits an author's files to a driver: included code that starts the program and
// calls what the author wrote. The driver decides alone that it is one, so that no
// submission can come to be judged as a whole program. No edit moves a line.

// A need is a file that included code names, and does not hold.
type need struct {
	file   string
	folder string // would serve as well, as a package
	// library says that the language has a module of this name, which is likely the one meant.
	library bool
	// uses are the names that are taken from it, and requires those without which no test can run.
	uses, requires []string
}

// moduleNeed is the need for a module, which is a file or a folder.
func moduleNeed(module, extension string) need { return need{file: module + extension, folder: module} }

func (n need) isMetBy(f file) bool {
	return f.name == n.file || n.folder != "" && strings.HasPrefix(f.name, n.folder+"/")
}

// A joint is a program while its author's files are fitted to its driver.
type joint struct {
	*Source
	own, included []file
	driver        file
	needs         []need
	asked         map[string]bool // the names that included code has, and does not define
}

func hasOutline(f file) bool { return f.outline != nil }

// fit returns the author's files as the driver wants them, and marks the driver among
// the included ones. If there is none, it changes nothing.
func (s *Source) fit(own, included []file) ([]file, error) {
	j := &joint{Source: s, own: own, included: included, asked: map[string]bool{}}
	sources := where(included, hasOutline)
	for _, f := range sources {
		j.addNeeds(f)
		for _, name := range f.outline.Names() {
			j.asked[name] = true
		}
	}
	for _, f := range sources {
		for _, name := range f.outline.Defines() {
			delete(j.asked, name)
		}
	}
	if err := j.findDriver(sources); err != nil || j.driver.name == "" {
		return own, err
	}
	if err := j.nameWork(); err != nil {
		return own, err
	}
	j.own = where(j.own, j.isKept)
	j.own = where(j.own, func(f file) bool { return !j.isOnlyTest(f) })
	j.redirectHeaders()
	if err := j.checkReach(); err != nil {
		return j.own, err
	}
	err := rulesOf(s.Toolchain.Language).suit(j)
	return j.own, err
}

func (j *joint) syntax() *Syntax { return SyntaxOf(j.Toolchain.Language) }

func (j *joint) addNeeds(f file) {
	if j.syntax().needs == nil {
		return
	}
	for _, n := range j.syntax().needs(f, j.included) {
		if filepath.IsLocal(n.file) && !slices.ContainsFunc(j.included, n.isMetBy) {
			j.needs = append(j.needs, n)
		}
	}
}

func (j *joint) findDriver(sources []file) error {
	t := j.Toolchain
	starts := where(sources, hasMain)
	// A script needs no main, and a guard for one may be a library's own test.
	if j.syntax().mainName == "" && !t.Together {
		starts = where(sources, func(f file) bool { return isNamedMain(f) || isNamedDriver(f) })
		if len(starts) == 0 && slices.ContainsFunc(j.needs, func(n need) bool { return !n.library }) {
			starts = narrow(sources, standingAlone(sources), hasMain)
		}
	}
	if !t.Together || t.OnJVM() { // the others cannot build two mains
		starts = narrow(starts, isNamedMain, isNamedDriver)
	}
	if len(starts) > 1 {
		return fault.Of(starts[0].path, "and %s could each be the driver", starts[1].path).
			WithFix("keep one, and name it %s", t.Source)
	}
	for i, f := range j.included {
		if len(starts) == 1 && f.name == starts[0].name {
			j.included[i].driver, j.driver = true, f
		}
	}
	return nil
}

func isNamedDriver(f file) bool {
	return slices.Contains([]string{"driver", "grader", "stub"}, strings.ToLower(f.stem()))
}

// isKept reports whether no included file takes the place of one of the author's.
func (j *joint) isKept(f file) bool { return !isTaken(j.included, f.name) }

func isTaken(files []file, name string) bool {
	return slices.ContainsFunc(files, func(f file) bool { return clash(f.name, name) })
}

// serves reports whether a source defines something that the included code asks for.
func (j *joint) serves(f file) bool {
	return slices.ContainsFunc(f.outline.Defines(), func(name string) bool { return j.asked[name] })
}

// unmet returns the need that the author's work is to fill. There is none if one of
// their files has the name already.
func (j *joint) unmet(work file) (need, bool) {
	isServed := func(n need) bool {
		return slices.ContainsFunc(work.outline.Defines(), func(name string) bool {
			return slices.Contains(n.uses, name) || slices.Contains(n.uses, "*") && !n.library && j.asked[name]
		})
	}
	needs := narrow(j.needs, func(n need) bool { return !n.library }, isServed, j.isMet)
	if len(needs) == 0 || j.isMet(needs[0]) {
		return need{}, false
	}
	n := needs[len(needs)-1] // one's own modules are named after the system's
	return n, !n.library || isServed(n) || IsHeader(work.name)
}

func (j *joint) isMet(n need) bool { return slices.ContainsFunc(j.own, n.isMetBy) }

// nameWork gives the source with the author's work the name that the driver wants.
func (j *joint) nameWork() error {
	sources := where(j.own, hasOutline)
	isChosen := func(f file) bool { return j.code.isEntry(f) && j.serves(f) }
	works := narrow(sources, j.serves, j.isKept, isChosen, func(f file) bool { return !hasMain(f) }, j.code.isEntry)
	work := works[0]
	n, isWanted := j.unmet(work)
	name := n.file
	switch {
	case isWanted && len(works) > 1:
		return refuse("%s could each be the answer; name that one %s", listed(namesOf(works)), name)
	case isWanted:
	case slices.ContainsFunc(j.needs, j.isMet) && (j.isKept(work) || !j.serves(work)): // the names are right
		return nil
	case !j.isKept(work), len(sources) == 1 && j.Toolchain.Together: // Go passes over a file like a_386.go
		name = j.freeName(path.Dir(work.name))
	default:
		return nil
	}
	for i, f := range j.own {
		// What lies beside the work moves with it.
		below, isBeside := strings.CutPrefix(f.name, strings.TrimSuffix(work.name, path.Base(work.name)))
		if f.name == work.name {
			j.rename(&j.own[i], name)
		} else if moved := path.Join(path.Dir(name), below); isBeside && j.isKept(f) && !isTaken(j.own, moved) {
			j.own[i].name = moved
		}
	}
	return nil
}

// freeName returns the same name for every author, if it can, so that copies share a build.
func (j *joint) freeName(folder string) string {
	taken := namesOf(slices.Concat(j.own, j.included))
	for stem := "submission"; ; stem += "0" {
		if name := path.Join(folder, stem+path.Ext(j.Toolchain.Source)); !slices.Contains(taken, name) {
			return name
		}
	}
}

// isOnlyTest reports whether a source is the author's own stand-in for the driver.
func (j *joint) isOnlyTest(f file) bool {
	if !j.Toolchain.Together || !hasOutline(f) || !hasMain(f) || j.serves(f) {
		return false
	}
	others := where(j.own, func(other file) bool { return hasOutline(other) && other.name != f.name })
	isPasted := slices.ContainsFunc(j.needs, func(n need) bool { return n.isMetBy(f) })
	hasWork := slices.ContainsFunc(others, j.serves) || len(others) == 0 && slices.ContainsFunc(j.needs, j.isMet)
	return hasWork && !isPasted && !slices.ContainsFunc(others, func(other file) bool {
		return slices.ContainsFunc(f.outline.Defines(), func(name string) bool {
			return name != j.syntax().mainName && !slices.Contains(other.outline.Defines(), name) &&
				slices.Contains(other.outline.Names(), name)
		})
	})
}

// redirectHeaders makes the author's copies of the problem's headers, wherever they
// lie, stand for the problem's.
func (j *joint) redirectHeaders() {
	for i, f := range j.own {
		for _, header := range j.included {
			if IsHeader(f.name) && strings.EqualFold(path.Base(f.name), path.Base(header.name)) {
				up := strings.Repeat("../", strings.Count(f.name, "/"))
				j.own[i].data = fmt.Appendf(nil, "#include \"%s%s\"\n", up, header.name)
			}
		}
	}
}

// edit replaces a pattern in the code of one of the author's sources.
func (j *joint) edit(f *file, pattern *regexp.Regexp, replacement string) {
	var edited []byte
	end := 0
	for _, at := range append(j.syntax().likelyQuotes().FindAllIndex(f.data, -1), []int{len(f.data), len(f.data)}) {
		edited = append(edited, pattern.ReplaceAll(f.data[end:at[0]], []byte(replacement))...)
		edited = append(edited, f.data[at[0]:at[1]]...)
		end = at[1]
	}
	f.data, f.outline = edited, Scan(j.Toolchain.Language, edited)
}

// sources yields the author's sources, to be edited.
func (j *joint) sources(yield func(int, *file) bool) {
	for i := range j.own {
		if hasOutline(j.own[i]) && !yield(i, &j.own[i]) {
			return
		}
	}
}

var takesOverMain = memo.Regexp(`(?i)(\.|::|#\s*define\s+)main\b`)

// suit gives the author's main functions other names, unless the driver sees to them.
func (plain) suit(j *joint) error {
	name := j.syntax().mainName
	if name == "" || takesOverMain().MatchString(j.driver.outline.code) {
		return nil
	}
	for i, f := range j.sources {
		if hasMain(*f) {
			j.edit(f, regexp.MustCompile(`\b`+name+`(\s*\()`), fmt.Sprintf("own_main%d${1}", i+1))
		}
	}
	return nil
}

// renameStartingClass lets the author's test be in a class that is named like the driver's.
func (j *joint) renameStartingClass() {
	for _, class := range []string{j.driver.stem(), "Main", "Program"} {
		defines := func(f file) bool { return hasOutline(f) && slices.Contains(f.outline.Defines(), class) }
		if !defines(j.driver) || !slices.ContainsFunc(j.own, defines) {
			continue
		}
		for _, f := range j.sources {
			j.edit(f, regexp.MustCompile(`\b`+class+`\b`), "Own"+class)
		}
	}
}

func doesNotDefine(name string) string {
	return fmt.Sprintf("the submission does not define %s: check the name, parameters and result", text.Safe(name))
}

// undefined matches a name that a linker lacks, or else a file and the name that GCC,
// Go, Kotlin, C# or javac lacks there.
var undefined = memo.Regexp("(?m)undefined reference to [`‘'](.+)['’]$|" +
	`^([^\s:(]+)[:(][\d:,)]+ (?:error: [‘'](\w+)['’] (?:was not|has not been) declared|undefined: (\S+)|` +
	"error: unresolved reference:? '?(\\w+)|error CS0103: The name `(\\w+)|" +
	`error: cannot find symbol\n.*\n.*\n +symbol: +\w+ (.+))`)

// missingFunction returns the likely cause of a failed build with a driver, as a line, or "".
func (s *Source) missingFunction(failure string) string {
	if name := s.missingName(failure); name != "" {
		return doesNotDefine(name) + "\n"
	}
	return ""
}

// missingName returns what a failed build with a driver lacks outside the author's files, or "".
func (s *Source) missingName(failure string) string {
	match := undefined().FindStringSubmatch(failure)
	if !s.driven || match == nil || s.written[match[2]] != nil {
		return ""
	}
	// An error before it may be why the name is not known.
	if places := errorPlaces(failure); len(places) > 0 && !strings.HasPrefix(match[0], places[0]) {
		return ""
	}
	return cmp.Or(match[1], strings.Join(match[3:], ""))
}
