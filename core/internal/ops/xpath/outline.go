package xpath

import (
	"slices"
	"sort"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

const (
	mostTracedEdges = 32
	longestDetail   = 60
	markBytes       = 16
	// fewestSiblings is how many of an element's children a folded outline shows, if it opens the element.
	fewestSiblings = 3
)

// outline is a document folded to a number of rows.
type outline struct {
	doc  *tree.Document
	rows []api.OutlineRow
	// starts and ends bound the nodes in each row and the rows below it.
	starts, ends []tree.ID
}

// newOutline shows as many children of each element as lets every level fit. If
// three of each do not, it opens the elements nearest the root.
func newOutline(doc *tree.Document, rows int) *outline {
	o := &outline{doc: doc}
	tooMany := sort.Search(rows, func(siblings int) bool {
		_, complete := o.open(rows, siblings)
		return !complete
	})
	siblings := max(tooMany-1, fewestSiblings)
	opened, _ := o.open(rows, siblings)
	o.add(tree.Root, -1, opened)
	return o
}

// open chooses, level by level, the children to show. Where there are more, the
// last one listed stands for the rest, as its complement.
func (o *outline) open(rows, siblings int) (opened map[tree.ID][]tree.ID, complete bool) {
	opened, complete = map[tree.ID][]tree.ID{}, true
	rows--
	for queue := []tree.ID{tree.Root}; len(queue) > 0; queue = queue[1:] {
		children := o.elements(queue[0], siblings+2)
		shown := len(children)
		if shown > siblings+1 {
			children, shown = append(children[:siblings], ^children[siblings]), siblings
		}
		if len(children) > rows {
			complete = false
			continue
		}
		opened[queue[0]], rows, queue = children, rows-len(children), append(queue, children[:shown]...)
	}
	return opened, complete
}

// elements returns a node's first child elements.
func (o *outline) elements(parent tree.ID, most int) (found []tree.ID) {
	all := o.doc.Nodes
	for id := all[parent].Child; id < all[parent].End && len(found) < most; id = all[id].End {
		if all[id].Kind == tree.Element {
			found = append(found, id)
		}
	}
	return found
}

func (o *outline) add(id tree.ID, parent int, opened map[tree.ID][]tree.ID) {
	node, index := &o.doc.Nodes[id], len(o.rows)
	row := api.OutlineRow{Parent: parent, Name: "/"}
	if id != tree.Root {
		row.Name, row.Detail = shorten(o.doc.Name(id).String(), longestDetail), o.detail(id)
	}
	if opened[id] == nil {
		row.Hidden = o.countElements(node.Child, node.End)
	}
	o.rows, o.starts, o.ends = append(o.rows, row), append(o.starts, id), append(o.ends, node.End)
	for _, child := range opened[id] {
		if child >= 0 {
			o.add(child, index, opened)
			continue
		}
		o.rows = append(o.rows, api.OutlineRow{Parent: index, Hidden: o.countElements(^child, node.End)})
		o.starts, o.ends = append(o.starts, ^child), append(o.ends, node.End)
	}
}

func (o *outline) countElements(from, to tree.ID) (count int) {
	for _, node := range o.doc.Nodes[from:to] {
		if node.Kind == tree.Element {
			count++
		}
	}
	return count
}

func (o *outline) detail(id tree.ID) string {
	const mostAttributes = 3
	var parts []string
	for attribute := id + 1; attribute < min(o.doc.Nodes[id].Child, id+1+mostAttributes); attribute++ {
		parts = append(parts, o.doc.Name(attribute).String()+`="`+shorten(o.doc.Value(attribute), longestDetail)+`"`)
	}
	if len(o.elements(id, 1)) == 0 {
		parts = append(parts, strings.Fields(shorten(strings.TrimSpace(o.doc.Value(id)), longestDetail))...)
	}
	return shorten(strings.Join(parts, " "), longestDetail)
}

// rowOf returns the innermost row that holds a node.
func (o *outline) rowOf(id tree.ID) int {
	row, exact := slices.BinarySearch(o.starts, id)
	if !exact {
		row--
	}
	for id >= o.ends[row] {
		row = o.rows[row].Parent
	}
	return row
}

func (r *run) marks(nodes []tree.ID) []api.OutlineMark {
	counts, marks := make([]int, len(r.outline.rows)), []api.OutlineMark{}
	r.spend(int64(len(nodes) + len(counts)/bytesPerStep))
	for _, node := range nodes {
		counts[r.outline.rowOf(node)]++
	}
	for row, count := range counts {
		if count > 0 {
			marks = append(marks, api.OutlineMark{Row: row, Nodes: count})
		}
	}
	r.output(markBytes * len(marks))
	return marks
}

// trace notes an edge for a drawing of the outline.
func (r *run) trace(e edge, written string, followed bool) {
	if r.outline != nil && len(r.answer.Edges) < mostTracedEdges {
		r.answer.Edges = append(r.answer.Edges, api.WarpEdge{
			Path: shorten(written, longestText), From: r.outline.rowOf(e.from), To: r.marks(e.to), Followed: followed,
		})
	}
}
