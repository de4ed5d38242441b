package joinindex

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func mustAdvise(t *testing.T, s api.Scenario, options api.AdviceOptions, frequencies []float64, queries ...string) ([]api.JoinIndexAdvice, []string) {
	t.Helper()
	if frequencies == nil {
		frequencies = slices.Repeat([]float64{1}, len(queries))
	}
	advice, warnings, err := Advise(t.Context(), Workload{s, queries, frequencies, api.Work, options}, api.DefaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	return advice, warnings
}

// workOf plans each query with the indexes declared.
func workOf(t *testing.T, s api.Scenario, queries []string, frequencies []float64, indexes ...api.JoinIndex) (total float64) {
	s.JoinIndexes = indexes
	for i, query := range queries {
		s.SQL = query
		total += frequencies[i] * mustPlan(t, s).Plans[0].Cost.Work
	}
	return total
}

func TestAdviceIsOneIndexForEverySpellingOfAJoin(t *testing.T) {
	queries, frequencies := []string{
		fromOne,
		"select count(*) from log",
		"select x.size from message x, person y where y.email = x.sender and y.id = 9",
		"select 1 from log join person on email = address",
	}, []float64{10, 1, 5, 1}
	options := api.AdviceOptions{Writes: []api.TableWrites{{Table: "message", Rows: 3}}}
	advice, warnings := mustAdvise(t, mail(""), options, frequencies, queries...)
	if len(advice) != 1 {
		t.Fatalf("got %+v", advice)
	}
	a := advice[0]
	if !a.Chosen || a.Refresh != api.RefreshByTriggers || a.Condition != "m.sender = p.email" || !slices.Equal(a.Queries, []int{0, 2}) {
		t.Errorf("got %+v", a)
	}
	// Each of ten million messages has one sender, and the keys are a bigint and an int.
	if *a.Index.Rows != 1e7 || a.Bytes != 1e7*(8+4) || a.Upkeep != 3*a.UpkeepPerWrite[0] {
		t.Errorf("%g pairs of %g bytes, with an upkeep of %g from %v", *a.Index.Rows, a.Bytes, a.Upkeep, a.UpkeepPerWrite)
	}
	if want := workOf(t, mail(""), queries, frequencies) - workOf(t, mail(""), queries, frequencies, a.Index); !near(a.Saving, want) || a.AddedSaving != a.Saving {
		t.Errorf("a saving of %g, added %g; declaring the index saves %g", a.Saving, a.AddedSaving, want)
	}
	if text := strings.Join(warnings, "\n"); !strings.Contains(text, "NOT NULL: log") || !strings.Contains(text, "message has no index on sender") {
		t.Errorf("warnings: %s", text)
	}
	if again, _ := mustAdvise(t, mail("", senders), options, frequencies, queries...); len(again) > 0 {
		t.Errorf("a declared index is advised again: %+v", again)
	}
}

func TestCountedPairsReplaceAGuess(t *testing.T) {
	const sql = "select b.id, count(*) from message m join band b on m.size between b.low and b.high group by b.id"
	guessed, warnings := mustAdvise(t, mail(""), api.AdviceOptions{}, nil, sql)
	if !strings.Contains(strings.Join(warnings, "\n"), "band_message_pairs is a rough guess") {
		t.Errorf("warnings: %q", warnings)
	}
	counted, warnings := mustAdvise(t, mail(""), api.AdviceOptions{Pairs: []api.KnownPairs{{Index: guessed[0].Index.Name, Rows: 1e7}, {Index: "other"}}}, nil, sql)
	if a := counted[0]; *a.Index.Rows != 1e7 || !a.Chosen || a.Saving <= guessed[0].Saving {
		t.Errorf("got %+v", a)
	}
	if len(warnings) != 3 || !strings.Contains(warnings[0], "message has no index on size") || !strings.Contains(warnings[1], "pairs[1] had no effect") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestVerdicts(t *testing.T) {
	const whole = "select m.body, p.city from person p join message m on m.sender = p.email"
	for verdict, c := range map[string]struct {
		sql     string
		options api.AdviceOptions
	}{
		"No query is cheaper":            {sql: whole},
		"upkeep outweighs":               {fromOne, api.AdviceOptions{Writes: []api.TableWrites{{Table: "Person", Rows: 1e3}}}},
		"larger than the storage budget": {fromOne, api.AdviceOptions{StorageMB: new(1.0)}},
	} {
		if advice, _ := mustAdvise(t, mail(""), c.options, nil, c.sql); len(advice) != 1 || advice[0].Chosen || !strings.Contains(advice[0].Verdict, verdict) {
			t.Errorf("want %q, got %+v", verdict, advice)
		}
	}
}

func TestConditionsThatAreNotAdvised(t *testing.T) {
	for _, on := range []string{"m.sent = p.seen", "m.sent::text = p.city", "p.city || m.sent = m.body", "m.size / p.age = 1", "m.sent < current_date - p.age", "m.size = p.age + $1", "alike(m.body, p.city)"} {
		if advice, _ := mustAdvise(t, mail(""), api.AdviceOptions{}, nil, "select 1 from message m join person p on "+on); len(advice) > 0 {
			t.Errorf("%s is advised as %s", on, advice[0].Condition)
		}
	}
}

func TestAdviceAcrossSites(t *testing.T) {
	often := []float64{1000}
	advice, _ := mustAdvise(t, apart(mail("")), api.AdviceOptions{Refreshes: new(2.0)}, often, fromOne)
	if a := advice[0]; !a.Chosen || a.Refresh != api.RefreshPeriodically || a.Upkeep != 2*a.Build || !strings.Contains(a.Promise, "miss new matches") {
		t.Errorf("got %+v", a)
	}

	confined := apart(mail(""))
	confined.Tables[0].Columns[0].StayIn = []string{"eu"}
	if advice, _ := mustAdvise(t, confined, api.AdviceOptions{}, often, fromOne); advice[0].Index.Sites[0] != "eu" {
		t.Errorf("building the index takes the addresses to %v", advice[0].Index.Sites)
	}

	readOnly := mail("")
	readOnly.Search.ReadOnly = true
	for s, options := range map[*api.Scenario]api.AdviceOptions{new(apart(mail(""))): {FreshOnly: true}, &readOnly: {}} {
		if advice, _ := mustAdvise(t, *s, options, often, fromOne); advice == nil || len(advice) > 0 {
			t.Errorf("got %+v", advice)
		}
	}
}

// The reference declares each subset of the indexes in turn, and plans every query with it.
func TestAdviceIsTheBestSet(t *testing.T) {
	queries := []string{
		fromOne,
		fromOne + " and m.size > p.age",
		"select m.body, b.reason from person p, message m, bounce b where m.sender = p.email and b.address = p.email and p.id = 7",
		"select y.age from person x join person y on y.city = x.city where x.id = 7",
	}
	random, sizes := rand.New(rand.NewPCG(1, 2)), map[int]bool{}
	for range 12 {
		frequencies := []float64{random.Float64() * 100, random.Float64() * 100, random.Float64() * 100, random.Float64() * 100}
		options := api.AdviceOptions{StorageMB: new(random.Float64() * 3000), Writes: []api.TableWrites{{Table: "person", Rows: random.Float64() * 60}}}
		advice, _ := mustAdvise(t, mail(""), options, frequencies, queries...)
		base, best, got, chosen := workOf(t, mail(""), queries, frequencies), 0.0, 0.0, 0
		for subset := range 1 << len(advice) {
			var indexes []api.JoinIndex
			var bytes, upkeep float64
			for i, a := range advice {
				if subset&(1<<i) != 0 {
					indexes, bytes, upkeep = append(indexes, a.Index), bytes+a.DiskBytes, upkeep+a.Upkeep
				}
			}
			if bytes <= *options.StorageMB*1e6 {
				best = max(best, base-workOf(t, mail(""), queries, frequencies, indexes...)-upkeep)
			}
		}
		for _, a := range advice {
			if a.Chosen {
				got, chosen = got+a.AddedSaving-a.Upkeep, chosen+1
			}
		}
		if sizes[chosen] = true; len(advice) != 4 || !near(got, best) {
			t.Errorf("%d of %d indexes gain %g; the best set gains %g", chosen, len(advice), got, best)
		}
	}
	if len(sizes) < 3 {
		t.Errorf("the chosen sets are too alike to prove much: sizes %v", sizes)
	}
}

func TestAdviceKeepsToItsBudget(t *testing.T) {
	limits := api.DefaultLimits()
	limits.Budget = 250_000
	queries := []string{fromOne, "select 1 from person p join bounce on address = email where p.id = 7", "select 1 from person x join person y using (city)"}
	advice, warnings, err := Advise(t.Context(), Workload{mail(""), queries, []float64{1, 1, 1}, api.Work, api.AdviceOptions{}}, limits)
	if err != nil || len(advice) != 1 || !advice[0].Chosen || !strings.Contains(warnings[0], "weighed for 1 of the workload's 3 joins") {
		t.Errorf("got %d indexes, %q, %v", len(advice), warnings, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Advise(ctx, Workload{mail(""), queries, []float64{1, 1, 1}, api.Work, api.AdviceOptions{}}, limits); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFaultyAdviceOptions(t *testing.T) {
	for path, options := range map[string]api.AdviceOptions{
		"advice.storage_mb":      {StorageMB: new(-1.0)},
		"advice.refreshes":       {Refreshes: new(-1.0)},
		"advice.writes[0].rows":  {Writes: []api.TableWrites{{Table: "person", Rows: -1}}},
		"advice.writes[0].table": {Writes: []api.TableWrites{{Table: "persons"}}},
		"advice.writes[1].table": {Writes: []api.TableWrites{{Table: "person"}, {Table: "public.person"}}},
	} {
		_, _, err := Advise(t.Context(), Workload{mail(""), []string{fromOne}, []float64{1}, api.Work, options}, api.DefaultLimits())
		if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Path != path {
			t.Errorf("got %v, want a fault at %s", err, path)
		}
	}
}
