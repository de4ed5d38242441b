package sql

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/exec/fdw"
	"github.com/planfront/planfront/internal/exec/relay"
	"github.com/planfront/planfront/internal/postgres"
)

var siteQueryCount = flag.Int("across", 60, "number of generated queries that must return rows when run across sites")

// TestAcrossSites runs plans' stages on three databases, each of which holds only its own tables and fragments.
func TestAcrossSites(t *testing.T) {
	var federations []federation
	for i, fragmented := range []float64{0, 0.8, 0.4} {
		federations = append(federations, newFederation(t, i, fragmented))
	}
	runCampaign(t, *siteQueryCount, "across", func(databases []database, q generate.Query, seed uint64) verdict {
		f := federations[seed%uint64(len(federations))].carrying(seed / uint64(len(federations)))
		return f.check(t.Context(), databases[f.dataSet], q, rand.New(rand.NewPCG(seed, 6)))
	})
}

// federation is one data set, spread over sites.
type federation struct {
	dataSet   int
	placement []api.Table
	sites     []postgres.Site
	// coordinator sees every table, as a read-only plan expects of the client and its foreign tables.
	coordinator []postgres.Site
	// parameters are those of the query that is being checked.
	parameters []*api.Value
	via        api.Transport
}

// carrying gives each transport half of the seeds.
func (f federation) carrying(seed uint64) federation {
	f.via = []api.Transport{api.ViaClient, api.ViaFDW}[seed%2]
	return f
}

func newFederation(t *testing.T, dataSet int, fragmented float64) federation {
	set := generate.DataSets(*dataSeed)[dataSet]
	f := federation{dataSet: dataSet, placement: generate.Placement(rand.New(rand.NewPCG(*dataSeed, uint64(dataSet))), fragmented)}
	for _, name := range generate.Sites() {
		database := set.Name + "_" + name
		if err := createDatabase(database, generate.Schema+set.Inserts+f.keepOnlyWhatIsAt(name)+"create extension postgres_fdw; analyze"); err != nil {
			t.Fatal(err)
		}
		f.sites = append(f.sites, newSite(t, name, database))
	}
	f.coordinator = []postgres.Site{newSite(t, generate.Sites()[0], set.Name)}
	return f
}

func newSite(t *testing.T, name, database string) postgres.Site {
	site, err := postgres.NewSite(name, server.URL(database))
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func (f federation) keepOnlyWhatIsAt(site string) string {
	// Foreign keys hold for the sites together, not at each one.
	statements := []string{"set session_replication_role = replica"}
	for _, table := range f.placement {
		if table.Fragments == nil && !slices.Contains(table.Sites, site) {
			statements = append(statements, "drop table "+table.Name+" cascade")
		}
		for _, fragment := range table.Fragments {
			if !slices.Contains(fragment.Sites, site) {
				statements = append(statements, "delete from "+table.Name+" where "+fragment.Where)
			}
		}
	}
	return strings.Join(statements, "; ") + ";"
}

func (f federation) check(ctx context.Context, whole database, q generate.Query, random *rand.Rand) verdict {
	v := verdict{rules: map[string]bool{}}
	var want answer
	if want, v.rejected = whole.askBound(ctx, q.SQL, q.Ordered, f.parameters); v.rejected != nil {
		return v
	}
	v.hasRows = len(want.rows) > 0
	s := generate.Scenario(q.SQL, f.placement, random)
	s.Parameters = f.parameters
	s.Stages, s.Search.ReadOnly = true, random.IntN(5) == 0
	if s.Search.ReadOnly {
		f.sites, f.via = f.coordinator, api.ViaFDW
	}
	s.Via = f.via
	var result *api.Result
	if result, v.failure = optimize(ctx, s); v.failure != nil {
		return v
	}
	// Running every plan would leave time for few queries. The one with most stages has most to get wrong.
	all := slices.Concat(result.Plans, result.Baselines)
	v.plans = []api.Plan{slices.MaxFunc(all, func(a, b api.Plan) int { return cmp.Compare(len(a.Stages), len(b.Stages)) }), all[random.IntN(len(all))]}
	v.plans = slices.CompactFunc(v.plans, func(a, b api.Plan) bool { return a.Tree == b.Tree })
	for _, plan := range v.plans {
		if len(plan.Stages) == 0 {
			v.failure = &failure{"no stages", strings.Join(result.Warnings, "\n")}
			break
		}
		v.statements += len(plan.Stages)
		v.recordReducers(plan)
		if v.failure = f.run(ctx, plan, q.Ordered, want); v.failure != nil {
			for _, stage := range plan.Stages {
				v.failure.detail += fmt.Sprintf("\n%s at %s:\n%s", stage.Name, stage.Site, stage.SQL)
			}
			break
		}
	}
	return v
}

func (f federation) run(ctx context.Context, plan api.Plan, ordered bool, want answer) *failure {
	var got answer
	var transport exec.Transport = fdw.Transport{Sites: f.sites}
	if f.via == api.ViaClient {
		// Such limits have most rows spill, and for every other plan all that is divisible go in parts.
		transport = relay.Transport{Sites: f.sites, Memory: 100, Part: int64(len(plan.SQL) % 2 * 60)}
	}
	if _, err := (exec.Runner{Transport: transport}).Stages(ctx, plan.Stages, &got, f.parameters...); err != nil {
		return &failure{"the run fails", err.Error()}
	}
	if !ordered {
		slices.Sort(got.rows)
	}
	return got.differenceFrom(want)
}

func (a *answer) Columns(columns []exec.Column) error {
	for _, c := range columns {
		a.names, a.types = append(a.names, c.Name), append(a.types, c.Type)
	}
	return nil
}

func (a *answer) Row(values [][]byte) error {
	a.add(values)
	return nil
}
