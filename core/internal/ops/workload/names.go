package workload

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// temporarySchema keeps a query from reading a permanent table of the same name, should the setup not have run.
const temporarySchema = "pg_temp"

// tableStem returns how the names of temporary tables start, before their numbers. Such a table hides any
// other table or type of its name, so nothing in the catalog or the queries may start that way.
func tableStem(cat *catalog.Catalog, queries []string) string {
	const word = "shared"
	texts := slices.Clone(queries)
	for _, table := range cat.Tables {
		texts = append(texts, table.Name.Object)
	}
	for _, view := range cat.Views {
		texts = append(texts, view.Statement)
	}
	taken := map[string]bool{}
	for _, rest := range strings.Split(strings.ToLower(strings.Join(texts, " ")), word)[1:] {
		if number, after, _ := strings.Cut(rest, "_"); after != "" && '0' <= after[0] && after[0] <= '9' {
			taken[number] = true
		}
	}
	number := ""
	for attempt := 2; taken[number]; attempt++ {
		number = strconv.Itoa(attempt)
	}
	return word + number + "_"
}

// nameOutputs gives the table's columns their own names, and none of those that PostgreSQL gives every table.
func (d *definer) nameOutputs() {
	names := make([]string, len(d.outputs))
	for i, id := range d.outputs {
		names[i] = d.definition.Columns[id].Name
	}
	d.definition.Outputs = nil
	for i, name := range unparse.Distinct(names, "ctid", "tableoid", "xmin", "xmax", "cmin", "cmax") {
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
