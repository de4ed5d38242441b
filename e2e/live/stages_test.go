package live_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// These tests write their stages by hand, to reach shapes that the planner rarely picks.

func stage(name, site, sql string, inputs ...string) api.Stage {
	return api.Stage{Name: name, Site: site, SQL: sql, Inputs: inputs}
}

// shipped makes a query's rows at us, and reads them at eu.
func shipped(query, reading string) []api.Stage {
	return []api.Stage{stage("s1", "us", query), stage("s2", "eu", reading, "s1")}
}

func shopSites(t *testing.T) []postgres.Site {
	return []postgres.Site{eu.site(t, "shop"), us.site(t, "shop"), ap.site(t, "shop")}
}

const (
	totalsQuery = `select r.name, sum(o.total) from region r, customer c, orders o
		where c.region_id = r.id and o.customer_id = c.id and c.id < 200 group by 1 order by 1`

	// everyType has values that a wrong type, a lost modifier or careless packing would change.
	everyType = `select n, (n / 7.0)::numeric(12, 5) fixed, n / 7.0::float8 "a ""float""", (n / 3.0)::real third,
		case n % 9 when 0 then null when 1 then '' when 2 then 'NULL' when 3 then ' a,"b" ' when 4 then E'line\r\nbreak'
			when 5 then '\.' when 6 then '{é}\' else 'x' end word,
		'ab'::char(5) padded, 'x'::varchar(3) collate "POSIX" sorted, n % 2 = 0 even, n::bit(9) bits, int4send(n) bytes,
		date '2024-01-31' + n as day, timestamptz '2024-03-31 00:30+00' + n * interval '1 h' instant,
		n * interval '-1 day 2 h' span, jsonb_build_object('n', n), box(point(0, n), point(n, 0)), int4range(0, n)
		from generate_series(1, 300) n`
	readTypes = `select *, padded = 'ab ' same, pg_typeof(padded), collation for (sorted) from s1 order by n`
)

var plans = map[string]struct {
	stages []api.Stage
	query  string
}{
	"one stage": {[]api.Stage{stage("s1", "us", "select id, id from orders order by 1")}, "select id, id from orders order by 1"},
	"semijoin": {[]api.Stage{
		stage("s1", "ap", "select id, region_id from customer where id < 200"),
		stage("s2", "ap", "select distinct id from s1", "s1"),
		stage("s3", "us", "select customer_id, sum(total) total from orders where customer_id in (table s2) group by 1", "s2"),
		stage("s4", "ap", "select region_id, sum(total) total from s1 join s3 on id = customer_id group by 1", "s1", "s3"),
		stage("s5", "eu", "select name, total as sum from region join s4 on id = region_id order by 1", "s4"),
	}, totalsQuery},
	"an input of two stages": {[]api.Stage{
		stage("s1", "us", "select customer_id, total from orders"),
		stage("s2", "ap", "table customer"),
		stage("s3", "eu", "select avg(total) from s1", "s1"),
		stage("s4", "eu", "select name, total from s1, s2, s3 where id = customer_id and total > avg order by 1, 2", "s1", "s2", "s3"),
	}, "select name, total from orders, customer c where c.id = customer_id and total > (select avg(total) from orders) order by 1, 2"},
	"no rows":    {shipped("select id from orders where id < 0", "table s1"), "select id from orders where id < 0"},
	"no columns": {shipped("select from orders", "select count(*) from s1"), "select count(*) from orders"},
	"packed":     {shipped(everyType, readTypes), "with s1 as (" + everyType + ") " + readTypes},
	"few rows":   {shipped(everyType+" limit 20", readTypes), "with s1 as (" + everyType + " limit 20) " + readTypes},
	"arrays":     {shipped("select id, array[id, null] a from orders", "table s1 order by 1"), "select id, array[id, null] a from orders order by 1"},
}

func TestStagesGiveTheQuerysRows(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		for name, plan := range plans {
			t.Run(name, func(t *testing.T) {
				printed, err := v.runStages(t, shopSites(t), plan.stages)
				check(t, err)
				wantRowsOf(t, plan.query, printed)
			})
		}
	})
}

