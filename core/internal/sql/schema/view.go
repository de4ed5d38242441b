package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/bind"
)

// view is a catalog's view with the search_path that it was created under.
//
// PostgreSQL resolves a view's names when it is created; the binder resolves
// them on each use. Where the two could differ, the view is detached: it becomes
// a table with the same columns, which plans read by name and never look into.
type view struct {
	*catalog.View
	path []string
	// words holds the statement's words, once mentions has needed them.
	words vocabulary
}

func (l *loader) createView(create *ast.ViewStmt) {
	name := l.newName(l.name(create.View))
	l.dropRelation(name.Qualified())
	v := &view{View: &catalog.View{Name: name, Statement: l.script.StatementText(l.statement)}, path: l.path}
	l.views[name.Qualified()] = v
	l.catalog.Views = append(l.catalog.Views, v.View)
}

// createRule follows an ON SELECT rule, by which old dumps replace a view's stand-in query.
func (l *loader) createRule(create *ast.RuleStmt) {
	if replaced := lookup(l, l.views, l.name(create.Relation)); create.Event == ast.CmdType_CMD_SELECT {
		l.detachViews(func(v *view) bool { return v == replaced }, "a rule defines it")
	}
}

// createTableAs declares a materialized view or the result of CREATE TABLE AS.
func (l *loader) createTableAs(relation *ast.RangeVar, ifNotExists bool) {
	name := l.newName(l.name(relation))
	if ifNotExists && l.tables[name.Qualified()] != nil {
		return
	}
	l.addStored(name, l.script.StatementText(l.statement), l.path)
}

// addStored declares a table that has a statement's output columns, and no constraints.
func (l *loader) addStored(name catalog.Name, statement string, path []string) {
	columns, err := l.outputColumns(statement, path)
	if err != nil {
		l.addOpenTable(name, "its query could not be read")
		return
	}
	l.addTable(catalog.NewTable(name)).Columns = columns
	l.size += len(columns)
}

func (l *loader) outputColumns(statement string, path []string) ([]*catalog.Column, error) {
	columns, err := bind.Columns(statement, l.visible(path), l.limits)
	return bareCopies(columns), err
}

// bareCopies returns new columns with the same names and types.
func bareCopies(columns []*catalog.Column) []*catalog.Column {
	var copies []*catalog.Column
	for _, column := range columns {
		copies = append(copies, &catalog.Column{Name: column.Name, Type: column.Type, Width: column.Width})
	}
	return copies
}

func (l *loader) addOpenTable(name catalog.Name, reason string) {
	l.addTable(catalog.NewTable(name)).Open = true
	l.warn(fmt.Sprintf("the columns of %q are taken from the query, because %s", name, reason))
}

// visible returns the catalog without the tables and views that path hides behind another of the same name.
func (l *loader) visible(path []string) *catalog.Catalog {
	if slices.Equal(path, defaultPath()) {
		return l.catalog
	}
	hidden := func(name catalog.Name) bool {
		meant := l.relationOn(path, name)
		return meant.Object != "" && meant != name.Qualified()
	}
	return &catalog.Catalog{
		Tables:    slices.DeleteFunc(slices.Clone(l.catalog.Tables), func(t *catalog.Table) bool { return hidden(t.Name) }),
		Views:     slices.DeleteFunc(slices.Clone(l.catalog.Views), func(v *catalog.View) bool { return hidden(v.Name) }),
		Functions: l.catalog.Functions,
		Network:   l.catalog.Network,
	}
}

// mentions reports whether the view's text may hold the name.
func (v *view) mentions(name string) bool {
	if v.words == nil {
		v.words = vocabularyOf(v.Statement)
	}
	return v.words.has(name)
}

// expandsColumns reports whether the view may read columns that it does not name.
func (v *view) expandsColumns() bool {
	return strings.Contains(strings.ReplaceAll(v.Statement, "(*)", ""), "*") || v.mentions("natural") || v.mentions("table")
}

// detachReaders runs before a column is added to, dropped from or renamed in a table.
func (l *loader) detachReaders(t *table, column string) {
	for _, member := range t.family() {
		l.detachViews(func(v *view) bool {
			return v.mentions(member.Name.Object) && (v.mentions(column) || v.expandsColumns())
		}, fmt.Sprintf("the columns of %q changed after it was created", member.Name))
	}
}

// detachShadowed handles views whose unqualified names mean, on their own
// search_path, other objects than the binder would find.
func (l *loader) detachShadowed() {
	schemas := map[string]int{}
	for _, name := range l.relations() {
		schemas[name.Object]++
	}
	l.detachViews(func(v *view) bool {
		if v.path[0] == catalog.DefaultSchema {
			return false
		}
		for name, count := range schemas {
			if count > 1 && v.mentions(name) {
				return true
			}
		}
		return false
	}, "it depends on search_path")
}

func (l *loader) detachViews(affected func(*view) bool, reason string) {
	for _, declared := range slices.Clone(l.catalog.Views) {
		if v := l.views[declared.Name.Qualified()]; affected(v) {
			l.warn(fmt.Sprintf("view %q is planned as a table, because %s", v.Name, reason))
			l.addStored(v.Name, v.Statement, v.path)
		}
	}
}
