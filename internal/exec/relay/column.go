package relay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// builtin is a type that every server has, under the same OIDs.
type builtin struct {
	name       string
	oid, array uint32
	// size is a function for a value's bytes, if those can be many.
	size string
	// setting, if any, can make its text lose something.
	setting string
}

// common has those that are worth sparing a look into the catalogs.
var common = []builtin{
	{"bool", 16, 1000, "", ""}, {"int2", 21, 1005, "", ""}, {"int4", 23, 1007, "", ""}, {"int8", 20, 1016, "", ""},
	{"oid", 26, 1028, "", ""}, {"uuid", 2950, 2951, "", ""}, {"inet", 869, 1041, "", ""}, {"name", 19, 1003, "", ""},
	{"float4", 700, 1021, "", floatDigits}, {"float8", 701, 1022, "", floatDigits}, {"numeric", 1700, 1231, "pg_column_size(%s)", ""},
	{"text", 25, 1009, "octet_length(%s)", ""}, {"varchar", 1043, 1015, "octet_length(%s)", ""}, {"bpchar", 1042, 1014, "octet_length(%s)", ""},
	{"bytea", 17, 1001, "octet_length(%s)", ""}, {"json", 114, 199, "octet_length(%s::text)", ""}, {"jsonb", 3802, 3807, "octet_length(%s::text)", ""},
	{"date", 1082, 1182, "", dateStyle}, {"timestamp", 1114, 1115, "", dateStyle}, {"timestamptz", 1184, 1185, "", dateStyle},
	{"time", 1083, 1183, "", ""}, {"interval", 1186, 1187, "", ""},
}

// column is one of a stage's.
type column struct {
	postgres.Column
	// common is its type or, unless it is Scalar, that of its elements. It is nil for any other.
	common *builtin
	// bare is set if Type is the common type's name, with no modifier.
	bare bool
}

func findCommon(is func(builtin) bool) *builtin {
	if i := slices.IndexFunc(common, is); i >= 0 {
		return &common[i]
	}
	return nil
}

// expected returns a stage's columns as far as the planner knows them.
func expected(declared []api.StageColumn) (columns []column) {
	for _, c := range declared {
		name, isArray := strings.CutSuffix(c.Type, "[]")
		name, _, _ = strings.Cut(name, "(")
		columns = append(columns, column{
			Column: postgres.Column{Name: c.Name, Scalar: !isArray}, common: findCommon(func(t builtin) bool { return t.name == name }),
		})
	}
	return columns
}

// field is a column as its site describes it.
type field struct {
	name     string
	oid      uint32
	modifier int32
	// collation is an OID, or empty if it has none, or its sources disagree.
	collation string
}

func (f field) mayCollate() bool {
	t := findCommon(func(t builtin) bool { return t.oid == f.oid })
	return t == nil || slices.Contains([]string{"text", "varchar", "bpchar", "name"}, t.name)
}

// The collations that every server has alike, by their OIDs.
var fixedCollations = map[string]string{"100": "", "950": `pg_catalog."C"`, "951": `pg_catalog."POSIX"`}

// column leaves it to Host.Resolve to name what is not common.
func (f field) column() (column, error) {
	const record, records = 2249, 2287
	if f.oid == record || f.oid == records {
		return column{}, exec.Unfit("column %q holds records of no named type, which cannot cross sites; select their fields", f.name)
	}
	c := column{Column: postgres.Column{Name: f.name}, common: findCommon(func(t builtin) bool { return t.oid == f.oid || t.array == f.oid })}
	f.collation = cmp.Or(f.collation, "100")
	collation, fixed := fixedCollations[f.collation]
	c.Scalar = c.common != nil && c.common.oid == f.oid
	if c.common == nil || !fixed {
		c.OIDs = fmt.Sprintf("%d,%d,%s", f.oid, f.modifier, f.collation)
		return c, nil
	}
	c.Type, c.Collation, c.bare = "pg_catalog."+c.common.name+c.common.modifier(f.modifier), collation, f.modifier < 0
	if !c.Scalar {
		c.Type += "[]"
	}
	return c, nil
}

// modifier spells one as the type's typmodin function takes it.
func (t *builtin) modifier(m int32) string {
	const header, anyPrecision = 4, 0xffff
	switch {
	case m < 0:
		return ""
	case t.name == "numeric":
		// The scale is 11 bits with a sign.
		return fmt.Sprintf("(%d,%d)", (m-header)>>16, (m-header)<<21>>21)
	case t.name == "varchar", t.name == "bpchar":
		m -= header
	case t.name == "interval" && m&anyPrecision == anyPrecision:
		m >>= 16
	case t.name == "interval":
		return fmt.Sprintf("(%d,%d)", m>>16, m&anyPrecision)
	}
	return fmt.Sprintf("(%d)", m)
}

// element returns the type of the elements of the array that the column travels in. Unnest would flatten
// an array of arrays, and not every type's arrays have commas, so those travel as their texts.
func (c column) element() string {
	switch {
	case c.common != nil && c.Scalar:
		return "pg_catalog." + c.common.name
	case c.Listed:
		return c.Type
	}
	return "pg_catalog.text"
}

// unnest returns a select item for the column, given an expression for its array.
func (c column) unnest(array string) string {
	item := "pg_catalog.unnest(" + array + ")"
	if !c.bare || !c.Scalar {
		item += "::" + c.Type
	}
	if c.Collation != "" {
		item += " collate " + c.Collation
	}
	return item + " " + sitesql.Name(c.Name)
}