// The stage is several chunks, and each must be packed at its source.
func TestLargeStageTravelsAsArrays(t *testing.T) {
	const rows = "select n, repeat('x', 150) filler from generate_series(1, 200000) n"
	before, err := us.Log()
	check(t, err)
	printed, err := viaFDW.runStages(t, shopSites(t), shipped(rows, "select count(*), sum(n) from s1"))
	check(t, err)
	wantRowsOf(t, "select count(*), sum(n) from ("+rows+") s", printed)
	after, err := us.Log()
	check(t, err)
	if reads := strings.Count(after[len(before):], "SELECT array_agg("); reads != 2 {
		t.Errorf("%d packed reads in\n%s", reads, after[len(before):])
	}
}

func TestDomainsNeedNotExistAtTheReader(t *testing.T) {
	us.query(t, "create domain price as numeric(6, 2) not null")
	bothWays(t, func(t *testing.T, v via) {
		printed, err := v.runStages(t, shopSites(t), shipped("select total::price from orders where id = 1", "table s1"))
		check(t, err)
		wantRowsOf(t, "select total::numeric(6, 2) from orders where id = 1", printed)
	})
}

func TestStagesRunUnderTheClientsSettings(t *testing.T) {
	const settings = "set timezone = 'Asia/Kolkata'; set datestyle = 'SQL, DMY'; set intervalstyle = 'sql_standard';"
	check(t, eu.createDatabase("india", "", strings.ReplaceAll(settings, "set ", "alter database india set ")))
	const query = `select placed::date as day, min(placed), max(placed) - timestamptz '02/03/2024 12:00' late
		from orders where placed < '05/03/2024' group by 1 order by 1`
	for _, stages := range [][]api.Stage{shipped(query, "table s1 order by 1"), {stage("s1", "us", query)}} {
		bothWays(t, func(t *testing.T, v via) {
			printed, err := v.runStages(t, []postgres.Site{eu.site(t, "india"), us.site(t, "shop")}, stages)
			check(t, err)
			wantRowsOf(t, settings+query, printed)
		})
		printed, err := runScript(t, handWritten(t, stages), map[string]string{"eu": eu.url("india"), "us": us.url("shop")})
		check(t, err)
		wantRowsOf(t, settings+query, printed)
	}
}

func TestIndependentStagesRunAtOnce(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		releaseOrders, releaseCustomer := us.block(t, "orders"), ap.block(t, "customer")
		finished := make(chan error)
		go func() {
			_, err := v.runStages(t, shopSites(t), []api.Stage{
				{Name: "s1", Site: "us", SQL: "select min(id) from orders", Seconds: 1}, stage("s2", "us", "select max(id) from orders"),
				stage("s3", "ap", "select count(*) from customer"), stage("s4", "eu", "select * from s1, s2, s3", "s1", "s2", "s3"),
			})
			finished <- err
		}()
		us.awaitBlocked(t, 2)
		ap.awaitBlocked(t, 1)
		releaseOrders()
		releaseCustomer()
		check(t, <-finished)
	})
}

func TestAFailedStageStopsTheOthers(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		ap.block(t, "customer")
		printed, err := v.runStages(t, shopSites(t), []api.Stage{
			stage("s1", "us", "select 1 / (id - 20000) n from orders"), stage("s2", "ap", "table customer"),
			stage("s3", "eu", "select * from s1, s2", "s1", "s2"),
		})
		wantMention(t, fmt.Sprint(err), "stage s1", `site "us"`, "division by zero")
		if printed != "" || len(exec.DownSites(err)) > 0 {
			t.Errorf("it printed %q, and took %v for down", printed, exec.DownSites(err))
		}
		ap.awaitBlocked(t, 0)
	})
}

func TestSetUpSaysWhatIsMissing(t *testing.T) {
	leaveNoTrace(t)
	check(t, eu.createDatabase("strict", "", ""))
	stages, sites := plans["no rows"].stages, []postgres.Site{eu.site(t, "strict"), us.site(t, "shop")}
	for _, c := range []struct{ change, advice string }{
		{"revoke temporary on database strict from public", "TEMPORARY"},
		{"revoke usage on foreign data wrapper postgres_fdw from app", "USAGE"},
		{"drop extension postgres_fdw", "CREATE EXTENSION"},
	} {
		_, err := eu.admin("strict", c.change)
		check(t, err)
		_, err = viaFDW.runStages(t, sites, stages)
		wantMention(t, fmt.Sprint(err), `site "eu"`, c.advice)
	}
	_, err := viaFDW.runStages(t, []postgres.Site{eu.site(t, "shop"), us.site(t, "shop").ReachedAt(t.TempDir())}, stages)
	wantMention(t, fmt.Sprint(err), "--peer us=")
}
