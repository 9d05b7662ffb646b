package lang

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
)

// This file splits a source into what is left of it without comments and layout.

// A Token is a name, a keyword, a number, a string or one mark of punctuation.
type Token struct {
	// Text is as written, but a string's is a quotation mark and its content, without
	// the names that are put into it.
	Text     string
	From, To int  // in bytes
	IsName   bool // its author could have chosen another
	// Starts reports that it is the first token of a function, or the first after one.
	Starts bool
}

const (
	commonKeywords = "break continue else for if return "
	cKeywords      = commonKeywords + "auto case char const default define do double enum extern float goto include " +
		"int long short signed sizeof static struct switch typedef union unsigned void while "
	classKeywords = commonKeywords + "case catch class const default do false finally new null static switch this " +
		"throw true try void while "
	javaKeywords = classKeywords + "abstract byte char double enum float int interface long private protected " +
		"public short "
	// likelyKeywords serve the languages that a workspace adds.
	likelyKeywords = commonKeywords + "def do end function then while"
)

// keywords has, by the extension of a language's sources, words that nothing can be named.
var keywords = map[string]string{
	".c": cKeywords,
	".cpp": cKeywords + classKeywords + "bool constexpr delete friend namespace nullptr operator private protected " +
		"public template typename using virtual",
	".java": javaKeywords + "boolean extends final implements import instanceof package super throws",
	".cs": javaKeywords + "as base bool decimal foreach in is namespace object out override readonly ref string " +
		"struct uint ulong using virtual",
	".js": classKeywords + "await delete export extends function import in instanceof let super typeof var yield",
	".go": commonKeywords + "case chan const default defer func go goto import interface map package range select " +
		"struct switch type var",
	".kt": commonKeywords + "as class do false fun in interface is null object package super this throw true try " +
		"val var when while",
	".rs": commonKeywords + "as const enum false fn impl in let loop match mod move mut pub ref self static struct " +
		"trait true type unsafe use where while",
	".py": commonKeywords + "False None True and as assert class def del elif except finally from global import in " +
		"is lambda nonlocal not or pass raise try while with yield",
	".pas": "and array begin case const div do downto else end for function goto if in mod nil not of or procedure " +
		"program record repeat set shl shr then to type until uses var while with xor",
}

// functionKeywords start a function in the languages that have them as keywords.
var functionKeywords = []string{"def", "fn", "fun", "func", "function", "procedure"}

var interpolation = memo.Regexp(`\$?\{[^{}\n]*\}|\$[\pL_][\pL\pN_]*`)

// Tokens returns up to most tokens of a source that is in UTF-8. It leaves out what
// formatters add and remove: braces, semicolons and a comma before a closing bracket.
func Tokens(language *config.Language, source string, most int) (tokens []Token) {
	extension := strings.ToLower(path.Ext(language.Source))
	isKeyword := map[string]bool{}
	for word := range strings.FieldsSeq(cmp.Or(keywords[extension], likelyKeywords)) {
		isKeyword[word] = true
	}
	var (
		statement           int  // its first token
		depth               int  // of braces in a function
		starts              bool // the next token does
		directive, indented bool // the line
		end                 int  // of the last token
	)
	follows := func(text string) bool { return len(tokens) > 0 && tokens[len(tokens)-1].Text == text }
	for t := range SyntaxOf(language).split(source) {
		if extension == ".pas" && t.IsName {
			t.Text = strings.ToLower(t.Text)
		}
		t.IsName = t.IsName && !isKeyword[t.Text]
		if gap := source[end:t.From]; end == 0 || strings.Contains(gap, "\n") {
			if directive {
				statement = len(tokens)
			}
			atMargin := end == 0 || strings.HasSuffix(gap, "\n")
			starts = starts || extension == ".py" && indented && atMargin && isInWord(rune(t.Text[0]))
			directive, indented = t.Text == "#", !atMargin
		}
		end = t.To
		if follows(",") && statement < len(tokens) && strings.Contains(")]}", t.Text) {
			tokens = tokens[:len(tokens)-1]
		}
		switch {
		case t.Text == "{" && depth > 0:
			depth++
		case t.Text == "{" && slices.ContainsFunc(tokens[statement:], func(t Token) bool { return t.Text == "(" }):
			tokens[statement].Starts, depth = true, 1
		case t.Text == "}":
			starts, depth = starts || depth == 1, max(0, depth-1)
		case t.Text == "{", t.Text == ";":
		case len(tokens) == most:
			return tokens
		default:
			// Pascal's main program follows the end of its last function.
			opens := slices.Contains(functionKeywords, t.Text) || t.Text == "begin" && follows("end")
			t.Starts = starts || opens && !t.IsName && depth == 0
			if t.Starts {
				statement = len(tokens)
			}
			tokens, starts = append(tokens, t), false
			continue
		}
		statement = len(tokens)
	}
	return tokens
}

// split yields everything but comments and white space. It takes every word for a name.
func (s *Syntax) split(source string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		at, end := 0, len(source)
		for _, quote := range append(s.likelyQuotes().FindAllStringSubmatchIndex(source, -1), []int{end, end, end}) {
			from, to, isComment := quote[0], quote[1], quote[2] >= 0
			if !isComment { // a match may start before its string
				from += max(0, strings.IndexAny(source[from:to], quoteMarks))
			}
			for at < from {
				r, size := utf8.DecodeRuneInString(source[at:])
				if isInWord(r) {
					size = from - at - len(strings.TrimLeftFunc(source[at:from], isInWord))
				}
				t := Token{Text: source[at : at+size], From: at, To: at + size}
				t.IsName = isInWord(r) && !unicode.IsDigit(r)
				if at += size; !unicode.IsSpace(r) && r != '\\' && !yield(t) {
					return
				}
			}
			at = to
			if !isComment {
				content := strings.Trim(source[from:to], quoteMarks)
				if strings.ContainsAny(content, "{$") {
					content = interpolation().ReplaceAllLiteralString(content, "{}")
				}
				if !yield(Token{Text: `"` + content, From: from, To: to}) {
					return
				}
			}
		}
	}
}

const quoteMarks = "\"'`"

func isInWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}
