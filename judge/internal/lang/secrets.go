package lang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file takes a problem's included code out of the messages that a contestant is
// shown. It goes by the text of that code, not by any one compiler's layout.

// Secrets are what a contestant may not be shown of a problem's included files.
type Secrets struct {
	lines map[string]bool // as [squeezed] gives them
	// runs has every three tokens that follow each other, and whether they give away more
	// than names and types.
	runs     map[[3]string]bool
	literals map[string]bool // numbers, and strings of one word
	names    map[string]bool // the words outside strings and comments
	quoted   map[string]bool // the longer words of any string or comment
}

// hiddenMark stands where part of a line is left out.
const hiddenMark = "[hidden]"

var (
	codeToken = memo.Regexp(`\d(?:'?\w)*|[\pL\pN_]+|\S`)
	// A contestant needs names and types, as in "no function std::vector<int> f(int)".
	partOfName = memo.Regexp(`^([\pL_].*|[(),<>:*&.\[\]])$`)
	bringsIn   = memo.Regexp(`^\s*(#\s*include|import|from|using|use|mod)\b|\b(require|include!)\(`)

	// A compiler numbers the lines that it quotes.
	gutter = memo.Regexp(`^\s*\d+ [|+~-][ |/]*`)
	// A line of carets only points into the one above.
	pointer     = memo.Regexp(`^[\s|^~+_-]*$`)
	placeInCode = memo.Regexp(`[^\s"'(]+\.\pL+((:\d+)+|\(\d+(,\d+)?\)|", line \d+)`)
	assertion   = memo.Regexp(`(?i)assert`)
	// What follows this is a program's own text, with values filled in.
	raising = memo.Regexp(`(Error|Exception|panic|what\(\)|failed):`)
)

// SecretsOf returns a function that reads [Code.Included] once, or nil if it is empty.
func SecretsOf(included Included) func() (*Secrets, error) {
	if len(included) == 0 {
		return nil
	}
	return sync.OnceValues(func() (*Secrets, error) {
		s := &Secrets{
			lines: map[string]bool{}, runs: map[[3]string]bool{},
			literals: map[string]bool{}, names: map[string]bool{}, quoted: map[string]bool{},
		}
		for _, path := range included.Paths() {
			files, err := include(nil, path)
			if err != nil {
				return nil, err
			}
			for _, f := range files {
				s.add(f.name, text.Decode(f.data))
			}
		}
		return s, nil
	})
}

func (s *Secrets) add(name string, source []byte) {
	quotes := SyntaxOf(&config.Language{Source: name}).likelyQuotes()
	isQuoted := make([]bool, len(source)) // in a string or a comment
	for _, at := range quotes.FindAllIndex(source, -1) {
		for i := at[0]; i < at[1]; i++ {
			isQuoted[i] = true
		}
	}
	end := 0
	for line := range strings.Lines(string(source)) {
		start := end
		end += len(line)
		s.lines[squeezed(line)] = true
		if bringsIn().MatchString(line) && strings.Count(line, ";") < 2 {
			continue // it names the contestant's files
		}
		words, places := tokensOf(line)
		tells := make([]bool, len(words))
		for i, word := range words {
			inQuotes := isQuoted[start+places[i][0]]
			tells[i] = inQuotes || !partOfName().MatchString(word)
			if len(word) > 1 && (isDigit(word[0]) || inQuotes && isBetweenQuotes(words, i)) {
				s.literals[word] = true
			}
			s.names[word] = s.names[word] || !inQuotes
			if inQuotes && len(word) > 3 {
				s.quoted[word] = true
			}
			if i >= 2 {
				run := [3]string(words[i-2:])
				s.runs[run] = s.runs[run] || slices.Contains(tells[i-2:i+1], true)
			}
		}
	}
	delete(s.lines, "")
}

