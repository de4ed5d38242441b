package warp

import (
	"encoding/binary"
	"hash"
	"math"
	"reflect"
	"unsafe"

	"golang.org/x/crypto/blake2b"
)

// Key identifies a value by its content. It is a BLAKE2b digest, as SHA-256 would bring the whole FIPS module into the page.
type Key [blake2b.Size256]byte

// KeyOf returns the key of some content, for one kind of value.
//
// It reads every field and follows every pointer, so a field that is added later
// cannot be left out. Of a function it notes only whether there is one. It
// panics on a map or a channel, whose content has no order.
func KeyOf(kind string, content ...any) Key {
	digest, _ := blake2b.New256(nil) // Only a key can be wrong.
	w := keyWriter{hash: digest, pending: make([]byte, 0, 2*pendingBytes), seen: map[reference]int{}}
	w.text(kind)
	w.value(reflect.ValueOf(content))
	w.flush()
	return Key(w.hash.Sum(nil))
}

// pendingBytes is how much is gathered for each write to the hash.
const pendingBytes = 256

type keyWriter struct {
	hash    hash.Hash
	pending []byte
	// seen numbers the pointers that have been followed, so that what is shared is read once.
	seen map[reference]int
}

type reference struct {
	address unsafe.Pointer
	to      reflect.Type
}

func (w *keyWriter) flush() {
	_, _ = w.hash.Write(w.pending) // a hash never fails
	w.pending = w.pending[:0]
}

func (w *keyWriter) number(n uint64) {
	w.pending = binary.AppendUvarint(w.pending, n)
	if len(w.pending) >= pendingBytes {
		w.flush()
	}
}

func (w *keyWriter) text(s string) {
	w.number(uint64(len(s)))
	// A long text, such as a document, is not copied whole.
	for len(s) > pendingBytes {
		w.pending, s = append(w.pending, s[:pendingBytes]...), s[pendingBytes:]
		w.flush()
	}
	w.pending = append(w.pending, s...)
}

// flag writes a truth value and returns it.
func (w *keyWriter) flag(set bool) bool {
	w.number(Bit(set))
	return set
}

func (w *keyWriter) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		w.number(uint64(v.Int()))
	case v.CanUint():
		w.number(v.Uint())
	case v.CanFloat():
		w.number(math.Float64bits(v.Float()))
	case kind == reflect.Bool:
		w.flag(v.Bool())
	case kind == reflect.String:
		w.text(v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields also describes each field, which is slow
			w.value(v.Field(i))
		}
	case kind == reflect.Array || !w.flag(v.IsNil()):
		w.inside(v)
	}
}

// inside writes what a value holds or points to.
func (w *keyWriter) inside(v reflect.Value) {
	switch v.Kind() {
	case reflect.Array, reflect.Slice:
		w.number(uint64(v.Len()))
		for i := range v.Len() {
			w.value(v.Index(i))
		}
	case reflect.Pointer:
		at := reference{v.UnsafePointer(), v.Type()}
		number, seen := w.seen[at]
		w.number(uint64(number))
		if !seen {
			w.seen[at] = len(w.seen) + 1
			w.value(v.Elem())
		}
	case reflect.Interface:
		w.text(v.Elem().Type().String())
		w.value(v.Elem())
	case reflect.Func:
	default:
		panic("warp: no key for a " + v.Type().String())
	}
}
