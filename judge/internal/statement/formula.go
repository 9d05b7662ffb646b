package statement

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/wyatt915/treeblood"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

// This file turns TeX into MathML. TreeBlood escapes nothing, passes over some mistakes
// and lacks some common commands, so both what it is given and what it returns are rewritten.

const longestFormula = 4000

func (d *Document) typesetFormulas() (faults []error) {
	for _, n := range d.formulas {
		if n.made != "" || len(faults) == mostFaults {
			continue
		}
		var err error
		if n.made, err = mathML(n.text, n.kind == displayed); err != nil {
			faults = append(faults, fault.At(d.placeOf(n.from), "the formula $%.60s$ %w",
				strings.Join(strings.Fields(n.text), " "), err))
		}
	}
	return faults
}

func mathML(tex string, isDisplayed bool) (string, error) {
	if len(tex) > longestFormula {
		return "", fmt.Errorf("is over %d bytes: split it", longestFormula)
	}
	if match := loneScript().FindString(tex); match != "" {
		return "", fmt.Errorf("has a %c with nothing to raise or lower: put that in braces after it", match[1])
	}
	if match := longScript().FindStringSubmatch(tex); match != nil {
		return "", fmt.Errorf("has %s%s, of which TeX raises or lowers only the first digit: write %[1]s{%[2]s}",
			match[1], match[2])
	}
	var r rewriting
	simple := texToken().ReplaceAllStringFunc(shortFraction().ReplaceAllString(tex, "$1{$2}"), r.token)
	if len(r.open) > 0 {
		r.failf(`lacks a %s: add it`, r.open[len(r.open)-1])
	}
	if r.err != nil {
		return "", r.err
	}
	raw, err := typeset(simple, isDisplayed)
	if match := markedError().FindStringSubmatch(raw); match != nil {
		return "", fmt.Errorf(`does not parse at \%s: check its arguments`, match[1])
	} else if err != nil {
		return "", errors.New("does not parse: check its braces and arguments")
	}
	raw, _, _ = strings.Cut(raw, "<annotation")
	_, raw, _ = strings.Cut(raw, "<semantics>")
	clean := markup().ReplaceAllStringFunc(raw, r.clean)
	if isDisplayed {
		return `<math display="block">` + clean + "</math>", nil
	}
	return "<math>" + clean + "</math>", nil
}

func typeset(tex string, isDisplayed bool) (string, error) {
	converter := treeblood.NewPitziil()
	converter.PrintOneLine = true
	if isDisplayed {
		return converter.DisplayStyle(tex)
	}
	return converter.TextStyle(tex)
}

const bracket = `(?:[()\[\]|./]|\\[{}|]|\\[lr](?:floor|ceil|angle|brace|brack|[vV]ert)\b|\\[vV]ert\b)`

var (
	texToken = memo.Regexp(`(?s)\\(text(?:tt|bf|it|rm|sf)?|mbox|operatorname)\s*\{((?:[^\\{}$%#]|\\[ _%&#{}$])*)\}|` +
		`\\(begin|end)\{(\w+\*?)\}|\\(left|right|middle|[bB]igg?)[lr]?\s*(` + bracket + `)|\\sqrt\[\w+\]|` +
		bracket + `|\\[a-zA-Z]+|\\.|.`)
	// TeX reads ^^5c as a backslash, so this also keeps commands from being disguised.
	loneScript = memo.Regexp(`(?s)(?:[^\\][_^]\s*(?:[_^}&]|$)|.\^\^)`)
	// TreeBlood would raise the whole 18 of 10^18, so a booklet would differ from a package.
	longScript = memo.Regexp(`[^\\]([_^])\s*(\d\d+)`)
	// TreeBlood would read the 12 of \frac12 as one argument.
	shortFraction = memo.Regexp(`(\\[dt]?frac)\s*(\d)`)
	environment   = memo.Regexp(`^(?:[pbBvV]?matrix|cases|aligned|array)$`)
	// These define commands, or mean something only to TreeBlood.
	unwanted = memo.Regexp(`^\\(?:def|(?:re)?newcommand|ce|class|raisebox|multirow|multicolumn)$`)
	// These are left only where they lack their proper argument.
	incomplete = memo.Regexp(
		`^\\(?:text(?:tt|bf|it|rm|sf)?|mbox|operatorname|begin|end|left|right|middle|[bB]igg?[lr]?|)$`)
	markedError = memo.Regexp(`<merror[^>]*>([^<]*)`)
)

var (
	// ready has the MathML of tokens that TreeBlood lacks, spaces badly, or warns of when unpaired.
	ready = map[string]string{
		"(": opening("("), ")": closing(")"), "[": opening("["), "]": closing("]"),
		`\{`: opening("{"), `\}`: closing("}"), `\lbrace`: opening("{"), `\rbrace`: closing("}"),
		`\lfloor`: opening("⌊"), `\rfloor`: closing("⌋"), `\lceil`: opening("⌈"), `\rceil`: closing("⌉"),
		`\langle`: opening("⟨"), `\rangle`: closing("⟩"), `\lbrack`: opening("["), `\rbrack`: closing("]"),
		`\lvert`: opening("|"), `\rvert`: closing("|"), `\lVert`: opening("‖"), `\rVert`: closing("‖"),
		`\bmod`: "<mo>mod</mo>", `\mod`: `<mo lspace="1em">mod</mo>`,
	}
	textStyles = map[string]string{
		"texttt": "font-family:monospace", "textbf": "font-weight:bold", "textit": "font-style:italic",
	}
)

