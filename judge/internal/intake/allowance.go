package intake

import (
	"context"
	"fmt"
	"strings"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/text"
)

// This file keeps what is unpacked in proportion to the zips on disk, however they are
// nested and however many contestants they name. docs/submissions.md states the limits.

const (
	// Sources shrink to a tenth or so.
	mostGrowth = 200
	// A file that is mostly zeros shrinks more, so an entry may borrow from a reserve.
	mostBorrowed, sharedReserve = 4 << 20, 32 << 20
)

// An unpacker is what all the zips of one search share.
type unpacker struct {
	encoding text.Encoding // of names
	reserve  int64
	ctx      context.Context
	stage    *stage
}

// An allowance is the bytes that an entry of a zip on disk may yet unpack to, with
// everything in it. So one contestant's zip uses up nobody else's.
type allowance struct {
	top            *archive.Entry
	left, borrowed int64
	paid           map[string]int64 // a zip may be opened twice
}

func newAllowance(e *archive.Entry) *allowance {
	return &allowance{top: e, left: mostGrowth * e.Packed}
}

// charge takes from the node's allowance what a purpose has not had yet of so many bytes.
// A file on disk needs none.
func (n *node) charge(purpose string, bytes int64) error {
	a := n.allowance
	if a == nil || bytes <= a.paid[purpose] {
		return nil
	}
	bytes -= a.paid[purpose]
	loan := max(0, bytes-a.left)
	if loan > min(mostBorrowed-a.borrowed, n.reserve) {
		return fmt.Errorf("it unpacks to more than %d times its size, as a zip bomb does: "+
			"ask for only the source files",
			mostGrowth)
	}
	if a.paid == nil {
		a.paid = map[string]int64{}
	}
	a.paid[purpose] += bytes
	a.left, a.borrowed, n.reserve = a.left+loan-bytes, a.borrowed+loan, n.reserve-loan
	return nil
}

// chargeEntry pays for unpacking the node. A zip on disk has too few entries for the
// effort to count for more than their sizes.
func (n *node) chargeEntry() error {
	if n.allowance.top == n.entry {
		return n.charge(n.shown, n.entry.Size)
	}
	return n.charge(n.shown, n.entry.Effort())
}

// listingCost is about the memory that the nodes of a zip's entries take.
func listingCost(zip string, entries []archive.Entry) (bytes int64) {
	const perNode = 512
	folders := map[string]bool{}
	for _, e := range entries {
		for name := e.Name; !folders[name]; {
			folders[name], bytes = true, bytes+int64(perNode+len(zip)+len(name))
			name = name[:max(0, strings.LastIndex(name, "/"))]
		}
	}
	return bytes
}
