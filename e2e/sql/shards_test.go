package sql

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

var shardQueryCount = flag.Int("sharded", 40, "number of generated queries that must return rows when run on shards")

// TestShards runs plans on tables that are split in ways which the scenario does not tell.
func TestShards(t *testing.T) {
	federations := []federation{newShards(t, 0), newShards(t, 1)}
	runCampaign(t, *shardQueryCount, "sharded", func(databases []database, q generate.Query, seed uint64) verdict {
		f := federations[seed%uint64(len(federations))].carrying(seed / uint64(len(federations)))
		return f.checkBothWays(t.Context(), databases[f.dataSet], q, rand.New(rand.NewPCG(seed, 7)))
	})
}

// newShards gives each fragment sites of its own, and then forgets most of the conditions.
func newShards(t *testing.T, dataSet int) federation {
	set, random := generate.DataSets(*dataSeed)[dataSet], rand.New(rand.NewPCG(*dataSeed, uint64(dataSet)))
	f := federation{dataSet: dataSet, placement: generate.Placement(random, 0.7)}
	for _, table := range f.placement {
		for i := range table.Fragments {
			table.Fragments[i].Sites = nil
			for site, turn := range []int{2, 0, 1} {
				if (turn+len(table.Name))%3%len(table.Fragments) == i {
					table.Fragments[i].Sites = append(table.Fragments[i].Sites, generate.Sites()[site])
				}
			}
		}
	}
	for _, name := range generate.Sites() {
		f.addSite(t, name, set.Name+"_shard_"+name, generate.Schema+set.Inserts+f.keepOnlyWhatIsAt(name))
	}
	for _, table := range f.placement {
		for i := range table.Fragments {
			if random.IntN(4) > 0 {
				table.Fragments[i].Where = ""
			}
		}
	}
	return f
}

func (f *federation) addSite(t *testing.T, name, database, script string) {
	if err := createDatabase(database, script+"; create extension postgres_fdw; analyze"); err != nil {
		t.Fatal(err)
	}
	f.sites = append(f.sites, newSite(t, name, database))
}

// checkBothWays runs each plan's one statement on the whole data, and the longest plan's stages at the sites.
func (f federation) checkBothWays(ctx context.Context, whole database, q generate.Query, random *rand.Rand) verdict {
	v := verdict{rules: map[string]bool{}}
	var want answer
	if want, v.rejected = whole.ask(ctx, q.SQL, q.Ordered); v.rejected != nil {
		return v
	}
	v.hasRows = len(want.rows) > 0
	s := generate.Scenario(q.SQL, f.placement, random)
	s.Stages, s.Via = true, f.via
	var result *api.Result
	if result, v.failure = optimize(ctx, s); v.failure != nil {
		return v
	}
	c := comparison{databases: []database{whole}, ordered: q.Ordered, want: []answer{want}, passed: map[string]nesting{}}
	v.record(s, result)
	v.failure, v.statements = c.result(ctx, result), len(c.passed)
	longest := slices.MaxFunc(v.plans, func(a, b api.Plan) int { return len(a.Stages) - len(b.Stages) })
	switch {
	case v.failure != nil:
	case len(longest.Stages) == 0:
		v.failure = &failure{"no stages", strings.Join(result.Warnings, "\n")}
	default:
		v.failure = f.run(ctx, longest, q.Ordered, want)
	}
	return v
}
