package live_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// boundValues is the line in which a server logs a statement's parameters.
var boundValues = regexp.MustCompile(`(?i)DETAIL: +parameters: .*`)

func TestValuesAreOnlyBoundAndSavedOnlyWhenAsked(t *testing.T) {
	const value = "quince-marmalade"
	const query = "select count(*) from orders o join customer c on c.id = o.customer_id where c.name <> $1 and o.id::text <> $1 and o.placed < $2"
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		for _, keeps := range []bool{false, true} {
			path := filepath.Join(t.TempDir(), "measured.json")
			flags := append(v.flags(eu, us, ap), "--param", value, "--param", "now", "--pick", "A", "--analyze", "--save", path)
			if keeps {
				flags = append(flags, "--values")
			}
			run := runCommand(t, saved(t, shop()), query, flags...)
			wantRowsOf(t, strings.NewReplacer("$1", "'"+value+"'", "$2", "'now'").Replace(query), run.exits(t, 0))
			text, err := os.ReadFile(path)
			check(t, err)
			if strings.Contains(string(text), value) != keeps || strings.Contains(run.stderr.String(), value) {
				t.Errorf("with --values %t, it said:\n%s\nand saved:\n%s", keeps, run.stderr.String(), text)
			}
		}
		for _, s := range []*server{us, ap} {
			log, err := s.Log()
			check(t, err)
			if !strings.Contains(log, value) || strings.Contains(boundValues.ReplaceAllString(log, ""), value) {
				t.Errorf("%s got the value in a statement, or not at all", s.name)
			}
		}
	})
}
