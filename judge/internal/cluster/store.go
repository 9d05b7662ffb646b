package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"cairn/judge/internal/memo"
)

// A store is a batch's object store, where each file is named by its hash.
type store struct {
	*client
	batch string
	// opened is by connection, as a server may come back without the store.
	opened memo.Map[uint64, jetstream.ObjectStore]

	reserving sync.Mutex
	reserved  int64 // what this process has added to its bound, and not yet used
}

// A lostError says that a file did not arrive. Sending it again may help.
type lostError struct{ error }

// rememberSuccess is [memo.Map.Get], but after a failure the next caller tries again.
// A Map forgets a failure whose context has ended.
func rememberSuccess[K comparable, V any](
	ctx context.Context, m *memo.Map[K, V], key K, work func() (V, error),
) (V, error) {
	own, forget := context.WithCancel(ctx)
	defer forget()
	return m.Get(own, key, func() (V, error) {
		value, err := work()
		if err != nil {
			forget()
		}
		return value, err
	})
}

func (s *store) objects(ctx context.Context) (jetstream.ObjectStore, error) {
	return rememberSuccess(ctx, &s.opened, s.conn.Stats().Reconnects, func() (jetstream.ObjectStore, error) {
		return s.js.ObjectStore(ctx, storePrefix+s.batch)
	})
}

// create makes the store, unless it is there.
func (s *store) create(ctx context.Context) error {
	return s.do(ctx, func(ctx context.Context) error {
		_, err := s.js.ObjectStore(ctx, storePrefix+s.batch)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			s.forgetReserved()
			empty := jetstream.ObjectStoreConfig{Bucket: storePrefix + s.batch, MaxBytes: storeStep}
			_, err = s.js.CreateObjectStore(ctx, empty)
		}
		return err
	})
}

// transferTime allows for a slow network. A broken one is noticed sooner.
func transferTime(size int64) time.Duration {
	const slowest = 100 << 10 // bytes a second
	return 6*requestTimeout + time.Duration(size/slowest)*time.Second
}

// size returns that of a file, or -1 if the store lacks it.
func (s *store) size(ctx context.Context, hash string) (size int64, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		size = -1
		objects, err := s.objects(ctx)
		if err != nil {
			return ignoreWiped(err)
		}
		info, err := objects.GetInfo(ctx, hash)
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			return nil
		} else if err == nil {
			size = int64(info.Size)
		}
		return ignoreWiped(err)
	})
	return size, err
}

// put raises the store's bound by a file's size, and writes it.
func (s *store) put(ctx context.Context, hash string, content io.ReaderAt, size int64) (err error) {
	// Each piece is stored with its subject, and each file with a description.
	const perChunk, perFile, mostTries = 256, 1 << 10, 5
	chunk := min(128<<10, s.conn.MaxPayload()/2, size+1)
	meta := jetstream.ObjectMeta{Name: hash, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(chunk)}}
	for range mostTries {
		err = s.doWithin(ctx, transferTime(size), func(ctx context.Context) error {
			objects, err := s.objects(ctx)
			if err == nil {
				err = s.reserve(ctx, size+(size/chunk+1)*perChunk+perFile)
			}
			if err != nil {
				return err
			}
			if _, err = objects.Put(ctx, meta, io.NewSectionReader(content, 0, size)); isFull(err) {
				objects.Delete(ctx, hash) // its description may have fitted
			}
			return err
		})
		if !isAtBound(err) {
			break
		}
		s.forgetReserved() // a worker raised the bound at the same moment, and undid this one's
	}
	return err
}

// get writes a file to path, and checks it. A damaged one is taken off the
// server, so that its batch sends it again.
func (s *store) get(ctx context.Context, hash, path string) error {
	if !hashForm().MatchString(hash) {
		return errGarbled
	}
	size, err := s.size(ctx, hash)
	if err == nil && size < 0 {
		err = fmt.Errorf("the file %.12s is not on the server", hash)
	}
	if err != nil {
		return lostError{err}
	}
	err = s.doWithin(ctx, transferTime(size), func(ctx context.Context) error {
		objects, err := s.objects(ctx)
		if err != nil {
			return err
		}
		got, err := download(ctx, objects, hash, path)
		if errors.Is(err, jetstream.ErrDigestMismatch) || err == nil && got != hash {
			objects.Delete(ctx, hash)
			return fmt.Errorf("the file %.12s arrived damaged", hash)
		}
		return err
	})
	if local, ok := errors.AsType[*os.PathError](err); ok {
		return local
	} else if err != nil {
		return lostError{err}
	}
	return nil
}

// download returns the hash of what it wrote.
func download(ctx context.Context, objects jetstream.ObjectStore, name, path string) (string, error) {
	os.Remove(path) // an attempt that was given up may still hold it
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	var hash string
	done := make(chan error, 1)
	// Only its deadline ends the reading of an object, so that is not waited for.
	go func() {
		object, err := objects.Get(ctx, name)
		if err == nil {
			hash, err = copyHashed(file, object)
			object.Close()
		}
		done <- errors.Join(err, file.Close())
	}()
	select {
	case err := <-done:
		return hash, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
