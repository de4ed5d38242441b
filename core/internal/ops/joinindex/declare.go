// Package joinindex reads a scenario's join indexes, and advises on new ones.
//
// A join index is a table with one row for each row of a join, which holds a
// key of each of the two tables. Package rewrite finds where one applies. The
// adviser proposes one for each of a workload's joins, has the queries planned
// with and without, chooses the best set and writes its DDL.
package joinindex

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/scenario"
	"github.com/planfront/planfront/core/internal/sql/bind"
)

// Declared binds the join indexes of a scenario that has passed its check.
func Declared(ctx context.Context, declared []api.JoinIndex, cat *catalog.Catalog, limits api.Limits) ([]*rewrite.JoinIndex, error) {
	var indexes []*rewrite.JoinIndex
	for i, given := range declared {
		index, err := declare(ctx, given, cat, limits)
		if fault, ok := errors.AsType[*api.Error](err); ok {
			// A line and column would be taken to count in the scenario's own query.
			return nil, &api.Error{Code: fault.Code, Message: fault.Message, Suggestion: fault.Suggestion, Path: fmt.Sprintf("join_indexes[%d].%s", i, fault.Path)}
		} else if err != nil {
			return nil, err
		}
		indexes = append(indexes, index)
	}
	return indexes, nil
}

func invalid(field, format string, args ...any) error {
	return &api.Error{Code: api.InvalidValue, Path: field, Message: fmt.Sprintf(format, args...)}
}

func declare(ctx context.Context, given api.JoinIndex, cat *catalog.Catalog, limits api.Limits) (*rewrite.JoinIndex, error) {
	q, _, err := bind.Query(given.SQL, cat, limits)
	if err != nil {
		return nil, err
	}
	join, ok := rewrite.AsTableJoin(ctx, q)
	switch {
	case !ok:
		return nil, invalid("sql", "a join index must select columns from an inner join of two whole tables, and do nothing else")
	case q.Verbatim != "":
		return nil, invalid("sql", "a join index must qualify its columns, and spell names as the scenario does")
	}
	index := &rewrite.JoinIndex{TableJoin: join, Definition: q, Pairs: catalog.NewTable(pairsName(given.Name, cat))}
	if err := checkConditions(index); err != nil {
		return nil, err
	}
	if err := addColumns(index); err != nil {
		return nil, err
	}
	if err := adopt(index.Pairs, cat); err != nil {
		return nil, err
	}
	if err := place(index, given.Sites, &cat.Network); err != nil {
		return nil, err
	}
	if given.Rows != nil {
		index.Pairs.Rows = *given.Rows
	} else if index.Pairs.RowsGuessed {
		index.Pairs.Rows, err = estimated(ctx, q)
	}
	index.Pairs.RowsGuessed = false
	return index, err
}

// pairsName follows the search path, as the DDL that creates the index does.
func pairsName(text string, cat *catalog.Catalog) catalog.Name {
	name := scenario.TableName(text)
	if name.Schema != "" || len(cat.SearchPath) == 0 {
		return name
	}
	declaring := slices.IndexFunc(cat.SearchPath, func(schema string) bool { return cat.Table(name.In(schema)) != nil })
	return name.In(cat.SearchPath[max(declaring, 0)])
}

func checkConditions(index *rewrite.JoinIndex) error {
	if !slices.ContainsFunc(index.Conditions, func(e *algebra.Expr) bool {
		return e.Columns().Intersects(index.Columns[0]) && e.Columns().Intersects(index.Columns[1])
	}) {
		return invalid("sql", "a join index needs a condition that reads both tables")
	}
	if !dependsOnRowsAlone(index.Definition, algebra.AllOf(index.Conditions...)) {
		return invalid("sql", "a join index's condition must depend on the two rows' columns alone: "+
			"it cannot hold a subquery, a parameter, a whole row, the time or a volatile or unknown function")
	}
	return nil
}

