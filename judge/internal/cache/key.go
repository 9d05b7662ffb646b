package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os"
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

// name returns the path of the entry under entries/. Under Landlock a program can
// tell if a path exists, so a name made of the key alone would confirm a guessed answer.
func (id entryID) name(secret string) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if id.kind == "" || strings.Trim(id.kind, allowed) != "" {
		return "", fmt.Errorf("invalid kind of cache entry %q", id.kind)
	}
	return id.kind + "/" + KeyOf(secret, string(id.key[:])).String(), nil
}

// loadSecret returns the cache's secret, which it makes if there is none. The
// caller holds the exclusive lock.
func (r root) loadSecret() (string, error) {
	if stored, _ := os.ReadFile(r.path("secret")); len(stored) > 0 {
		return string(stored), nil
	}
	secret := rand.Text()
	return secret, os.WriteFile(r.path("secret"), []byte(secret), 0o600)
}
