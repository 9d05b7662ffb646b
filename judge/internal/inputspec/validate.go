package inputspec

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// maxMissingLines is how many empty lines may be left off the end of an input.
const maxMissingLines = 1000

// Validate reads input to its end and checks it. An invalid input gives an
// [*Error] located in the input; any other error is the reader's.
//
// Every value must be on the line where the format puts it. Extra blanks,
// carriage returns, empty lines at the end and a missing last newline are allowed.
func (f *Spec) Validate(input io.Reader) error {
	return (&reader{format: f}).readFrom(input)
}

func (r *reader) readFrom(input io.Reader) error {
	var data bytes.Buffer
	if _, err := io.Copy(&data, input); err != nil {
		return fmt.Errorf("reading the input: %w", err)
	}
	return r.read(data.Bytes())
}

// A document is a valid input taken apart.
type document struct {
	nodes  []node    // in reading order: a repeat comes before its contents
	values []num.Int // every number and character, in reading order
}

// A node is one occurrence of an item.
type node struct {
	item   *item
	first  int // index of its first value
	length int // how many values it has, or for a repeat how many passes
	next   int // index of the node after it and its contents
}

// read validates data and, unless doc is nil, takes it apart into doc.
func (f *Spec) read(data []byte, doc *document) error {
	return (&reader{format: f, doc: doc}).read(data)
}

func (r *reader) read(data []byte) error {
	r.data, r.env = data, make([]num.Int, len(r.format.items))
	r.end = len(trimEnd(data))
	if err := r.block(r.format.body); err != nil {
		return err
	}
	if r.pos < r.end {
		for isSpace(data[r.pos]) {
			r.pos++
		}
		return r.unwanted("the end of the input; remove the rest, or raise the count that should cover it")
	}
	return nil
}

func trimEnd(input []byte) []byte { return bytes.TrimRight(input, " \t\r\n") }

type reader struct {
	format  *Spec
	data    []byte
	pos     int
	end     int // only white space follows
	missing int // lines read beyond the end of data
	env     []num.Int
	totals  [maxSums]num.Int
	doc     *document
	seen    []num.Int // scratch for distinct lists
	record  *record   // nil unless bounds are being tracked
	cases   *item     // if set, the repeat whose passes are kept
	passes  []span
}

func (r *reader) fail(offset int, message string, args ...any) error {
	return errorAt(r.data, offset, message, args...)
}

// skip passes blanks and returns the position reached.
func (r *reader) skip() int {
	for r.pos < len(r.data) && isBlank(r.data[r.pos]) {
		r.pos++
	}
	return r.pos
}

// token consumes the next word of the line. It is empty at the end of the line.
func (r *reader) token() []byte {
	start := r.skip()
	end := start
	for end < len(r.data) && !isSpace(r.data[end]) {
		end++
	}
	r.pos = end
	return r.data[start:end]
}

func (r *reader) atLineEnd() bool { return r.skip() == len(r.data) || r.data[r.pos] == '\n' }

