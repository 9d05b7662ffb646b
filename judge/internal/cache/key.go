package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
)

// A Key identifies an entry by everything that determines its content.
type Key [sha256.Size]byte

// KeyOf hashes parts, and where each ends: ("ab", "c") and ("a", "bc") differ.
func KeyOf(parts ...string) Key {
	h := sha256.New()
	for _, part := range parts {
		h.Write(binary.BigEndian.AppendUint64(nil, uint64(len(part))))
		io.WriteString(h, part)
	}
	return Key(h.Sum(nil))
}

// String returns k in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

type entryID struct {
	kind string
	key  Key
}

// name returns the path of the entry under entries/.
func (id entryID) name() (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if id.kind == "" || strings.Trim(id.kind, allowed) != "" {
		return "", fmt.Errorf("invalid kind of cache entry %q", id.kind)
	}
	return id.kind + "/" + id.key.String(), nil
}