// addColumns gives the table of pairs the query's columns, which must be a key of each table.
func addColumns(index *rewrite.JoinIndex) error {
	pairs := index.Pairs
	for _, output := range index.Definition.Outputs {
		side := slices.IndexFunc(index.Columns[:], func(own algebra.ColumnSet) bool { return own.Has(output.Column) })
		key := index.Definition.Columns[output.Column].Stored
		switch {
		case side < 0 || key == nil || slices.Contains(index.Keys[side], key):
			return invalid("sql", "a join index must select the columns of two keys, each by name and once")
		case pairs.Column(output.Name) != nil:
			return invalid("sql", "two columns are called %q; rename one with AS", output.Name)
		}
		column := &catalog.Column{Name: output.Name, Type: key.Type, NotNull: true, Width: key.Width, StayIn: confinedTo(index.Tables[side], key)}
		pairs.Columns, column.Distinct = append(pairs.Columns, column), key.Distinct
		index.Keys[side], index.Copies[side] = append(index.Keys[side], key), append(index.Copies[side], column)
	}
	for side, table := range index.Tables {
		if !table.HasKey(index.Keys[side]) || slices.ContainsFunc(index.Keys[side], nullable) {
			return invalid("sql", "a join index must select the primary key of table %q, or another key whose columns are NOT NULL", table.Name)
		}
		if len(index.Keys[side]) == 1 {
			index.Copies[side][0].Distinct = 0 // the foreign key tells
		}
		pairs.ForeignKeys = append(pairs.ForeignKeys, catalog.ForeignKey{Columns: index.Copies[side], Parent: table, ParentColumns: index.Keys[side]})
		pairs.AddIndex(catalog.Index{Columns: slices.Concat(index.Copies[side], index.Copies[1-side]), Ordered: true})
	}
	return nil
}

func nullable(c *catalog.Column) bool { return !c.NotNull }

// confinedTo returns the only sites that a column's values may reach, or none for all.
func confinedTo(table *catalog.Table, column *catalog.Column) []catalog.SiteID {
	if len(table.StayIn) == 0 {
		return column.StayIn
	}
	return slices.DeleteFunc(slices.Clone(table.StayIn), func(site catalog.SiteID) bool { return !allows(column.StayIn, site) })
}

func allows(stayIn []catalog.SiteID, site catalog.SiteID) bool {
	return len(stayIn) == 0 || slices.Contains(stayIn, site)
}

// adopt takes over what the scenario says of the table of pairs, as one imported after the DDL has run does.
func adopt(pairs *catalog.Table, cat *catalog.Catalog) error {
	table := cat.Table(pairs.Name)
	if table == nil || !table.Name.Is(pairs.Name) {
		return nil
	}
	for _, column := range pairs.Columns {
		if table.Column(column.Name) == nil && !table.Open {
			return invalid("name", "the scenario has a table %q, which lacks the index's column %q", table.Name, column.Name)
		}
	}
	if len(table.Fragments) > 0 {
		return invalid("name", "table %q is in fragments, which a join index cannot be", table.Name)
	}
	pairs.Rows, pairs.RowsGuessed, pairs.StayIn = table.Rows, table.RowsGuessed, table.StayIn
	if !table.SitesGuessed {
		pairs.Sites = table.Sites
	}
	return nil
}

func place(index *rewrite.JoinIndex, names []string, network *catalog.Network) error {
	pairs := index.Pairs
	if len(names) > 0 {
		pairs.Sites = nil
	}
	for id, site := range network.Sites {
		if slices.Contains(names, site.Name) {
			pairs.Sites = append(pairs.Sites, catalog.SiteID(id))
		}
	}
	if pairs.Sites == nil {
		pairs.Sites = append(commonSites(index.Tables), index.Tables[0].Sites...)[:1]
	}
	for _, site := range pairs.Sites {
		for _, column := range pairs.Columns {
			if !allows(column.StayIn, site) || !allows(pairs.StayIn, site) {
				return invalid("sites", "the index is stored at %q, which a stay_in forbids for its column %q", network.Sites[site].Name, column.Name)
			}
		}
	}
	return nil
}

// commonSites returns the sites that hold all the rows of both tables.
func commonSites(tables [2]*catalog.Table) []catalog.SiteID {
	return slices.DeleteFunc(slices.Clone(tables[0].Sites), func(site catalog.SiteID) bool { return !holds(site, tables[0]) || !holds(site, tables[1]) })
}

func holds(site catalog.SiteID, table *catalog.Table) bool {
	return slices.Contains(table.Sites, site) &&
		!slices.ContainsFunc(table.Fragments, func(f *catalog.Fragment) bool { return !slices.Contains(f.Sites, site) })
}

// estimated returns the rows of a bound query.
func estimated(ctx context.Context, q *algebra.Query) (float64, error) {
	if _, err := rewrite.Apply(ctx, q); err != nil {
		return 0, err
	}
	estimator, err := estimate.New(q, nil)
	if err != nil {
		return 0, err
	}
	return estimator.Rows(q.Root), nil
}

// Used returns the names of the join indexes that a plan reads.
func Used(tree *api.Node) (names []string) {
	if tree.Kind == api.JoinIndexKind {
		return []string{tree.Table}
	}
	for _, input := range tree.Inputs {
		for _, name := range Used(input) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
