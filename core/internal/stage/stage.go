// Package stage cuts a placed plan into the queries that its sites run.
package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// Placement is where a node runs, and what it is expected to yield.
type Placement struct {
	Site        catalog.SiteID
	Rows, Bytes float64
	// Ahead asks for a stage even if the rows stay at their site, so that the node can run before its siblings are there.
	Ahead bool
	// Tables is set on a node that is exactly the filtered join of these aliases.
	Tables []string
}

// Cut returns a stage for each part of the tree whose rows leave its site, each
// shared stage, and the result. A node without a placement runs where its parent does.
// The error says why a plan cannot be run in stages; the plan itself is still valid.
func Cut(q *algebra.Query, root *algebra.Node, placements map[*algebra.Node]Placement, network *catalog.Network) ([]api.Stage, error) {
	c := &cutter{query: q, placements: placements, network: network}
	if q.Verbatim != "" {
		return c.verbatim(root)
	}
	last := c.split(root)
	w := writer{c, newFitter(q, root, network, len(c.parts) == 0), make([]algebra.CTE, len(c.parts))}
	taken := tableNames(root)
	for i, p := range c.parts {
		name := "stage_" + strconv.Itoa(i+1)
		for taken[name] {
			name += "_"
		}
		w.stored[i] = algebra.CTE{ID: algebra.CTEID(i), Name: name, Columns: p.columns}
	}
	var stages []api.Stage
	for i, p := range c.parts {
		stages = append(stages, w.stage(p, w.stored[i].Name, func(tree *algebra.Node) string { return unparse.Part(q, tree, w.stored[:i], p.columns) }))
	}
	stages = append(stages, w.stage(last, "result", func(tree *algebra.Node) string { return unparse.LastPart(q, tree, w.stored) }))
	return stages, cmp.Or(c.err, w.fitter.err)
}

// verbatim runs a query that has no faithful tree at a site that holds all its tables.
func (c *cutter) verbatim(root *algebra.Node) ([]api.Stage, error) {
	p := c.placements[body(root)]
	for n := range root.Walk() {
		scan, ok := n.Op.(*algebra.Scan)
		if ok && (scan.Fragment != nil || !slices.Contains(scan.Sites(), p.Site)) {
			return nil, errors.New("the query can only run as written, which needs all its tables at one site")
		}
		if ok && scan.Site != "" {
			return nil, fmt.Errorf("the query can only run as written, and PostgreSQL knows no site; give only --site %s, and leave it out of the names", scan.Site)
		}
	}
	return []api.Stage{{
		Name: "result", Site: c.network.Sites[p.Site].Name, SQL: c.query.Verbatim, Summary: theResult, Rows: p.Rows, Bytes: p.Bytes, Collates: true,
	}}, newFitter(c.query, root, c.network, true).asWritten(root, p.Site)
}

func tableNames(root *algebra.Node) map[string]bool {
	names := map[string]bool{}
	for n := range root.Walk() {
		if scan, ok := n.Op.(*algebra.Scan); ok {
			names[scan.Table.Name.Object] = true
		}
	}
	return names
}

// writer turns parts into stages.
type writer struct {
	*cutter
	fitter *fitter
	stored []algebra.CTE
}

func (w writer) stage(p part, name string, sql func(*algebra.Node) string) api.Stage {
	fit := w.fitter.fit(p.tree, p.Site)
	s := api.Stage{
		Name: name, Site: w.network.Sites[p.Site].Name, SQL: sql(fit.tree), Session: fit.session,
		Summary: p.summary, Rows: p.Rows, Bytes: p.Bytes, Collates: fit.collates,
	}
	for n := range p.tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok && !slices.Contains(s.Inputs, w.stored[ref.CTE].Name) {
			s.Inputs = append(s.Inputs, w.stored[ref.CTE].Name)
		}
	}
	for _, m := range p.measures {
		count := fmt.Sprintf("select count(*) from (\n%s\n) counted", unparse.Part(w.query, w.fitter.fit(m.tree, p.Site).tree, w.stored, nil))
		s.Counts = append(s.Counts, api.Count{KnownRows: api.KnownRows{Tables: m.Tables, Rows: m.Rows}, SQL: count})
	}
	return s
}
