package suggest

import (
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestUnknown(t *testing.T) {
	for name, want := range map[string]api.Error{
		"ordres": {Code: api.UnknownTable, Message: `unknown table "ordres"; did you mean "orders"?`, Suggestion: "orders"},
		"a\nb":   {Code: api.UnknownTable, Message: `unknown table "a\nb"`},
	} {
		if got := Unknown(api.UnknownTable, "table", name, []string{"customer", "orders"}); *got != want {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
}
