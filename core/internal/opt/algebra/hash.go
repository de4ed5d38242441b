package algebra

// Hash is a digest that tells most things apart. It is the same on every host.
type Hash uint64

// With mixes a number into the digest, as FNV-1a does a byte.
func (h Hash) With(n uint64) Hash {
	const prime = 0x100000001b3
	return (h ^ h>>32 ^ Hash(n) + 1) * prime
}

func (h Hash) withText(text string) Hash {
	for i := range len(text) {
		h = h.With(uint64(text[i]))
	}
	return h
}

// Hash returns a digest that Equal and Equivalent expressions share.
func (e *Expr) Hash() Hash { return e.hash(true) }

func (e *Expr) hash(withColumns bool) Hash {
	h := Hash(e.Kind).withText(e.Name)
	if e.Detail != nil {
		var buffer [usualKey]byte
		for _, b := range appendKey(buffer[:0], e.Detail) {
			h = h.With(uint64(b))
		}
	}
	if withColumns {
		h = h.With(uint64(e.Column))
	}
	for _, arg := range e.Args {
		h = h.With(uint64(arg.hash(withColumns)))
	}
	if e.Kind == Nested {
		h = h.With(uint64(e.Subquery.Root.Shape()))
	}
	return h
}

// Shape returns a digest that trees with one Fingerprint share. Unlike that, it takes no time to ask again.
func (n *Node) Shape() Hash {
	f := n.facts()
	if f.shape == 0 {
		f.shape = Hash(len(n.Defines()))
		if scan, ok := n.Op.(*Scan); ok {
			f.shape = f.shape.withText(scan.Table.Name.Object)
		}
		for _, e := range n.Exprs() {
			f.shape = f.shape.With(uint64(e.hash(false)))
		}
		for _, input := range n.Inputs {
			f.shape = f.shape.With(uint64(input.Shape()))
		}
	}
	return f.shape
}

// Index finds an element of a long list by its digest.
type Index map[Hash][]int

// Add notes an element's position.
func (x *Index) Add(h Hash, position int) {
	if *x == nil {
		*x = Index{}
	}
	(*x)[h] = append((*x)[h], position)
}

// Find returns the first position with the digest that passes the test, or -1.
func (x *Index) Find(h Hash, test func(position int) bool) int {
	for _, position := range (*x)[h] {
		if test(position) {
			return position
		}
	}
	return -1
}
