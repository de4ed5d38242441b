package warp

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Digest is a key of 128 bits for content that is too small to be worth a Key:
// adding to one takes a few nanoseconds. It is not cryptographic.
type Digest struct{ a, b uint64 }

// Digest shortens the key.
func (k Key) Digest() Digest {
	return Digest{binary.LittleEndian.Uint64(k[:]), binary.LittleEndian.Uint64(k[8:])}
}

// Word returns the digest of the content followed by a number.
func (d Digest) Word(word uint64) Digest { return d.mixed(word, 0) }

// Floats returns the digest of the content followed by some numbers.
func (d Digest) Floats(numbers ...float64) Digest {
	for _, number := range numbers {
		d = d.Word(math.Float64bits(number))
	}
	return d
}

// Then returns the digest of the content followed by another's.
func (d Digest) Then(other Digest) Digest { return d.mixed(other.a, other.b) }

// Pair is Then for two digests and a number, at the price of one.
func (d Digest) Pair(first, second Digest, word uint64) Digest {
	return d.mixed(first.a+bits.RotateLeft64(second.b, 21)+word, first.b+bits.RotateLeft64(second.a, 39))
}

// mixed takes the first half of the SplitMix64 finalizer in each lane, and crosses the lanes.
// For given words it maps no two digests to one.
func (d Digest) mixed(x, y uint64) Digest {
	// Turning the lanes keeps a.Then(b) apart from b.Then(a).
	a := (bits.RotateLeft64(d.a, 13) + x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	b := (bits.RotateLeft64(d.b, 47) + y + 1) * 0x94d049bb133111eb
	a, b = a^a>>31, b^b>>29
	return Digest{a + b, bits.RotateLeft64(a+b, 27) + b}
}

// Bit returns 1 for true and 0 for false.
func Bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
