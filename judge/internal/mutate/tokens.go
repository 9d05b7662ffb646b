package mutate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
)

// This file makes mutants of C, C++ and Python from their tokens. It knows no types,
// and leaves it to the compiler to reject what makes no sense.

// Most has, by language ID, how many mutants [Tokens] makes at most. C++ is slow to build.
var Most = map[string]int{"c": 200, "cpp": 60, "python": 200, "pypy": 200}

// mistakenTokens lists what an operator between two operands, or a word, may be mistaken for.
var mistakenTokens = map[string][]string{
	"<": {"<="}, "<=": {"<"}, ">": {">="}, ">=": {">"}, "==": {"!="}, "!=": {"=="}, "&&": {"||"}, "||": {"&&"},
	"+": {"-"}, "-": {"+"}, "*": {"+"}, "/": {"*"}, "//": {"*"}, "%": {"*"}, "**": {"*"},
	"^": {"|", "&"}, "|": {"^", "&"}, "&": {"|"}, "<<": {">>"}, ">>": {"<<"}, "++": {"--"}, "--": {"++"},
	"+=": {"-=", "="}, "-=": {"+="}, "*=": {"="}, "/=": {"*="}, "//=": {"*="}, "%=": {"*="},
	"^=": {"|=", "+=", "="}, "|=": {"^=", "="}, "&=": {"|=", "="}, "<<=": {">>="}, ">>=": {"<<="},
	"and": {"or"}, "or": {"and"}, "min": {"max"}, "max": {"min"}, "continue": {"break"},
	"true": {"false"}, "false": {"true"}, "True": {"False"}, "False": {"True"},
	"lower_bound": {"upper_bound"}, "upper_bound": {"lower_bound"},
	"bisect_left": {"bisect_right"}, "bisect_right": {"bisect_left"},
}

// narrowTypes has, for the wide types of C and C++, the one that a contestant may take instead.
var narrowTypes = map[string]string{
	"long long int": "int", "long long": "int", "long int": "int", "long": "int",
	"int64_t": "int32_t", "uint64_t": "uint32_t", "__int128": "long long", "long double": "float", "double": "float",
}

// A change replaces some bytes of the source.
type change struct {
	from, to int
	text     string
}

// A mistake is the changes that make one mutant, in order.
type mistake struct {
	description string
	changes     []change
}

type tokenMutator struct {
	source   string
	python   bool
	tokens   []lang.Token
	plumbing []bool // by token
	mistakes []mistake
}

// Tokens returns the mutants of a one-file program in a language that [Most] lists, in
// the order of their lines. Where there would be too many, they are spread evenly.
func Tokens(language *config.Language, source string) []Mutant {
	m := &tokenMutator{source: source, python: language.Kind == config.PythonKind}
	m.join(lang.Tokens(language, source, len(source)))
	m.findPlumbing()
	for i := range m.tokens {
		if !m.plumbing[i] {
			m.changeToken(i)
			m.changeNumber(i)
			m.changeCall(i)
		}
	}
	chosen := m.narrowEverywhere()
	count := min(len(m.mistakes), Most[language.ID]-len(chosen))
	for i := range count {
		chosen = append(chosen, m.mistakes[i*len(m.mistakes)/count])
	}
	var mutants []Mutant
	seen := map[string]bool{source: true}
	for _, mistake := range chosen {
		var mutated []byte
		done := 0
		for _, c := range mistake.changes {
			mutated, done = append(append(mutated, source[done:c.from]...), c.text...), c.to
		}
		mutated = append(mutated, source[done:]...)
		if !seen[string(mutated)] {
			seen[string(mutated)] = true
			mutants = append(mutants, mutantOf(mistake.description, []byte(source), mutated))
		}
	}
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return cmp.Compare(a.Line, b.Line) })
	return mutants
}

// join makes one token of the marks of an operator, the parts of a number and the words of a type.
func (m *tokenMutator) join(tokens []lang.Token) {
	for _, t := range tokens {
		if n := len(m.tokens) - 1; n >= 0 {
			last := &m.tokens[n]
			whole := m.source[last.From:t.To]
			isOperator := mistakenTokens[whole] != nil && (!m.python || whole != "++" && whole != "--")
			isFraction := last.To == t.From && (isNumber(last.Text) && (t.Text == "." || isNumber(t.Text)) ||
				last.Text == "." && isNumber(t.Text))
			if isOperator || isFraction || whole == "->" || whole == "::" || narrowTypes[whole] != "" {
				last.Text, last.To = whole, t.To
				continue
			}
		}
		m.tokens = append(m.tokens, t)
	}
}

