package algebra

import (
	"math"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
)

// magnitude bounds the absolute value of a number. For an interval it counts days, and for a date or timestamp days from the year 5000.
type magnitude float64

const (
	unbounded magnitude = math.MaxFloat64
	// longestText is PostgreSQL's limit on one value.
	longestText magnitude = 1 << 30
	// written bounds the years 0 to 9999, and calendar those that both dates and timestamps can hold.
	written, calendar magnitude = 5001 * 366, 9000 * 365
	// A real holds every number from 1/floatRange to floatRange.
	floatRange magnitude = 1e37
)

// floatDigits is the power of ten of floatRange.
const floatDigits = 37

// largest bounds the values of a type.
func largest(t catalog.Type) magnitude {
	switch {
	case t.Array:
	case t.Name == "bool":
		return 1
	case t.Name == "int2":
		return 1 << 15
	case t.Name == "int4":
		return 1 << 31
	case t.Name == "int8":
		return 1 << 63
	case t.Name == "numeric" && t.Length > 0:
		return min(magnitude(math.Pow10(t.Length-t.Scale)), unbounded)
	}
	return unbounded
}

func literalMagnitude(e *Expr) magnitude {
	if !e.Type.Numeric() {
		return largest(e.Type)
	}
	number, err := strconv.ParseFloat(e.Name, 64)
	if err != nil {
		return largest(e.Type)
	}
	return magnitude(math.Abs(number))
}

// clock bounds a value such as CURRENT_DATE.
func clock(e *Expr) magnitude {
	if e.Type.Temporal() {
		return written
	}
	return unbounded
}

// negates reports whether a number's sign can change. That of the least integer cannot.
func negates(e *Expr, most magnitude) bool {
	return e.Type.Numeric() && (!e.Type.Integer() || most < largest(e.Type))
}

// calculated assesses + - * / and % from the bounds on their operands. Floats both overflow and underflow, so they always may fail.
func calculated(e *Expr, left, right magnitude) (most magnitude, safe bool) {
	least, nonzero := leastDivisor(e.Args[1])
	switch e.Name {
	case "+", "-":
		most, safe = left+right, true
	case "*":
		most, safe = left*right, multiplies(left, right)
	case "/":
		most, safe = max(left/least, 1), nonzero && multiplies(left, 1/least)
	default:
		// A remainder is less than its divisor. PostgreSQL finds it from the quotient.
		return min(left, right), nonzero && isExact(e.Type) && multiplies(left, 1/least)
	}
	switch {
	case e.Type.Temporal():
		return most, most <= calendar
	case e.Type.Integer():
		return most, safe && most < largest(e.Type)
	}
	return min(most, unbounded), safe && isExact(e.Type)
}

// multiplies reports whether a product is a numeric, which has up to 131,072 digits. Two factors of any length may have more.
func multiplies(a, b magnitude) bool { return max(a, b) < unbounded || min(a, b) <= floatRange }

// leastDivisor returns the least absolute value of a literal other than zero, or of nullif(x, 0).
func leastDivisor(e *Expr) (least magnitude, nonzero bool) {
	switch {
	case e.Kind == Constant:
		least = literalMagnitude(e)
		return least, least > 0 && least < largest(e.Type)
	case e.Kind != Call || e.Name != "nullif" || len(e.Args) != 2 || !Equal(e.Args[1], Integer(0)):
		return 0, false
	}
	t := e.Args[0].Type
	return min(1, magnitude(math.Pow10(-t.Scale))), t.Integer() || t.Length > 0
}

// converted assesses a cast of a value with the given bound.
func converted(value *Expr, most magnitude, cast *Expr) (_ magnitude, safe bool) {
	from, to := value.Type, cast.Type
	switch {
	case value.Untyped():
		// The parser reads the literal, whether or not any row needs it.
		return castLiteral(value.Name, cast), true
	case isString(to.Name):
		return unbounded, from.Array || !to.Array
	case from.Array || to.Array:
		return unbounded, from.Name == to.Name && to.Length == 0 && Groupable(to)
	case to.Integer():
		// Even a numeric of few digits may be NaN.
		whole := from.Integer() || from.Name == "bool" || value.Kind == Constant && from.Numeric()
		return min(most+1, largest(from)), whole && (largest(from) <= largest(to) || most+1 < largest(to))
	case to.Name == "numeric":
		return most + 1, isExact(from) && (to.Length == 0 || to.Scale >= 0 && most+1 < largest(to))
	case isFloat(to.Name):
		return unbounded, from.Name == "float4" || from.Name == to.Name || isExact(from) && fitsFloat(value)
	case to.Temporal():
		return most, from.Temporal() && (most <= calendar || to.Name == "date")
	}
	return largest(to), to.Name == "bool" && from.Name == "int4" || from.Name == to.Name && among(to.Name, " bool uuid bytea json jsonb ")
}

// fitsFloat reports whether an exact number is neither too large nor too small for any float.
func fitsFloat(e *Expr) bool {
	if e.Kind == Constant {
		most := literalMagnitude(e)
		return most <= floatRange && (most >= 1/floatRange || strings.Trim(e.Name, "-.0") == "")
	}
	return largest(e.Type) <= floatRange && e.Type.Scale <= floatDigits
}

// castLiteral bounds a quoted literal as the type of its cast.
func castLiteral(text string, cast *Expr) magnitude {
	switch t := cast.Type; {
	case t.Temporal() && len(text) >= len("2000-01-01") && text[4] == '-' && strings.Trim(text[:4], "0123456789") == "" && !strings.ContainsAny(text, "bB"):
		return written
	case t.Name == "interval" && !t.Array:
		// The unit of "interval '1' year" is part of the type.
		if to := cast.Detail.(*TypeName); to.Name.Schema == SystemSchema && len(to.Modifiers) == 0 && to.FirstField == to.LastField {
			return days(strings.Fields(strings.ToLower(text + " " + to.Unit())))
		}
	}
	return largest(cast.Type)
}

// days bounds an interval such as "1 year 2 days".
func days(words []string) (total magnitude) {
	if len(words)%2 != 0 {
		return unbounded
	}
	for i := 0; i < len(words); i += 2 {
		count, err := strconv.ParseInt(words[i], 10, 32)
		unit := daysIn(strings.TrimSuffix(words[i+1], "s"))
		if err != nil || unit == 0 {
			return unbounded
		}
		total += magnitude(math.Abs(float64(count)) * unit)
	}
	return total
}

func daysIn(unit string) float64 {
	switch unit {
	case "year":
		return 366
	case "month", "mon":
		return 31
	case "week":
		return 7
	case "day", "hour", "minute", "second":
		return 1
	}
	return 0
}
