package intake

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file reads file names: which problem, which person, which version.

// A word is a run of letters or of digits. A capital starts one, as in BashGame.
type word struct {
	text       string // in lower case, and a number without leading zeros
	start, end int
	number     bool
}

func wordsOf(name string) (words []word) {
	const other, digit, upper, lower, han = 0, 1, 2, 3, 4
	before := other
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		class := other
		switch {
		case unicode.IsDigit(r):
			class = digit
		case unicode.IsUpper(r):
			class = upper
		case unicode.Is(unicode.Han, r):
			class = han
		case unicode.IsMark(r):
			class = before
		case unicode.IsLetter(r) || r == utf8.RuneError:
			class = lower
		}
		if class != other && class != before && (before != upper || class != lower) {
			words = append(words, word{start: i, number: class == digit})
		}
		i, before = i+size, class
		if class != other {
			words[len(words)-1].end = i
		}
	}
	for i, w := range words {
		if words[i].text = strings.ToLower(norm.NFKC.String(name[w.start:w.end])); w.number {
			words[i].text = strings.TrimLeft(words[i].text[:len(words[i].text)-1], "0") +
				words[i].text[len(words[i].text)-1:]
		}
	}
	return words
}

// joined runs words together, but keeps 1-2 apart from 12.
func joined(words []word) string {
	var b strings.Builder
	for i, w := range words {
		if i > 0 && w.number && words[i-1].number {
			b.WriteByte('.')
		}
		b.WriteString(w.text)
	}
	return b.String()
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

const (
	// Words that announce a problem's number.
	problemList = " p q t problem prob task question ex exercise 题 第 题目 "
	// Words that mark a file as a test, or as what makes or runs tests.
	toolingList = " test tests tester testing gen generator stress checker bench setup "
	// Words that set a file apart from the finished work.
	asideList = toolingList + " brute bruteforce check old bak backup draft tmp temp scratch 旧 备份 "
)

var (
	problemWords, toolingWords, asideWords = set(problemList), set(toolingList), set(asideList)
	// Words that are nobody's name, and say nothing of the problem.
	plainWords = set(problemList + asideList + `main solution solutions solve solver sol soln answer program prog code source src app
		hw homework assignment lab project proj week part submission submit my final new fixed v ver version copy untitled index game
		util utils helper helpers lib include common init doc docs report readme makefile build bin out c cpp py python java go rust
		data assets resources
		作业 实验 代码 源 源代码 答案 报告 实验报告 副本 最终版 未命名`)
)

// A catalogue knows the problems by their names.
type catalogue struct {
	ids     []string
	byName  map[string][]string // by joined words
	longest int                 // the most words that one name may be written in
	// longer has, for a name like nim, the other words of names like misere-nim.
	longer  map[string][]extension
	matches map[string]match
	outputs map[string]*outputIndex // of the output-only problems, by ID
}

type extension struct{ word, id string }

func newCatalogue(problems []Problem) (*catalogue, error) {
	c := &catalogue{byName: map[string][]string{}, longer: map[string][]extension{}, matches: map[string]match{}}
	c.outputs = newOutputIndexes(problems)
	for _, p := range problems {
		key := joined(wordsOf(p.ID))
		c.ids, c.byName[key] = append(c.ids, p.ID), append(c.byName[key], p.ID)
	}
	for _, p := range problems {
		for _, alias := range p.Aliases {
			key := joined(wordsOf(alias))
			if i := slices.IndexFunc(c.byName[key], func(id string) bool { return id != p.ID }); i >= 0 {
				return nil, fmt.Errorf("the problems %s and %s are both called %q, "+
					"so a file of that name could be for either: "+
					"change the aliases of one", c.byName[key][i], p.ID, alias)
			}
			c.byName[key] = []string{p.ID}
		}
	}
	delete(c.byName, "")
	for _, p := range problems {
		for _, name := range append([]string{p.ID}, p.Aliases...) {
			words := wordsOf(name)
			c.longest = max(c.longest, len(words)+2)
			for _, part := range c.spans(words) {
				key := joined(words[part.from:part.to])
				for _, w := range slices.Concat(words[:part.from], words[part.to:]) {
					if !slices.Contains(c.byName[key], p.ID) {
						c.longer[key] = append(c.longer[key], extension{w.text, p.ID})
					}
				}
			}
		}
	}
	return c, nil
}

type span struct{ from, to int }

// spans returns every run of words that is a problem's name.
func (c *catalogue) spans(words []word) (found []span) {
	for from := range words {
		for to := min(len(words), from+c.longest); to > from; to-- {
			if c.byName[joined(words[from:to])] != nil {
				found = append(found, span{from, to})
			}
		}
	}
	return found
}

// How well a name fits a problem, from worst to best.
type fit int

const (
	anyName   fit = iota // it says nothing of the problem
	plainName            // main or solution
	mentioned            // the problem's name among other words
	named                // the problem's name, with words like hw1 or final at most
)

// A match is the problems that a name fits. More than one is a doubt.
type match struct {
	ids        []string
	fit        fit
	weak       bool // by a letter or a number, which may mean something else
	start, end int  // where the problem's name is
}

// exact returns the problem that a whole name stands for, or "".
func (c *catalogue) exact(name string) string {
	ids := c.byName[joined(wordsOf(name))]
	if len(ids) == 1 {
		return ids[0]
	} else if (len(ids) > 1 || len(wordsOf(name)) == 0) && slices.Contains(c.ids, name) {
		return name
	}
	return ""
}

func (c *catalogue) match(name string) match {
	m, known := c.matches[name]
	if !known {
		m = c.find(name)
		c.matches[name] = m
	}
	return m
}

func isWeak(words []word) bool {
	key := joined(words)
	return len(key) == 1 || len(words) == 1 && words[0].number
}

func (c *catalogue) find(name string) (m match) {
	// nim (1) is a copy of nim, even if there is a problem nim1.
	whole := name
	if c.exact(name) != name {
		whole = name[:len(name)-len(copyMark().FindString(name))]
	}
	if id := c.exact(whole); id != "" {
		return match{ids: []string{id}, fit: named, weak: isWeak(wordsOf(whole)), end: len(whole)}
	}
	words := wordsOf(whole)
	reached := 0
	for _, at := range c.spans(words) {
		own, rest := words[at.from:at.to], slices.Concat(words[:at.from], words[at.to:])
		if at.to <= reached || isWeak(own) && !standsOut(whole, words, at) {
			continue // it is inside a longer name, or there by chance
		}
		reached = at.to
		m.ids = append(m.ids, c.byName[joined(own)]...)
		m.fit, m.weak, m.start, m.end = mentioned, isWeak(own), own[0].start, own[len(own)-1].end
		if arePlain(rest) {
			m.fit = named
		}
		// nim_misere and misre-nim are not plainly nim.
		for _, longer := range c.longer[joined(own)] {
			if slices.ContainsFunc(rest, func(w word) bool { return resembles(w, longer.word) }) {
				m.ids = append(m.ids, longer.id)
			}
		}
	}
	slices.SortFunc(m.ids, text.NaturalCompare)
	m.ids = slices.Compact(m.ids)
	if m.ids == nil && arePlain(words) {
		m.fit = plainName
	}
	return m
}

func resembles(w word, other string) bool {
	return w.text == other && !w.number ||
		len(w.text) > 2 && !w.number && !plainWords[w.text] && text.Closest(w.text, []string{other}) != ""
}

// standsOut reports whether a letter or number among other words means a problem:
// it does in p1, 1-2 (a second upload), hw1_A and ann_B, but not in Main-1 or a_star.
func standsOut(name string, words []word, at span) bool {
	w, rest := words[at.from], slices.Concat(words[:at.from], words[at.to:])
	switch {
	case at.from > 0 && problemWords[words[at.from-1].text]:
		return true
	case w.number:
		return at.from == 0 && len(words) == 2 && words[1].number && name[w.end:words[1].start] == "-"
	case at.to < len(words) && words[at.to].number && words[at.to].start == w.end:
		return false // a2, v2
	case arePlain(rest):
		return !plainWords[w.text] || at.from == 0 || unicode.IsUpper(rune(name[w.start])) // not main_c
	}
	return unicode.IsUpper(rune(name[w.start])) && at.to == len(words) &&
		strings.ContainsAny(name[w.start-1:w.start], "_-")
}

func arePlain(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		return !plainWords[w.text] && !(w.number && len(w.text) < 4)
	})
}