func (r *reader) block(items []*item) error {
	for _, it := range items {
		start, index := r.skip(), 0
		if r.doc != nil {
			index = len(r.doc.nodes)
			r.doc.nodes = append(r.doc.nodes, node{item: it, first: len(r.doc.values)})
		}
		length, err := r.item(it)
		if err == nil {
			err = r.checkMarks(it, start)
		}
		if err != nil {
			return err
		}
		if r.doc != nil {
			r.doc.nodes[index].length, r.doc.nodes[index].next = length, len(r.doc.nodes)
		}
		for _, s := range it.sums {
			if r.totals[s.id] = r.totals[s.id].Add(s.term.eval(r.env)); s.limit.Less(r.totals[s.id]) {
				return r.fail(start,
					"the sum of %s reaches %v here; it must be at most %v", s.term.text, r.totals[s.id], s.limit)
			}
		}
		if r.record != nil {
			r.record.measured(it, length, r.env, &r.totals)
		}
		if it.endsLine {
			if err := r.endLine(it); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) item(it *item) (length int, err error) {
	if it.kind == scalar {
		start := r.pos
		r.env[it.id], err = r.number(it, -1, it.values.eval(r.env))
		if err == nil && !it.fitsParity(r.env[it.id]) {
			return 0, r.fail(start, "%s is %v; it must be %s", it.name, r.env[it.id], it.parity)
		}
		return 1, err
	}
	lengths := it.measure.eval(r.env)
	if lengths.Hi.Negative() {
		return 0, r.fail(r.pos,
			"the length of %s would be %v; change the values that it depends on", it.label(-1), lengths.Hi)
	}
	switch it.kind {
	case array:
		length, err = r.array(it, lengths)
	case text:
		length, err = r.text(it, lengths)
	default:
		return r.repeat(it, lengths)
	}
	r.env[it.id] = num.Of(length)
	return length, err
}

func (r *reader) endLine(it *item) error {
	switch {
	case !r.atLineEnd() && it.tag != nil:
		return r.unwanted("the end of a line that starts with " + quote(it.tag.words[r.env[it.tag.id].Low]))
	case !r.atLineEnd() && it.name == "":
		return r.unwanted("an empty line")
	case !r.atLineEnd():
		after := it.name
		if it.kind == array {
			after = fmt.Sprintf("the %v values of %s", r.env[it.id], it.name)
		}
		return r.unwanted("the line to end after " + after)
	case r.pos < len(r.data):
		r.pos++
	default:
		if r.missing++; r.missing > maxMissingLines {
			return r.fail(r.pos, "the input ends; expected more empty lines")
		}
	}
	return nil
}

// label names an item, or its element at an index from 0, in a message.
func (it *item) label(index int) string {
	switch {
	case it.isTag():
		return "the tag"
	case it.name == "":
		return "the repeat"
	case index >= 0:
		return fmt.Sprintf("value %d of %s", index+1, it.name)
	case it.kind == scalar && it.parent != nil && it.parent.name == it.name:
		return "a vertex of " + it.name
	}
	return it.name
}

// describe shows an evaluated range, and its source if that uses earlier values.
func (b bounds) describe(r num.Range, places int) string {
	shown := r.Text(places)
	switch {
	case b.lo.op == opConst && b.hi.op == opConst || b.lo.text == "" || b.hi.text == "":
		return shown
	case b.fixed():
		return fmt.Sprintf("%s (%s)", shown, b.lo.text)
	}
	return fmt.Sprintf("%s (%s..%s)", shown, b.lo.text, b.hi.text)
}

func (r *reader) unwanted(expected string) error {
	at := r.skip()
	return r.fail(at, "found %s; expected %s", quote(r.token()), expected)
}

func (r *reader) endsEarly(expected string) error {
	if r.pos >= r.end {
		return r.fail(r.pos, "the input ends; expected %s", expected)
	}
	return r.fail(r.pos, "the line ends; expected %s", expected)
}

func (r *reader) number(it *item, index int, allowed num.Range) (num.Int, error) {
	token := r.token()
	v, ok := num.Parse(token, it.places)
	if it.words != nil {
		v, ok = num.Of(slices.IndexFunc(it.words, func(word string) bool { return word == string(token) })), true
	}
	if ok && allowed.Contains(v) {
		if r.record != nil && it.words != nil {
			r.record.letters[it.id][v.Low] = true
		}
		if r.doc != nil {
			r.doc.values = append(r.doc.values, v)
		}
		return v, nil
	}
	at, label, want := r.pos-len(token), it.label(index), it.values.describe(allowed, it.places)
	if it.words != nil {
		want = quoted(it.words)
	}
	switch {
	case len(token) == 0:
		return v, r.endsEarly(label + ", in " + want)
	case it.words != nil:
		return v, r.fail(at, "%s is %s; it must be one of %s", label, quote(token), want)
	case ok && len(token) <= 40:
		return v, r.fail(at, "%s is %s; it must be in %s", label, token, want)
	case ok:
		return v, r.fail(at, "%s is %s; it must be in %s", label, quote(token), want)
	case it.places > 0:
		return v, r.fail(at,
			"%s is %s; it must be a plain number with at most %d decimals", label, quote(token), it.places)
	}
	return v, r.fail(at, "%s is %s; it must be an integer, with no plus sign or leading zero", label, quote(token))
}

func (r *reader) array(it *item, lengths num.Range) (int, error) {
	r.env[it.id] = num.One // the first position
	allowed, start := it.values.eval(r.env), r.pos
	least, most := lengths.Lo.Int(), lengths.Hi.Int()
	r.seen = r.seen[:0]
	n, held := 0, num.Between(allowed.Hi, allowed.Lo)
	for ; n < least || n < most && !r.atLineEnd(); n++ {
		if it.indexed {
			r.env[it.id] = num.Of(n + 1)
			allowed = it.values.eval(r.env)
		}
		v, err := r.number(it, n, allowed)
		if err != nil {
			return 0, err
		}
		if it.distinct || it.sorted {
			r.seen = append(r.seen, v)
		}
		if r.record != nil && it.indexed {
			r.record.note(it, true, num.Point(v), r.env)
		} else if r.record != nil {
			held = held.Include(v)
		}
	}
	if r.record != nil && n > 0 && !it.indexed {
		r.record.note(it, true, held, r.env)
	}
	if lengths.Empty() {
		return 0, r.fail(start, "%s has %d values; it must have %s", it.name, n, it.measure.describe(lengths, 0))
	}
	if i, problem := checkOrder(it, r.seen); i >= 0 {
		r.pos = start
		for range i {
			r.token()
		}
		return 0, r.fail(r.skip(), "%s %s", it.label(i), problem)
	}
	return n, nil
}

func (r *reader) text(it *item, lengths num.Range) (int, error) {
	var token []byte
	if lengths.Hi != num.Zero {
		token = r.token()
	}
	start := r.pos - len(token)
	r.seen = r.seen[:0]
	for i, c := range token {
		position := strings.IndexByte(it.alphabet, c)
		if position < 0 {
			return 0, r.fail(start+i,
				"%s holds %s; it may only hold %s", it.name, quote(token[i:i+1]), Alphabet(it.alphabet))
		}
		if it.distinct || it.sorted {
			r.seen = append(r.seen, num.Of(position))
		}
		if r.doc != nil {
			r.doc.values = append(r.doc.values, num.Of(position))
		}
	}
	if r.record != nil {
		r.record.spelt(it, token)
	}
	if !lengths.Contains(num.Of(len(token))) {
		want := it.measure.describe(lengths, 0)
		if len(token) == 0 {
			return 0, r.endsEarly(it.name + ", of length " + want)
		}
		return 0, r.fail(start, "%s has length %d; it must have length %s", it.name, len(token), want)
	}
	if i, problem := checkOrder(it, r.seen); i >= 0 {
		return 0, r.fail(start+i, "%s %s", it.label(i), problem)
	}
	return len(token), nil
}

// checkOrder returns the index of the first value that breaks "sorted" or
// "distinct" and how it does so, or -1.
func checkOrder(it *item, values []num.Int) (int, string) {
	for i := 1; it.sorted && i < len(values); i++ {
		if it.descending && values[i-1].Less(values[i]) {
			return i, "is more than the one before it; the values must be descending"
		} else if !it.descending && values[i].Less(values[i-1]) {
			return i, "is less than the one before it; the values must be sorted"
		}
	}
	if !it.distinct || len(num.Ranked(values)) == len(values) {
		return -1, ""
	}
	first := map[num.Int]int{}
	for i, v := range values {
		if j, ok := first[v]; ok {
			return i, fmt.Sprintf("repeats value %d; the values must be distinct", j+1)
		}
		first[v] = i
	}
	return -1, ""
}
