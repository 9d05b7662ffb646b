package inputspec

import "io"

// ValidateExactly is [Spec.Validate], but also gives an [*Error] with OnlySpacing for a valid
// input whose white space is not the format's: one space between values, and a break after each line.
func (f *Spec) ValidateExactly(input io.Reader) error {
	r := &reader{format: f}
	if err := r.readFrom(input); err != nil {
		return err
	}
	at, found := r.oddSpace()
	if found == "" {
		return nil
	}
	err := errorAt(r.data, at, "%s", found)
	err.OnlySpacing = true
	return err
}

// oddSpace finds the first white space that is wrong in an input which has been read.
func (r *reader) oddSpace() (at int, found string) {
	for at, c := range r.data[:r.pos] {
		switch {
		case c == '\t':
			return at, "a tab"
		case c == '\r':
			return at, "a carriage return"
		case c != ' ':
		case at+1 == len(r.data) || r.data[at+1] == '\n':
			return at, "a space at the end of a line"
		case at == 0 || r.data[at-1] == '\n':
			return at, "a space at the start of a line"
		case r.data[at+1] == ' ':
			return at, "two spaces in a row"
		}
	}
	switch {
	case r.pos < len(r.data):
		return r.pos, "a blank line at the end"
	case r.missing > 0 && r.pos > 0 && r.data[r.pos-1] == '\n':
		return r.pos, "no empty line where the format ends with one"
	case r.missing > 0:
		return r.pos, "no line break at the end"
	}
	return 0, ""
}
