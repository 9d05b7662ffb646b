package testset

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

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
	if err != nil {
		return Data{}, err
	}
	return DataIn(filepath.Join(entry, "data"), string(hash))
}

// copyIn takes a copy of a test file, as UTF-8 with plain line ends. Text in a code
// page that nobody has stated keeps its bytes, and puts its test in doubt.
func copyIn(ctx context.Context, b *lang.Builder, path string, stated text.Encoding) (Data, error) {
	data, err := copyAs(ctx, b, path, "")
	if !errors.As(err, new(text.EncodingError)) {
		return data, err
	}
	unstated := fmt.Sprintf("%s %v; if its bytes are meant as they are, state utf-8", path, err)
	data, err = copyAs(ctx, b, path, cmp.Or(stated, text.UTF8))
	if unreadable, ok := errors.AsType[text.EncodingError](err); ok {
		return data, fault.Of(path, "%w", unreadable)
	}
	if stated == "" {
		data.doubt = unstated
	}
	return data, err
}

// HandedIn takes a copy of a contestant's output, as of an answer. Bytes that are no
// text are kept, and put the test in doubt only if its answer is not plain ASCII.
func (s *Set) HandedIn(ctx context.Context, path string, stated text.Encoding, test *Test) (Data, error) {
	const telling = 1 << 20
	data, err := copyText(ctx, s.builder, path, stated)
	if !errors.As(err, new(text.EncodingError)) {
		return data, err
	}
	answer, _ := test.Answer.Start(telling)
	if stated == "" && plainPrefix(answer) < len(answer) {
		test.Doubt = fmt.Sprintf("the output for %s %v", test.Name, err)
	}
	return copyAs(ctx, s.builder, path, text.UTF8)
}

// copyText is copyIn for a file that need not be text. Its error is then a [text.EncodingError].
func copyText(ctx context.Context, b *lang.Builder, path string, stated text.Encoding) (Data, error) {
	data, err := copyAs(ctx, b, path, "")
	if errors.As(err, new(text.EncodingError)) && stated != "" {
		return copyAs(ctx, b, path, stated)
	}
	return data, err
}

func copyAs(ctx context.Context, b *lang.Builder, path string, page text.Encoding) (Data, error) {
	original, err := cache.OpenFile(path)
	if err != nil {
		return Data{}, err
	}
	defer original.Close()
	start, err := io.ReadAll(io.LimitReader(original, smallData+1))
	if err != nil {
		return Data{}, err
	}
	if len(start) <= smallData {
		var plain strings.Builder
		err := text.CopyData(&plain, bytes.NewReader(start), page)
		return DataOf(plain.String()), err
	}
	hash, err := b.Cache.HashLargeFile(path)
	if err != nil {
		return Data{}, err
	}
	return store(ctx, b.Cache, "files", cache.KeyOf(b.Judge, hash, string(page)), func(copy *os.File) error {
		copied := sha256.New()
		whole := io.TeeReader(io.MultiReader(bytes.NewReader(start), original), copied)
		if err := text.CopyData(copy, whole, page); err != nil {
			return err
		}
		if hex.EncodeToString(copied.Sum(nil)) != hash {
			return fault.Of(path, "changed while it was being read").WithFix("run the command again")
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
