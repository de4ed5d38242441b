package stage

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// family is what matters of a type to its order. The binder knows no type where collations meet, nor
// for much that is made of such a value or of JSON.
type family int

const (
	otherFamily family = iota
	// textFamily is text and arrays of it, which can be given a collation.
	textFamily
	// jsonbFamily orders its strings by the database's.
	jsonbFamily
)

func (d *derivation) isText(e *algebra.Expr) bool { return d.familyOf(e) == textFamily }

// familyOf returns otherFamily unless it is certain.
func (d *derivation) familyOf(e *algebra.Expr) family {
	switch {
	case e.Type.Textual():
		return textFamily
	case e.Type.Name == "jsonb":
		return jsonbFamily
	case e.Type.Known():
		return otherFamily
	case e.Kind == algebra.ColumnRef:
		return d.families[e.Column]
	case e.Kind == algebra.Nested:
		return d.familyOf(d.query.Read(e.Subquery.Columns[0]))
	case len(e.Args) == 0:
		return otherFamily
	case slices.Contains(alwaysText, e.Name), e.Name == "||" && slices.ContainsFunc(e.Args, (*algebra.Expr).Untyped) && slices.ContainsFunc(e.Args, joinsAsText):
		return textFamily
	case slices.Contains(alwaysJSONB, e.Name), e.Name == "->" && neverText(e):
		return jsonbFamily
	case e.Kind == algebra.Subscript, slices.Contains(likeFirst, e.Name):
		return d.familyOf(e.Args[0])
	case e.Name == "||", preservesType(e):
		common := otherFamily
		for _, arg := range valueArgs(e) {
			if own := d.familyOf(arg); common == otherFamily || own == textFamily {
				common = own
			}
		}
		return common
	}
	return otherFamily
}

// preservesType reports whether e's value, or its elements, have the type of its arguments.
func preservesType(e *algebra.Expr) bool {
	return e.IsCase() || e.Kind == algebra.ArrayConstructor || slices.Contains(typePreserving, e.Name)
}

// joinsAsText is true of a value whose type has no || of its own.
func joinsAsText(e *algebra.Expr) bool {
	return e.Type.Numeric() || e.Type.Temporal() || e.Type.Enum && !e.Type.Array
}

// neverText reports whether an operation of unknown type is certain to have no collation.
func neverText(e *algebra.Expr) bool {
	if e.Name == "->" {
		// An hstore's is text.
		return len(e.Args) == 2 && (strings.HasPrefix(e.Args[0].Type.Name, "json") || !e.Args[0].Type.Known())
	}
	return strings.HasPrefix(e.Name, "make_") || slices.Contains(uncollatedResults, e.Name)
}

// The operations that tell something of their result.
var (
	uncollatedResults = []string{
		"+", "-", "*", "/", "%", "^", "#>", "sum", "avg", "abs", "round", "trunc", "ceil", "floor", "mod", "div", "power", "sqrt", "exp", "ln", "log",
		"length", "ntile", "percentile_cont", "to_number", "date_trunc", "date_bin", "timezone", "age", "to_timestamp",
		"int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange", "to_json", "to_jsonb", "to_tsvector", "ts_rank",
		"convert_to", "decode", "sha256",
	}
	typePreserving = []string{
		"coalesce", "nullif", "greatest", "least", "min", "max", "lag", "lead", "first_value", "last_value", "array_agg",
	}
	alwaysText  = []string{"concat", "concat_ws", "format", "md5", "to_char", "array_to_string", "current_setting", "current_database"}
	alwaysJSONB = []string{
		"#>", "#-", "to_jsonb", "jsonb_build_object", "jsonb_build_array", "jsonb_extract_path", "jsonb_set", "jsonb_insert", "jsonb_strip_nulls",
		"jsonb_path_query_first", "jsonb_path_query_array",
	}
	likeFirst = slices.Concat(foldings, []string{
		"btrim", "ltrim", "rtrim", "lpad", "rpad", "left", "right", "replace", "translate", "reverse", "repeat", "substr", "split_part",
		"string_agg", "unnest", "string_to_array", "-",
	})
	// foldings make one text of another by its collation.
	foldings = []string{"lower", "upper", "initcap", "substring", "regexp_replace", "regexp_substr"}
)
