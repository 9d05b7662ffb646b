package cache

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// Values are CBOR, as JSON would replace the bytes of an output that are not UTF-8.
const valueSuffix = ".cbor"

var valueDecoder = sync.OnceValue(func() cbor.DecMode {
	mode, _ := cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode()
	return mode
})

// Load sets *v to the value stored under kind and key. If there is none, or it
// is damaged or does not fit v, Load returns false and leaves *v alone.
func (c *Cache) Load(kind string, key Key, v any) bool {
	name, err := entryID{kind, key}.name(c.secret)
	target := reflect.ValueOf(v)
	if err != nil || c.closed.Load() || target.Kind() != reflect.Pointer || target.IsNil() {
		return false
	}
	entry := c.root.entry(name + valueSuffix)
	data, err := os.ReadFile(entry)
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || string(sum) != valueSum(name, body) {
		return false
	}
	loaded := reflect.New(target.Type().Elem())
	if valueDecoder().Unmarshal(body, loaded.Interface()) != nil {
		return false
	}
	target.Elem().Set(loaded.Elem())
	touch(entry)
	return true
}

// Store saves v under kind and key. It replaces any earlier value
// atomically, and keeps that value if it fails.
func (c *Cache) Store(kind string, key Key, v any) error {
	if c.closed.Load() {
		return errClosed
	}
	name, err := entryID{kind, key}.name(c.secret)
	if err != nil {
		return err
	}
	body, err := cbor.Marshal(v)
	if err != nil {
		return fmt.Errorf("storing a value of kind %s: %w", kind, err)
	}
	data := fmt.Appendf(nil, "%s\n%s", valueSum(name, body), body)
	c.added.Add(onDisk(int64(len(data))))
	return c.root.explain(c.replace(c.root.entry(name+valueSuffix), data))
}

func valueSum(name string, body []byte) string { return KeyOf(name, string(body)).String() }

func (c *Cache) replace(entry string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(c.session.dir, "value-")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), entry)
	}
	if err != nil {
		os.Remove(draft.Name())
	}
	return err
}
