package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// JoinIndexes binds those that a scenario declares. Package rewrite finds where one applies.
func (l *Loaded) JoinIndexes(ctx context.Context, declared []api.JoinIndex) ([]*rewrite.JoinIndex, error) {
	var indexes []*rewrite.JoinIndex
	for i, given := range declared {
		index, err := l.joinIndex(ctx, given)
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

func invalidIndex(field, format string, args ...any) error {
	return &api.Error{Code: api.InvalidValue, Path: field, Message: fmt.Sprintf(format, args...)}
}

func (l *Loaded) joinIndex(ctx context.Context, given api.JoinIndex) (*rewrite.JoinIndex, error) {
	cat := l.Catalog
	q, _, err := l.Bind(given.SQL)
	if err != nil {
		return nil, err
	}
	join, ok := rewrite.AsTableJoin(ctx, q)
	switch {
	case !ok:
		return nil, invalidIndex("sql", "a join index must select columns from an inner join of two whole tables, and do nothing else")
	case q.Verbatim != "":
		return nil, invalidIndex("sql", "a join index must qualify its columns, and spell names as the scenario does")
	}
	index := &rewrite.JoinIndex{TableJoin: join, Definition: q, Pairs: catalog.NewTable(pairsName(given.Name, cat))}
	if err := checkIndexConditions(index); err != nil {
		return nil, err
	}
	if err := addPairColumns(index); err != nil {
		return nil, err
	}
	if err := adoptPairs(index.Pairs, cat); err != nil {
		return nil, err
	}
	if err := placePairs(index, given.Sites, &cat.Network); err != nil {
		return nil, err
	}
	if given.Rows != nil {
		index.Pairs.Rows, index.Pairs.RowsGuessed = *given.Rows, false
	}
	return index, nil
}

// pairsName follows the search path, as the DDL that creates the index does.
func pairsName(text string, cat *catalog.Catalog) catalog.Name {
	name := TableName(text)
	if name.Schema != "" || len(cat.SearchPath) == 0 {
		return name
	}
	declaring := slices.IndexFunc(cat.SearchPath, func(schema string) bool { return cat.Table(name.In(schema)) != nil })
	return name.In(cat.SearchPath[max(declaring, 0)])
}

func checkIndexConditions(index *rewrite.JoinIndex) error {
	if !slices.ContainsFunc(index.Conditions, func(e *algebra.Expr) bool {
		return e.Columns().Intersects(index.Columns[0]) && e.Columns().Intersects(index.Columns[1])
	}) {
		return invalidIndex("sql", "a join index needs a condition that reads both tables")
	}
	if !rewrite.DependsOnRowsAlone(index.Definition, algebra.AllOf(index.Conditions...)) {
		return invalidIndex("sql", "a join index's condition must depend on the two rows' columns alone: "+
			"it cannot hold a subquery, a parameter, a whole row, the time or a volatile or unknown function")
	}
	return nil
}

// addPairColumns gives the table of pairs the query's columns, which must be a key of each table.
func addPairColumns(index *rewrite.JoinIndex) error {
	pairs := index.Pairs
	for _, output := range index.Definition.Outputs {
		side := slices.IndexFunc(index.Columns[:], func(own algebra.ColumnSet) bool { return own.Has(output.Column) })
		key := index.Definition.Columns[output.Column].Stored
		switch {
		case side < 0 || key == nil || slices.Contains(index.Keys[side], key):
			return invalidIndex("sql", "a join index must select the columns of two keys, each by name and once")
		case pairs.Column(output.Name) != nil:
			return invalidIndex("sql", "two columns are called %q; rename one with AS", output.Name)
		}
		column := &catalog.Column{Name: output.Name, Type: key.Type, NotNull: true, Width: key.Width, StayIn: index.Tables[side].StayInOf(key)}
		pairs.Columns, column.Distinct = append(pairs.Columns, column), key.Distinct
		index.Keys[side], index.Copies[side] = append(index.Keys[side], key), append(index.Copies[side], column)
	}
	for side, table := range index.Tables {
		if !table.HasKey(index.Keys[side]) || slices.ContainsFunc(index.Keys[side], func(c *catalog.Column) bool { return !c.NotNull }) {
			return invalidIndex("sql", "a join index must select the primary key of table %q, or another key whose columns are NOT NULL", table.Name)
		}
		if len(index.Keys[side]) == 1 {
			index.Copies[side][0].Distinct = 0 // the foreign key tells
		}
		pairs.ForeignKeys = append(pairs.ForeignKeys, catalog.ForeignKey{Columns: index.Copies[side], Parent: table, ParentColumns: index.Keys[side]})
		pairs.AddIndex(catalog.Index{Columns: slices.Concat(index.Copies[side], index.Copies[1-side]), Ordered: true})
	}
	return nil
}

// adoptPairs takes over what the scenario says of the table of pairs, as one imported after the DDL has run does.
func adoptPairs(pairs *catalog.Table, cat *catalog.Catalog) error {
	table := cat.Table(pairs.Name)
	if table == nil || !table.Name.Is(pairs.Name) {
		return nil
	}
	for _, column := range pairs.Columns {
		if table.Column(column.Name) == nil && !table.Open {
			return invalidIndex("name", "the scenario has a table %q, which lacks the index's column %q", table.Name, column.Name)
		}
	}
	if len(table.Fragments) > 0 {
		return invalidIndex("name", "table %q is in fragments, which a join index cannot be", table.Name)
	}
	pairs.Rows, pairs.RowsGuessed, pairs.StayIn = table.Rows, table.RowsGuessed, table.StayIn
	if !table.SitesGuessed {
		pairs.Sites = table.Sites
	}
	return nil
}

func placePairs(index *rewrite.JoinIndex, names []string, network *catalog.Network) error {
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
		pairs.Sites = append(index.Tables[0].SitesWith(index.Tables[1]), index.Tables[0].Sites...)[:1]
	}
	for _, site := range pairs.Sites {
		for _, column := range pairs.Columns {
			if !pairs.MayReach(column, site) {
				return invalidIndex("sites", "the index is stored at %q, which a stay_in forbids for its column %q", network.Sites[site].Name, column.Name)
			}
		}
	}
	return nil
}
