package lang

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file turns the bytes of a source into the UTF-8 that its compiler is given.
// Package text decodes. What is added here is that stray bytes in comments change
// nothing, and that any elsewhere set the source's Doubt.

func (s *Source) decode(name string, data []byte) []byte {
	return rulesOf(s.Toolchain.Language).decode(s, name, data)
}

// decodeStated reads a file as UTF-8 if only its comments are not, and otherwise in the
// stated code page.
func (s *Source) decodeStated(name string, data []byte) []byte {
	asUTF8, err := text.Encoding("").Decode(data)
	if err == nil {
		return asUTF8
	}
	syntax := SyntaxOf(s.Toolchain.Language)
	code := syntax.WithoutComments(asUTF8)
	isASCII := !strings.ContainsFunc(code, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf })
	stated, err := s.code.Encoding.Decode(data)
	switch {
	case !isASCII && !isGarbled(code):
		// Its strings are UTF-8 and its comments are not, but a word or two in another
		// code page can pass for UTF-8.
		s.doubt(name, text.EncodingError{Stated: s.code.Encoding})
		return syntax.editComments(asUTF8, withoutFalseBackslashes)
	case err == nil:
		return stated
	case isASCII:
		return syntax.editComments(asUTF8, withoutFalseBackslashes)
	case isGarbled(syntax.WithoutComments(stated)):
		s.doubt(name, err)
	}
	return syntax.editComments(stated, withoutFalseBackslashes)
}

func isGarbled(decoded string) bool { return strings.ContainsAny(decoded, "\x00\ufffd") }

// The second byte of a character in GBK, Big5 or Shift JIS can be a backslash, which
// would join the next line to a comment, or begin an escape.
var falseBackslash = memo.Regexp(`([^\0-\x7f])\\`)

func withoutFalseBackslashes(comment []byte) []byte {
	return falseBackslash().ReplaceAll(comment, []byte("$1"))
}

func (s *Source) doubt(name string, cause error) {
	if s.Doubt == nil {
		s.Doubt = fault.About(s.code.Path, "the source %s %w", text.Safe(name), cause)
	}
}

// doubtData sets Doubt if a solution names a data file that is text, and not UTF-8. The
// file keeps its bytes, as the program may decode them itself.
func (s *Source) doubtData(sources, data []file) {
	if s.Doubt != nil || s.code.Encoding == text.UTF8 {
		return
	}
	for _, f := range data {
		namesIt := func(source file) bool { return bytes.Contains(source.data, []byte(path.Base(f.name))) }
		if text.CopyData(io.Discard, bytes.NewReader(f.data), "") != nil && slices.ContainsFunc(sources, namesIt) {
			s.Doubt = fault.About(s.code.Path, "the program's data file %s is not UTF-8, which may be why it fails: "+
				"save it as UTF-8, or give --encoding utf-8 if its bytes are meant as they are", text.Safe(f.name))
			return
		}
	}
}
