package lang

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	javaNoise  = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	javaTokens = regexp.MustCompile(`[\pL\pN_$]+|[{}();]`)
)

// publicClass returns the public top-level type, which javac wants the file to
// be named after, or "".
func publicClass(source []byte) string {
	const longestName = 200 // a file name must hold it
	depth, public, previous := 0, false, ""
	for _, token := range javaTokens.FindAllString(javaNoise.ReplaceAllString(string(source), " "), -1) {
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

// entryClass returns the compiled class that has a main method, or "". Of
// several, it prefers the public one, then Main, then the least nested.
func entryClass(dir, public string) (string, error) {
	var found []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		class, ok := strings.CutSuffix(file, ".class")
		if err != nil || !ok {
			return err
		}
		data, err := os.ReadFile(path.Join(dir, file))
		if hasMain(data) {
			found = append(found, class)
		}
		return err
	})
	// The public class may inherit its main, but then the parent's serves too.
	if len(found) == 0 {
		return "", err
	}
	rank := func(class string) int {
		switch path.Base(class) {
		case public:
			return -2
		case "Main":
			return -1
		}
		return strings.Count(class, "$")
	}
	best := slices.MinFunc(found, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return strings.ReplaceAll(best, "/", "."), err
}

// A classReader reads a class file. Past the end it gives zeros.
type classReader struct{ *bytes.Buffer }

func (r classReader) number(size int) int {
	var padded [4]byte
	copy(padded[4-size:], r.Next(size))
	return int(binary.BigEndian.Uint32(padded[:]))
}

// constantSizes gives the size of each kind of constant, by its tag.
var constantSizes = map[int]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

// hasMain reports whether a class file declares a method that the java command
// can start.
func hasMain(class []byte) bool {
	const (
		public, private, static = 0x1, 0x2, 0x8
		utf8Tag                 = 1
		java25                  = 69 // from which main need not be public or static, or take arguments
	)
	r := classReader{bytes.NewBuffer(class)}
	r.Next(6)
	version := r.number(2)
	texts := map[int]string{}
	for i, count := 1, r.number(2); i < count; i++ {
		tag := r.number(1)
		if tag == utf8Tag {
			texts[i] = string(r.Next(r.number(2)))
		}
		if len(r.Next(constantSizes[tag])) == 8 {
			i++ // longs and doubles take two places
		}
	}
	r.Next(6)
	r.Next(2 * r.number(2)) // interfaces
	for range 2 {           // fields, then methods
		for range r.number(2) {
			flags, name, signature := r.number(2), texts[r.number(2)], texts[r.number(2)]
			takesArgs := signature == "([Ljava/lang/String;)V"
			if name == "main" && (takesArgs && flags&(public|static) == public|static ||
				version >= java25 && flags&private == 0 && (takesArgs || signature == "()V")) {
				return true
			}
			for range r.number(2) { // attributes
				r.Next(2)
				r.Next(r.number(4))
			}
		}
	}
	return false
}
