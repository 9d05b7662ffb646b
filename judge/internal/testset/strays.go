package testset

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
)

// A stray is something that editors and web pages leave in text unseen.
type stray struct {
	Fault string
	Line  int
}

const ctrlZ = 0x1a

// strayFault describes a character that is a stray, or returns "".
func strayFault(r rune, size int) string {
	switch {
	case r == ctrlZ:
		return "the answer has a Ctrl-Z character: remove it"
	case r == '\u00a0':
		return "the answer has a no-break space (U+00A0): type a plain space in its place"
	case r == '\u200b' || r == '\ufeff':
		return fmt.Sprintf("the answer has the invisible character %U: remove it", r)
	case r == utf8.RuneError && size == 1:
		// Sources are converted, so their text is printed as UTF-8.
		return "the answer is not UTF-8 text: save it as UTF-8, or name its code page with --encoding"
	}
	return ""
}

// straysIn returns the first of each kind. What is found in large data is stored, so
// that a regrade need not read it.
func straysIn(b *lang.Builder, data Data) (found []stray, err error) {
	const kind, large = "strays", 1 << 20
	key := cache.KeyOf(b.Judge, data.Hash)
	if data.Size > large && b.Cache.Load(kind, key, &found) {
		return found, nil
	}
	content, err := data.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	found, err = findStrays(bufio.NewReaderSize(content, int(min(data.Size, 64<<10))))
	if err == nil && data.Size > large {
		b.Cache.Store(kind, key, found)
	}
	return found, err
}

func findStrays(reader *bufio.Reader) (found []stray, err error) {
	for line := 1; ; {
		ahead, _ := reader.Peek(reader.Buffered())
		ahead = ahead[:plainPrefix(ahead)]
		line += bytes.Count(ahead, []byte{'\n'})
		reader.Discard(len(ahead))

		r, size, err := reader.ReadRune()
		switch fault := strayFault(r, size); {
		case err == io.EOF:
			return found, nil
		case err != nil:
			return nil, err
		case r == '\n':
			line++
		case fault != "" && !slices.ContainsFunc(found, func(s stray) bool { return s.Fault == fault }):
			found = append(found, stray{fault, line})
		}
	}
}

// plainPrefix returns the length of the start of text that is ASCII without Ctrl-Z.
func plainPrefix(text []byte) int {
	for i, b := range text {
		if b >= utf8.RuneSelf || b == ctrlZ {
			return i
		}
	}
	return len(text)
}
