package statement

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/util"

	"cairn/judge/internal/memo"
)

// This file tells where a formula begins and ends.

const (
	inDollars = `((?:\\.|[^\\$])+)`
	// These leave a backquote to the code span that it opens.
	inDollar = `((?:\\.|[^\\$\x60])+)`
	inRound  = `((?:\\[^()]|[^\\$\x60])+)`
	inSquare = `((?:\\[^\[\]]|[^\\$\x60])+)`
)

var (
	opensFormula = memo.Regexp(`^(?:\$|\\[(\[])`)
	// The odd groups are displayed formulas. Codeforces has three dollars for each of TeX's.
	delimited = memo.Regexp(`^(?s:\${6}` + inDollars + `\${6}|\${3}` + inDollars + `\${3}|` +
		`\$\$` + inDollars + `\$\$|\$` + inDollar + `\$|\\\[` + inSquare + `\\\]|\\\(` + inRound + `\\\))`)

	// To Markdown, \( and \[ are escaped brackets. These two tell which is meant, and
	// are given the character before as well.
	surelyTeX = memo.Regexp(`(?s)\\[a-zA-Z]|[_^]\{|^.\\\([_^]`)
	bracketed = memo.Regexp(`(?s)^(?:[[:alnum:]]\\\(|[!-9;-~]\\\[|` + // f\(x\), a\[i\]
		`.[^_^=+<]*(?:\pL\pL\s+\pL\pL|\p{Han})[^_^=+<]*$|` + // \(see below\)
		`.\\\[(?:[^\s=][^=]*,[^=]*|\d+|\w+\.\.+\w+|\pL\pL[\pL\d ]*)..$|` + // \[1, n\], \[1\], \[Note\]
		`.\\.(?:[\s,"'“”、*\\()\[\]]|\b(?:and|or)\b)*$)`) // \( and \)
)

// formulaAt returns the formula that s begins with and its length, or else 0. So that "$5 or $6"
// is text, one in single dollars must have spaces inside both or neither, and no digit after.
func formulaAt(before rune, s []byte) (node, int) {
	at := delimited().FindSubmatchIndex(s)
	if at == nil {
		return node{}, 0
	}
	end, group := at[1], 1
	for at[2*group] < 0 {
		group++
	}
	from, to := at[2*group], at[2*group+1]
	if whole := string(before) + string(s[:end]); s[0] == '\\' && !surelyTeX().MatchString(whole) &&
		bracketed().MatchString(whole) {
		return node{}, 0
	}
	if from == 1 && (util.IsSpace(s[1]) != util.IsSpace(s[to-1]) || end < len(s) && util.IsNumeric(s[end])) {
		return node{}, 0
	}
	if group%2 == 1 {
		return node{kind: displayed, text: string(s[from:to])}, end
	}
	return node{kind: formula, text: string(s[from:to])}, end
}

// toDollars returns the edits that put a formula between TeX's dollars, which are all
// that other systems read. The length is what [formulaAt] gave.
func toDollars(n node, source []byte, at span, length int) []edit {
	mark := (length - len(n.text)) / 2
	if n.kind == displayed {
		return []edit{{span{at.from, at.from + mark}, "$$"}, {span{at.to - mark, at.to}, "$$"}}
	} else if mark == 1 {
		return nil
	}
	// Single dollars can have no space inside them, and no digit after.
	tex := strings.TrimSpace(n.text)
	if strings.HasSuffix(tex, `\`) {
		tex += " {}"
	}
	tex = "$" + tex + "$"
	if util.IsNumeric(source[at.to]) {
		tex += "&#" + strconv.Itoa(int(source[at.to])) + ";"
		at.to++
	}
	return []edit{{at, tex}}
}
