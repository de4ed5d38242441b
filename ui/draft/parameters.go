package draft

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Parameter is what the user has said of one of the query's.
type Parameter struct {
	Given bool `json:"given"`
	// Value is nil for NULL.
	Value *api.Value `json:"value"`
}

// QueryParameters returns one for each number up to the highest that the query mentions.
func (d Draft) QueryParameters() []Parameter {
	count := 0
	if strings.Contains(d.SQL, "$") {
		for token := range tokens(d.SQL) {
			if number, err := strconv.ParseInt(token[1:], 10, 16); token[0] == '$' && err == nil {
				count = max(count, int(number))
			}
		}
	}
	all := make([]Parameter, count)
	copy(all, d.Parameters)
	return all
}

// SetParameter counts from 0.
func (d *Draft) SetParameter(index int, p Parameter) {
	d.Parameters = slices.Concat(d.Parameters, make([]Parameter, max(0, index+1-len(d.Parameters))))
	d.Parameters[index] = p
}

// parameterValues is nil unless all have one, so that the query is planned for any values until then.
func (d Draft) parameterValues() (values []*api.Value) {
	for _, p := range d.QueryParameters() {
		if !p.Given {
			return nil
		}
		values = append(values, p.Value)
	}
	return values
}
