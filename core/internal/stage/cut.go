package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// part is a tree that runs at one site. Its Refs read earlier parts, by index.
type part struct {
	Placement
	tree     *algebra.Node
	columns  []algebra.ColumnID
	summary  string
	measures []measure
}

// measure is a tree within a part whose size is worth knowing.
type measure struct {
	Placement
	tree *algebra.Node
}

type cutter struct {
	query      *algebra.Query
	placements map[*algebra.Node]Placement
	network    *catalog.Network
	// atClient is set when all parts are to be one statement at the client.
	atClient bool

	parts []part
	// shared holds the part and the tree of each of the query's own stages.
	shared map[algebra.CTEID]int
	trees  map[algebra.CTEID]*algebra.Node
	err    error
}

func body(root *algebra.Node) *algebra.Node {
	if with, ok := root.Op.(*algebra.With); ok {
		return root.Inputs[len(with.CTEs)]
	}
	return root
}

// split fills parts, and returns the one that yields the result.
func (c *cutter) split(root *algebra.Node) part {
	c.shared, c.trees = map[algebra.CTEID]int{}, map[algebra.CTEID]*algebra.Node{}
	if with, ok := root.Op.(*algebra.With); ok {
		for i, stage := range with.CTEs {
			c.shared[stage.ID], c.trees[stage.ID] = c.share(c.part(root.Inputs[i], bitset.Of(stage.Columns...))), root.Inputs[i]
		}
	}
	// The client reads the result straight from its site, if a link leads there.
	last := part{Placement: c.placementOf(body(root)), summary: theResult}
	if client := c.network.Client; last.Site != client && (c.atClient || len(c.network.Routes[last.Site][client].Via) > 0) {
		last.Site = client
	}
	last.tree = c.within(&last, body(root), c.query.OutputSet())
	return last
}

// share adds a part, unless it only takes in another whose columns its readers can use as they are.
func (c *cutter) share(p part) int {
	if filter, ok := p.tree.Op.(*algebra.Filter); ok && len(filter.Conditions) == 0 {
		if ref, ok := p.tree.Inputs[0].Op.(*algebra.Ref); ok && slices.Equal(ref.Columns, ref.Sources) {
			return int(ref.CTE)
		}
	}
	return c.add(p)
}

// placementOf keeps a limit with the rows that it cuts short.
func (c *cutter) placementOf(n *algebra.Node) Placement {
	p := c.placements[n]
	if _, isLimit := n.Op.(*algebra.Limit); isLimit && len(n.Subqueries()) == 0 && !n.Dependent() {
		if _, placed := c.placements[n.Inputs[0]]; placed {
			p.Site = c.placementOf(n.Inputs[0]).Site
		}
	}
	return p
}

func (c *cutter) part(n *algebra.Node, needed algebra.ColumnSet) part {
	p := part{Placement: c.placementOf(n), columns: slices.Collect(needed.All()), summary: c.summary(n)}
	p.tree = c.local(&p, n, needed)
	return p
}

func (c *cutter) add(p part) int {
	for _, id := range p.columns {
		if column := c.query.Columns[id]; column.WholeRow() && !c.atClient {
			c.err = cmp.Or(c.err, fmt.Errorf("whole rows of %s would have to be stored as one value; name their columns", column.Table.Name))
		}
	}
	c.parts = append(c.parts, p)
	return len(c.parts) - 1
}

// within returns the tree as a part runs it, with a Ref for whatever comes from elsewhere.
func (c *cutter) within(p *part, n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	if placement, placed := c.placements[n]; placed && (c.placementOf(n).Site != p.Site || placement.Ahead && !c.atClient && c.storable(needed)) {
		return c.fetched(n, needed, p.Site)
	}
	return c.local(p, n, needed)
}

// storable reports whether a table is certain to be able to hold the columns, as it cannot hold a record.
func (c *cutter) storable(columns algebra.ColumnSet) bool {
	return !slices.ContainsFunc(slices.Collect(columns.All()), func(id algebra.ColumnID) bool { return !c.query.Columns[id].Type.Known() })
}

// local is within for a node that the part itself runs.
func (c *cutter) local(p *part, n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	if ref, ok := n.Op.(*algebra.Ref); ok {
		local := *ref
		local.CTE = algebra.CTEID(c.shared[ref.CTE])
		return algebra.New(&local)
	}
	if c.atClient && p.Site != c.network.Client && c.filtersByKeyList(n) {
		return c.byKeyList(p, n, needed)
	}
	earlier := len(p.measures)
	inputs := make([]*algebra.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = c.within(p, input, n.Needs(i, needed))
	}
	local := n.WithInputs(inputs...).MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return c.within(p, s.Root, bitset.Of(s.Columns...)) })
	if placement := c.placements[n]; placement.Tables != nil {
		// Only the largest joins are counted, as counting runs them again.
		p.measures = append(p.measures[:earlier], measure{placement, local})
	}
	return local
}

// fetched makes a part of a tree, and returns what stands for it at another site.
func (c *cutter) fetched(n *algebra.Node, needed algebra.ColumnSet, to catalog.SiteID) *algebra.Node {
	if n.Dependent() {
		c.err = cmp.Or(c.err, errors.New("a subquery or recursion would cross the network for each row"))
	}
	// A table keeps no order, and gives a literal a type. So the reader sorts again, and adds the literals.
	order := &algebra.Sort{Keys: n.SortedBy()}
	sortColumns := algebra.New(order).Reads()
	literals := untypedItems(n, needed.Without(sortColumns))
	source := c.part(n, needed.Union(sortColumns).Without(algebra.New(&algebra.Project{Items: literals}).Output()))
	if !c.atClient {
		for _, via := range c.network.Routes[source.Site][to].Via {
			source = part{Placement: Placement{Site: via, Rows: source.Rows, Bytes: source.Bytes}, tree: c.read(source), columns: source.columns, summary: source.summary}
		}
	}
	local := c.read(source)
	if order.Keys != nil {
		local = algebra.New(order, local)
	}
	return algebra.Compute(local, literals...)
}

// read adds a part and returns a Ref to it. A part that would only copy another at its site is left out.
func (c *cutter) read(p part) *algebra.Node {
	if ref, ok := p.tree.Op.(*algebra.Ref); ok && c.parts[ref.CTE].Site == p.Site && len(p.columns) == len(c.parts[ref.CTE].columns) {
		return p.tree
	}
	return algebra.New(&algebra.Ref{CTE: algebra.CTEID(c.add(p)), Columns: p.columns, Sources: p.columns})
}

// untypedItems returns those of the columns that the tree selects as literals without a type.
func untypedItems(n *algebra.Node, columns algebra.ColumnSet) (items []algebra.Item) {
	switch op := n.Op.(type) {
	case *algebra.Project:
		for _, item := range op.Items {
			if item.Expr.Untyped() && columns.Has(item.Column) {
				items = append(items, item)
			}
		}
	case *algebra.Sort, *algebra.Limit, *algebra.DistinctOn:
		return untypedItems(n.Inputs[0], columns)
	}
	return items
}
