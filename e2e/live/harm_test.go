package live_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

func TestAFunctionCannotWrite(t *testing.T) {
	us.query(t, `create table audit (n int); create sequence ticket; grant all on audit, ticket to app;
		create function stamp() returns int language sql as 'insert into audit values (1) returning n'`)
	leaveNoTrace(t)
	for _, query := range []string{
		"select stamp()", "select * from stamp()", "select id from orders order by stamp() limit 1", "select nextval('ticket')",
		"with w as materialized (select stamp()) table w", "select (select stamp()) union all select 2",
		"select max(id) from orders where id > (select stamp())", "select id from orders where (select stamp()) = 1",
	} {
		for _, stages := range [][]api.Stage{shipped(query, "table s1"), shipped("select 1", query), {stage("s1", "us", query)}} {
			stages[len(stages)-1].Site = "us"
			for _, v := range transports {
				_, err := v.runStages(t, shopSites(t), stages)
				wantMention(t, query+": "+fmt.Sprint(err), "read-only transaction")
			}
		}
	}
	// A read-only transaction allows this one before version 16.
	const largeObject = "select lo_create(0)"
	for _, stages := range [][]api.Stage{shipped(largeObject, "table s1"), {stage("s1", "eu", "select 1"), stage("s2", "us", largeObject, "s1")}} {
		for _, v := range transports {
			_, _ = v.runStages(t, shopSites(t), stages)
		}
	}
	if written := us.query(t, "select (select count(*) from audit) + (select count(*) from pg_largeobject_metadata) + is_called::int from ticket"); written != "0" {
		t.Errorf("%s writes", written)
	}
}

// roundTrip goes from us to eu and back, so that each site fills, pulls and carries a table.
func roundTrip(query string) []api.Stage {
	return []api.Stage{stage("s1", "us", query), stage("s2", "eu", "table s1", "s1"), stage("s3", "us", "table s1 intersect table s2", "s1", "s2")}
}

func sitesIn(t *testing.T, database, content string) []postgres.Site {
	for _, s := range []*server{eu, us} {
		check(t, s.createDatabase(database, "", content))
	}
	return []postgres.Site{eu.site(t, database), us.site(t, database)}
}

func TestAnAuditTriggerCanWrite(t *testing.T) {
	sites := sitesIn(t, "audited", `create table trail (tag text); grant insert on trail to app;
		create function note() returns event_trigger language plpgsql as $$ begin insert into public.trail values (tg_tag); end $$;
		create event trigger after_ddl on ddl_command_end execute function note();`)
	printed, err := viaFDW.runStages(t, sites, roundTrip("select 7 as n"))
	check(t, err)
	wantRowsOf(t, "select 7 as n", printed)
	if noted, err := us.admin("audited", "select count(*) from trail where tag = 'CREATE TABLE AS'"); err != nil || noted != "2" {
		t.Errorf("the trigger noted %s of two tables: %v", noted, err)
	}
}

func TestStagesRunInParallel(t *testing.T) {
	sites := sitesIn(t, "parallel", `create table many as select generate_series(1, 50000) n;
		alter database parallel set parallel_setup_cost = 0; alter database parallel set parallel_tuple_cost = 0;
		alter database parallel set min_parallel_table_scan_size = 0; alter database parallel set parallel_leader_participation = off;
		create function process() returns int language plpgsql parallel safe as 'begin return pg_backend_pid(); end';`)
	bothWays(t, func(t *testing.T, v via) {
		const helped = "select count(*) > 0 as helped from (select n from many where process() <> (select pg_backend_pid())) m"
		stages := []api.Stage{
			stage("s1", "eu", "select generate_series(1, 50000, 100) n"), declared(stage("s2", "us", helped+" join s1 using (n)", "s1"), 1, "helped bool"),
			stage("s3", "us", helped), stage("s4", "eu", "table s2 union table s3", "s2", "s3"),
		}
		printed, err := v.runStages(t, sites, stages)
		check(t, err)
		wantRowsOf(t, "select true as helped", printed)
	})
}

func TestOtherRolesCannotReadStages(t *testing.T) {
	sites := sitesIn(t, "sharing", `create table gate (n int);
		alter default privileges for role app grant select on tables to public; alter default privileges for role app grant usage on schemas to public;`)
	held, err := us.hold("sharing", "lock table gate")
	check(t, err)
	stages := append(roundTrip("select 7 as n"), stage("s4", "us", "select n from s3 where not exists (table gate)", "s3"))
	finished := make(chan error)
	go func() {
		_, err := viaFDW.runStages(t, sites, stages)
		finished <- err
	}()
	us.awaitBlocked(t, 1)
	for _, s := range []*server{eu, us} {
		open, err := s.admin("sharing", `select count(*) || ' ' || bool_or(has_table_privilege('public', c.oid, 'select') and relnatts > 0
			or has_schema_privilege('public', n.oid, 'usage')) from pg_class c join pg_namespace n on n.oid = relnamespace where nspname ~ '^planfront'`)
		if err != nil || !strings.HasSuffix(open, " false") {
			t.Errorf("at %s, tables and whether any is open: %q, %v", s.name, open, err)
		}
	}
	held()
	check(t, <-finished)
}

