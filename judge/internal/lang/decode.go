package lang

import (
	"bytes"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file turns the bytes of a source into the UTF-8 that its compiler is given.

// decode returns one of the program's sources as UTF-8. It sets Doubt if that
// took a guess which could change what the program does.
func (s *Source) decode(name string, data []byte) []byte {
	language := s.Toolchain.Language
	if language.Kind != config.PythonKind {
		return s.decodeStated(name, data)
	}
	decoded, declared := decodeDeclared(data)
	if !declared {
		decoded = s.decodeStated(name, data)
	} else if decoded == nil {
		return data // Python knows more code pages than the judge does
	}
	// The declaration, on either of the first two lines, no longer holds.
	for range 2 {
		decoded = codingDeclaration().ReplaceAll(decoded, []byte("${1}#"))
	}
	if language.ID == "python2" { // which takes a file for ASCII unless told
		return append([]byte("\ufeff"), decoded...)
	}
	return decoded
}

var codingDeclaration = memo.Regexp(`\A((?:[ \t\f]*(?:#.*)?\n)??)[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+).*`)

// decodeDeclared reads a Python source in the code page that it declares. It
// returns nil if it does not know the name.
func decodeDeclared(data []byte) (decoded []byte, declared bool) {
	match := codingDeclaration().FindSubmatch(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[2])), "utf") {
		return nil, false
	}
	var page text.Encoding
	if page.Set(strings.ReplaceAll(string(match[2]), "_", "-")) != nil {
		return nil, true
	}
	// An editor may have saved the file anew, and left the declaration.
	decoded = page.Convert(data)
	return decoded, !bytes.ContainsRune(decoded, utf8.RuneError)
}

// decodeStated reads a source as UTF-8 if only its comments are not, and otherwise
// in the stated code page.
func (s *Source) decodeStated(name string, data []byte) []byte {
	asUTF8, err := text.Encoding("").Decode(data)
	if err == nil {
		return asUTF8
	}
	stated, err := s.encoding.Decode(data)
	asUTF8, code := withoutStrays(asUTF8, commentsOf(s.Toolchain.Language))
	isASCII := !bytes.ContainsFunc(code, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf })
	switch {
	case !isASCII && !bytes.ContainsAny(code, "\x00\ufffd"):
		// Its strings are UTF-8 and its comments are not. A word or two in
		// another code page can pass for UTF-8.
		s.doubt(name, text.EncodingError{Stated: s.encoding})
		return asUTF8
	case err == nil:
		return stated
	case isASCII:
		return asUTF8
	}
	stated, code = withoutStrays(stated, commentsOf(s.Toolchain.Language))
	if bytes.ContainsAny(code, "\x00\ufffd") {
		s.doubt(name, err)
	}
	return stated
}

// doubtData sets Doubt if a solution names a data file that is text, and not UTF-8. The
// file keeps its bytes, as the program may decode them itself.
func (s *Source) doubtData(sources, data []file) {
	for _, f := range data {
		isNamed := func(source file) bool { return bytes.Contains(source.data, []byte(path.Base(f.name))) }
		if s.Doubt != nil || s.encoding == text.UTF8 {
			return
		}
		if text.CopyData(io.Discard, bytes.NewReader(f.data), "") != nil && slices.ContainsFunc(sources, isNamed) {
			s.Doubt = fault.About(s.path, "the program's data file %s is not UTF-8, which may be why it fails: "+
				"save it as UTF-8, or give --encoding utf-8 if its bytes are meant as they are", text.Safe(f.name))
		}
	}
}

func (s *Source) doubt(name string, cause error) {
	if s.Doubt == nil {
		s.Doubt = fault.About(s.path, "the source %s %w", text.Safe(name), cause)
	}
}

// These match a comment, as their first group, or else a string, in which nothing
// starts one. A long Python string is a comment if it is a statement of its own.
var (
	slashComments = memo.Regexp(`(?s)(//[^\n]*|/\*.*?\*/)|""".*?"""|R"\(.*?\)"|` + "`[^`]*`|" + quoted + `|` + character)
	hashComments  = memo.Regexp(`(?s)(#[^\n]*|(?m:^[ \t]*(?:` + longString + `)[ \t]*$))|` +
		`[(\[,=+\\]\s*(?:` + longString + `)|` + longString + `|` + quoted + `|'(?:\\.|[^'\\\n])*'`)
	braceComments = memo.Regexp(`(?s)(//[^\n]*|\{.*?\}|\(\*.*?\*\))|'[^'\n]*'`)
	noComments    = memo.Regexp(`(\z.)`)
)

const (
	quoted     = `"(?:\\.|[^"\\\n])*"`
	character  = `'(?:\\.[^'\n]*|[^'\\\n]+)'`
	longString = `"""(?:"{0,2}[^"])*"""|'''(?:'{0,2}[^'])*'''`
)

func commentsOf(language *config.Language) *regexp.Regexp {
	switch path.Ext(language.Source) {
	case ".c", ".cpp", ".go", ".rs", ".java", ".kt", ".cs", ".js":
		return slashComments()
	case ".py", ".pl", ".rb", ".sh", "":
		return hashComments()
	case ".pas":
		return braceComments()
	}
	return noComments()
}

// WithoutComments returns the rest of a source. A string that stands alone is a comment.
func WithoutComments(language *config.Language, source []byte) []byte {
	_, code := withoutStrays(source, commentsOf(language))
	return code
}

// The second byte of a character in GBK, Big5 or Shift JIS can be a backslash, which
// would join the next line to a comment, or begin an escape.
var falseBackslash = memo.Regexp(`([^\0-\x7f])\\`)

// withoutStrays returns a source whose comments are harmless, and all that is not in them.
func withoutStrays(source []byte, comments *regexp.Regexp) (whole, code []byte) {
	end := 0
	for _, at := range comments.FindAllSubmatchIndex(source, -1) {
		if at[2] >= 0 {
			code = append(code, source[end:at[2]]...)
			whole = append(whole, source[end:at[2]]...)
			whole = append(whole, falseBackslash().ReplaceAll(source[at[2]:at[3]], []byte("$1"))...)
			end = at[3]
		}
	}
	return append(whole, source[end:]...), append(code, source[end:]...)
}