// tokensOf gives words in lower case, and whole numbers as a compiler prints them.
func tokensOf(line string) (words []string, places [][]int) {
	places = codeToken().FindAllStringIndex(line, -1)
	for _, at := range places {
		word := strings.ToLower(line[at[0]:at[1]])
		if match := wholeNumber().FindStringSubmatch(withoutSeparators(word)); match != nil {
			if n, err := strconv.ParseUint(match[1], 0, 64); err == nil {
				word = fmt.Sprint(n)
			}
		}
		words = append(words, word)
	}
	return words, places
}

var withoutSeparators = strings.NewReplacer("'", "", "_", "").Replace

var wholeNumber = memo.Regexp(`^(0x[\da-f]+|0[bo]\d+|\d+)([ulnz]*|[iu](\d+|size))$`)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isBetweenQuotes(words []string, i int) bool {
	return i > 0 && i+1 < len(words) && strings.Contains("\"'`", words[i-1]) && strings.Contains("\"'`", words[i+1])
}

func squeezed(line string) string { return strings.Join(strings.Fields(line), "") }

// A Screen keeps secrets from the author of one program.
type Screen struct {
	*Secrets
	own map[string]bool // the program's lines, as [squeezed] gives them
}

// From returns the screen for a program. If that cannot be read, its lines are hidden too.
func (s *Secrets) From(code Code) *Screen {
	files := []file{{path: code.Path}}
	if userfile.IsFolder(code.Path) {
		files, _ = listFolder(code.Path)
	}
	files, _ = load(withoutLeftovers(files), func(file) bool { return false })
	screen := &Screen{s, map[string]bool{}}
	for _, f := range files {
		for line := range strings.Lines(string(text.Decode(f.data))) {
			screen.own[squeezed(line)] = true
		}
	}
	return screen
}

// Compilers returns a compiler's message without the secrets.
func (s *Screen) Compilers(message string) string {
	var shown strings.Builder
	dropped := false
	for line := range strings.Lines(message) {
		quoted := gutter().ReplaceAllString(line, "")
		switch code := squeezed(quoted); {
		case code != "" && s.own[code]:
			dropped = false
			shown.WriteString(line)
		case quoted != line, s.lines[code], dropped && pointer().MatchString(line):
			dropped = true
		default:
			dropped = false
			shown.WriteString(s.mask(line))
		}
	}
	return shown.String()
}

// mask replaces the pieces of secret code in a line, and leaves its places alone.
func (s *Screen) mask(line string) string {
	words, places := tokensOf(line)
	secret := make([]bool, len(words))
	asserts := assertion().MatchString(line)
	raised := raising().FindStringIndex(line)
	for i, word := range words {
		// A short word is more likely the compiler's own. A driver that calls push may also hold "push".
		isTelling := len(word) > 3 && !s.names[word]
		secret[i] = s.literals[word] && (isDigit(word[0]) || isTelling || isBetweenQuotes(words, i)) ||
			s.quoted[word] && raised != nil && places[i][0] >= raised[1]
		if i >= 2 {
			if tells, found := s.runs[[3]string(words[i-2:])]; tells || found && asserts {
				secret[i-2], secret[i-1], secret[i] = true, true, true
			}
		}
	}
	return withMarks(line, places, secret)
}

// withMarks puts one mark in place of each row of secret tokens.
func withMarks(line string, places [][]int, secret []bool) string {
	var shown strings.Builder
	kept := placeInCode().FindAllStringIndex(line, -1)
	end := 0
	for i, at := range places {
		for len(kept) > 0 && kept[0][1] <= at[0] {
			kept = kept[1:]
		}
		secret[i] = secret[i] && (len(kept) == 0 || at[0] < kept[0][0])
		switch {
		case !secret[i]:
			shown.WriteString(line[end:at[1]])
		case i == 0 || !secret[i-1]:
			shown.WriteString(line[end:at[0]] + hiddenMark)
		}
		end = at[1]
	}
	return shown.String() + line[end:]
}
