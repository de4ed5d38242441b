package algebra

import "github.com/planfront/planfront/core/internal/catalog"

// Groupable reports whether PostgreSQL is known to both sort and hash the type. Only such a column can
// be added to any grouping, window or set operation: bit can only be sorted, xid only hashed, and json neither.
func Groupable(t catalog.Type) bool {
	switch t.Name {
	case "bool", "int2", "int4", "int8", "numeric", "float4", "float8", "text", "varchar", "bpchar", "name", "bytea", "uuid", "jsonb", "oid",
		"date", "time", "timetz", "timestamp", "timestamptz", "interval", "inet", "cidr", "macaddr", "macaddr8",
		"int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange":
		return true
	}
	return false
}

// HoldsTime reports whether the type's values are dates or times, or arrays or ranges of them.
func HoldsTime(t catalog.Type) bool {
	return among(t.Name, " date time timetz timestamp timestamptz daterange tsrange tstzrange ")
}

func isExact(t catalog.Type) bool { return t.Numeric() && !isFloat(t.Name) }

func isTimestamp(t catalog.Type) bool { return t.Temporal() && t.Name != "date" }

// These take the name of a type, or of an array's element.

func isFloat(name string) bool { return name == "float4" || name == "float8" }

func isString(name string) bool { return name == "text" || name == "varchar" || name == "bpchar" }

func isMoment(name string) bool { return catalog.Type{Name: name}.Temporal() }
