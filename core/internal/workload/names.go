package workload

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/emit"
)

// temporarySchema keeps a query from reading a permanent table of the same name, should the setup not have run.
const temporarySchema = "pg_temp"

// tableNames returns a source of names for temporary tables. Such a table hides any other of its
// name, so none is a table or view of the catalog, or occurs anywhere in the texts.
func tableNames(cat *catalog.Catalog, texts []string) func() string {
	var taken strings.Builder
	for _, text := range texts {
		taken.WriteString(strings.ToLower(text) + " ")
	}
	for _, table := range cat.Tables {
		taken.WriteString(strings.ToLower(table.Name.Object) + " ")
	}
	stem := "shared_"
	for attempt := 2; numbered(taken.String(), stem); attempt++ {
		stem = "shared" + strconv.Itoa(attempt) + "_"
	}
	count := 0
	return func() string {
		count++
		return stem + strconv.Itoa(count)
	}
}

// numbered reports whether the text has the stem before a digit.
func numbered(text, stem string) bool {
	return slices.ContainsFunc(strings.Split(text, stem)[1:], func(rest string) bool { return rest != "" && '0' <= rest[0] && rest[0] <= '9' })
}

// nameOutputs gives the table's columns their own names, and none of those that PostgreSQL gives every table.
func (d *definer) nameOutputs() {
	names := make([]string, len(d.outputs))
	for i, id := range d.outputs {
		names[i] = d.definition.Columns[id].Name
	}
	d.definition.Outputs = nil
	for i, name := range emit.Distinct(names, "ctid", "tableoid", "xmin", "xmax", "cmin", "cmax") {
		d.definition.Outputs = append(d.definition.Outputs, algebra.Output{Name: name, Column: d.outputs[i]})
	}
}

func (u *use) columnName(id algebra.ColumnID) string { return u.query().whole.Columns[id].Name }

// aggregateName returns a name such as sum_total.
func (u *use) aggregateName(call *algebra.Expr) string {
	if len(call.Args) == 0 || call.Args[0].Kind != algebra.ColumnRef {
		return call.Name
	}
	return call.Name + "_" + u.columnName(call.Args[0].Column)
}

// summary says what the table holds.
func (c *candidate) summary() string {
	first := c.readings[0]
	var tables []string
	for _, table := range first.region.tables(first.leaves) {
		tables = append(tables, table.Name.String())
	}
	text := strings.Join(tables, " ⋈ ")
	for i := range first.leaves.all() {
		if _, isScan := first.region.leaves[i].tree.Op.(*algebra.Scan); !isScan {
			text = "a subquery on " + strings.Join(tables, ", ")
		}
	}
	if c.grouped {
		text += ", grouped"
	}
	return text
}
