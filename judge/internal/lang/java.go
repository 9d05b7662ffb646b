package lang

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

var (
	javaEscape = memo.Regexp(`\\\\|\\u+[0-9A-Fa-f]{4}`)
	javaNoise  = memo.Regexp(`(?s)//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	javaTokens = memo.Regexp(`[\pL\pN\pM\p{Sc}\p{Pc}]+|[{}();]`)
)

// publicClass returns the public top-level type, which javac wants the file to
// be named after, or "".
func publicClass(source []byte) string {
	const longestName = 200 // a file name must hold it
	// Unicode escapes are read before anything else, in comments and names too.
	code := javaEscape().ReplaceAllStringFunc(string(source), func(escape string) string {
		if unit, err := strconv.ParseUint(strings.TrimLeft(escape, `\u`), 16, 16); err == nil {
			return string(rune(unit))
		}
		return escape
	})
	depth, public, previous := 0, false, ""
	for _, token := range javaTokens().FindAllString(javaNoise().ReplaceAllString(code, " "), -1) {
		switch {
		case token == "{":
			depth, public = depth+1, public && depth > 0
		case token == "(":
			depth++
		case token == "}", token == ")":
			depth--
		case depth != 0:
		case token == "public" || token == ";":
			public = token == "public"
		case public && slices.Contains([]string{"class", "interface", "enum", "record"}, previous) && len(token) <= longestName:
			return token
		}
		previous = token
	}
	return ""
}

// findEntry sets the class to start, or else the failure.
func (p *Program) findEntry() error {
	classes, err := mainClasses(p.dir)
	if len(classes) == 0 {
		p.Failure = "no class has the entry point public static void main(String[] args)"
		if p.Toolchain.Kind != config.JavaKind {
			p.Failure = "the program has no main function"
		}
		return err
	}
	// Kotlin names a class after the file, as in MainKt.
	main := file{name: p.units[0]}
	rank := func(class string) int {
		switch name := path.Base(class); {
		case class == strings.ReplaceAll(p.entry, ".", "/"):
			return -4
		case name == p.entry:
			return -3
		case name == main.stem() || strings.EqualFold(name, main.stem()+"Kt"):
			return -2
		case name == "Main":
			return -1
		}
		return strings.Count(class, "$")
	}
	best := slices.MinFunc(classes, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	p.Entry = strings.ReplaceAll(best, "/", ".")
	// A lone file is renamed, and its class may be too.
	if len(classes) > 1 && p.entry != "" && rank(best) > -3 && !strings.EqualFold(path.Ext(p.entry), main.extension()) {
		p.Failure = "the entry point " + text.Safe(p.entry) + " is not a class with a main method"
	}
	return err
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
		if parents[class] = parent; hasMain {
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
var constantSizes = map[int]int{3: 4, 4: 4, 5: 8, 6: 8, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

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
