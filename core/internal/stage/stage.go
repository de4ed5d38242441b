// Package stage cuts a physical plan into the queries that its sites run.
//
//	plan ─▶ exchanges ─▶ cut ─▶ parts ─▶ fit ─▶ unparse ─▶ stages
//
// Fitting makes a part mean at its site what it would mean at the client: it names collations,
// and reads the client's session values. Where that is impossible, the plan has no stages.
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
	"github.com/planfront/planfront/core/internal/opt/physical"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

const resultName = "result"

// Cut returns a stage for each exchange of a plan, each CTE, and the result.
// The error says why a plan cannot be run in stages; the plan itself is still valid.
func Cut(plan *physical.Plan) ([]api.Stage, error) {
	q, root := plan.Query, plan.Logical()
	if q.Verbatim != "" {
		return verbatim(plan, root)
	}
	c, last := cut(plan, false)
	w := writer{query: q, network: plan.Network, fitter: newFitter(q, root, plan.Network, len(c.parts) == 0), stored: storedAs(c.parts, root)}
	var stages []api.Stage
	for i, p := range c.parts {
		s := w.stage(p, func(tree *algebra.Node) string { return unparse.Part(q, tree, w.stored[:i], p.columns) })
		s.Name = w.stored[i].Name
		for j, name := range unparse.ColumnNames(q, p.columns) {
			s.Columns = append(s.Columns, stageColumn(name, q.Columns[p.columns[j]]))
		}
		stages = append(stages, s)
	}
	result := w.stage(last, func(tree *algebra.Node) string { return unparse.LastPart(q, tree, w.stored) })
	result.Name, result.Columns = resultName, resultColumns(q)
	return append(stages, result), cmp.Or(c.err, w.fitter.err)
}

// storedAs gives each part a name that no table of the tree has.
func storedAs(parts []part, root *algebra.Node) []algebra.CTE {
	taken := map[string]bool{}
	for _, scan := range root.Scans() {
		taken[scan.Table.Name.Object] = true
	}
	stored := make([]algebra.CTE, len(parts))
	for i, p := range parts {
		name := "stage_" + strconv.Itoa(i+1)
		for taken[name] {
			name += "_"
		}
		stored[i] = algebra.CTE{ID: algebra.CTEID(i), Name: name, Columns: p.columns}
	}
	return stored
}

// resultColumns returns none unless all are known.
func resultColumns(q *algebra.Query) (columns []api.StageColumn) {
	for _, output := range q.Outputs {
		if output.Expand || q.Verbatim != "" {
			return nil
		}
		columns = append(columns, stageColumn(output.Name, q.Columns[output.Column]))
	}
	return columns
}

func stageColumn(name string, c algebra.Column) api.StageColumn {
	// PostgreSQL drops the modifier from most computed values.
	if c.Stored == nil {
		c.Type.Length, c.Type.Scale = 0, 0
	}
	return api.StageColumn{Name: name, Type: c.Type.Declaration()}
}

// verbatim runs a query that has no faithful tree at a site that holds all its tables.
func verbatim(plan *physical.Plan, root *algebra.Node) ([]api.Stage, error) {
	n := plan.Root.Source()
	for _, scan := range root.Scans() {
		if scan.Fragment != nil || !slices.Contains(scan.Sites(), n.Site) {
			return nil, errors.New("the query can only run as written, which needs all its tables at one site")
		}
		if scan.Site != "" {
			return nil, fmt.Errorf("the query can only run as written, and PostgreSQL knows no site; give only --site %s, and leave it out of the names", scan.Site)
		}
	}
	return []api.Stage{{
		Name: resultName, Site: plan.Network.Sites[n.Site].Name, SQL: plan.Query.Verbatim, Summary: theResult,
		Rows: n.Output.TotalRows(), Bytes: n.Output.TotalBytes(), Collates: true,
	}}, newFitter(plan.Query, root, plan.Network, true).asWritten(root, n.Site)
}

// writer turns parts into stages.
type writer struct {
	query   *algebra.Query
	network *catalog.Network
	fitter  *fitter
	stored  []algebra.CTE
}

func (w writer) stage(p part, sql func(*algebra.Node) string) api.Stage {
	fit := w.fitter.fit(p.tree, p.site)
	s := api.Stage{
		Site: w.network.Sites[p.site].Name, SQL: sql(fit.tree), Session: fit.session,
		Summary: p.summary, Rows: p.output.TotalRows(), Bytes: p.output.TotalBytes(), Collates: fit.collates,
	}
	for n := range p.tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok && !slices.Contains(s.Inputs, w.stored[ref.CTE].Name) {
			s.Inputs = append(s.Inputs, w.stored[ref.CTE].Name)
		}
	}
	for _, c := range p.counts {
		s.Counts = append(s.Counts, api.Count{
			KnownRows: api.KnownRows{Tables: c.node.Estimate.Aliases, Rows: c.node.Output.TotalRows()},
			SQL:       fmt.Sprintf("select count(*) from (\n%s\n) counted", unparse.Part(w.query, w.fitter.fit(c.tree, p.site).tree, w.stored, nil)),
		})
	}
	return s
}
