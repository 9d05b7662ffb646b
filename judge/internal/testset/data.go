package testset

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"unicode"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// Data is an input or an answer in the cache.
type Data struct {
	Path string
	Hash string // SHA-256 of the content, in hexadecimal
}

// IsBlank reports whether the data holds nothing but white space.
func (d Data) IsBlank() bool {
	file, err := os.Open(d.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	for reader := bufio.NewReaderSize(file, 64); ; {
		if r, _, err := reader.ReadRune(); err != nil || !unicode.IsSpace(r) {
			return err == io.EOF
		}
	}
}

// store returns the cached data under key, calling write to make it if need be.
func store(ctx context.Context, c *cache.Cache, kind string, key cache.Key, write func(*os.File) error) (Data, error) {
	entry, err := c.Dir(ctx, kind, key, func(entry string) error {
		file, err := os.Create(filepath.Join(entry, "data"))
		if err != nil {
			return err
		}
		if err := write(file); err != nil {
			file.Close()
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
		hash, err := cache.HashFile(file.Name())
		return errors.Join(err, os.WriteFile(filepath.Join(entry, "hash"), []byte(hash), 0o644))
	})
	if err != nil {
		return Data{}, err
	}
	hash, err := os.ReadFile(filepath.Join(entry, "hash"))
	return Data{Path: filepath.Join(entry, "data"), Hash: string(hash)}, err
}

// copyIn stores a test file, as UTF-8 with plain line ends.
func copyIn(ctx context.Context, b *lang.Builder, path string) (Data, error) {
	hash, err := cache.HashFile(path)
	if err != nil {
		return Data{}, err
	}
	return store(ctx, b.Cache, "files", cache.KeyOf(b.Judge, hash), func(copy *os.File) error {
		original, err := os.Open(path)
		if err != nil {
			return err
		}
		defer original.Close()
		copied := sha256.New()
		if err := text.CopyData(copy, io.TeeReader(original, copied)); err != nil {
			return err
		}
		if hex.EncodeToString(copied.Sum(nil)) != hash {
			return fmt.Errorf("%s changed while it was being read: run the command again", path)
		}
		return nil
	})
}

// rewinder returns a runner.Test.Output that empties file for each attempt.
func rewinder(file *os.File) func() (io.Writer, error) {
	return func() (io.Writer, error) {
		_, err := file.Seek(0, io.SeekStart)
		return file, errors.Join(err, file.Truncate(0))
	}
}
