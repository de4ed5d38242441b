package draft

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Entry returns the index of a scenario's entry for a table that a plan reads, or -1.
func Entry(s api.Scenario, table string) int {
	for _, spelling := range []func(string) string{withoutQuotes, folded} {
		if i := slices.IndexFunc(s.Tables, func(t api.Table) bool { return spelling(t.Name) == spelling(table) }); i >= 0 {
			return i
		}
	}
	// An entry may leave out any schema, as long as only one has such a table.
	_, object, _ := strings.Cut(folded(table), ".")
	return slices.IndexFunc(s.Tables, func(t api.Table) bool { return folded(t.Name) == object })
}

func withoutQuotes(name string) string { return strings.ReplaceAll(name, `"`, "") }

func folded(name string) string {
	return strings.TrimPrefix(strings.ToLower(withoutQuotes(name)), "public.")
}

// Describe changes a table's entry in Setup, adding one if need be.
func (d *Draft) Describe(name string, change func(*api.Table)) {
	d.changeSetup(func(s *api.Scenario) {
		// The first entry would otherwise end the guessing of all other tables.
		d.Guess = d.Guess || len(s.Tables)+len(d.Samples) == 0 && blankToEmpty(d.Schema) == ""
		if i := Entry(*s, name); i >= 0 {
			name = s.Tables[i].Name
		}
		change(table(s, name))
	})
}

// ListSites makes Setup list each of the sites, after those that it lists already.
func (d *Draft) ListSites(names ...string) {
	d.changeSetup(func(s *api.Scenario) {
		for _, name := range names {
			if !slices.ContainsFunc(s.Sites, func(site api.Site) bool { return site.Name == name }) {
				s.Sites = append(s.Sites, api.Site{Name: name})
			}
		}
	})
}

// ParseRows reads a row count as the page writes it or a person types it:
// 24M, 1.5k, 2e6 or 24,000,000. It refuses 1.500 and 1,5k, which differ by country.
func ParseRows(text string) (float64, error) {
	digits, exponent := strings.ToLower(strings.TrimSpace(text)), ""
	for suffix, power := range map[string]string{"k": "e3", "m": "e6", "g": "e9", "b": "e9", "t": "e12"} {
		if rest, found := strings.CutSuffix(digits, suffix); found && exponent == "" {
			digits, exponent = rest, power
		}
	}
	groups := strings.FieldsFunc(digits, func(r rune) bool { return strings.ContainsRune(", _'\u00a0\u202f", r) })
	inThrees := len(groups) > 0 && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
	bareFraction := exponent == "" && strings.Contains(digits, ".") && !strings.Contains(digits, "e")
	rows, err := strconv.ParseFloat(strings.Join(groups, "")+exponent, 64)
	if err != nil || !inThrees || bareFraction || rows < 0 || math.IsInf(rows, 0) || math.IsNaN(rows) {
		return 0, errors.New("write a number of rows, such as 2400000 or 2.4M")
	}
	return rows, nil
}
