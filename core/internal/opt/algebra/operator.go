package algebra

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// Operator is what a Node does with its inputs: a pointer to one of this file's types.
type Operator interface {
	// mapped returns a copy with each expression and column passed through m.
	mapped(m mapper) Operator
}

// Scan reads a table. It has no input.
type Scan struct {
	Table *catalog.Table
	// Site is set when the query asks for one site's own table. Table is then what that site has.
	Site string
	// Schema qualifies the table in SQL: the query's choice, or else the catalog's.
	Schema  string
	Alias   string
	Columns []ColumnID
	// Mention is the place in the query that the scan comes from, or zero. A rewrite's copy of the scan keeps it.
	Mention Mention
	// Only leaves out partitions and child tables.
	Only bool
	// Sample is the TABLESAMPLE clause, or nil.
	Sample *Sample
	// Fragment, when set, is the one part of the table that is read. A Given condition above selects its rows, unless it is a shard.
	Fragment *catalog.Fragment
	// Replicas, when set, are the only copies of the table that may be read.
	Replicas []catalog.SiteID
}

// Sites returns the sites that hold what the scan reads.
func (s *Scan) Sites() []catalog.SiteID {
	if s.Replicas != nil {
		return s.Replicas
	}
	if s.Fragment != nil {
		return s.Fragment.Sites
	}
	return s.Table.Sites
}

// Sample is a TABLESAMPLE clause. Its expressions read no column.
type Sample struct {
	Method QualifiedName
	Args   []*Expr
	// Seed makes the sample repeatable. It may be nil.
	Seed *Expr
	// Fraction is the expected share of rows.
	Fraction float64
}

// Values yields literal rows. It has no input. A SELECT without FROM reads one
// row of no columns.
type Values struct {
	Columns []ColumnID
	Rows    [][]*Expr
}

// Function yields the rows of functions in FROM, side by side. It has no input.
type Function struct {
	Alias string
	Calls []*Expr
	// Definitions holds, for each call, the columns that the query says it yields, or nil.
	Definitions [][]ColumnDefinition
	Ordinality  bool
	// Columns are the leading columns, if the function's are not all known.
	Columns []ColumnID
}

// ColumnDefinition declares a column of a function that returns records.
type ColumnDefinition struct {
	Name string
	Type TypeName
	// Collation is zero for the type's own.
	Collation QualifiedName
}

// Filter keeps the rows for which every condition is true.
type Filter struct {
	Conditions []*Expr
}

// Item is a computed column.
type Item struct {
	Column ColumnID
	Expr   *Expr
}

// Project adds computed columns to its input's.
type Project struct {
	Items []Item
}

// JoinKind says which rows a join yields.
type JoinKind string

// The join kinds. A right join is bound as a left join with its inputs swapped.
const (
	Inner JoinKind = "inner"
	Left  JoinKind = "left"
	Full  JoinKind = "full"
	// Semi yields each left row that has a match, once.
	Semi JoinKind = "semi"
	// Anti yields each left row that has no match.
	Anti JoinKind = "anti"
	// Mark yields each left row once, with a column that tells whether it has a match.
	Mark JoinKind = "mark"
	// Single is a left join that fails on a second match, as a scalar subquery does.
	Single JoinKind = "single"
)

// Join combines two inputs. With no conditions an inner join is a product.
// When the right input uses columns of the left one, the join is lateral.
type Join struct {
	Kind       JoinKind
	Conditions []*Expr
	// Result is the one column that a mark join defines, or that a single join
	// takes from its right input.
	Result ColumnID
	// Test makes a mark join's Result the three-valued OR of Test over the
	// matches, as ANY does. When nil, Result is whether there is a match.
	Test *Expr
	// Keyed marks a lateral right input that only finds the left row's matches by their keys, as any join does.
	Keyed bool
}

// Aggregate yields one row per group, with Keys and Aggregates as its only columns.
// SELECT DISTINCT is an Aggregate with keys alone.
type Aggregate struct {
	Keys []ColumnID
	// Sets are the grouping sets, each a subset of Keys; nil for plain grouping.
	Sets       [][]ColumnID
	Aggregates []Item
}