func opening(sign string) string { return `<mo form="prefix" stretchy="false">` + sign + "</mo>" }
func closing(sign string) string { return `<mo form="postfix" stretchy="false">` + sign + "</mo>" }

// A rewriting is the work on one formula.
type rewriting struct {
	// kept is finished MathML. TreeBlood sees a private-use character in the place of each.
	kept []string
	open []string // the closing tokens that are awaited
	err  error
}

const firstPrivate = 0xe000

func (r *rewriting) keep(mathML string) string {
	r.kept = append(r.kept, mathML)
	return string(rune(firstPrivate + len(r.kept) - 1))
}

func (r *rewriting) failf(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

func (r *rewriting) close(token string) {
	if last := len(r.open) - 1; last < 0 {
		r.failf("has a %s that closes nothing: remove it", token)
	} else if r.open[last] != token {
		r.failf("lacks a %s: add it", r.open[last])
	} else {
		r.open = r.open[:last]
	}
}

// token checks a token, and returns what TreeBlood is to see of it.
func (r *rewriting) token(token string) string {
	match := texToken().FindStringSubmatch(token)
	command, words, side, name, size, sign := match[1], match[2], match[3], match[4], match[5], match[6]
	inTable := slices.ContainsFunc(r.open, func(s string) bool { return strings.HasPrefix(s, `\end`) })
	switch {
	case len(r.open) > deepestNesting:
		r.failf("is nested too deeply: use fewer levels")
	case command == "operatorname":
		return r.keep(`<mo lspace="0.17em" rspace="0.17em">` + html.EscapeString(words) + "</mo>")
	case command != "":
		words = strings.NewReplacer(`\ `, "\u00a0", " ", "\u00a0", `\`, "").Replace(words)
		return r.keep(`<mtext style="` + textStyles[command] + `">` + html.EscapeString(words) + "</mtext>")
	case side != "" && !environment().MatchString(name):
		r.failf("has the unknown environment %s: use cases, aligned, array or a matrix", name)
	case side == "begin":
		r.open = append(r.open, `\end{`+name+"}")
	case token == "{":
		r.open = append(r.open, "}")
	case size == "left":
		r.open = append(r.open, `\right`)
	case side == "end" || token == "}":
		r.close(token)
	case size == "right":
		r.close(`\right`)
	case size != "":
		return `\` + size + sign + " "
	case ready[token] != "":
		return r.keep(ready[token])
	case token == "%" || token == "#" || token == "&" && !inTable:
		r.failf(`has a bare %s: write \%s`, token, token)
	case incomplete().MatchString(token):
		r.failf("has a %s without the bracket, name or plain text that it takes: correct what follows it", token)
	case len(token) > 1 && token[0] == '\\' && unicode.IsLetter(rune(token[1])) && !isCommand(token):
		r.failf("has the unknown command %.30s: correct it, or write it another way", token)
	}
	return token
}

// isCommand tries a command alone, as TreeBlood does not look into every argument.
func isCommand(token string) bool {
	if unwanted().MatchString(token) {
		return false
	}
	raw, err := typeset("x"+token+"{x}{x}{x}", false)
	return err == nil && !strings.Contains(raw, "<merror")
}

var (
	markup  = memo.Regexp(`<m[iont]\w*[^<>]*>[\x{e000}-\x{f8ff}]</\w+>|<[^<>]*>|[^<]+|<`)
	element = memo.Regexp(`^<(/?)(m(?:[ions]|text|space|row|frac|sqrt|root|style|padded|phantom|enclose|sub|sup|subsup|` +
		`under|over|underover|multiscripts|prescripts|table|t[rd])|none)[ >]`)
	looks = memo.Regexp(`^(?:math(?:color|variant|size)|form|fence|stretchy|symmetric|largeop|movablelimits|[lr]space|` +
		`(?:min|max)size|width|accent(?:under)?|linethickness|displaystyle|scriptlevel|columnalign|notation)=[\w .%#-]*$|` +
		`^style=(?:(?:text-align|padding[a-z-]*):[\w. ]*;)*$`)
)

// clean returns a tag or a run of text with nothing but what MathML draws with.
func (r *rewriting) clean(piece string) string {
	if at := strings.IndexByte(piece, '>'); piece[0] == '<' && at > 0 && at < len(piece)-1 {
		if i := int([]rune(piece[at+1:])[0] - firstPrivate); i < len(r.kept) {
			return r.kept[i]
		}
		return ""
	}
	match := element().FindStringSubmatch(piece)
	if match == nil {
		return html.EscapeString(strings.ReplaceAll(html.UnescapeString(piece), "-", "−"))
	}
	tag, values := "<"+match[1]+match[2], attributesOf(piece)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if looks().MatchString(name + "=" + values[name]) {
			tag += " " + name + `="` + values[name] + `"`
		}
	}
	return tag + ">"
}
