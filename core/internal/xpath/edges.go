package xpath

import (
	"container/list"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/xpath/tree"
)

// edgeOverhead is an edge's share of the map and the list, and its own header.
const edgeOverhead = 192

// edgeKey is a context node and the key of a path from it.
type edgeKey struct {
	from tree.ID
	path string
}

type edge struct {
	edgeKey
	to []tree.ID
}

func (e *edge) bytes() int64 { return edgeOverhead + int64(len(e.path)) + idBytes*int64(cap(e.to)) }

// edges are a document's warp edges, within a byte budget.
type edges struct {
	byKey map[edgeKey]*list.Element
	// recent has the most recently used edge first.
	recent        list.List
	budget, bytes int64
	evicted       int
}

func (s *edges) get(key edgeKey) *edge {
	element := s.byKey[key]
	if element == nil {
		return nil
	}
	s.recent.MoveToFront(element)
	return element.Value.(*edge)
}

// add evicts the least recently used edges to make room. It refuses one that alone exceeds the budget.
func (s *edges) add(e *edge) bool {
	if e.bytes() > s.budget {
		return false
	}
	for s.bytes += e.bytes(); s.bytes > s.budget; s.evicted++ {
		oldest := s.recent.Remove(s.recent.Back()).(*edge)
		delete(s.byKey, oldest.edgeKey)
		s.bytes -= oldest.bytes()
	}
	s.byKey[e.edgeKey] = s.recent.PushFront(e)
	return true
}

// savedEdges is what a store keeps between calls, with the least recently used edge first.
type savedEdges struct {
	edges []*edge
	bytes int64
}

func (s savedEdges) Bytes() int64 { return s.bytes }

func newEdges(budget int64, saved savedEdges) *edges {
	s := &edges{byKey: make(map[edgeKey]*list.Element, len(saved.edges)), budget: budget}
	for _, e := range saved.edges {
		s.add(e)
	}
	return s
}

func (s *edges) save() savedEdges {
	saved := savedEdges{edges: make([]*edge, 0, len(s.byKey)), bytes: s.bytes}
	for element := s.recent.Back(); element != nil; element = element.Prev() {
		saved.edges = append(saved.edges, element.Value.(*edge))
	}
	return saved
}

// follow returns the nodes that an edge leads to, if there is one.
func (r *run) follow(key edgeKey, written string) ([]tree.ID, bool) {
	if r.edges == nil {
		return nil, false
	}
	e := r.edges.get(key)
	if e == nil {
		return nil, false
	}
	r.visit(int64(len(e.to)))
	r.answer.Followed++
	if len(written) > len(r.answer.Shortcut) {
		r.answer.Shortcut = written
	}
	r.trace(e, written, true)
	return e.to, true
}

// record leaves an edge to nodes that took so much work to find.
func (r *run) record(key edgeKey, written string, nodes []tree.ID, work int64) {
	if r.edges == nil || work <= shortestDetour || r.edges.byKey[key] != nil {
		return
	}
	// A key is a slice of its query, and would keep all of that alive.
	key.path = strings.Clone(key.path)
	if cap(nodes) > len(nodes)+len(nodes)/4+16 {
		nodes = slices.Clone(nodes)
	}
	if e := (&edge{key, nodes}); r.edges.add(e) {
		r.answer.Recorded++
		r.trace(e, written, false)
	}
}
