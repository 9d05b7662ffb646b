package lang

import (
	"bytes"
	"slices"

	"cairn/judge/internal/text"
)

// A Listing is one of a program's files, for a person to read.
type Listing struct {
	Name string // as its author called it
	Text string // empty if the file is not text
	Cut  bool   // Text is not the whole file
}

const listingRoom = 128 << 10 // for all of a program's files

// Listings returns the author's files, the entry point first.
func (s *Source) Listings() (listings []Listing) {
	others := slices.DeleteFunc(s.names(), func(name string) bool { return slices.Contains(s.units, name) })
	room := listingRoom
	for _, name := range slices.Concat(s.units, others) {
		whole := s.files[name]
		if s.written != nil {
			whole = s.written[name]
			if whole == nil {
				continue
			}
		}
		data := whole[:min(len(whole), room)]
		if end := bytes.LastIndexByte(data, '\n'); len(data) < len(whole) && end >= 0 {
			data = data[:end+1]
		}
		listing := Listing{Name: s.userName(name), Cut: len(data) < len(whole)}
		// A source may hold a stray NUL, and a binary file holds many.
		if bytes.Count(data, []byte{0}) > 2+len(data)/1000 {
			listing.Cut = true
		} else {
			listing.Text = string(text.Decode(data))
			room -= len(data)
		}
		listings = append(listings, listing)
	}
	return listings
}
