package algebra

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/planfront/planfront/core/internal/catalog"
)

// Detail is what an operation consists of besides its Kind and Name: one of this
// file's types. It holds no expression, so Args are all that a rewrite has to map.
type Detail interface {
	// isDetail is a reminder that appendKey must write every field of the type.
	isDetail()
}

func (*CallDetail) isDetail()   {}
func (*TypeName) isDetail()     {}
func (QualifiedName) isDetail() {}
func (Collation) isDetail()     {}
func (FieldNames) isDetail()    {}
func (Subscripts) isDetail()    {}
func (BetweenDetail) isDetail() {}
func (Precision) isDetail()     {}
func (Placeholder) isDetail()   {}

// SystemSchema holds what is built into PostgreSQL.
const SystemSchema = "pg_catalog"

// QualifiedName names a function, operator, type or collation, with as many parts as the query gave it.
type QualifiedName struct{ Database, Schema, Name string }

// String keeps the parts apart, whatever they hold. It is not SQL.
func (n QualifiedName) String() string { return fmt.Sprintf("%q.%q.%q", n.Database, n.Schema, n.Name) }

// CallDetail is what a call has besides a built-in function and a list of arguments.
// The call's Args are its direct arguments, then a key for each of Order, then the filter.
type CallDetail struct {
	// Function is set unless the function is known to be the built-in one.
	Function QualifiedName
	// Result is the type that Function is declared to return, if any.
	Result catalog.Type
	// Parameters, if any direct argument is passed by name, holds a name or "" for each.
	Parameters []string
	// Variadic passes the last direct argument, an array, as all the remaining ones.
	Variadic bool
	// Star is the argument of count(*).
	Star     bool
	Distinct bool
	Order    []Direction
	// WithinGroup makes the keys of Order the values that are aggregated.
	WithinGroup bool
	Filtered    bool
}

// Call returns the detail of a call, which is zero for most calls and for any other expression.
func (e *Expr) Call() CallDetail {
	if d, ok := e.Detail.(*CallDetail); ok {
		return *d
	}
	return CallDetail{}
}

// Plain reports whether the call only passes a list of arguments by position.
func (d CallDetail) Plain() bool {
	return d.Parameters == nil && d.Order == nil && !d.Variadic && !d.Star && !d.Distinct && !d.Filtered
}

// Split divides a call's Args. The filter is nil without one.
func (d CallDetail) Split(args []*Expr) (direct, keys []*Expr, filter *Expr) {
	if d.Filtered {
		args, filter = args[:len(args)-1], args[len(args)-1]
	}
	first := len(args) - len(d.Order)
	return args[:first:first], args[first:], filter
}

// Function returns the name that a Call or ValueFunction goes by, and the zero name for any other expression.
func (e *Expr) Function() QualifiedName {
	if e.Kind != Call && e.Kind != ValueFunction {
		return QualifiedName{}
	}
	if name := e.Call().Function; name.Name != "" {
		return name
	}
	return QualifiedName{Name: e.Name}
}

// TypeName is a type as a query asks for it, which says more than a catalog.Type.
type TypeName struct {
	// Name is in SystemSchema where the query uses a keyword of SQL, as no search path can hide that.
	Name      QualifiedName
	Modifiers []Modifier
	// FirstField and LastField restrict an interval, as to the units from "day" to "second".
	FirstField, LastField string
	// Dimensions is zero unless the type is an array.
	Dimensions int
}

// Unit returns the unit of a literal such as interval '3' month, or "".
func (t *TypeName) Unit() string {
	if t.FirstField != t.LastField || len(t.Modifiers) > 0 || t.Dimensions > 0 {
		return ""
	}
	return t.FirstField
}

// Modifier is an argument of a type, such as the 10 of varchar(10).
type Modifier struct {
	Kind  ModifierKind
	Value string
}

// ModifierKind says what a modifier's Value is.
type ModifierKind uint8

// The kinds of modifier.
const (
	NumberModifier ModifierKind = iota
	StringModifier
	NameModifier
)

// Collation is the detail of a Collate.
type Collation struct {
	Name QualifiedName
	// Implicit is set where the query names none, and this is the one that the text has at its own site.
	Implicit bool
}

// FieldNames are those of a Record's Args, or the one that a FieldSelect takes.
type FieldNames []string

// Subscripts has an entry for each dimension. The bounds that they have follow the array in Args.
type Subscripts []Bounds

// Bounds is one subscript. One that is no Slice has Upper alone.
type Bounds struct{ Slice, Lower, Upper bool }

// BetweenDetail is the detail of a Between.
type BetweenDetail struct{ Negated, Symmetric bool }

// Precision is the number of a second's digits that a ValueFunction keeps.
type Precision int

// Placeholder is the number of the parameter whose value a Constant or Null is. A rule may rely on
// the value, but must keep the expression, as the value is never to be written.
type Placeholder int

// Key returns bytes that two details share only if they are the same. They are empty for nil.
func Key(d Detail) string { return string(appendKey(nil, d)) }

// usualKey is a length that few keys exceed, so that comparing and hashing need not allocate.
const usualKey = 64

func equalDetails(a, b Detail) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	var first, second [usualKey]byte
	return bytes.Equal(appendKey(first[:0], a), appendKey(second[:0], b))
}

// appendKey is the one description of what tells details apart. Equal, Hash and Fingerprint are built on it.
func appendKey(k key, d Detail) key {
	switch d := d.(type) {
	case *CallDetail:
		k = k.text("call").name(d.Function).texts(d.Parameters).flags(d.Variadic, d.Star, d.Distinct, d.WithinGroup, d.Filtered)
		if r := d.Result; r != (catalog.Type{}) {
			k = k.text("result").text(r.Name).number(r.Length).number(r.Scale).flags(r.Array, r.Enum).text(r.Collation)
		}
		for _, by := range d.Order {
			k = k.flags(by.Descending).name(by.Using).number(int(by.Nulls))
		}
	case *TypeName:
		k = k.text("type").name(d.Name).text(d.FirstField).text(d.LastField).number(d.Dimensions)
		for _, m := range d.Modifiers {
			k = k.number(int(m.Kind)).text(m.Value)
		}
	case QualifiedName:
		k = k.text("name").name(d)
	case Collation:
		k = k.text("collation").name(d.Name).flags(d.Implicit)
	case FieldNames:
		k = k.text("fields").texts(d)
	case Subscripts:
		k = k.text("subscripts")
		for _, b := range d {
			k = k.flags(b.Slice, b.Lower, b.Upper)
		}
	case BetweenDetail:
		k = k.text("between").flags(d.Negated, d.Symmetric)
	case Precision:
		k = k.text("precision").number(int(d))
	case Placeholder:
		k = k.text("placeholder").number(int(d))
	}
	return k
}

// key is an encoding in which the end of each part can be told.
type key []byte

func (k key) number(n int) key { return binary.AppendVarint(k, int64(n)) }

func (k key) text(s string) key { return append(k.number(len(s)), s...) }

func (k key) name(n QualifiedName) key { return k.text(n.Database).text(n.Schema).text(n.Name) }

func (k key) texts(list []string) key {
	k = k.number(len(list))
	for _, s := range list {
		k = k.text(s)
	}
	return k
}

func (k key) flags(list ...bool) key {
	bits := 0
	for i, set := range list {
		if set {
			bits |= 1 << i
		}
	}
	return k.number(bits)
}
