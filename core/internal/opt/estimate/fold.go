package estimate

import (
	"math"
	"strings"
	"time"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// fold evaluates an expression of literals, closely enough for an estimate.
func fold(e *algebra.Expr) (value, bool) {
	switch e.Kind {
	case algebra.Constant:
		return parseValue(e.Name, scaleOf(e.Type))
	case algebra.Cast:
		return foldCast(e)
	case algebra.Prefix:
		v, ok := fold(e.Args[0])
		if e.Name == "-" {
			v.number, v.months = -v.number, -v.months
		}
		return v, ok && v.scale != textual && (e.Name == "-" || e.Name == "+")
	case algebra.Infix:
		return foldInfix(e)
	case algebra.Call:
		return foldCall(e)
	default:
		return value{}, false
	}
}

func foldCast(e *algebra.Expr) (value, bool) {
	v, ok := fold(e.Args[0])
	if !ok {
		return v, false
	}
	if unit := e.Detail.(*algebra.TypeName).Unit(); unit != "" && v.scale == textual {
		if counted, ok := parseDuration(v.text + " " + unit); ok {
			return counted, true
		}
	}
	return v.on(scaleOf(e.Type))
}

func foldCall(e *algebra.Expr) (value, bool) {
	if len(e.Args) != 1 || e.Name != "lower" && e.Name != "upper" {
		return value{}, false
	}
	v, ok := fold(e.Args[0])
	v.text = strings.ToLower(v.text)
	if e.Name == "upper" {
		v.text = strings.ToUpper(v.text)
	}
	return v, ok && v.scale == textual
}

func foldInfix(e *algebra.Expr) (value, bool) {
	a, ok := fold(e.Args[0])
	if !ok {
		return a, false
	}
	b, ok := fold(e.Args[1])
	if !ok {
		return b, false
	}
	if algebra.IsComparison(e.Name) {
		b, ok = b.on(a.scale)
		return truthValue(algebra.Holds(e.Name, a.compare(b))), ok
	}
	v, ok := calculate(a, e.Name, b)
	if e.Name == "/" && e.Args[0].Type.Integer() && e.Args[1].Type.Integer() {
		v.number = math.Trunc(v.number)
	}
	return v, ok
}

func calculate(a value, operator string, b value) (v value, ok bool) {
	switch {
	case operator == "||":
		return value{scale: textual, text: a.text + b.text}, a.scale == textual && b.scale == textual
	case operator == "+" && b.scale == instant:
		v, ok = add(b, a, 1)
	case operator == "+":
		v, ok = add(a, b, 1)
	case operator == "-":
		v, ok = add(a, b, -1)
	case operator == "*" && a.scale == numeric:
		v, ok = scaled(b, a.number)
	case operator == "*" && b.scale == numeric:
		v, ok = scaled(a, b.number)
	case operator == "/" && b.scale == numeric && b.number != 0:
		v, ok = scaled(a, 1/b.number)
	}
	if v.scale == numeric {
		v.number = decimal(v.number)
	}
	return v, ok && math.Abs(v.number) <= maxRows
}

// decimal undoes binary rounding, so that 0.06 + 0.01 is the 0.07 of the statistics.
func decimal(x float64) float64 {
	const places, largest = 1e9, 1e6
	if math.Abs(x) > largest {
		return x
	}
	return math.Round(x*places) / places
}

func scaled(v value, factor float64) (value, bool) {
	v.number, v.months = v.number*factor, v.months*factor
	return v, v.scale == numeric || v.scale == duration
}

func add(a, b value, sign float64) (value, bool) {
	switch {
	case a.scale == instant && b.scale == numeric:
		a.number += sign * b.number * secondsPerDay
	case a.scale == instant && b.scale == duration:
		months := math.Trunc(b.months)
		if math.Abs(a.number) > longestTime || math.Abs(months) > longestTime/secondsPerMonth {
			return a, false
		}
		moved := time.Unix(int64(a.number), 0).UTC().AddDate(0, int(sign*months), 0)
		a.number = float64(moved.Unix()) + sign*(b.number-months*secondsPerMonth)
	case a.scale == b.scale && (a.scale == numeric || a.scale == duration):
		a.number, a.months = a.number+sign*b.number, a.months+sign*b.months
	default:
		return a, false
	}
	return a, true
}
