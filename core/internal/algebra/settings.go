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
	return fmt.Sprintf("%T%v", rest, rest), reads
}
