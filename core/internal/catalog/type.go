package catalog

import "strconv"

// Type is a PostgreSQL type. The zero Type is unknown. A domain is replaced by its base type.
type Type struct {
	// Name is pg_type's name for it, such as "int4", "varchar" or "timestamptz".
	Name string
	// Length is the n of char(n) and varchar(n) or the precision of numeric(p,s); zero without one.
	Length int
	// Scale is the s of numeric(p,s).
	Scale int
	Array bool
	// Enum is set for a column's type that the schema declares as one.
	Enum bool
	// Collation is empty for the default one.
	Collation string
}

// Known reports whether anything is known of the type.
func (t Type) Known() bool { return t.Name != "" }

// Integer reports whether the type is smallint, integer or bigint.
func (t Type) Integer() bool {
	return !t.Array && (t.Name == "int2" || t.Name == "int4" || t.Name == "int8")
}

// Numeric reports whether the type's values are numbers.
func (t Type) Numeric() bool {
	return t.Integer() || !t.Array && (t.Name == "numeric" || t.Name == "float4" || t.Name == "float8")
}

// Temporal reports whether the type is date, timestamp or timestamptz.
func (t Type) Temporal() bool {
	return !t.Array && (t.Name == "date" || t.Name == "timestamp" || t.Name == "timestamptz")
}

// Width is the assumed average size of a value in bytes.
func (t Type) Width() float64 {
	const variable, elements = 32, 4
	if t.Array {
		return elements * Type{Name: t.Name, Length: t.Length}.Width()
	}
	switch t.Name {
	case "bool", "char":
		return 1
	case "int2":
		return 2
	case "int4", "float4", "date", "oid":
		return 4
	case "", "int8", "float8", "numeric", "money", "time", "timestamp", "timestamptz":
		return 8
	case "uuid", "interval", "timetz", "inet", "point":
		return 16
	case "bpchar":
		return float64(max(t.Length, 1))
	case "varchar":
		if t.Length > 0 {
			return float64(min(t.Length, variable))
		}
	case "json", "jsonb", "xml", "bytea", "tsvector":
		return 4 * variable
	}
	return variable
}

// Declaration returns the name with its modifier, as in "numeric(12,2)" or "text[]". It is empty for the unknown type.
func (t Type) Declaration() string {
	name := t.Name
	switch {
	case t.Scale != 0:
		name += "(" + strconv.Itoa(t.Length) + "," + strconv.Itoa(t.Scale) + ")"
	case t.Length != 0:
		name += "(" + strconv.Itoa(t.Length) + ")"
	}
	if t.Array && t.Known() {
		name += "[]"
	}
	return name
}
