package algebra

import "github.com/planfront/planfront/core/internal/catalog"

// Mention numbers, from 1, the places where a query names a table.
type Mention int

// Source is what must come from one copy, since copies lag behind each other:
// the rows of one mention of a table, or of one of its fragments.
type Source struct {
	Mention  Mention
	Table    *catalog.Table
	Fragment *catalog.Fragment
}

// Source returns what the scan reads.
func (s *Scan) Source() Source { return Source{s.Mention, s.Table, s.Fragment} }

// Scans returns the tree's scans, in the order of Walk.
func (n *Node) Scans() (scans []*Scan) {
	for part := range n.Walk() {
		if scan, ok := part.Op.(*Scan); ok {
			scans = append(scans, scan)
		}
	}
	return scans
}

// Rereads returns the sources that the tree scans more than once.
func (n *Node) Rereads() map[Source]bool {
	seen, again := map[Source]bool{}, map[Source]bool{}
	for _, scan := range n.Scans() {
		if source := scan.Source(); seen[source] && source.Mention != 0 {
			again[source] = true
		}
		seen[scan.Source()] = true
	}
	return again
}
