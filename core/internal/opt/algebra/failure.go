package algebra

import (
	"slices"
	"strings"
)

// This file is the one answer to "can this fail?", which Has gives for MayFail. It lists the
// operations that are known to give a value for all operands of their types. Any other can fail.
// Sizes at the limit of PostgreSQL's storage, as a text of a gigabyte, are left out of account.

// assess reports whether e always gives a value, and bounds that value. It does not enter subqueries.
func (e *Expr) assess() (most magnitude, safe bool) {
	var few [3]magnitude
	args := few[:0]
	for _, arg := range e.Args {
		most, safe = arg.assess()
		if !safe {
			return 0, false
		}
		args = append(args, most)
	}
	if e.Traits&(MayFail|Volatile) != 0 {
		return 0, false
	}
	switch e.Kind {
	case ColumnRef, Parameter, Null, And, Or, Not, Postfix:
		return largest(e.Type), true
	case Constant:
		return literalMagnitude(e), true
	case In:
		return 1, compares(e.Args)
	case Nested:
		return largest(e.Type), e.Name == "" && e.Subquery.Kind != ArraySubquery || comparesValues(e.Name) && every(e.Args, isPlain) && !slices.ContainsFunc(e.Args, mayRound)
	case Infix:
		return assessInfix(e, args)
	case Prefix:
		if e.Name == "~" {
			return largest(e.Type), e.Type.Integer()
		}
		return args[0], negates(e.Args[0], args[0])
	case Cast:
		return converted(e.Args[0], args[0], e)
	case Call:
		return assessCall(e, args)
	default:
		return assessConstruct(e, args)
	}
}

func among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func comparesValues(operator string) bool {
	return IsComparison(operator) || operator == NotDistinct || operator == DistinctFrom
}

