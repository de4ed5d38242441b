// Package tablename names a table after its sample's file, alike on every host.
package tablename

import (
	"path"
	"strings"
	"unicode"
)

// FromFile turns "Order Items.csv" into order_items, which SQL needs no quotes
// for. It returns "" if the name has no letter or digit.
func FromFile(name string) string {
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	isGap := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(stem, isGap), "_")
}
