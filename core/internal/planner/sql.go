package planner

import (
	"encoding/binary"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/sql/unparse"
	"github.com/planfront/planfront/core/internal/stage"
)

// sqlWriter turns plans into statements.
type sqlWriter struct {
	*translation
	// written holds the statement of each join order, which many plans share.
	written map[string]string
}

func (w *sqlWriter) sql(root *search.Path) string {
	shape := appendShape(nil, root, map[*search.Path]bool{})
	text, known := w.written[string(shape)]
	if !known {
		tree, _ := w.placed(root)
		text = unparse.SQL(w.query, tree)
		w.written[string(shape)] = text
	}
	return text
}

// appendShape lists a plan's operators, parents first, which fixes its join order.
func appendShape(shape []byte, n *search.Path, seenStages map[*search.Path]bool) []byte {
	if n.Shared {
		if seenStages[n] {
			return shape
		}
		seenStages[n] = true
	}
	reduced := 0
	if n.Fetch != nil {
		reduced = 1 + n.Fetch.Input
	}
	shape = binary.AppendUvarint(shape, uint64(3*n.Operator+reduced))
	for _, input := range n.Inputs {
		shape = appendShape(shape, input, seenStages)
	}
	return shape
}

// placer turns one plan back into algebra.
type placer struct {
	*translation
	placements map[*algebra.Node]stage.Placement
	// with and trees are the stages met so far, each after those that it reads.
	with  algebra.With
	trees []*algebra.Node
	// ids holds the number that each of the query's own stages has among them.
	ids    map[algebra.CTEID]algebra.CTEID
	locals map[*search.Path]localWork
}

// placed returns the query's tree in the plan's join order, with the place of each node.
func (t *translation) placed(root *search.Path) (*algebra.Node, map[*algebra.Node]stage.Placement) {
	p := &placer{
		translation: t, placements: map[*algebra.Node]stage.Placement{}, ids: map[algebra.CTEID]algebra.CTEID{}, locals: map[*search.Path]localWork{},
	}
	tree := p.tree(root)
	if p.trees != nil {
		tree = algebra.New(&p.with, append(p.trees, tree)...)
	}
	return tree, p.placements
}

func (p *placer) put(n *algebra.Node, site catalog.SiteID, out cost.Flow) *algebra.Node {
	p.placements[n] = stage.Placement{Site: site, Rows: out.TotalRows(), Bytes: out.TotalBytes()}
	return n
}

func (p *placer) tree(n *search.Path) *algebra.Node {
	o := p.origin(n)
	if ref, ok := o.node.Op.(*algebra.Ref); ok && o.role == operating {
		return p.put(p.reader(*ref, n.Inputs[0]), n.Site, n.Output)
	}
	inputs := make([]*algebra.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		if inputs[i] = p.tree(input); p.staged && p.runsAhead(n, i) {
			placement := p.placements[inputs[i]]
			placement.Ahead = true
			p.placements[inputs[i]] = placement
		}
	}
	tree := o.node
	switch o.role {
	case joining:
		if n.Fetch != nil {
			p.reduce(n, inputs)
		}
		tree = algebra.New(o.block.join(n.Tables, n.LeftTables), inputs...)
	case nesting:
		return p.passedOn(inputs[0], n, o.firstRowOnly)
	case operating:
		own, subqueries := len(tree.Inputs), tree.Subqueries()
		tree = tree.MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return inputs[own+slices.Index(subqueries, s)] }).WithInputs(inputs[:own]...)
	case reading, staging:
	}
	placement := stage.Placement{Site: n.Site, Rows: n.Output.TotalRows(), Bytes: n.Output.TotalBytes()}
	// Beside a join index, a join of the query's own tables may lack some of the conditions between them.
	if o.role != joining || o.of.uses == nil {
		placement.Tables = p.aliasesOf(n)
	}
	p.placements[tree] = placement
	return tree
}

// passedOn returns a tree as a node that only hands its rows on yields it.
func (p *placer) passedOn(tree *algebra.Node, n *search.Path, firstRowOnly bool) *algebra.Node {
	if firstRowOnly {
		tree = p.put(algebra.New(&algebra.Limit{Count: algebra.Integer(1)}, tree), n.Inputs[0].Site, n.Output)
	}
	if n.Site != n.Inputs[0].Site {
		tree = p.put(algebra.New(&algebra.Filter{}, tree), n.Site, n.Output)
	}
	return tree
}

// reader returns a Ref to one of the query's own stages, which it adds if this is the first.
func (p *placer) reader(ref algebra.Ref, shared *search.Path) *algebra.Node {
	id, added := p.ids[ref.CTE]
	if !added {
		id = p.addStage(p.origin(shared).stage, p.passedOn(p.tree(shared.Inputs[0]), shared, false))
		p.ids[ref.CTE] = id
	}
	ref.CTE = id
	return algebra.New(&ref)
}

func (p *placer) addStage(s algebra.CTE, tree *algebra.Node) algebra.CTEID {
	s.ID = algebra.CTEID(len(p.trees))
	p.with.CTEs, p.trees = append(p.with.CTEs, s), append(p.trees, tree)
	return s.ID
}

// reduce makes a stage of one input of a join, and puts a semijoin with its keys above the other.
func (p *placer) reduce(n *search.Path, inputs []*algebra.Node) {
	b := p.origin(n).block
	r := b.reduction(n)
	kept, columns := n.Inputs[r.kept], slices.Collect(b.carried(r.tables).All())
	tree := inputs[r.kept]
	if kept.Site != n.Site {
		tree = p.put(algebra.New(&algebra.Filter{}, tree), n.Site, kept.Output)
	}
	id := p.addStage(algebra.CTE{Name: keptName, Columns: columns}, tree)
	inputs[r.kept] = p.put(algebra.New(&algebra.Ref{CTE: id, Columns: columns, Sources: columns}), n.Site, kept.Output)

	again, twins := &algebra.Ref{CTE: id, Alias: "keys", Sources: r.keys}, map[algebra.ColumnID]*algebra.Expr{}
	for _, key := range r.keys {
		twin := p.query.AddColumn(p.query.Columns[key])
		again.Columns, twins[key] = append(again.Columns, twin), p.query.Read(twin)
	}
	keys := p.put(algebra.New(r.sender(again.Columns), algebra.New(again)), n.Site, n.Fetch.Keys)
	semi := &algebra.Join{Kind: algebra.Semi}
	for _, e := range r.equalities {
		semi.Conditions = append(semi.Conditions, e.Substitute(twins))
	}
	inputs[n.Fetch.Input] = p.put(algebra.New(semi, inputs[n.Fetch.Input], keys), n.Fetch.Site, n.Fetch.Matches)
}

// keptName names the input of a join that is read again for its keys.
const keptName = "kept"
