// Package fault is the one form of "your file is wrong": a place, what is wrong
// there, and the fix. Callers find the place with [PlaceOf], and never in the text.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// A Place is a file or a folder, and a line counted from 1, or 0 if there is none.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// An Error is a fault in a user's file.
type Error struct {
	Place
	// Message says what is wrong, and names the place.
	Message string
	// Fix says what to do, unless the message makes that plain.
	Fix string

	cause error
}

// Of returns a fault whose sentence begins with the file: "1.in has no answer".
func Of(file, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Place: Place{File: file}, Message: file + " " + cause.Error(), cause: cause}
}

// In returns a fault with the file before its sentence: "problem.xml: no tests are listed".
func In(file, format string, args ...any) *Error { return At(Place{File: file}, format, args...) }

// At is [In] for a place that may have a line.
func At(place Place, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Place: place, Message: place.String() + ": " + cause.Error(), cause: cause}
}

// About returns a fault whose sentence names the file wherever it likes.
func About(file, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Place: Place{File: file}, Message: cause.Error(), cause: cause}
}

// WithFix sets the fix, and returns e.
func (e *Error) WithFix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

// Error puts the fix after a colon, or after a semicolon if the message has a colon.
func (e *Error) Error() string {
	switch {
	case e.Fix == "":
		return e.Message
	case strings.Contains(e.Message, ": "):
		return e.Message + "; " + e.Fix
	}
	return e.Message + ": " + e.Fix
}

// Unwrap gives access to an error that the message took with %w.
func (e *Error) Unwrap() error { return e.cause }

// Where returns the place. Any error with this method serves [PlaceOf].
func (e *Error) Where() Place { return e.Place }

// PlaceOf returns the place of the outermost fault in err.
func PlaceOf(err error) (Place, bool) {
	var placed interface{ Where() Place }
	if !errors.As(err, &placed) {
		return Place{}, false
	}
	return placed.Where(), true
}