// Scalar reports whether the operator yields exactly one row, even from none.
func (a *Aggregate) Scalar() bool { return len(a.Keys) == 0 && a.Sets == nil }

// SortKey is one key of an ordering.
type SortKey struct {
	Expr      *Expr
	Direction Direction
}

// Direction says how a key orders rows. The zero value is ascending.
type Direction struct {
	Descending bool
	Nulls      NullsOrder
	// Using, if it has a Name, is the operator that tells which value comes first.
	Using QualifiedName
}

// NullsOrder says where NULLs sort.
type NullsOrder uint8

// The places for NULLs. By default they sort as if larger than any value.
const (
	NullsDefault NullsOrder = iota
	NullsFirst
	NullsLast
)

// WindowFunction is a call with its OVER clause.
type WindowFunction struct {
	Item
	Partition []*Expr
	Order     []SortKey
	Frame     Frame
}

// Frame is the rows of its partition that a window function sees. The zero value is SQL's default.
type Frame struct {
	Mode       FrameMode
	Start, End FrameBound
	Exclusion  FrameExclusion
}

// FrameMode says what a frame's offsets count.
type FrameMode uint8

// The frame modes.
const (
	DefaultFrame FrameMode = iota
	RangeFrame
	RowsFrame
	GroupsFrame
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is set for Preceding and Following.
	Offset *Expr
}

// BoundKind says where a bound lies, seen from the current row.
type BoundKind uint8

// The kinds of bound.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameExclusion says which rows at the current one a frame leaves out.
type FrameExclusion uint8

// The exclusions.
const (
	ExcludeNothing FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// Window adds the results of window functions to its input's columns.
type Window struct {
	Functions []WindowFunction
}

// DistinctOn keeps the first row, in Order, of each group of equal Keys, and
// yields them in that order.
type DistinctOn struct {
	Keys  []*Expr
	Order []SortKey
}

// Sort orders its input.
type Sort struct {
	Keys []SortKey
}

// Limit skips Offset rows and keeps Count. Either may be nil.
type Limit struct {
	Count, Offset *Expr
	// WithTies also keeps the rows that tie with the last one in the input's order.
	WithTies bool
}

// SetKind is the keyword of a set operation.
type SetKind string

// The set operations.
const (
	Union     SetKind = "union"
	Intersect SetKind = "intersect"
	Except    SetKind = "except"
)

// SetOp combines two or more inputs from left to right.
type SetOp struct {
	Kind    SetKind
	All     bool
	Columns []ColumnID
	// Sources holds, for each input, the columns that feed Columns.
	Sources [][]ColumnID
}

// Recursive is a recursive CTE: a union of its first input with its second,
// which reads the previous round from a WorkTable. It is one block: nothing is
// moved across its border.
type Recursive struct {
	SetOp
	Name string
}

// WorkTable reads the previous round of the nearest Recursive of that name above it.
type WorkTable struct {
	Name    string
	Columns []ColumnID
}

// With computes CTEs once. Its inputs are their trees, each of which
// may read earlier ones, and then the query's body. It occurs only as the root.
type With struct {
	CTEs []CTE
}

// Over returns the body below the CTEs with the given trees, or the body itself when there are none.
func (w *With) Over(trees []*Node, body *Node) *Node {
	if len(trees) == 0 {
		return body
	}
	return New(w, append(slices.Clip(trees), body)...)
}

// CTEID identifies a CTE within a query.
type CTEID int

// CTE is a result that is computed once and read through Refs.
type CTE struct {
	ID   CTEID
	Name string
	// Inlinable lets PostgreSQL merge the tree into its only reader.
	Inlinable bool
	// Columns are those of the CTE's tree that Refs may read.
	Columns []ColumnID
}

// Ref reads a CTE. It has no input.
type Ref struct {
	CTE     CTEID
	Alias   string
	Columns []ColumnID
	// Sources holds the CTE's column for each of Columns.
	Sources []ColumnID
}
