package testset

import (
	"bufio"
	"bytes"
	"encoding/binary"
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

// straysIn returns the first of each kind. Large data is searched only once.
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
	if found, err = findStrays(bufio.NewReaderSize(content, int(min(data.Size, 64<<10)))); err == nil && data.Size > large {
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

// plainPrefix returns the length of some start of text that is ASCII without Ctrl-Z.
func plainPrefix(text []byte) (n int) {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		// Taking 1 from a byte that the exclusive or has made 0 sets its high bit.
		if word := binary.LittleEndian.Uint64(text[n:]); (word|((word^ctrlZ*each)-each))&highBits != 0 {
			break
		}
	}
	return n
}
