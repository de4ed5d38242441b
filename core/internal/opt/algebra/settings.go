package algebra

import (
	"fmt"
	"slices"
)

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

// settings describes what is left of an operator once a mapper has blanked its expressions and columns.
func settings(op, rest Operator) string {
	var more string
	switch rest := rest.(type) {
	case *Limit:
		// Blanked, LIMIT 5 and OFFSET 5 look alike.
		more = fmt.Sprint(op.(*Limit).Count == nil)
	case *Scan:
		// A pointer would show as its address.
		if rest.Sample != nil {
			more, rest.Sample = fmt.Sprint(*rest.Sample), nil
		}
	case *Function:
		// Unquoted, the names could run into each other.
		for _, c := range slices.Concat(rest.Definitions...) {
			more += fmt.Sprintf("%q%q", c.Name, Key(&c.Type))
		}
	}
	return fmt.Sprintf("%T%v%s", rest, rest, more)
}
