package joins

// Buckets is the numbers from zero up, sorted by a small key.
type Buckets struct {
	Items  []int32
	starts []int32
}

// Bucket sorts so many items by so many keys, keeping the order of equal ones.
func Bucket(items, keys int, key func(int) int) Buckets {
	b := Buckets{Items: make([]int32, items), starts: make([]int32, keys+2)}
	for i := range items {
		b.starts[key(i)+2]++
	}
	for k := 2; k < len(b.starts); k++ {
		b.starts[k] += b.starts[k-1]
	}
	for i := range items {
		next := &b.starts[key(i)+1]
		b.Items[*next] = int32(i)
		*next++
	}
	return b
}

// Of returns the items that have a key.
func (b Buckets) Of(key int32) []int32 { return b.Items[b.starts[key]:b.starts[key+1]] }
