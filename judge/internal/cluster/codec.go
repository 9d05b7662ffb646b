package cluster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// This file sends the judge's own types as they are, so that no field can be
// left out. The usual encodings each change something that a report rests on:
// JSON has no +Inf, no bytes that are not UTF-8 and no fields marked "-", gob
// drops a pointer to zero, and neither keeps two pointers to one group equal.
//
// Equal values give equal bytes, so they can be hashed. There are no field names:
// both ends have the same types, as they have the same version.

// encode panics on a type that cannot be sent, or on a cycle.
func encode(value any) []byte {
	e := encoder{pointers: map[any]uint64{}}
	e.value(reflect.ValueOf(value), 0)
	return e.data
}

const deepestValue = 1000

// A pointer is one of these, or else firstShared plus the number of an earlier one.
const (
	nilPointer = iota
	newPointer
	firstShared
)

type encoder struct {
	data     []byte
	pointers map[any]uint64 // numbered as they are completed, so that none can lead to itself
}

func (e *encoder) number(n uint64) { e.data = binary.AppendUvarint(e.data, n) }

func (e *encoder) value(v reflect.Value, depth int) {
	if depth++; depth > deepestValue {
		panic("cluster: a value to send has a cycle")
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		e.number(1)
	case v.CanInt():
		e.number(uint64(v.Int()))
	case v.CanUint():
		e.number(v.Uint())
	case v.CanFloat():
		e.number(math.Float64bits(v.Float()))
	case kind == reflect.String:
		e.number(uint64(v.Len()))
		e.data = append(e.data, v.String()...)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			e.value(v.Field(i), depth)
		}
	case v.IsZero():
		e.number(0)
	case kind == reflect.Slice:
		e.number(uint64(v.Len()) + 1)
		for i := range v.Len() {
			e.value(v.Index(i), depth)
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		e.number(uint64(v.Len()) + 1)
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			e.value(key, depth)
			e.value(v.MapIndex(key), depth)
		}
	case kind == reflect.Pointer:
		if n, sent := e.pointers[v.Interface()]; sent {
			e.number(firstShared + n)
			return
		}
		e.number(newPointer)
		e.value(v.Elem(), depth)
		e.pointers[v.Interface()] = uint64(len(e.pointers))
	default:
		panic(fmt.Sprintf("cluster: a %s cannot be sent", v.Type()))
	}
}

var errGarbled = errors.New("a message is garbled")

// decode fills the zero value that into points to. The data may be anything.
func decode(data []byte, into any) error {
	d := decoder{data: data}
	if d.value(reflect.ValueOf(into).Elem(), 0); d.failed || len(d.data) > 0 {
		return errGarbled
	}
	return nil
}

type decoder struct {
	data     []byte
	pointers []reflect.Value
	failed   bool
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.failed = true
		return 0
	}
	d.data = d.data[size:]
	return n
}

func (d *decoder) value(v reflect.Value, depth int) {
	if depth++; d.failed || depth > deepestValue || !v.CanSet() {
		d.failed = true
		return
	}
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			d.value(v.Field(i), depth)
		}
		return
	}
	// Whatever is counted takes at least a byte each.
	switch n, kind, left := d.number(), v.Kind(), uint64(len(d.data)); {
	case n == 0:
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(n))
	case v.CanUint():
		v.SetUint(n)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(n))
	case kind == reflect.String && n <= left:
		v.SetString(string(d.data[:n]))
		d.data = d.data[n:]
	case kind == reflect.Slice && n-1 <= left:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for i := 0; i < int(n-1) && !d.failed; i++ {
			v.Grow(1)
			v.SetLen(i + 1)
			d.value(v.Index(i), depth)
		}
	case kind == reflect.Map && n-1 <= left:
		v.Set(reflect.MakeMap(v.Type()))
		for ; n > 1 && !d.failed; n-- {
			key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			d.value(key, depth)
			d.value(element, depth)
			v.SetMapIndex(key, element)
		}
	case kind == reflect.Pointer && n == newPointer:
		pointer := reflect.New(v.Type().Elem())
		d.value(pointer.Elem(), depth)
		d.pointers = append(d.pointers, pointer)
		v.Set(pointer)
	case kind == reflect.Pointer && n-firstShared < uint64(len(d.pointers)) && d.pointers[n-firstShared].Type() == v.Type():
		v.Set(d.pointers[n-firstShared])
	default:
		d.failed = true
	}
}

// shapeOf describes all of a type that the encoding depends on.
func shapeOf(t reflect.Type) string {
	var shape strings.Builder
	seen := map[reflect.Type]bool{}
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		fmt.Fprintf(&shape, "%s %s(", t.Name(), t.Kind())
		defer shape.WriteString(")")
		if seen[t] {
			return
		}
		switch seen[t] = true; t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			describe(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				if field.IsExported() || field.Anonymous {
					shape.WriteString(field.Name + ":")
					describe(field.Type)
				}
			}
		}
	}
	describe(t)
	return shape.String()
}