// linkTo makes a foreign server that leads to a site, and app's mapping for it.
func linkTo(t *testing.T, s *server, name string) string {
	address, err := url.Parse(s.url("shop"))
	check(t, err)
	return fmt.Sprintf(`create server %[1]s foreign data wrapper postgres_fdw options (host '%s', port '%s', dbname 'shop');
		grant usage on foreign server %[1]s to app; create user mapping for app server %[1]s options (user 'app', password %[4]s);`,
		sitesql.Name(name), address.Hostname(), address.Port(), sitesql.Literal(password))
}

func TestAPasswordLeavesOnlyWhenAskedTo(t *testing.T) {
	const query = "select count(*) from region r join orders o on o.id = r.id"
	home, err := startServer("eu", tables["eu"])
	check(t, err)
	defer home.Stop()
	flags := append(addresses(home, us), "--via", "fdw", "--pick", "A")
	start := home.query(t, "select pg_current_wal_insert_lsn()")
	runCommand(t, saved(t, shop()), query, flags...).exits(t, 1, `site "eu" needs a password`, "--server us=NAME", "--send-passwords")
	inLog := fmt.Sprintf(`select count(*) from pg_ls_waldir() where name >= pg_walfile_name('%s')
		and position(%s::bytea in pg_read_binary_file('pg_wal/' || name)) > 0`, start, sitesql.Literal(secret))
	if home.query(t, "checkpoint; "+inLog) != "0" {
		t.Error("the password is in the other site's write-ahead log")
	}

	flags = append(flags, "--server", `us=To "us"`)
	runCommand(t, saved(t, shop()), query, flags...).exits(t, 1, "needs a foreign server", `"To ""us"""`)
	home.query(t, linkTo(t, us, `To "us"`)+"revoke usage on foreign data wrapper postgres_fdw from app")
	before := home.objects(t)
	wantRowsOf(t, query, runCommand(t, saved(t, shop()), query, flags...).exits(t, 0))
	if after := home.objects(t); after != before {
		t.Errorf("eu had the objects %s, and has %s", before, after)
	}
}

// connectionState is all that a run could leave to the next client of a pooler's one connection.
const connectionState = `select pg_backend_pid(), (select md5(string_agg(name || setting, '' order by name)) from pg_settings),
	(select count(*) from pg_locks where locktype = 'advisory'), (select count(*) from pg_prepared_statements),
	(select count(*) from pg_cursors), pg_my_temp_schema()`

func pooled(t *testing.T, s *server, mode pgtest.PoolMode, size int) *pgtest.Pooler {
	pooler, err := s.StartPooler(mode, size)
	check(t, err)
	t.Cleanup(pooler.Stop)
	return pooler
}

func TestAPoolersConnectionIsLeftAsItWas(t *testing.T) {
	leaveNoTrace(t)
	pooler := pooled(t, us, pgtest.TransactionPooling, 1)
	address := pooler.LoopbackURL("app", password, "shop")
	// A client that gives no name of its own gets whichever was left.
	state := func() (string, error) {
		return psql(t, address+"?application_name=&fallback_application_name=", connectionState)
	}
	before, err := state()
	check(t, err)
	client := eu.url("shop") + "?options=-c%20timezone%3DAsia/Tokyo%20-c%20bytea_output%3Descape"
	sites := []string{"--site", "eu=" + client, "--site", "us=" + address, "--site", "ap=" + ap.url("shop")}
	command(t, "", append([]string{"import"}, sites...)...).exits(t, 0)

	const alone = "select max(placed), count(*) from orders where placed < now()"
	wantRowsOf(t, "set timezone = 'Asia/Tokyo';"+alone, runCommand(t, saved(t, shop()), alone, sites...).exits(t, 0))
	wantRowsOf(t, totalsQuery, runCommand(t, saved(t, shop()), totalsQuery, sites...).exits(t, 0))
	runCommand(t, saved(t, shop()), "select 1 / (o.id - r.id) from orders o, region r where o.id = r.id", sites...).exits(t, 1, "division by zero")
	runCommand(t, saved(t, shop()), totalsQuery, append(sites, "--send-passwords")...).exits(t, 1, `site "us" is behind a connection pooler`)
	direct := append(siteFlags(eu, us, ap), "--pick", "A", "--peer", "us="+pooler.Addr())
	runCommand(t, saved(t, shop()), totalsQuery, direct...).exits(t, 1, "a connection pooler's")

	if after, err := state(); err != nil || after != before {
		t.Errorf("the connection was\n%s\nand is\n%s\n%v", before, after, err)
	}
}

func TestAPoolerInSessionMode(t *testing.T) {
	leaveNoTrace(t)
	address := pooled(t, us, pgtest.SessionPooling, 10).LoopbackURL("app", password, "shop")
	flags := append(siteFlags(eu, ap), "--site", "us="+address, "--session-pooled", "us")
	wantRowsOf(t, totalsQuery, runCommand(t, saved(t, shop()), totalsQuery, flags...).exits(t, 0))
}
