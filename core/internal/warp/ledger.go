package warp

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

// mostVolumes is the number of earlier calls that a ledger consults.
const mostVolumes = 3

// Ledger keeps records that are too many and too small to be stored one by one.
//
// A call adds all that it works out or uses to a volume of its own, which enters
// the store as one value. Later calls find that volume by its landmarks, such as
// the tables of a query. Landmarks only say where to look: a record is valid
// wherever its digest comes up. A Ledger belongs to one goroutine.
type Ledger[T any] struct {
	store     *Store
	name      Key
	signposts []Key
	own       *volume[T]
	earlier   []*volume[T]
}

// Record is what a Ledger holds under a digest.
type Record[T any] struct {
	// Items must not be changed.
	Items []T
	// Steps is the work that it took to find them.
	Steps int64
	// Earlier is set when that was the work of another call.
	Earlier bool
}

// signpost leads from a landmark to the latest volume that has it.
type signpost Key

func (signpost) Bytes() int64 { return int64(len(Key{})) }

// OpenLedger returns the ledger of one kind of record, for the call that a key names.
// T must hold no pointers, whose targets the budget would not count.
func OpenLedger[T any](store *Store, kind string, call Key, landmarks []Digest) *Ledger[T] {
	l := &Ledger[T]{store: store, name: KeyOf(kind, call), own: &volume[T]{}}
	var names []signpost
	votes := map[signpost]int{}
	for i, landmark := range landmarks {
		l.signposts = append(l.signposts, KeyOf("signpost", kind, landmark))
		if name, found := Get[signpost](store, l.signposts[i]); found {
			if votes[name]++; votes[name] == 1 {
				names = append(names, name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b signpost) int { return cmp.Compare(votes[b], votes[a]) })
	for _, name := range names[:min(len(names), mostVolumes)] {
		if v, found := Get[*volume[T]](store, Key(name)); found {
			l.earlier = append(l.earlier, v)
		}
	}
	// An edited query needs about the room that it did before.
	if len(l.earlier) > 0 && 2*votes[names[0]] > len(landmarks) {
		l.own.slots = make([]slot, 1<<bits.Len(uint(l.earlier[0].records*4/3)))
	}
	return l
}

// Find returns the record under a digest, from this call or an earlier one.
func (l *Ledger[T]) Find(digest Digest) (Record[T], bool) {
	if record, found := l.own.find(digest); found {
		return record, true
	}
	for _, v := range l.earlier {
		if record, found := v.find(digest); found {
			record.Earlier = true
			l.add(digest, record)
			return record, true
		}
	}
	return Record[T]{}, false
}

// Add keeps a copy of some items that took so many steps to find, if there is room.
func (l *Ledger[T]) Add(digest Digest, items []T, steps int64) {
	l.add(digest, Record[T]{Items: items, Steps: steps})
}

func (l *Ledger[T]) add(digest Digest, record Record[T]) {
	if l.own.Bytes() < l.store.Room() {
		l.own.add(digest, record)
	}
}

// Close stores the call's volume. A call that fails leaves its ledger open, so
// that its few records do not take the signposts from a complete volume.
func (l *Ledger[T]) Close() {
	if l.own.records == 0 {
		return
	}
	l.store.Put(l.name, l.own)
	for _, key := range l.signposts {
		l.store.Put(key, signpost(l.name))
	}
}

// volume is a hash table with open addressing, whose items lie in a few large
// chunks. The garbage collector has next to nothing to follow in it.
type volume[T any] struct {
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
func (v *volume[T]) Bytes() int64 {
	var item T
	return int64(len(v.slots))*int64(unsafe.Sizeof(slot{})) + int64(v.room)*int64(unsafe.Sizeof(item))
}

// slot returns the one that holds a digest, or the free one where it belongs.
func (v *volume[T]) slot(digest Digest) *slot {
	for i := digest.a; ; i++ {
		if s := &v.slots[i&uint64(len(v.slots)-1)]; !s.full || s.digest == digest {
			return s
		}
	}
}

func (v *volume[T]) find(digest Digest) (Record[T], bool) {
	if v.records == 0 {
		return Record[T]{}, false
	}
	s := v.slot(digest)
	return Record[T]{Items: v.chunks[s.chunk][s.first:s.end], Steps: s.steps, Earlier: s.earlier}, s.full
}

func (v *volume[T]) add(digest Digest, record Record[T]) {
	const fewest, largestChunk = 32, 2048
	if v.records++; 4*v.records > 3*len(v.slots) {
		old := v.slots
		v.slots = make([]slot, max(fewest, 2*len(old)))
		for _, s := range old {
			if s.full {
				*v.slot(s.digest) = s
			}
		}
	}
	last := len(v.chunks) - 1
	if last < 0 || len(v.chunks[last])+len(record.Items) > cap(v.chunks[last]) {
		size := max(len(record.Items), fewest, min(v.room, largestChunk))
		v.chunks, v.room, last = append(v.chunks, make([]T, 0, size)), v.room+size, last+1
	}
	first := len(v.chunks[last])
	v.chunks[last] = append(v.chunks[last], record.Items...)
	*v.slot(digest) = slot{
		digest: digest, steps: record.Steps, full: true, earlier: record.Earlier,
		chunk: int32(last), first: int32(first), end: int32(len(v.chunks[last])),
	}
}