// personIn returns what is left of a name without its problem, or "" if that is
// nobody's name.
func (c *catalogue) personIn(name string) string {
	m := c.match(name)
	words := wordsOf(name)
	switch {
	case c.holdsOutputs(name):
		return ""
	case m.ids == nil && len(words) == 1 && words[0].number:
		return name
	case m.fit == named || m.fit == plainName:
		return ""
	case len(m.ids) != 1:
		return name
	}
	const gaps = " _-.+"
	before, after := strings.TrimRight(name[:m.start], gaps), name[m.end:]
	if before == "" {
		after = strings.TrimLeft(after, gaps)
	}
	return before + after
}

// withoutName drops the words of a file's name that start or end a person's, which
// may be run together, and reports whether they make up all of it.
func withoutName(name, person string) (rest string, whole bool) {
	const shortestHalf = 3
	left, from, dropped, short := joined(wordsOf(person)), 0, 0, false
	for _, w := range wordsOf(name) {
		shorter, ok := strings.CutPrefix(left, w.text)
		if !ok {
			shorter, ok = strings.CutSuffix(left, w.text)
		}
		if ok {
			left, rest, from = shorter, rest+name[from:w.start]+"_", w.end
			dropped, short = dropped+1, short || len(w.text) < shortestHalf
		}
	}
	if dropped == 0 || short && left != "" {
		return name, false
	}
	return rest + name[from:], left == ""
}

