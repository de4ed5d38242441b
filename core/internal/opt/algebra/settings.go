package algebra

import "fmt"

// Settings returns a text for all that an operator holds besides expressions
// and columns: its kind, sort directions, frames and so on. It also returns the
// columns that the operator reads outside any expression, in a fixed order.
func (n *Node) Settings() (text string, reads []ColumnID) {
	rest := n.Op.mapped(mapper{
		expr:   func(*Expr) *Expr { return nil },
		read:   func(id ColumnID) ColumnID { reads = append(reads, id); return 0 },
		define: func(ColumnID) ColumnID { return 0 },
	})
	return settings(n.Op, rest), reads
}

// settings spells what is left of an operator once a mapper has blanked its expressions and columns.
func settings(op, rest Operator) string {
	// Blanked, LIMIT 5 and OFFSET 5 look alike.
	limit, isLimit := op.(*Limit)
	return fmt.Sprintf("%T%v%t", rest, rest, isLimit && limit.Count == nil)
}