func assessInfix(e *Expr, args []magnitude) (most magnitude, safe bool) {
	left, right := e.Args[0], e.Args[1]
	switch e.Name {
	case "+", "-", "*", "/", "%":
		return calculated(e, args[0], args[1])
	case Like, NotLike, ILike, NotILike:
		// A pattern that ends in its escape character fails, but only for a text that matches so far.
		pattern, known := literalText(right)
		safe = known && !strings.HasSuffix(pattern, `\`)
	case "~", "!~", "~*", "!~*":
		safe = isPattern(right)
	case "||":
		safe = e.Type.Name == "text" || every(e.Args, isPlain) && slices.ContainsFunc(e.Args, isText)
	case "^@":
		safe = isText(left)
	case "&", "|", "#", "<<", ">>":
		safe = left.Type.Integer() && right.Type.Integer()
	case "->", "->>", "#>", "#>>", "?", "?|", "?&":
		// Unlike jsonb, json may hold an escape that no text can.
		safe = isJSONB(left)
	case "@>", "<@", "&&":
		safe = slices.ContainsFunc(e.Args, func(arg *Expr) bool {
			return isJSONB(arg) || arg.Type.Array && Groupable(arg.Type) || among(arg.Type.Name, " int4range int8range numrange daterange tsrange tstzrange ")
		})
	default:
		// Undeclared columns that are equated, as keys are, are taken to be of one plain type.
		safe = comparesValues(e.Name) && compares(e.Args) || e.Equality() == e && every(e.Args, isUndeclared)
	}
	return largest(e.Type), safe
}

func assessConstruct(e *Expr, args []magnitude) (most magnitude, safe bool) {
	switch e.Kind {
	case RowConstructor, Record, FieldSelect, Collate:
		safe = true
	case Case, SimpleCase:
		return slices.Max(args), unifies(e.Args) && (e.Kind == Case || compares(e.Args))
	case ArrayConstructor:
		// Arrays of arrays must agree in their dimensions.
		safe = unifies(e.Args) && every(e.Args, isPlain)
	case Subscript:
		safe = e.Args[0].Type.Array && slices.Equal(e.Detail.(Subscripts), Subscripts{{Upper: true}}) && isSmallInteger(e.Args[1])
	case Between:
		safe = compares(e.Args)
	case AnyElement, AllElements:
		element := &Expr{Type: e.Args[1].Type}
		element.Type.Array = false
		safe = comparesValues(e.Name) && compares([]*Expr{e.Args[0], element})
	case ValueFunction, ClientValue:
		return clock(e), true
	}
	return largest(e.Type), safe
}

func assessCall(e *Expr, args []magnitude) (most magnitude, safe bool) {
	if call := e.Call(); (call.Distinct || call.Order != nil) && !every(e.Args, hasOperators) {
		return 0, false
	}
	switch e.Name {
	case "now", "transaction_timestamp", "statement_timestamp":
		return clock(e), true
	case "count", "grouping", "row_number", "rank", "dense_rank", "percent_rank", "cume_dist":
		return largest(e.Type), true
	case "pi", "version", "current_database":
		return largest(e.Type), true
	}
	if len(args) == 0 {
		return 0, false
	}
	first := e.Args[0]
	switch e.Name {
	case "coalesce", "lag", "lead", "first_value", "last_value":
		return slices.Max(args), unifies(e.Args)
	case "greatest", "least", "nullif", "min", "max":
		return slices.Max(args), unifies(e.Args) && compares(e.Args)
	case "abs":
		return args[0], negates(first, args[0])
	case "sign", "ceil", "ceiling", "floor", "round", "trunc":
		// Rounding to tens may carry into a new digit.
		return 10 * (args[0] + 1), first.Type.Numeric() && every(e.Args[1:], isCount)
	case "length", "char_length", "character_length", "octet_length", "strpos", "position":
		return longestText, isText(first) || first.Type.Name == "bytea" && len(args) == 1
	case "sum", "avg":
		safe = isExact(first.Type)
	case "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp":
		safe = isExact(first.Type) && args[0] < unbounded
	case "bit_and", "bit_or", "bit_xor":
		safe = first.Type.Integer()
	case "array_agg":
		// Over arrays it fails on a NULL, an empty one or another length.
		safe = isPlain(first)
	default:
		safe = alwaysSucceeds(e.Name) || succeedsWith(e.Name, first, e.Args[1:])
	}
	return largest(e.Type), safe
}

// alwaysSucceeds lists the functions of which no overload fails.
func alwaysSucceeds(function string) bool {
	return function == First || among(function, " lower upper initcap btrim ltrim rtrim left right replace translate reverse starts_with concat concat_ws"+
		" quote_ident quote_literal quote_nullable md5 sha256 sha512 hashtext to_hex host isfinite isempty num_nulls num_nonnulls pg_typeof"+
		" array_length array_lower array_upper array_ndims cardinality array_to_string string_to_array"+
		" json_typeof jsonb_typeof jsonb_extract_path jsonb_extract_path_text jsonb_strip_nulls jsonb_pretty"+
		" bool_and bool_or every string_agg json_agg ")
}

// succeedsWith covers the functions that fail for some lengths, patterns or units.
func succeedsWith(function string, first *Expr, rest []*Expr) bool {
	word, _ := literalText(first)
	switch function {
	case "similar_to_escape":
		return isPattern(first) && every(rest, isPattern)
	case "substr", "substring":
		return isText(first) && len(rest) > 0 && (isSmallInteger(rest[0]) || isPattern(rest[0])) && every(rest[1:], isCount)
	case "lpad", "rpad", "repeat":
		return len(rest) > 0 && isCount(rest[0])
	case "split_part":
		return len(rest) == 2 && isCount(rest[1]) && literalMagnitude(rest[1]) > 0
	case "regexp_like", "regexp_match", "regexp_count", "regexp_substr", "regexp_split_to_array":
		return len(rest) == 1 && isPattern(rest[0])
	case "regexp_replace":
		return len(rest) >= 2 && isPattern(rest[0]) && every(rest[2:], isPattern)
	case "to_char":
		return isTimestamp(first.Type) && every(rest, isPattern)
	case "extract", "date_part":
		// date_part first makes a timestamp of a date, which has the larger range.
		ofDay := among(strings.ToLower(word), " millennium century decade year isoyear quarter month week day dow isodow doy epoch ")
		ofTime := among(strings.ToLower(word), " hour minute second milliseconds microseconds ")
		return len(rest) == 1 && (isTimestamp(rest[0].Type) && (ofDay || ofTime) || rest[0].Type.Temporal() && ofDay && function == "extract")
	case "date_trunc":
		// The first timestamp's month begins before it does, and so does its day in some time zones.
		return len(rest) == 1 && rest[0].Type.Temporal() && rest[0].Type.Name == "timestamp" && among(strings.ToLower(word), " day hour minute second ")
	}
	return false
}

// compares reports whether the values can be compared with each other.
func compares(values []*Expr) bool {
	if len(values) > 1 && values[0].IsRow() {
		return comparesFields(values)
	}
	if roundsToFloat(values) {
		return false
	}
	// What is compared with a literal or a plain value is no composite one either, but an enum or the like.
	return every(values, hasOperators) || !slices.ContainsFunc(values, func(e *Expr) bool { return e.Type.Array || e.IsRow() }) &&
		slices.ContainsFunc(values, func(e *Expr) bool { return hasOperators(e) && !isFloat(e.Type.Name) })
}

func comparesFields(rows []*Expr) bool {
	width := len(rows[0].Args)
	if !every(rows, func(row *Expr) bool { return row.IsRow() && len(row.Args) == width }) {
		return false
	}
	fields := make([]*Expr, len(rows))
	for i := range width {
		for r, row := range rows {
			fields[r] = row.Args[i]
		}
		if !compares(fields) {
			return false
		}
	}
	return true
}

// hasOperators rules out the arrays and composite values whose parts may lack an operator, which
// PostgreSQL finds out only when two of them meet.
func hasOperators(e *Expr) bool {
	return e.Untyped() || e.Kind == Parameter || Groupable(e.Type) || !e.Type.Array && among(e.Type.Name, " bit varbit money tsvector xid ")
}

// Unifies reports whether the branches of a set operation can always be converted to its columns' types.
func (q *Query) Unifies(op *SetOp) bool {
	cells := make([]*Expr, len(op.Sources))
	for i := range op.Columns {
		for branch, sources := range op.Sources {
			cells[branch] = q.Read(sources[i])
		}
		if !unifies(cells) {
			return false
		}
	}
	return true
}

// unifies reports whether the values can all be given their common type.
func unifies(values []*Expr) bool {
	moment := slices.IndexFunc(values, func(e *Expr) bool { return isMoment(e.Type.Name) })
	return !roundsToFloat(values) && every(values, func(e *Expr) bool { return !isMoment(e.Type.Name) || e.Type.Name == values[moment].Type.Name })
}

// roundsToFloat reports whether one of the values is a float, and another a numeric that a float may not hold.
func roundsToFloat(values []*Expr) bool {
	return slices.ContainsFunc(values, func(e *Expr) bool { return isFloat(e.Type.Name) }) &&
		slices.ContainsFunc(values, func(e *Expr) bool { return e.Type.Name == "numeric" && !fitsFloat(e) })
}

// mayRound reports whether comparing e with a number of another type may take a float.
func mayRound(e *Expr) bool { return isFloat(e.Type.Name) || e.Type.Name == "numeric" && !fitsFloat(e) }

// literalText returns the text of a quoted literal, which may have been cast.
func literalText(e *Expr) (string, bool) {
	if e.Kind == Cast && e.Type.Length == 0 {
		e = e.Args[0]
	}
	return e.Name, e.Kind == Constant && e.Untyped()
}

// isPattern reports whether e is a literal pattern. One that is malformed is so for every row.
func isPattern(e *Expr) bool {
	_, literal := literalText(e)
	return literal || e.Kind == Call && e.Name == "similar_to_escape"
}

// isCount reports whether e is a literal that no function refuses as a length.
func isCount(e *Expr) bool {
	const most = 1000
	return e.Kind == Constant && e.Type.Integer() && e.Name[0] != '-' && literalMagnitude(e) <= most
}

// isPlain reports whether e is certain not to be an array.
func isPlain(e *Expr) bool { return e.Untyped() || e.Type.Known() && !e.Type.Array }

func isUndeclared(e *Expr) bool { return e.Kind == ColumnRef && !e.Type.Known() }

func isText(e *Expr) bool { return !e.Type.Array && isString(e.Type.Name) }

func isJSONB(e *Expr) bool { return !e.Type.Array && e.Type.Name == "jsonb" }

func isSmallInteger(e *Expr) bool { return e.Type.Integer() && e.Type.Name != "int8" }
