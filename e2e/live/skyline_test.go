package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgskyline"
)

// offersTable needs its quotes, as do its columns.
const offersTable = `"Best; Offers"`

// storeOffers gives a server the table for the length of a test, and returns its export.
func (s *server) storeOffers(t *testing.T, rows string) string {
	t.Helper()
	s.query(t, `drop table if exists `+offersTable+`;
		create table `+offersTable+` (id int, "Price" numeric, "k""m" float8, stars smallint, p real, note text);
		insert into `+offersTable+` `+rows+`; grant select on `+offersTable+` to app`)
	t.Cleanup(func() { s.query(t, "drop table if exists "+offersTable) })
	csv, err := psql(t, s.url("shop"), "table "+offersTable)
	check(t, err)
	return csv
}

func offersRequest(threshold float64) api.SkylineRequest {
	return api.SkylineRequest{Probability: "p", Minimize: []string{"price", `k"m`}, Maximize: []string{"stars"}, Threshold: &threshold}
}

func offersFlags(more ...string) []string {
	return append([]string{"skyline", "--table", offersTable, "--probability", "p", "--minimize", `price,"k""m"`, "--maximize", "stars"}, more...)
}

func (s *server) offers(t *testing.T) api.SkylineSite {
	return api.SkylineSite{Name: s.name, Source: pgskyline.Source{Site: s.site(t, "shop"), Table: offersTable}}
}

func wantSameAnswers(t *testing.T, want, got *api.SkylineResult) {
	t.Helper()
	if diff := cmp.Diff(want.Answers, got.Answers, cmpopts.EquateApprox(1e-12, 0), cmpopts.IgnoreFields(api.SkylineAnswer{}, "AfterTuples"),
		cmpopts.SortSlices(func(a, b api.SkylineAnswer) bool { return a.Site+a.ID < b.Site+b.ID })); diff != "" || want.Rows != got.Rows {
		t.Errorf("%s at %v, over %d and %d rows (-CSV +PostgreSQL):\n%s", got.Method, got.Threshold, want.Rows, got.Rows, diff)
	}
}

// tiedOffers has equal points, probabilities of 0 and 1, and products that land on thresholds.
func tiedOffers(random *rand.Rand, count, grid int) string {
	rows := make([]string, count)
	for i := range rows {
		price, km := random.IntN(grid), random.IntN(grid)
		rows[i] = fmt.Sprintf("(%d, %d / 4.0, %d, %d, %g)", i, price, km, (price+km)/2-random.IntN(grid), float64(random.IntN(11))/10)
	}
	return "values " + strings.Join(rows, ", ")
}

func TestSkylineSitesGiveTheAnswersOfTheirExports(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	for _, c := range []struct {
		name       string
		rows       func() string
		thresholds []float64
	}{
		{"ties", func() string { return tiedOffers(random, 40, 4) }, []float64{0.09, 1}},
		{"many", func() string { return tiedOffers(random, 400, 40) }, []float64{0.2, 0.9}},
		{"empty", func() string { return "select 1 where false" }, []float64{0.3}},
		// The product over the first 99 rows is 1e-594, and sums and quotients of the values would underflow.
		{"extreme", func() string {
			return `select n, 1e-300, 1e-300 * (n / 100), 0, 0.999999 from generate_series(1, 100) n
				union all values (0, -1e100, 1e100, 0, 1e-30), (-1, 1e100, -1e100, 0, 1), (-2, 0, 2e-300, 1, 0)`
		}, []float64{1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var exported, live []api.SkylineSite
			for _, s := range []*server{eu, us, ap} {
				exported, live = append(exported, api.SkylineSite{Name: s.name, CSV: s.storeOffers(t, c.rows())}), append(live, s.offers(t))
			}
			for _, threshold := range c.thresholds {
				request := offersRequest(threshold)
				for _, request.Method = range api.SkylineMethods() {
					request.Sites = exported
					want, err := core.Skyline(t.Context(), request, core.Options{})
					check(t, err)
					request.Sites = live
					got, err := core.Skyline(t.Context(), request, core.Options{})
					check(t, err)
					wantSameAnswers(t, want, got)
					// A server prunes as well as a file does; only ties in the order of sending may differ.
					if sent, expected := float64(got.Traffic.Tuples), float64(want.Traffic.Tuples); math.Abs(sent-expected) > 3+expected/10 {
						t.Errorf("%s at %v: the servers sent %v tuples, and their exports %v", request.Method, threshold, sent, expected)
					}
				}
			}
		})
	}
}

