package parse

// keyword is a word, or a class of words, that the splitter or the limiter acts on.
type keyword uint8

const (
	notKeyword keyword = iota
	kwAnd
	kwAs
	kwAtomic
	kwBegin
	kwBetween
	kwCase
	kwCopy
	kwEnd
	kwInsert
	kwJoin
	kwStdin
	// kwDefinition starts DDL.
	kwDefinition
	// kwOperator nests the expression it stands in one level deeper.
	kwOperator
	// kwSeparator stands between expressions that become siblings.
	kwSeparator
	kwQueryStart
	kwSetOperation
	// kwQueryTail may follow a parenthesized query inside a larger query.
	kwQueryTail
	// kwTwoForms is a function whose arguments the parser may read twice.
	kwTwoForms
)

func keywordOf(text string) keyword {
	var lower [len("json_object")]byte
	if len(text) > len(lower) {
		return notKeyword
	}
	for i := range len(text) {
		lower[i] = text[i]
		if 'A' <= text[i] && text[i] <= 'Z' {
			lower[i] |= lowerCase
		}
	}
	switch string(lower[:len(text)]) {
	case "and":
		return kwAnd
	case "as":
		return kwAs
	case "atomic":
		return kwAtomic
	case "begin":
		return kwBegin
	case "between":
		return kwBetween
	case "case":
		return kwCase
	case "copy":
		return kwCopy
	case "create", "alter", "drop":
		return kwDefinition
	case "end":
		return kwEnd
	case "insert":
		return kwInsert
	case "join":
		return kwJoin
	case "stdin":
		return kwStdin
	case "not", "is", "isnull", "notnull", "in", "like", "ilike", "similar", "collate", "at", "overlaps", "operator":
		return kwOperator
	case "or", "when", "then", "else":
		return kwSeparator
	case "select", "values", "table", "with":
		return kwQueryStart
	case "union", "intersect", "except":
		return kwSetOperation
	case "order", "limit", "offset", "fetch", "for":
		return kwQueryTail
	case "substring", "overlay", "json_object":
		return kwTwoForms
	}
	return notKeyword
}
