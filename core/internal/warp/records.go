package warp

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

// mostSegments is the number of earlier calls whose records are consulted.
const mostSegments = 3

// Records keeps values that are too many and too small to be stored one by one.
//
// A call adds all that it works out or uses to a segment of its own, which enters
// the store as one value. Later calls find that segment by its hints, such as
// the tables of a query. Hints only say where to look: a record is valid
// wherever its digest comes up. Records belong to one goroutine.
type Records[T any] struct {
	store    *Store
	name     Key
	hintKeys []Key
	own      *segment[T]
	earlier  []*segment[T]
}

// Record is what Records hold under a digest.
type Record[T any] struct {
	// Items must not be changed.
	Items []T
	// Steps is the work that it took to find them.
	Steps int64
	// Earlier is set when that was the work of another call.
	Earlier bool
}

// segmentName is stored under a hint, and leads to the latest segment that has it.
type segmentName Key

func (segmentName) Bytes() int64 { return int64(len(Key{})) }

// OpenRecords returns the records of one kind, for the call that a key names.
// T must hold no pointers, whose targets the budget would not count.
func OpenRecords[T any](store *Store, kind string, call Key, hints []Digest) *Records[T] {
	r := &Records[T]{store: store, name: KeyOf(kind, call), own: &segment[T]{}}
	var names []segmentName
	votes := map[segmentName]int{}
	for i, hint := range hints {
		r.hintKeys = append(r.hintKeys, KeyOf("hint", kind, hint))
		if name, found := Get[segmentName](store, r.hintKeys[i]); found {
			votes[name]++
			if votes[name] == 1 {
				names = append(names, name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b segmentName) int { return cmp.Compare(votes[b], votes[a]) })
	for _, name := range names[:min(len(names), mostSegments)] {
		if seg, found := Get[*segment[T]](store, Key(name)); found {
			r.earlier = append(r.earlier, seg)
		}
	}
	// An edited query needs about the room that it did before.
	if len(r.earlier) > 0 && 2*votes[names[0]] > len(hints) {
		r.own.slots = make([]slot, 1<<bits.Len(uint(r.earlier[0].records*4/3)))
	}
	return r
}

// Find returns the record under a digest, from this call or an earlier one.
func (r *Records[T]) Find(digest Digest) (Record[T], bool) {
	if record, found := r.own.find(digest); found {
		return record, true
	}
	for _, seg := range r.earlier {
		if record, found := seg.find(digest); found {
			record.Earlier = true
			r.add(digest, record)
			return record, true
		}
	}
	return Record[T]{}, false
}

// Add keeps a copy of some items that took so many steps to find, if there is room.
func (r *Records[T]) Add(digest Digest, items []T, steps int64) {
	r.add(digest, Record[T]{Items: items, Steps: steps})
}

func (r *Records[T]) add(digest Digest, record Record[T]) {
	if r.own.Bytes() < r.store.Room() {
		r.own.add(digest, record)
	}
}

// Close stores the call's segment. A call that fails does not close, so
// that its few records do not take the hints from a complete segment.
func (r *Records[T]) Close() {
	if r.own.records == 0 {
		return
	}
	r.store.Put(r.name, r.own)
	for _, key := range r.hintKeys {
		r.store.Put(key, segmentName(r.name))
	}
}

// segment is a hash table with open addressing, whose items lie in a few large
// chunks. The garbage collector has next to nothing to follow in it.
type segment[T any] struct {
	slots   []slot
	records int
	chunks  [][]T
	// room counts the items that the chunks can hold.
	room int
}

type slot struct {
	digest            Digest
	steps             int64
	chunk, first, end int32
	full, earlier     bool
}

// Bytes implements Value.
func (seg *segment[T]) Bytes() int64 {
	var item T
	return int64(len(seg.slots))*int64(unsafe.Sizeof(slot{})) + int64(seg.room)*int64(unsafe.Sizeof(item))
}

// slot returns the one that holds a digest, or the free one where it belongs.
func (seg *segment[T]) slot(digest Digest) *slot {
	for i := digest.a; ; i++ {
		if s := &seg.slots[i&uint64(len(seg.slots)-1)]; !s.full || s.digest == digest {
			return s
		}
	}
}

func (seg *segment[T]) find(digest Digest) (Record[T], bool) {
	if seg.records == 0 {
		return Record[T]{}, false
	}
	s := seg.slot(digest)
	return Record[T]{Items: seg.chunks[s.chunk][s.first:s.end], Steps: s.steps, Earlier: s.earlier}, s.full
}

func (seg *segment[T]) add(digest Digest, record Record[T]) {
	const fewest, largestChunk = 32, 2048
	seg.records++
	if 4*seg.records > 3*len(seg.slots) {
		old := seg.slots
		seg.slots = make([]slot, max(fewest, 2*len(old)))
		for _, s := range old {
			if s.full {
				*seg.slot(s.digest) = s
			}
		}
	}
	last := len(seg.chunks) - 1
	if last < 0 || len(seg.chunks[last])+len(record.Items) > cap(seg.chunks[last]) {
		size := max(len(record.Items), fewest, min(seg.room, largestChunk))
		seg.chunks, seg.room, last = append(seg.chunks, make([]T, 0, size)), seg.room+size, last+1
	}
	first := len(seg.chunks[last])
	seg.chunks[last] = append(seg.chunks[last], record.Items...)
	*seg.slot(digest) = slot{
		digest: digest, steps: record.Steps, full: true, earlier: record.Earlier,
		chunk: int32(last), first: int32(first), end: int32(len(seg.chunks[last])),
	}
}
