package scenario

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// roundingSlack lets fractions that were rounded to a few digits add up to just over 1.
const roundingSlack = 0.01

func (c *checker) tables(tables []api.Table, limits api.Limits) {
	seen, sampleBytes := map[string]bool{}, 0
	for i, table := range tables {
		if c.err != nil {
			return
		}
		path := element("tables", i)
		c.newName(path+".name", "table", table.Name, seen)
		c.within(path, "rows", table.Rows, 0, mostRows)
		c.replicas(path+".sites", table.Sites)
		c.fragments(path, table)
		c.stayIn(path+".stay_in", table.StayIn, table)
		for j, column := range table.Columns {
			c.stayIn(element(path+".columns", j)+".stay_in", column.StayIn, table)
		}
		c.columns(path+".columns", table.Columns)
		c.columnList(path+".primary_key", table.PrimaryKey)
		for j, index := range table.Indexes {
			if len(index) == 0 {
				c.invalid(element(path+".indexes", j), "the index has no columns")
			}
			c.columnList(element(path+".indexes", j), index)
		}
		if sampleBytes += len(table.CSV); sampleBytes > limits.SchemaBytes {
			c.fail(api.LimitExceeded, path+".csv",
				fmt.Sprintf("the sample data has at least %d bytes; the limit schema_bytes is %d", sampleBytes, limits.SchemaBytes))
		}
	}
}

func (c *checker) replicas(path string, sites []string) {
	seen := map[string]bool{}
	for i, site := range sites {
		c.site(element(path, i), site)
		c.newName(element(path, i), "site", site, seen)
	}
}

func (c *checker) columnList(path string, names []string) {
	c.columnCount(path, len(names))
	seen := map[string]bool{}
	for i, name := range names {
		c.newName(element(path, i), "column", name, seen)
	}
}

func (c *checker) columnCount(path string, count int) {
	if count > catalog.MostColumns {
		c.fail(api.LimitExceeded, path, catalog.TooManyColumns)
	}
}

func (c *checker) columns(list string, columns []api.Column) {
	c.columnCount(list, len(columns))
	seen := map[string]bool{}
	for i, column := range columns {
		path := element(list, i)
		c.newName(path+".name", "column", column.Name, seen)
		c.within(path, "width", column.Width, 0, largestAmount)
		c.within(path, "distinct", column.Distinct, 0, mostRows)
		c.within(path, "null_fraction", column.NullFraction, 0, 1)
		if column.NotNull && column.NullFraction != nil && *column.NullFraction > 0 {
			c.invalid(path+".null_fraction", "null_fraction must be 0 in a column that is not_null")
		}
		c.commonValues(path+".common_values", column)
		if len(column.Histogram) == 1 {
			c.invalid(path+".histogram", "a histogram needs at least two bounds")
		}
	}
}

func (c *checker) commonValues(list string, column api.Column) {
	seen, total := map[api.Value]bool{}, 0.0
	if column.NullFraction != nil {
		total = *column.NullFraction
	}
	for i, common := range column.CommonValues {
		path := element(list, i)
		c.within(path, "fraction", &common.Fraction, 0, 1)
		if seen[common.Value] {
			c.invalid(path+".value", fmt.Sprintf("value %q is listed twice", common.Value))
		}
		seen[common.Value] = true
		total += common.Fraction
	}
	if total > 1+roundingSlack {
		c.invalid(list, fmt.Sprintf("the fractions of the common values and of NULL add up to %.4g, which is more than 1", total))
	}
}
