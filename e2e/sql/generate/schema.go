package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Schema is the DDL that every generated query runs on.
//
//go:embed schema.sql
var Schema string

// kind is a family of types that compare with each other.
type kind int

const (
	integer kind = iota
	text
	decimal
	boolean
	date
)

// field is a column of a table or of a query's result.
type field struct {
	name string
	kind kind
}

// table is anything that FROM can name.
type table struct {
	name   string
	fields []field
}

// storedTables lists the tables and then the views.
func storedTables() []table {
	id, shop, item, qty := field{"id", integer}, field{"shop_id", integer}, field{"item_id", integer}, field{"qty", integer}
	name, price := field{"name", text}, field{"price", decimal}
	return []table{
		{"sale", []field{{"clerk_id", integer}, item, qty, {"note", text}, {"paid", boolean}}},
		{"shop", []field{id, name, {"city", text}, {"rent", decimal}}},
		{"clerk", []field{id, shop, {"boss_id", integer}, {"badge", integer}, name, {"wage", integer}, {"hired", date}}},
		{"item", []field{id, shop, name, price, {"weight", integer}}},
		{"stock", []field{shop, item, qty}},
		{"delivery", []field{shop, item, {"due", date}}},
		{`archive."Price List"`, []field{{`"Item"`, integer}, {`"from"`, text}, price}},
		{"claim", []field{id, shop}},
		{"staffing", []field{shop, {"city", text}, {"staff", integer}, {"wage", integer}}},
		{"unsold", []field{item, name, qty}},
	}
}

// literals are few, so that the data and the queries often meet.
var literals = [...][]string{
	integer: {"1", "2", "3", "0", "4", "5"},
	decimal: {"1.5", "2.0", "1.0", "0.0", "3.5"},
	text:    {"'a'", "'b'", "'ab'", "'B'", "''", "'it''s'"},
	boolean: {"true", "false"},
	date:    {"date '2024-01-31'", "date '2024-02-01'", "date '2025-06-15'"},
}

func (k kind) String() string { return [...]string{"int", "text", "numeric", "boolean", "date"}[k] }

// DataSet is the contents of Schema's tables.
type DataSet struct {
	Name string
	// Inserts is empty for tables without rows.
	Inserts string
}

// DataSets returns contents with many NULLs, with none, with some empty tables and with no rows at all.
func DataSets(seed uint64) []DataSet {
	random := rand.New(rand.NewPCG(seed, 0))
	return []DataSet{
		{"nulls", filler{random, 0.25}.inserts(true)},
		{"dense", filler{random, 0}.inserts(true)},
		{"sparse", filler{random, 0.4}.inserts(false)},
		{"empty", ""},
	}
}

type filler struct {
	*rand.Rand
	nulls float64
}

func (f filler) some(k kind) string { return literals[k][f.IntN(len(literals[k]))] }

func (f filler) orNull(value string) string {
	if f.Float64() < f.nulls {
		return "null"
	}
	return value
}

func (f filler) maybe(k kind) string { return f.orNull(f.some(k)) }

// inserts leaves the tables without keys empty, unless all is set.
func (f filler) inserts(all bool) string {
	const shops, clerks, items, stocked = 4, 6, 5, 6
	var sql strings.Builder
	fill := func(table string, count int, row func(i int) []string) {
		for i := 1; i <= count; i++ {
			fmt.Fprintf(&sql, "insert into %s values (%s);\n", table, strings.Join(row(i), ", "))
		}
	}
	number := strconv.Itoa
	// The last shop has no children, so that outer joins have something to pad.
	shop := func() string { return number(1 + f.IntN(shops-1)) }
	stockKey := func(i int) (string, string) { return number(1 + i%3), number(1 + i%4) }
	fill("shop", shops, func(i int) []string { return []string{number(i), f.some(text), f.maybe(text), f.maybe(decimal)} })
	fill("clerk", clerks, func(i int) []string {
		return []string{number(i), f.orNull(shop()), f.maybe(integer), f.orNull(number(clerks - i)), f.some(text), f.maybe(integer), f.maybe(date)}
	})
	fill("item", items, func(i int) []string {
		return []string{number(i), shop(), f.maybe(text), f.maybe(decimal), f.maybe(integer)}
	})
	fill("stock", stocked, func(i int) []string {
		shop, item := stockKey(i)
		return []string{shop, item, f.maybe(integer)}
	})
	sql.WriteString(claims)
	if !all {
		return sql.String()
	}
	fill("sale", 6, func(int) []string {
		return []string{f.maybe(integer), f.maybe(integer), f.maybe(integer), f.maybe(text), f.maybe(boolean)}
	})
	fill("delivery", 4, func(int) []string {
		shop, item := stockKey(1 + f.IntN(stocked))
		return []string{shop, f.orNull(item), f.maybe(date)}
	})
	fill(`archive."Price List"`, 4, func(int) []string { return []string{f.maybe(integer), f.maybe(text), f.maybe(decimal)} })
	return sql.String() + "insert into sale select * from sale limit 2; insert into delivery select * from delivery limit 1;" + lookalikes
}

const lookalikes = `insert into lookalike values
	(1, 'a', 'a', 'a', 1.0, 9007199254740992, 0.1, 9007199254740992, '2024-01-31', '2024-01-31', '1 mon', '{"k": 1}'),
	(2, 'a', 'a ', 'a ', 1.00, 9007199254740993, 0.5, 0.1::real, '2024-02-01', '2024-01-31 10:00', '30 days', '{"k": 2}'),
	(3, 'b', 'b', 'b', 1, 1, 0, '-0', '2024-01-31', '2024-02-01', '1 day', '{}'),
	(4, null, null, null, null, null, 'NaN', 0, null, null, null, null);`