func isNumber(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// at returns the text of a token, or "" if there is none.
func (m *tokenMutator) at(i int) string {
	if i < 0 || i >= len(m.tokens) {
		return ""
	}
	return m.tokens[i].Text
}

// gap returns what lies before a token: white space, comments, braces and semicolons.
func (m *tokenMutator) gap(i int) string {
	if i == 0 || i >= len(m.tokens) {
		return ";\n"
	}
	return m.source[m.tokens[i-1].To:m.tokens[i].From]
}

// closing returns the bracket that matches the one at i, or i if none is near.
func (m *tokenMutator) closing(i int) int {
	const longest = 500
	for j, depth := i, 0; j < min(len(m.tokens), i+longest); j++ {
		switch m.at(j) {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth <= 0 {
			return j
		}
	}
	return i
}

func (m *tokenMutator) followsOperand(i int) bool {
	before := m.at(i - 1)
	return i > 0 && !strings.ContainsAny(m.gap(i), ";{}") &&
		(m.tokens[i-1].IsName || isNumber(before) || slices.Contains([]string{")", "]", "++", "--"}, before))
}

func (m *tokenMutator) swap(i int, description, text string) {
	m.mistakes = append(m.mistakes, mistake{description, []change{{m.tokens[i].From, m.tokens[i].To, text}}})
}

// wrap puts texts before one token and before a later one.
func (m *tokenMutator) wrap(description string, first int, opening string, next int, closing string) {
	from, to := m.tokens[first].From, m.tokens[next].From
	m.mistakes = append(m.mistakes, mistake{description, []change{{from, from, opening}, {to, to, closing}}})
}

func (m *tokenMutator) changeToken(i int) {
	text := m.at(i)
	needsOperand := !strings.ContainsAny(text, "abcdefghijklmnopqrstuvwxyz") && text != "++" && text != "--"
	switch {
	case text == "!" || text == "not" && m.at(i-1) != "is" || text == "-" && !m.followsOperand(i):
		m.swap(i, text+" dropped", "")
	case narrowTypes[text] != "" && !m.python:
		m.swap(i, text+" as "+narrowTypes[text], narrowTypes[text])
	case !needsOperand || m.followsOperand(i):
		for _, other := range mistakenTokens[text] {
			m.swap(i, text+" as "+other, other)
		}
	}
}

func (m *tokenMutator) changeNumber(i int) {
	text := m.at(i)
	digits := strings.TrimRight(text, "uUlL")
	value, err := strconv.ParseInt(digits, 0, 63)
	suffix := text[len(digits):]
	if whole, floatErr := strconv.ParseFloat(text, 64); err != nil && floatErr == nil && whole < 1<<53 {
		value, suffix, err = int64(whole), ".0", nil
	}
	if err != nil || !isNumber(text) {
		return
	}
	for _, other := range []int64{value + 1, value - 1} {
		changed := strconv.FormatInt(other, 10) + suffix
		if other < 0 {
			m.swap(i, text+" as "+changed, "("+changed+")")
		} else {
			m.swap(i, text+" as "+changed, changed)
		}
	}
	if value == 1 && strings.ContainsAny(suffix, "lL") {
		m.swap(i, text+" as 1", "1")
	}
}

// changeCall forces conditions, and moves the ends of Python's ranges.
func (m *tokenMutator) changeCall(i int) {
	switch text := m.at(i); {
	case m.python && (text == "if" || text == "elif") && strings.Contains(m.gap(i), "\n"):
		end := i + 1
		for ; end < len(m.tokens) && m.at(end) != ":" && !strings.Contains(m.gap(end), "\n"); end++ {
			end = m.closing(end)
		}
		if m.at(end) == ":" {
			m.wrap("condition never holds", i+1, "False and (", end, ")")
			m.wrap("condition always holds", i+1, "True or (", end, ")")
		}
	case m.at(i+1) != "(" || text != "if" && text != "range" || m.closing(i+1) == i+1:
	case !m.python && text == "if":
		m.wrap("condition never holds", i+2, "0 && (", m.closing(i+1), ")")
		m.wrap("condition always holds", i+2, "1 || (", m.closing(i+1), ")")
	case m.python && text == "range" && m.closing(i+1)+1 < len(m.tokens):
		end := m.tokens[m.closing(i+1)].To
		m.mistakes = append(m.mistakes, mistake{"loop misses its last turn", []change{{end, end, "[:-1]"}}})
	}
}

// narrowEverywhere returns the mistake of using no wide integer at all, which a change in
// one place seldom builds to.
func (m *tokenMutator) narrowEverywhere() []mistake {
	formats := strings.NewReplacer("%lld", "%d", "%llu", "%u", "%ld", "%d")
	var changes []change
	for _, t := range m.tokens {
		text := m.source[t.From:t.To]
		switch narrow := narrowTypes[text]; {
		case strings.Contains(narrow, "int"):
			text = narrow
		case isNumber(text):
			text = strings.TrimRight(text, "lL")
		default:
			text = formats.Replace(text)
		}
		if text != m.source[t.From:t.To] {
			changes = append(changes, change{t.From, t.To, text})
		}
	}
	if m.python || changes == nil {
		return nil
	}
	return []mistake{{"64-bit integers as 32-bit everywhere", changes}}
}
