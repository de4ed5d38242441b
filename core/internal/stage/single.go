package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// Single returns a plan as one stage at the client, where every other site's
// tables are foreign tables. Each remote part is a materialized CTE, which
// postgres_fdw sends to its site whole.
//
// Rows may only flow to the client, except for the keys of a semijoin reducer.
func Single(q *algebra.Query, root *algebra.Node, placements map[*algebra.Node]Placement, network *catalog.Network) ([]api.Stage, error) {
	c := &cutter{query: q, placements: placements, network: network, atClient: true}
	last := c.split(root)
	with := algebra.New(&algebra.With{})
	for i, p := range c.parts {
		op := with.Op.(*algebra.With)
		name := "from_" + strings.ToLower(network.Sites[p.Site].Name)
		op.CTEs, with.Inputs = append(op.CTEs, algebra.CTE{ID: algebra.CTEID(i), Name: name, Columns: p.columns}), append(with.Inputs, p.tree)
	}
	with.Inputs = append(with.Inputs, last.tree)
	f := newFitter(q, root, network, true)
	fit := f.fit(with, network.Client)
	return []api.Stage{{
		Name: "result", Site: network.Sites[network.Client].Name, SQL: unparse.SQL(q, fit.tree), Summary: theResult,
		Rows: last.Rows, Bytes: last.Bytes, Collates: fit.collates,
	}}, cmp.Or(c.err, f.err, c.throughForeignTables(root, fit.collates))
}

// throughForeignTables checks that the client's foreign tables can stand for the tables that a tree reads.
func (c *cutter) throughForeignTables(root *algebra.Node, collates bool) error {
	const remedy = `; leave out "read_only"`
	n, client := c.network, c.network.Client
	for node := range root.Walk() {
		scan, ok := node.Op.(*algebra.Scan)
		if !ok {
			continue
		}
		if t := scan.Table; t.Name.Site != "" || t.FirstShard() != nil || scan.Site != "" && !slices.Contains(t.Sites, client) {
			return fmt.Errorf("one name at the client cannot stand for the rows of %s"+remedy, t.FullName())
		}
		if slices.Contains(scan.Sites(), client) {
			continue
		}
		// postgres_fdw decides what the other site evaluates, and takes that site for the client's like.
		for _, site := range scan.Sites() {
			if n.Encoding(site) != n.Encoding(client) || collates && n.Locale(site) != n.Locale(client) {
				return fmt.Errorf("site %q has another collation or encoding than the client, which a foreign table hides"+remedy, n.Sites[site].Name)
			}
		}
	}
	return nil
}

// filtersByKeyList reports whether n is a semijoin with keys from the client.
func (c *cutter) filtersByKeyList(n *algebra.Node) bool {
	op, isJoin := n.Op.(*algebra.Join)
	if !isJoin || op.Kind != algebra.Semi || c.placementOf(n.Inputs[1]).Site != c.network.Client {
		return false
	}
	_, placed := c.placements[n.Inputs[1]]
	return placed
}

// byKeyList writes a semijoin as "key = any (array(select ...))", the one form that postgres_fdw
// sends along. It tests each equality alone, which only lets through more rows for the join above to drop.
func (c *cutter) byKeyList(p *part, n *algebra.Node, needed algebra.ColumnSet) *algebra.Node {
	left, keys := c.within(p, n.Inputs[0], n.Needs(0, needed)), c.fetched(n.Inputs[1], n.Needs(1, nil), p.Site)
	var tests []*algebra.Expr
	for _, e := range n.Op.(*algebra.Join).Conditions {
		own, key, ok := e.Sides(n.Inputs[0].Output(), n.Inputs[1].Output())
		// ARRAY() over arrays would flatten them.
		if !ok || e.Name != "=" || key.Kind != algebra.ColumnRef || key.Type.Array {
			continue
		}
		list := &algebra.Expr{Kind: algebra.Nested, Subquery: &algebra.Subquery{Kind: algebra.ArraySubquery, Root: keys, Columns: []algebra.ColumnID{key.Column}}}
		tests = append(tests, algebra.EqualsAny(own, list))
	}
	return algebra.Where(left, tests...)
}
