package xpath

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

const (
	// edgeOverhead is an edge's header, and its share of the map and of its query's key.
	edgeOverhead = 256
	// longestShared is the longest query whose key its edges keep alive, to save copying their parts of it.
	longestShared = 80
)

// edgeKey is a context node and the key of a path from it.
type edgeKey struct {
	from tree.ID
	path string
}

type edge struct {
	edgeKey
	to []tree.ID
}

func (e edge) bytes() int64 { return edgeOverhead + int64(len(e.path)) + idBytes*int64(cap(e.to)) }

// link holds an edge in a ring, in the order of use.
type link struct {
	edge
	older, newer *link
}

func (l *link) unlink() { l.older.newer, l.newer.older = l.newer, l.older }

// edges are a document's warp edges, within a byte budget.
type edges struct {
	byKey map[edgeKey]*link
	// ends closes the ring: the edge unused for longest is newer, and the latest is older.
	ends          link
	budget, bytes int64
	evicted       int
}

func (s *edges) linkLatest(l *link) {
	l.older, l.newer = s.ends.older, &s.ends
	l.older.newer, l.newer.older = l, l
}

func (s *edges) get(key edgeKey) *link {
	l := s.byKey[key]
	if l != nil {
		l.unlink()
		s.linkLatest(l)
	}
	return l
}

// add evicts the least recently used edges to make room. It refuses one that alone exceeds the budget.
func (s *edges) add(e edge) bool {
	if e.bytes() > s.budget {
		return false
	}
	s.bytes += e.bytes()
	for s.bytes > s.budget {
		s.evicted++
		oldest := s.ends.newer
		oldest.unlink()
		delete(s.byKey, oldest.edgeKey)
		s.bytes -= oldest.bytes()
	}
	l := &link{edge: e}
	s.linkLatest(l)
	s.byKey[e.edgeKey] = l
	return true
}

// savedEdges is what a store keeps between calls, with the least recently used edge first.
type savedEdges struct {
	edges []edge
	bytes int64
}

func (s savedEdges) Bytes() int64 { return s.bytes }

func newEdges(budget int64, saved savedEdges) *edges {
	s := &edges{byKey: make(map[edgeKey]*link, len(saved.edges)), budget: budget}
	s.ends.older, s.ends.newer = &s.ends, &s.ends
	for _, e := range saved.edges {
		s.add(e)
	}
	return s
}

func (s *edges) save() savedEdges {
	saved := savedEdges{edges: make([]edge, 0, len(s.byKey)), bytes: s.bytes}
	for l := s.ends.newer; l != &s.ends; l = l.newer {
		saved.edges = append(saved.edges, l.edge)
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
	r.trace(e.edge, written, true)
	return e.to, true
}

// record leaves an edge to nodes that took so much work to find.
func (r *run) record(key edgeKey, written string, nodes []tree.ID, work int64) {
	if r.edges == nil || work <= leastEdgeWork || r.edges.byKey[key] != nil {
		return
	}
	if len(r.query) > longestShared {
		key.path = strings.Clone(key.path)
	}
	if cap(nodes) > len(nodes)+len(nodes)/4+16 {
		nodes = slices.Clone(nodes)
	}
	if e := (edge{key, nodes}); r.edges.add(e) {
		r.answer.Recorded++
		r.trace(e, written, false)
	}
}
