package search

import (
	"context"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// testimony is what a search asked of its blocks' functions, and a digest of the
// answers. Functions have no key, but a search that gets the same answers takes the same course.
type testimony struct {
	// questions holds, for each, a word for its subject and block, a word for the lengths of its two sets, and those sets.
	questions []uint64
	answers   warp.Digest
}

// subject is the function of a Block that a question is for.
type subject uint32

const (
	askSize subject = iota
	askConfined
	askSemijoin
)

// witness stands between a search and the functions of its problem.
type witness struct {
	testimony
	blocks []*Block
	// room is the most bytes of questions, and overflowed is set once one is left out.
	room       int64
	overflowed bool
	copies     map[*Node]*Node
}

// watch returns a copy of the problem whose functions report to a witness.
func watch(problem *Problem, room int64) (*Problem, *witness) {
	w, watched := &witness{room: room, copies: map[*Node]*Node{nil: nil}}, *problem
	watched.Root, watched.Alternatives = w.node(problem.Root), w.nodes(problem.Alternatives)
	return &watched, w
}

func (w *witness) nodes(nodes []*Node) (copies []*Node) {
	for _, n := range nodes {
		copies = append(copies, w.node(n))
	}
	return copies
}

func (w *witness) node(n *Node) *Node {
	if known, met := w.copies[n]; met {
		return known
	}
	c := *n
	w.copies[n], c.Inputs, c.Instead = &c, w.nodes(n.Inputs), w.node(n.Instead)
	if n.Block == nil {
		return &c
	}
	block := len(w.blocks)
	w.blocks, c.Block = append(w.blocks, n.Block), new(*n.Block)
	c.Block.Size = func(tables joins.Set) joins.Size { return w.size(block, tables) }
	if n.Block.Confined != nil {
		c.Block.Confined = func(tables joins.Set) Sites { return w.confined(block, tables) }
	}
	if n.Block.Semijoin != nil {
		c.Block.Semijoin = func(reduced, by joins.Set) (Semijoin, bool) { return w.semijoin(block, reduced, by) }
	}
	return &c
}

func (w *witness) note(about subject, block int, first, second joins.Set) {
	if w.overflowed = bytesOf[uint64](len(w.questions)) >= w.room; !w.overflowed {
		w.questions = append(w.questions, uint64(about)<<32|uint64(block), uint64(len(first))<<32|uint64(len(second)))
		w.questions = append(append(w.questions, first...), second...)
	}
}

func (w *witness) size(block int, tables joins.Set) joins.Size {
	w.note(askSize, block, tables, nil)
	size := w.blocks[block].Size(tables)
	w.answers = w.answers.Floats(size.Rows, size.Width)
	return size
}

func (w *witness) confined(block int, tables joins.Set) Sites {
	w.note(askConfined, block, tables, nil)
	sites := w.blocks[block].Confined(tables)
	w.answers = withSites(w.answers, sites)
	return sites
}

func (w *witness) semijoin(block int, reduced, by joins.Set) (Semijoin, bool) {
	w.note(askSemijoin, block, reduced, by)
	s, possible := w.blocks[block].Semijoin(reduced, by)
	w.answers = withSites(withFlow(w.answers, &s.Keys), s.KeysConfined).Floats(s.Matches).Word(warp.Bit(possible))
	return s, possible
}

// confirms asks an earlier search's questions again, and reports whether the answers are the same.
// That search's problem must have had the same key as this one.
func (w *witness) confirms(ctx context.Context, earlier *testimony) bool {
	const questionsPerLook = 1024
	again := witness{blocks: w.blocks}
	for asked, rest := 0, earlier.questions; len(rest) > 0; asked++ {
		if asked%questionsPerLook == 0 && ctx.Err() != nil {
			return false
		}
		middle := 2 + rest[1]>>32
		end := middle + uint64(uint32(rest[1]))
		block, first, second := int(uint32(rest[0])), rest[2:middle:middle], rest[middle:end:end]
		switch subject(rest[0] >> 32) {
		case askSize:
			again.size(block, first)
		case askConfined:
			again.confined(block, first)
		case askSemijoin:
			again.semijoin(block, first, second)
		}
		rest = rest[end:]
	}
	return again.answers == earlier.answers
}
