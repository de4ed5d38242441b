package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/bench/stats"
	"github.com/planfront/planfront/core/api"
)

// join is the true rows of one join, and what each optimizer expected.
type join struct {
	query                      string
	tables                     []string
	actual, planfront, explain float64
}

// compareEstimates uses one database with every table, so that both optimizers have the same statistics.
func (s *settings) compareEstimates(ctx context.Context, c *cluster) {
	scenario, conn := c.imported(ctx, site{whole, c.allTables()}), harness.Must(pgx.Connect(ctx, c.server.URL(whole)))
	var joins []join
	for _, name := range slices.Sorted(maps.Keys(c.queries)) {
		scenario.Title, scenario.SQL = name, c.queries[name]
		joins = append(joins, countJoins(ctx, conn, scenario)...)
	}
	harness.Check(conn.Close(ctx))
	reportEstimates(joins, s.verbose)
}

// countJoins measures each inner and left join of the plan that has only tables and such joins below it.
func countJoins(ctx context.Context, conn *pgx.Conn, scenario api.Scenario) (joins []join) {
	result := harness.Optimize(ctx, scenario, nil)
	for pending := []*api.Node{result.Plans[0].Tree}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		pending = append(pending, n.Inputs...)
		from, tables := fromClause(n)
		if len(tables) < 2 {
			continue
		}
		var explained [1]struct {
			Plan struct {
				Rows float64 `json:"Plan Rows"`
			}
		}
		harness.Check(conn.QueryRow(ctx, "explain (format json) select from "+from).Scan(&explained))
		j := join{query: scenario.Title, tables: tables, planfront: n.Rows, explain: explained[0].Plan.Rows}
		harness.Check(conn.QueryRow(ctx, "select count(*) from "+from).Scan(&j.actual))
		joins = append(joins, j)
	}
	return joins
}

// fromClause writes a tree of joins from its labels. It returns no aliases for any other tree.
func fromClause(n *api.Node) (from string, aliases []string) {
	condition := cmp.Or(n.Detail, "true")
	switch {
	case n.Op == "scan" && len(n.Inputs) == 0:
		alias := cmp.Or(n.Alias, n.Table)
		return fmt.Sprintf("(select * from %s %[2]s where %s) %[2]s", n.Table, identifier(alias), condition), []string{alias}
	case n.Op == "join" && (n.Kind == "inner" || n.Kind == "left") && len(n.Inputs) == 2:
		left, leftAliases := fromClause(n.Inputs[0])
		right, rightAliases := fromClause(n.Inputs[1])
		if leftAliases != nil && rightAliases != nil {
			return fmt.Sprintf("(%s %s join %s on %s)", left, n.Kind, right, condition), append(leftAliases, rightAliases...)
		}
	}
	return "", nil
}

func reportEstimates(joins []join, verbose bool) {
	table := newTable()
	var ours, theirs []float64
	for i, j := range joins {
		ours, theirs = append(ours, qError(j.planfront, j.actual)), append(theirs, qError(j.explain, j.actual))
		if verbose && i == 0 {
			fmt.Fprintln(table, "query\ttrue rows\tPlanfront\tPostgreSQL\t tables")
		}
		if verbose {
			fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.0f\t %s\n", j.query, j.actual, j.planfront, j.explain, strings.Join(j.tables, " "))
		}
	}
	fmt.Fprintf(table, "q-error of %d joins\tmedian\t95th percentile\tworst\t\n", len(joins))
	row := func(name string, errors []float64) {
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.2f\t\n", name, stats.Quantile(errors, 0.5), stats.Quantile(errors, 0.95), stats.Quantile(errors, 1))
	}
	row("Planfront", ours)
	row("PostgreSQL", theirs)
	harness.Check(table.Flush())
}
