package quote_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

func TestTheParserReadsBackWhatWasQuoted(t *testing.T) {
	for _, text := range []string{
		"plain", "Upper", "select", "user", "1st", "a b", `a"b`, "it's", `back\slash`, `\'; drop table t; --`,
		"line\nbreak\r\t", "\x01\x02", `"\` + "\n", "naïve", "日本語", "$1", "<img src=x onerror=alert(1)>",
	} {
		sql := "select " + quote.String(text) + " as " + quote.Name(text)
		if strings.ContainsFunc(sql, unicode.IsControl) {
			t.Errorf("%q holds a control character", sql)
		}
		script, err := parse.Text(api.InSQL, sql, api.DefaultLimits())
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		target := script.Statements[0].GetStmt().GetSelectStmt().GetTargetList()[0].GetResTarget()
		if name, value := target.GetName(), target.GetVal().GetAConst().GetSval().GetSval(); name != text || value != text {
			t.Errorf("%s reads as %q named %q; want %q", sql, value, name, text)
		}
	}
}
