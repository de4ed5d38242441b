package live_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

// relayed returns a site whose connections pass a relay, and the relay.
func relayed(t *testing.T, s *server, database string) (address string, relay *pgtest.Relay) {
	relay, err := s.StartRelay()
	check(t, err)
	t.Cleanup(relay.Stop)
	return relay.LoopbackURL("app", password, database) + "?" + url.Values{"sslmode": {"disable"}, "connect_timeout": {"2"}}.Encode(), relay
}

func siteAt(t *testing.T, name, address string) postgres.Site {
	site, err := postgres.NewSite(name, address)
	check(t, err)
	return site
}

// change commits statements, from any goroutine.
func (s *server) change(t *testing.T, database, sql string) func() {
	return func() {
		if _, err := s.admin(database, sql); err != nil {
			t.Error(err)
		}
	}
}

const accounts = `create table checking as select 100 as money; create table savings as select 100 as money;`

func TestASiteIsReadAtOneMoment(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		bank := "bank_" + string(v)
		sites := sitesIn(t, bank, accounts)
		address, relay := relayed(t, us, bank)
		sites[1] = siteAt(t, "us", address)
		relay.OnText("from savings", us.change(t, bank, "update checking set money = money - 30; update savings set money = money + 30"))
		printed, err := v.runStages(t, sites, []api.Stage{
			stage("s1", "us", "table checking"), stage("s2", "eu", "table s1", "s1"),
			stage("s3", "us", "select money from savings union all table s2", "s2"), stage("s4", "eu", "select sum(money) from s3", "s3"),
		})
		check(t, err)
		wantRowsOf(t, "select 200 as sum", printed)
		if moved, err := us.admin(bank, "table savings"); err != nil || moved != "130" {
			t.Errorf("the transfer was not made: %s, %v", moved, err)
		}
	})
}

// A snapshot does not hold against these. The run must notice, and start again.
func TestDDLDuringARun(t *testing.T) {
	const query = "select count(*), sum(n) from ledger, one"
	for name, change := range map[string]string{
		"reload":  "truncate ledger; insert into ledger values (1), (2), (3)",
		"rewrite": "alter table ledger alter m type bigint",
		"swap":    "alter table ledger rename to former; insert into spare values (12), (13); alter table spare rename to ledger",
		"detach":  "alter table ledger detach partition low; insert into ledger values (7)",
		"drop":    "drop table low; insert into ledger values (7)",
		"attach":  "update spare set n = 15; alter table ledger attach partition spare for values from (10) to (20)",
	} {
		for i, client := range []*server{eu, us} {
			database := name + "_" + client.name
			check(t, eu.createDatabase(database, "", "create table one as select 1 as k;"))
			check(t, us.createDatabase(database, "", `create table ledger (n int, m int) partition by range (n);
				create table low partition of ledger for values from (0) to (5); create table high partition of ledger for values from (5) to (10);
				insert into ledger values (1), (6); create table spare (n int, m int); insert into spare values (11);`))
			address, relay := relayed(t, us, database)
			relay.OnText("public.ledger", us.change(t, database, change))
			flags := []string{"--site", "eu=" + eu.url(database), "--site", "us=" + address, "--pick", "A"}
			if client == us {
				flags[1], flags[3] = flags[3], flags[1]
			}
			// Each transport gets each change, and for some changes each client.
			v := transports[(len(name)+i)%2]
			printed := command(t, query, slices.Concat([]string{"run", "-"}, flags, v.flags())...).exits(t, 0, "changed by DDL", "trying again")
			if want, err := psql(t, us.url(database), "select count(*), sum(n) from ledger"); err != nil || printed != want {
				t.Errorf("%s: got %q, want %q, %v", database, printed, want, err)
			}
		}
	}
}

func TestEveryTransferIsCounted(t *testing.T) {
	leaveNoTrace(t)
	empty := `do $$ begin execute (select 'truncate ' || oid::regclass from pg_class where relname = 's1' and relkind = 'r'); end $$`
	for _, last := range []string{"eu", "us"} {
		sites := shopSites(t)
		reader := map[string]int{"eu": 0, "us": 1}[last]
		address, relay := relayed(t, []*server{eu, us}[reader], "shop")
		sites[reader] = siteAt(t, last, address)
		relay.OnText("not exists", us.change(t, "shop", empty))
		printed, err := viaFDW.runStages(t, sites, []api.Stage{stage("s1", "us", "select id from orders"), stage("s2", last, "select not exists (table s1)", "s1")})
		wantMention(t, printed+fmt.Sprint(err), "had 20000 rows, but 0 have arrived")
	}
}

func TestACrashBeforeAPull(t *testing.T) {
	shaky, err := startServer("us", tables["us"])
	check(t, err)
	defer shaky.Stop()
	address, relay := relayed(t, eu, "shop")
	relay.OnText("table_name 'stage_", func() {
		if err := shaky.Crash(); err != nil {
			t.Error(err)
		}
	})
	const query = "select count(*) from region r where not exists (select from orders o where o.customer_id = r.id)"
	run := runCommand(t, saved(t, shop()), query, append([]string{"--site", "eu=" + address, "--pick", "A"}, siteFlags(shaky)...)...)
	if printed := run.exits(t, 1); strings.TrimSpace(printed) != "" {
		t.Errorf("it printed %q", printed)
	}
}
