package live

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// Parameters are the values of a query's $1, $2 and so on.
type Parameters []*api.Value

// Bind readies a part of the query for a server, which takes only the parameters that a statement mentions. It numbers
// those from $1, and returns their texts, with nil for NULL. They are to be sent without types, once the client's settings are set.
func (p Parameters) Bind(sql string) (renumbered string, values [][]byte) {
	numbers := map[int]int{}
	renumbered = parse.Renumber(sql, func(number int) int {
		if number < 1 || number > len(p) {
			return 0 // No server has a $0.
		}
		if numbers[number] == 0 {
			var text []byte
			if value := p[number-1]; value != nil {
				text = append([]byte{}, *value...)
			}
			values = append(values, text)
			numbers[number] = len(values)
		}
		return numbers[number]
	})
	return renumbered, values
}

// nameTheTime reports whether a stage has a parameter such as "now".
func (p Parameters) nameTheTime(stage api.Stage) bool {
	_, values := p.Bind(stage.SQL)
	for _, value := range values {
		if namesTime.MatchString("'" + string(value) + "'") {
			return true
		}
	}
	return false
}
