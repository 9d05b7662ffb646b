package lang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the class to start, for every language on the JVM.

func init() { rulesByKind[config.JVMKind] = jvmRules{noMain: "the program has no main function"} }

type jvmRules struct {
	plain
	noMain string // the failure of a program that has none
}

// arrange keeps every source, as a class with a main method may serve another.
func (r jvmRules) arrange(s *Source, sources, all []file) ([]file, error) {
	if !s.Toolchain.Together {
		return r.plain.arrange(s, sources, all)
	}
	starts := s.code.starts(sources)
	if len(starts) > 1 && s.code.Entry == "" && hasMain(starts[0]) {
		return nil, refuse("%s each have a main; name the one to start %s", listed(namesOf(starts)), s.Toolchain.Source)
	}
	return startingWith(starts[0], sources), nil
}

// compile also sets the class to start.
func (r jvmRules) compile(ctx context.Context, b *Builder, p *Program, sources string) (string, error) {
	if failure, err := r.plain.compile(ctx, b, p, sources); failure != "" || err != nil {
		return failure, err
	}
	return r.findEntry(p)
}

func (r jvmRules) findEntry(p *Program) (failure string, err error) {
	classes, err := mainClasses(p.dir)
	if err != nil || len(classes) == 0 {
		return r.noMain, err
	}
	const statedInFull, stated, namedAfterFile, namedMain = -4, -3, -2, -1
	entry, start := p.code.Entry, p.units[0]
	rank := func(class string) int {
		switch name := path.Base(class); {
		case class == strings.ReplaceAll(entry, ".", "/"):
			return statedInFull
		case name == entry:
			return stated
		case name == userfile.Stem(start) || strings.EqualFold(name, userfile.Stem(start)+"Kt"):
			return namedAfterFile
		case name == "Main":
			return namedMain
		}
		return strings.Count(class, "$") // how deeply it is nested
	}
	best := slices.MinFunc(classes, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	p.Entry = strings.ReplaceAll(best, "/", ".")
	// The entry may name a file instead. And a lone file is renamed, so its class may be too.
	namesClass := entry != "" && !strings.EqualFold(path.Ext(entry), path.Ext(start))
	if namesClass && len(classes) > 1 && rank(best) > stated {
		return "the entry point " + text.Safe(entry) + " is not a class with a main method", nil
	}
	return "", nil
}

var (
	packageLine      = memo.Regexp(`(?m)^\s*package\s+([\w.]+)`)
	packageStatement = memo.Regexp(`(?m)^\x{feff}?[ \t]*package[ \t]+[\w.]+[ \t]*;?`)
)

// suit also takes the author's sources out of a package that an editor put them all in,
// and that the driver knows nothing of.
func (r jvmRules) suit(j *joint) error {
	j.renameStartingClass()
	var packages []string
	for _, f := range j.sources {
		packages = append(packages, strings.Trim(packageStatement().FindString(f.outline.code), "\ufeff \t;"))
	}
	if len(slices.Compact(packages)) == 1 && packages[0] != "" {
		name := regexp.QuoteMeta(strings.Fields(packages[0])[1])
		names := regexp.MustCompile(`\b(package|import|static)\s+` + name + `\b|\b` + name + `\.\p{Lu}`)
		knows := func(f file) bool { return hasOutline(f) && names.MatchString(f.outline.code) }
		if !slices.ContainsFunc(j.included, knows) {
			for _, f := range j.sources {
				j.edit(f, packageStatement(), "")
			}
		}
	}
	return r.plain.suit(j)
}

// startingClass names the class to start without compiling, by the look of a source.
func startingClass(language *config.Language, name string, source []byte) string {
	code := SyntaxOf(language).codeOf(string(source))
	class := kotlinClass(name)
	if language.Kind == config.JavaKind {
		class = classOfMain(code, userfile.Stem(name))
	}
	if match := packageLine().FindStringSubmatch(code); match != nil {
		return match[1] + "." + class
	}
	return class
}

// mainClasses returns the compiled classes that have a main method, and then
// those that inherit one.
func mainClasses(dir string) ([]string, error) {
	var found []string
	parents := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		class, ok := strings.CutSuffix(file, ".class")
		if err != nil || !ok {
			return err
		}
		data, err := os.ReadFile(path.Join(dir, file))
		parent, hasMain := readClass(data)
		parents[class] = parent
		if hasMain {
			found = append(found, class)
		}
		return err
	})
	for i := 0; i < len(found); i++ {
		for _, class := range slices.Sorted(maps.Keys(parents)) {
			if parents[class] == found[i] && !slices.Contains(found, class) {
				found = append(found, class)
			}
		}
	}
	return found, err
}

// A classReader reads a class file. Past the end it gives zeros.
type classReader struct{ *bytes.Buffer }

func (r classReader) number(size int) int {
	var padded [4]byte
	copy(padded[4-size:], r.Next(size))
	return int(binary.BigEndian.Uint32(padded[:]))
}

// constantSizes gives the size of each other kind of constant, by its tag.
var constantSizes = map[int]int{
	3: 4, 4: 4, 5: 8, 6: 8, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2,
}

// readClass returns the superclass that a class file names, and whether it
// declares a method that the java command can start.
func readClass(class []byte) (parent string, hasMain bool) {
	const (
		public, private, static = 0x1, 0x2, 0x8
		utf8Tag, classTag       = 1, 7
		java25                  = 69 // from which main need not be public or static, or take arguments
	)
	r := classReader{bytes.NewBuffer(class)}
	r.Next(6)
	version := r.number(2)
	texts, classNames := map[int]string{}, map[int]int{}
	for i, count := 1, r.number(2); i < count; i++ {
		tag := r.number(1)
		if tag == utf8Tag {
			texts[i] = string(r.Next(r.number(2)))
		} else if tag == classTag {
			classNames[i] = r.number(2)
		} else if len(r.Next(constantSizes[tag])) == 8 {
			i++ // longs and doubles take two places
		}
	}
	r.Next(4)
	parent = texts[classNames[r.number(2)]]
	r.Next(2 * r.number(2)) // interfaces
	for range 2 {           // fields, then methods
		for range r.number(2) {
			flags, name, signature := r.number(2), texts[r.number(2)], texts[r.number(2)]
			takesArgs := signature == "([Ljava/lang/String;)V"
			if name == "main" && (takesArgs && flags&(public|static) == public|static ||
				version >= java25 && flags&private == 0 && (takesArgs || signature == "()V")) {
				return parent, true
			}
			for range r.number(2) { // attributes
				r.Next(2)
				r.Next(r.number(4))
			}
		}
	}
	return parent, false
}
