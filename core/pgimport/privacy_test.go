//go:build !js

package pgimport_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

const people = `select setseed(0.5);
	create table person as select i as id, 'secret' || i as login, 'secret' || least(i, 19998) as hash,
	  'secret' || case when i % 4 = 0 then 0 else i % 3000 end as visitor, 'secret@' || i % 5 as staff,
	  case when i < 4 then 'secret' else 'tier ' || i % 3 end as tier, array['secret' || i] as tags, md5(i::text)::uuid as token,
	  case when i % 10 = 0 then 4915112345677 else 4915100000000 + (random() * 1e8)::int8 end as phone,
	  round((30000 * exp(2 * random() * random()))::numeric, 2) as salary, (random() - 0.5) / 1000 as drift,
	  date '1950-01-01' + (random() * 20000)::int as born, date '1992-01-02' + (random() * 2500)::int as shipped,
	  timestamptz '2024-01-01 00:00+00' + random() * interval '30 days' as seen, 1 + i % 50 as quantity, (400 * random() ^ 3)::int as skewed
	from generate_series(1, 20000) i;
	create table few as select * from person limit 9; analyze`

func TestPrivacy(t *testing.T) {
	a := newSite(t, startServer(t, pgtest.Options{}), "a", people)
	run(t, a.reader, "set timezone = 'UTC'")
	sites, full := outputs(t, pgimport.Query(), a), outputs(t, pgimport.QueryWithValues(), a)
	private, all := merge(t, options{}, sites), merge(t, options{Values: true}, full)
	if strings.Contains(sites[0].Output, "secret") || strings.Contains(fmt.Sprint(private.Tables), "secret") {
		t.Error("text that singles out a row is kept")
	}
	for name, other := range map[string]api.Scenario{"from all values": merge(t, options{}, full).Scenario, "reduced": pgimport.Private(all.Scenario)} {
		if diff := cmp.Diff(private.Scenario, other); diff != "" {
			t.Errorf("%s: %.2000s", name, diff)
		}
	}
	if !strings.Contains(fmt.Sprint(all.Tables), "secret") {
		t.Error("Options.Values kept no text, or Private changed its argument")
	}
	for _, c := range private.Tables[0].Columns {
		if len(c.Histogram)+len(c.CommonValues) > 0 {
			t.Errorf("nine rows show their %s", c.Name)
		}
	}
	for i, c := range private.Tables[1].Columns {
		if want := map[string]int{"tier": 3, "quantity": 50}[c.Name]; len(c.CommonValues) != want || *c.Width != *all.Tables[1].Columns[i].Width {
			t.Errorf("%s has %d common values and is %g wide", c.Name, len(c.CommonValues), *c.Width)
		}
		if slices.Contains([]string{"phone", "salary", "drift", "seen", "born"}, c.Name) {
			expectRound(t, a, c)
		}
		if slices.Contains([]string{"id", "phone", "salary", "drift", "born", "shipped", "seen", "quantity", "skewed"}, c.Name) {
			expectRanges(t, a, private.Scenario, c.Name)
		}
	}
}

func expectRound(t *testing.T, a *site, c api.Column) {
	t.Helper()
	own := 0
	for _, bound := range c.Histogram {
		// Nearly every day is someone's birthday.
		if c.Name == "born" && !strings.HasSuffix(string(bound), "-01") || c.Name != "born" &&
			value[bool](t, a.reader, fmt.Sprintf("select exists (select from person where %s = '%s')", c.Name, bound)) {
			own++
		}
	}
	if len(c.Histogram) < 50 || own > 5 {
		t.Errorf("%d bounds of %s are not round: %v", own, c.Name, c.Histogram)
	}
}

func expectRanges(t *testing.T, a *site, s api.Scenario, column string) {
	t.Helper()
	for _, shares := range [][2]float64{{0, 0.03}, {0.2, 0.25}, {0.3, 0.8}, {0.62, 0.66}, {0.95, 1}} {
		at := func(share float64) string {
			return value[string](t, a.reader, fmt.Sprintf("select (percentile_disc(%g) within group (order by %s))::text from person", share, column))
		}
		from := fmt.Sprintf("from person where %s between '%s' and '%s'", column, at(shares[0]), at(shares[1]))
		s.SQL = "select id " + from
		planned, err := core.Optimize(t.Context(), s, core.Options{})
		check(t, err)
		if got, want := planned.Plans[0].Tree.Rows, value[float64](t, a.reader, "select count(*)::float8 "+from); math.Abs(got/want-1) > 0.2 {
			t.Errorf("%s: estimated %g rows of %g", from, got, want)
		}
	}
}
