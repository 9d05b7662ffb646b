package cache

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"
)

// A listing is what trimming needs to know about an entry.
type listing struct {
	name     string
	size     int64
	lastUsed time.Time // zero if the entry is plainly damaged
}

// valuesOutlast is how much longer values are kept than folders. They are small,
// and a stored result makes its program needless.
const valuesOutlast = 30 * 24 * time.Hour

func (r root) list() (entries []listing, total int64, err error) {
	kinds, err := readDir(r.path("entries"))
	if err != nil {
		return nil, 0, err
	}
	for _, kind := range kinds {
		if !kind.IsDir() {
			continue
		}
		files, err := readDir(r.entry(kind.Name()))
		if err != nil {
			return nil, 0, err
		}
		for _, file := range files {
			info, err := file.Info()
			if err != nil {
				continue // removed meanwhile
			}
			e := listing{kind.Name() + "/" + file.Name(), onDisk(info.Size()), info.ModTime()}
			if !info.IsDir() {
				e.lastUsed = e.lastUsed.Add(valuesOutlast)
			} else if size, ok := readCount(r.path("entries", e.name, manifestName)); ok {
				e.size = size
			} else {
				e.lastUsed = time.Time{}
			}
			entries = append(entries, e)
			total += e.size
		}
	}
	return entries, total, nil
}

// trim removes unpinned entries, least recently used first, if they total more
// than limit. It then frees a tenth more, so that a full cache is not listed on
// every Close. It needs the exclusive lock.
//
// Entries are removed in place, which needs no free space. One that a kill
// leaves half removed fails its manifest.
func (r root) trim(limit int64, pinned map[string]bool) error {
	entries, total, err := r.list()
	if err != nil {
		return err
	}
	if total > limit {
		limit -= limit / 10
	}
	slices.SortFunc(entries, func(a, b listing) int { return a.lastUsed.Compare(b.lastUsed) })
	for _, e := range entries {
		if pinned[e.name] || total <= limit && !e.lastUsed.IsZero() {
			continue
		}
		if removeErr := removeAll(r.entry(e.name)); removeErr != nil {
			err = cmp.Or(err, removeErr)
		} else {
			total -= e.size
		}
	}
	r.recordSize(total)
	return err
}

// addToSize updates the size file, and returns the total if it is known. The
// file only saves listing the entries, so when in doubt it is removed. Changing
// it needs the exclusive lock.
func (r root) addToSize(added int64) (total int64, known bool) {
	total, known = readCount(r.path("size"))
	if known && added > 0 {
		total += added
		r.recordSize(total)
	}
	return total, known
}

func (r root) recordSize(total int64) {
	if os.WriteFile(r.path("size"), fmt.Appendln(nil, total), 0o600) != nil {
		r.forgetSize()
	}
}

func (r root) forgetSize() { os.Remove(r.path("size")) }