func TestSkylineCommandMixesServersAndFiles(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(8, 2)), t.TempDir()
	var files []string
	for _, s := range []*server{eu, us, ap} {
		files = append(files, filepath.Join(dir, s.name+".csv"))
		check(t, os.WriteFile(files[len(files)-1], []byte(s.storeOffers(t, tiedOffers(random, 200, 30))), 0o600))
	}
	leaveNoTrace(t)
	var want, got api.SkylineResult
	check(t, json.Unmarshal([]byte(command(t, "", offersFlags(append(files, "--json", "--table=")...)...).exits(t, 0)), &want))
	check(t, json.Unmarshal([]byte(command(t, "", offersFlags(append(addresses(eu, us), files[2], "--json")...)...).exits(t, 0)), &got))
	if wantSameAnswers(t, &want, &got); len(got.Answers) == 0 {
		t.Error("there are no answers")
	}
}

func TestSkylineNamesWhatIsWrongAtAServer(t *testing.T) {
	for row, mention := range map[string]string{
		"7, null, 1, 1, 1":        `in the row with id "7", column "Price" is NULL`,
		"7, 'NaN', 1, 1, 1":       `in the row with id "7", "NaN" in column "Price" is not a number`,
		"7, 1e400, 1, 1, 1":       `in column "Price" is not a number from`,
		"7, 1, 'Infinity', 1, 1":  `"Infinity" in column "k\"m" is not a number`,
		"7, 1, 1, 1, 1.5":         `"1.5" in column "p" is not a probability`,
		"null, 1, 1, 1, 1":        `in a row, column "id" is NULL`,
		"7, 1, 1, 1, 'NaN'::real": `"NaN" in column "p"`,
	} {
		us.storeOffers(t, "values (1, 2::numeric, 2::float8, 2, 0.5), ("+row+")")
		command(t, "", offersFlags(addresses(us)...)...).exits(t, 1, `site "us"`, mention)
	}
	command(t, "", offersFlags(append(addresses(us), "--maximize", "note")...)...).exits(t, 1, `site "us": column "note" is not of a numeric type`)
	command(t, "", offersFlags(append(addresses(us), "--id", "key")...)...).exits(t, 1, `site "us": unknown column "key"; the table has "id", "Price"`)
	command(t, "", offersFlags(addresses(eu)...)...).exits(t, 1, `site "eu": unknown table`)
	command(t, "", offersFlags("--site", "us="+us.url("missing"))...).exits(t, 1, `site "us": cannot connect`)
}

func TestSkylineKeepsItsSnapshot(t *testing.T) {
	random, request := rand.New(rand.NewPCG(8, 3)), offersRequest(0.3)
	request.Sites = []api.SkylineSite{{Name: "eu", CSV: eu.storeOffers(t, tiedOffers(random, 50, 9))}, {Name: "us", CSV: us.storeOffers(t, tiedOffers(random, 50, 9))}}
	want, err := core.Skyline(t.Context(), request, core.Options{})
	check(t, err)
	request.Sites = []api.SkylineSite{eu.offers(t), us.offers(t)}
	got, err := core.Skyline(t.Context(), request, core.Options{Progress: func(api.Progress) {
		us.query(t, "insert into "+offersTable+" values (-1, -1, -1, 99, 1)")
	}})
	check(t, err)
	wantSameAnswers(t, want, got)
}

// A reader that falls behind holds the program up between rounds, so the server surely fails in the middle.
func TestSkylineSaysThatItIsIncomplete(t *testing.T) {
	for _, s := range []*server{eu, us} {
		s.storeOffers(t, "select n, n, -n, 0, 1 from generate_series(1, 300) n")
		s.query(t, "update "+offersTable+" set note = repeat('x', 2000) || id")
	}
	c := command(t, "", offersFlags(append(addresses(eu, us), "--method", "dsud", "--id", "note")...)...)
	c.Stdout = &afterFirstWrite{to: &c.stdout, do: func() {
		_, _ = us.admin("shop", "select pg_terminate_backend(pid) from pg_stat_activity where usename = 'app'") // The status shows any failure.
	}}
	printed := c.exits(t, 1, `site "us"`)
	if !strings.HasSuffix(printed, "INCOMPLETE: the rows above are answers, but there may be more.\n") {
		t.Errorf("the output ends with %q", printed[max(0, len(printed)-200):])
	}
}

type afterFirstWrite struct {
	to *strings.Builder
	do func()
}

func (w *afterFirstWrite) Write(data []byte) (int, error) {
	if w.to.Len() == 0 {
		w.do()
	}
	return w.to.Write(data)
}

func TestSkylineCancelsAWaitingServer(t *testing.T) {
	us.storeOffers(t, "values (1, 1, 1, 1, 1)")
	us.block(t, offersTable)
	ctx, cancel := context.WithCancel(t.Context())
	request, done := offersRequest(0.3), make(chan error)
	request.Sites = []api.SkylineSite{us.offers(t)}
	go func() {
		_, err := core.Skyline(ctx, request, core.Options{})
		done <- err
	}()
	us.awaitBlocked(t, 1)
	cancel()
	if err := <-done; !cmp.Equal(err, context.Canceled, cmpopts.EquateErrors()) {
		t.Errorf("got %v", err)
	}
	us.awaitBlocked(t, 0)
}