// hasWord reports whether a name has one of the words, outside its problem's name.
func (c *catalogue) hasWord(name string, words map[string]bool) bool {
	m := c.match(name)
	return slices.ContainsFunc(wordsOf(name), func(w word) bool {
		return words[w.text] && (w.start < m.start || w.start >= m.end)
	})
}

func (c *catalogue) isAside(name string) bool { return c.hasWord(name, asideWords) }

// isTooling passes over test.py and Test1/, which is what beginners call any program.
func (c *catalogue) isTooling(name string, folder bool) bool {
	return c.hasWord(name, toolingWords) && (!bareTest().MatchString(name) || folder && strings.EqualFold(name, "test"))
}

var (
	bareTest = memo.Regexp(`(?i)^test[\W\d_]*$`)
	// What browsers and file managers add to a second file of one name.
	copyMark   = memo.Regexp(`(?i)(?: ?[(（]\d{1,3}[)）]|(?: -)? (?:copy|副本)(?: \d{1,3})?)+$`)
	numberMark = memo.Regexp(` ?[(（](\d{1,3})[)）]$`)
	// What a file manager calls a spare.
	spareMark = memo.Regexp(`(?i) (?:copy|副本)(?: \d{1,3}| ?[(（]\d{1,3}[)）])?$`)
	// What Canvas adds.
	uploadMark = memo.Regexp(`-\d{1,2}$`)
)

// copyNumber is 2 for "nim (2).py", and 0 for a name without one.
func (n *node) copyNumber() (number int) {
	if mark := numberMark().FindStringSubmatch(n.stem()); mark != nil {
		number, _ = strconv.Atoi(mark[1])
	}
	return number
}

func (n *node) isSpare() bool { return spareMark().MatchString(n.stem()) }
