package mutate

import (
	"slices"
	"strings"
)

// plumbingCalls read, or set up streams, buffers and the stack.
var plumbingCalls = strings.Fields(`scanf fscanf fread fgets getline setvbuf freopen fopen sync_with_stdio tie
	reserve malloc calloc exit assert setrecursionlimit stack_size open`)

// findPlumbing marks the tokens whose mutants say nothing about the tests: imports,
// reading, the operators of streams, sizes of tables, and the brackets of templates.
func (m *tokenMutator) findPlumbing() {
	m.plumbing = make([]bool, len(m.tokens))
	mark := func(first, last int) {
		for i := first; i <= last; i++ {
			m.plumbing[i] = true
		}
	}
	markLine := func(i int) {
		for m.plumbing[i] = true; !strings.Contains(m.gap(i+1), "\n"); i++ {
			m.plumbing[i+1] = true
		}
	}
	var inStream, inMain bool
	for i, t := range m.tokens {
		inStream = inStream && !strings.Contains(m.gap(i), ";") ||
			slices.Contains([]string{"cin", "cout", "cerr"}, t.Text)
		inMain = inMain || t.Text == "main"
		switch {
		case m.plumbing[i]:
		case t.Text == "#" && m.at(i+1) != "define", t.Text == "__name__",
			m.python && (t.Text == "import" || t.Text == "from"):
			markLine(i)
		case m.at(i+1) == "(" && slices.Contains(plumbingCalls, t.Text):
			mark(i, m.closing(i+1))
		case m.python:
		case inStream && (t.Text == "<<" || t.Text == ">>"):
			mark(i, i)
		case inMain && t.Text == "return" && isNumber(m.at(i+1)) && strings.Contains(m.gap(i+2), ";"):
			mark(i, i+1)
		case t.Text == "[" && m.declares(i-1):
			for at := i; m.at(at) == "["; at = m.closing(at) + 1 {
				mark(at, m.closing(at))
			}
		case t.Text == "for" && m.at(i+1) == "(":
			// Counting the wrong way fails on any input.
			for end, back := m.closing(i+1), 1; back <= 2; back++ {
				if step := m.at(end - back); step == "++" || step == "--" {
					mark(end-back, end-back)
				}
			}
		case t.Text == "<":
			mark(i, m.templateEnd(i))
		}
	}
}

// declares reports whether the name at i follows a type.
func (m *tokenMutator) declares(i int) bool {
	return i > 0 && !strings.ContainsAny(m.gap(i), ";{}") && (m.tokens[i-1].IsName || narrowTypes[m.at(i-1)] != "" ||
		slices.Contains([]string{"int", "char", "bool", "short", "float", "unsigned"}, m.at(i-1)) ||
		m.plumbing[i-1] && strings.HasPrefix(m.at(i-1), ">"))
}

// templateEnd returns the token that closes the < at i, or one before i if that is a comparison.
func (m *tokenMutator) templateEnd(i int) int {
	const longest = 50
	for j, depth := i, 0; j < min(len(m.tokens), i+longest) && !strings.ContainsAny(m.gap(j), ";{}"); j++ {
		switch text := m.at(j); {
		case text == "<":
			depth++
		case text == ">" || text == ">>":
			if depth -= len(text); depth <= 0 {
				return j
			}
		case strings.ContainsAny(text, "&|?=+-[)") || text == "and" || text == "or":
			return i - 1
		}
	}
	return i - 1
}
