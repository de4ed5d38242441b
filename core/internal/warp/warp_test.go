package warp

import (
	"math"
	"slices"
	"testing"
)

type blob int64

func (b blob) Bytes() int64 { return int64(b) }

func TestTheLeastRecentlyUsedValueGoesFirst(t *testing.T) {
	const size = 1000
	s := NewStore(3 * (size + entryBytes))
	for _, name := range []string{"a", "b", "c"} {
		s.Put(KeyOf(name), blob(size))
	}
	Get[blob](s, KeyOf("a"))
	s.Put(KeyOf("d"), blob(size))
	s.Put(KeyOf("too large"), blob(4*size))
	for name, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true, "too large": false} {
		if _, found := Get[blob](s, KeyOf(name)); found != want {
			t.Errorf("%s: found is %t", name, found)
		}
	}
	if s.Bytes() != s.Budget() {
		t.Errorf("three values take %d bytes, want %d", s.Bytes(), s.Budget())
	}
}

func TestKeysTellContentApart(t *testing.T) {
	type ring struct {
		hidden float64
		next   *ring
		call   func()
	}
	contents := func() []any {
		loop := &ring{}
		loop.next = loop
		return []any{
			nil, 0, 1, uint(1), 1.0, true, "", "ab", []string{"a", "b"}, []string{"ab", ""}, []int(nil), []int{}, []int{0}, [][]int{{1}, {}}, [][]int{{}, {1}},
			ring{}, ring{hidden: 1}, ring{hidden: math.Nextafter(1, 2)}, ring{call: func() {}}, &ring{}, &ring{next: &ring{}}, loop,
		}
	}
	for i, a := range contents() {
		for j, b := range contents() {
			if same := KeyOf("kind", a) == KeyOf("kind", b); same != (i == j) || KeyOf("kind", a) == KeyOf("other", b) {
				t.Errorf("%#v and %#v: same key is %t", a, b, same)
			}
		}
	}
}

// Small numbers and single bits are what a weak mix would confuse.
func TestDigestsOfSimilarContentDiffer(t *testing.T) {
	var parts []Digest
	for bit := range 64 {
		parts = append(parts, Digest{}.Word(1<<bit))
	}
	seen := map[Digest]bool{}
	for i, a := range parts {
		for j, b := range parts {
			for _, d := range []Digest{a.Word(1 << j), a.Then(b), Digest{}.Pair(a, b, 0), Digest{}.Pair(a, b, 1), a.Floats(float64(j), 0), a.Floats(0, float64(j+1))} {
				if seen[d] {
					t.Fatalf("parts %d and %d give a digest again", i, j)
				}
				seen[d] = true
			}
		}
	}
}

func TestRecordsOfEarlierCallsAreFoundByAHint(t *testing.T) {
	const records = 5000
	store, digest := NewStore(1<<30), Digest{}.Word
	open := func(call string, hints ...Digest) *Records[int] {
		return OpenRecords[int](store, "numbers", KeyOf(call), hints)
	}
	items := func(i uint64) []int { return slices.Repeat([]int{int(i)}, int(i%7)) }
	first := open("first", digest(1), digest(2))
	for i := range uint64(records) {
		first.Add(digest(i), items(i), int64(i))
	}
	if record, found := first.Find(digest(3)); !found || record.Earlier {
		t.Errorf("a call's own record is %+v", record)
	}
	if _, found := open("meanwhile", digest(1)).Find(digest(3)); found {
		t.Error("a record was found before its call closed")
	}
	first.Close()
	if _, found := open("unrelated", digest(9)).Find(digest(3)); found {
		t.Error("a record was found without a common hint")
	}
	second := open("second", digest(2), digest(3))
	for i := range uint64(records + 1) {
		if r, found := second.Find(digest(i)); found != (i < records) || found && (!r.Earlier || r.Steps != int64(i) || !slices.Equal(r.Items, items(i))) {
			t.Fatalf("record %d is %+v, %t", i, r, found)
		}
	}
	second.Close()
	if _, found := open("third", digest(3)).Find(digest(3)); !found {
		t.Error("a call did not hand on a record that it used")
	}
}

func TestRecordsStopShortOfTheBudget(t *testing.T) {
	store := NewStore(100_000)
	l := OpenRecords[int](store, "numbers", Key{}, []Digest{{}})
	for i := range uint64(100_000) {
		l.Add(Digest{}.Word(i), []int{1, 2, 3}, 1)
	}
	l.Close()
	if held := store.Bytes(); held < store.Room() || held > 2*store.Room() {
		t.Errorf("the segment takes %d bytes of %d", held, store.Budget())
	}
}
