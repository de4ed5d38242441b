package live_test

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/script"
	"github.com/planfront/planfront/internal/pgtest"
)

// handWritten returns the script of stages that rest on no definitions.
func handWritten(t *testing.T, stages []api.Stage) string {
	text, err := script.PSQL(api.Plan{Stages: stages}, &api.Result{Client: "eu", Basis: &api.Basis{}})
	check(t, err)
	return text
}

// urlsIn returns the addresses of a database at some servers, by their names.
func urlsIn(database string, servers ...*server) map[string]string {
	urls := map[string]string{}
	for _, s := range servers {
		urls[s.name] = s.url(database)
	}
	return urls
}

// scriptFlags gives the script its sites' addresses, and lets it send their password.
func scriptFlags(urls map[string]string) (flags []string) {
	for site, address := range urls {
		flags = append(flags, "-v", site+"_url="+address, "-v", site+"_password="+password)
	}
	return flags
}

func runScript(t *testing.T, text string, urls map[string]string) (string, error) {
	return psql(t, urls["eu"], text, scriptFlags(urls)...)
}

// wantStop fails the test unless the script stops with these words, and prints nothing.
func wantStop(t *testing.T, text string, urls map[string]string, mentions ...string) {
	t.Helper()
	printed, err := runScript(t, text, urls)
	if wantMention(t, fmt.Sprint(err), mentions...); printed != "" {
		t.Errorf("it printed %q", printed)
	}
}

func wantPrinted(t *testing.T, text string, urls map[string]string, query string) {
	t.Helper()
	printed, err := runScript(t, text, urls)
	check(t, err)
	wantRowsOf(t, query, printed)
}

// awaitTidy waits until the psql that a script left behind has removed the workspace, and gone.
func awaitTidy(t *testing.T, servers ...*server) {
	t.Helper()
	for _, s := range servers {
		s.await(t, `not exists (select from pg_namespace where nspname ~ '^planfront') and not exists (select from pg_stat_activity where usename = 'app')`)
	}
}

func TestScriptGivesTheQuerysRows(t *testing.T) {
	leaveNoTrace(t)
	for name, plan := range plans {
		t.Run(name, func(t *testing.T) {
			wantPrinted(t, handWritten(t, plan.stages), urlsIn("shop", eu, us, ap), plan.query)
		})
	}
	awaitTidy(t, eu, us, ap)
}

func TestScriptTidiesUpAfterAFailure(t *testing.T) {
	leaveNoTrace(t)
	text, urls := handWritten(t, plans["semijoin"].stages), urlsIn("shop", eu, us, ap)
	us.query(t, "revoke select on orders from app")
	wantStop(t, text, urls, "permission denied")
	us.query(t, "grant select on orders to app")
	wantPrinted(t, text, urls, totalsQuery)

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		release := us.block(t, "orders")
		running := exec.Command("psql", append([]string{"-X", urls["eu"]}, scriptFlags(urls)...)...)
		running.Stdin = strings.NewReader(text)
		check(t, running.Start())
		us.awaitBlocked(t, 1)
		if signal == syscall.SIGINT {
			wantStop(t, text, urls, "already running")
			wantPasswordInNoChild(t)
		}
		check(t, running.Process.Signal(signal))
		if err := running.Wait(); err == nil {
			t.Errorf("it succeeded after %v", signal)
		}
		release()
		awaitTidy(t, eu, us, ap)
	}
}

// wantPasswordInNoChild looks at the command lines of the psql that hold the sites' snapshots.
func wantPasswordInNoChild(t *testing.T) {
	listed, err := exec.Command("ps", "-Aww", "-o", "args=").Output()
	check(t, err)
	holders := 0
	for line := range strings.Lines(string(listed)) {
		if strings.Contains(line, "application_name=planfront") {
			holders++
			wantMention(t, line)
		}
	}
	if holders < 3 {
		t.Errorf("only %d sites have one", holders)
	}
}

func TestTextStaysTextInTheScript(t *testing.T) {
	const name = "u's :site `echo out`\n\\echo broken out\r\n$$ $sql$ %s é"
	const query = `select (array[1, 2])[1:site] ":site", '$sql$ %s \ :''site'' ` + "`echo out`\n\\echo out\n" + `' "a ""\b"" %s" from (select 1 site) s -- end`
	for _, stages := range [][]api.Stage{{stage("s1", name, query)}, {stage("s1", name, query), stage("s2", "eu", "table s1", "s1")}} {
		stages[0].Summary, stages[0].Collates = name, true
		basis := &api.Basis{SQL: query, Sites: []api.Site{{Name: name}}}
		text, err := script.PSQL(api.Plan{Summary: name, Stages: stages}, &api.Result{Client: "eu", Basis: basis})
		check(t, err)
		wantPrinted(t, text, map[string]string{"eu": eu.url("shop"), "_site2": us.url("shop")}, query)
	}
}

func TestScriptReadsASiteAtOneMoment(t *testing.T) {
	sitesIn(t, "script_bank", accounts)
	urls := urlsIn("script_bank", eu, us)
	text := handWritten(t, []api.Stage{
		stage("s1", "us", "table checking"), stage("s2", "eu", "table s1", "s1"),
		stage("s3", "us", "select money from savings union all table s2", "s2"), stage("s4", "eu", "select sum(money) from s3", "s3"),
	})
	done, moves := make(chan struct{}), make(chan int)
	go func() {
		for count := 0; ; count++ {
			select {
			case <-done:
				moves <- count
				return
			default:
				us.change(t, "script_bank", "update checking set money = money - 1; update savings set money = money + 1")()
			}
		}
	}()
	printed, err := runScript(t, text, urls)
	close(done)
	if count := <-moves; count < 3 {
		t.Errorf("money moved only %d times", count)
	}
	check(t, err)
	wantRowsOf(t, "select 200 as sum", printed)

	// A snapshot does not hold against TRUNCATE, in a stage that is stored or in the last.
	for _, stages := range [][]api.Stage{shipped("table savings", "table s1"), {stage("s1", "us", "table savings")}} {
		address, relay := relayed(t, us, "script_bank")
		relay.OnText("jsonb_each_text(", us.change(t, "script_bank", "truncate savings; insert into savings values (1)"))
		urls["us"] = address
		wantStop(t, handWritten(t, stages), urls, "savings was changed by DDL")
	}
}

func TestScriptCountsEveryTransfer(t *testing.T) {
	empty := `do $$ begin execute (select 'truncate ' || oid::regclass from pg_class where relname = 's1' and relkind = 'r'); end $$`
	for _, reader := range []*server{eu, us} {
		urls := urlsIn("shop", eu, us)
		address, relay := relayed(t, reader, "shop")
		urls[reader.name] = address
		relay.OnText(map[*server]string{eu: "insert into planfront", us: "no scroll cursor"}[reader], us.change(t, "shop", empty))
		stages := []api.Stage{stage("s1", "us", "select id from orders"), stage("s2", reader.name, "select not exists (table s1)", "s1")}
		wantStop(t, handWritten(t, stages), urls, "had 20000 rows, but 0 have arrived")
		awaitTidy(t, eu, us)
	}
}

func TestScriptOnlyReads(t *testing.T) {
	sitesIn(t, "script_harm", `create table trail (tag text); grant insert on trail to app;
		create function writer() returns int language sql as $$ insert into trail values ('written') returning 1 $$;
		alter default privileges for role app grant all on tables to public; alter default privileges for role app grant all on schemas to public;
		create function note() returns event_trigger language plpgsql as $$ begin insert into trail values (tg_tag); end $$;
		create event trigger after_ddl on ddl_command_end execute function note();`)
	urls := urlsIn("script_harm", eu, us)
	const writes = "select 1 as n where (select writer()) = 1"
	for _, stages := range [][]api.Stage{{stage("s1", "us", writes)}, shipped(writes, "table s1"), shipped("select", writes)} {
		wantStop(t, handWritten(t, stages), urls, "read-only transaction")
	}
	address, relay := relayed(t, eu, "script_harm")
	urls["eu"] = address
	private := make(chan string, 1)
	relay.OnText("declare locks", func() {
		verdict, err := us.admin("script_harm", `select not bool_or(has_table_privilege('public', c.oid, 'select') or has_schema_privilege('public', n.oid, 'usage'))
			from pg_class c, pg_namespace n where n.oid = relnamespace and nspname ~ '^planfront'`)
		private <- fmt.Sprint(verdict, " ", err)
	})
	wantPrinted(t, handWritten(t, []api.Stage{stage("s1", "eu", "select 7 as n"), stage("s2", "us", "table s1", "s1"), stage("s3", "eu", "table s2", "s2")}),
		urls, "select 7 as n")
	if verdict := <-private; verdict != "t <nil>" {
		t.Errorf("are the workspace and its tables private? %s", verdict)
	}
	if noted, err := us.admin("script_harm", "select bool_or(tag = 'CREATE TABLE AS') and every(tag <> 'written') from trail"); err != nil || noted != "t" {
		t.Errorf("the audit trail is wrong: %v", err)
	}
}

func TestScriptCarriesTypes(t *testing.T) {
	const alike = "create type mood as enum ('sad', 'glad'); create extension citext;"
	check(t, eu.createDatabase("script_types", "", alike+"create type size as enum ('s', 'l');"))
	check(t, us.createDatabase("script_types", "", alike+`create type size as enum ('l', 's'); create type own as enum ('x');
		create domain price as numeric(6, 2); create domain fee as price; create domain fees as fee[];
		create table item as select 1::fee f, '{2}'::fee[] fs, '{3}'::fees ffs, 'glad'::mood m, 'A'::citext c, 's'::size s, 'x'::own o;`))
	urls := urlsIn("script_types", eu, us)
	wantPrinted(t, handWritten(t, shipped("select f, fs, ffs, m, c from item", "select f, fs, ffs, m > 'sad'::mood m, c = 'a' c from s1")), urls,
		"select 1.00 f, '{2.00}' fs, '{3.00}' ffs, true m, true c")
	wantStop(t, handWritten(t, shipped("select s from item", "table s1")), urls, "type public.size", "means something else")
	wantStop(t, handWritten(t, shipped("select o from item", "table s1")), urls, "type public.own", "lacks that")
	wantStop(t, handWritten(t, shipped("select cast('s' as size) < 'l' b", "table s1")), urls, "define the type size differently")
}

func TestScriptAtAPoolerAndAStandby(t *testing.T) {
	pooler, err := us.StartPooler(pgtest.TransactionPooling, 1)
	check(t, err)
	defer pooler.Stop()
	standby, err := us.StartStandby()
	check(t, err)
	defer standby.Stop()
	pooled := pooler.LoopbackURL("app", password, "shop")
	const state = `select pg_backend_pid(), array(select name || setting from pg_settings where source = 'session' and name <> 'application_name'),
		(select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()), (select count(*) from pg_cursors), pg_my_temp_schema()`
	before, err := psql(t, pooled, state)
	check(t, err)
	for address, cause := range map[string]string{pooled: "behind a connection pooler", standby.LoopbackURL("app", password, "shop"): "is read-only"} {
		urls := map[string]string{"eu": eu.url("shop"), "us": address}
		wantPrinted(t, handWritten(t, plans["one stage"].stages), urls, plans["one stage"].query)
		wantStop(t, handWritten(t, plans["no rows"].stages), urls, `site "us"`, cause)
	}
	if after, err := psql(t, pooled, state); err != nil || after != before {
		t.Errorf("the pooled connection had\n%sand has\n%s%v", before, after, err)
	}
}

func TestScriptLogsInAsAsked(t *testing.T) {
	check(t, eu.createDatabase("script_login", "", ""))
	host, port, _ := strings.Cut(us.Addr(), ":")
	_, err := eu.admin("script_login", fmt.Sprintf(`create server "To us" foreign data wrapper postgres_fdw options (host '%s', port '%s', dbname 'shop');
		create user mapping for app server "To us" options (user 'app', password $pw$%s$pw$); grant usage on foreign server "To us" to app`, host, port, password))
	check(t, err)
	leaveNoTrace(t)
	plan, client := plans["no columns"], eu.url("script_login")
	keywords := fmt.Sprintf("host=%s port = %s user=app password='%s' dbname=shop", host, port, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(password))
	text, flags := handWritten(t, plan.stages), []string{"-v", "eu_url=" + client, "-v", "us_url=" + keywords}
	printed, err := psql(t, client, text, append(flags, "-v", "us_server=To us")...)
	check(t, err)
	wantRowsOf(t, plan.query, printed)

	_, err = psql(t, client, text, flags...)
	wantMention(t, fmt.Sprint(err), "-v us_server=NAME")
	_, err = psql(t, client, text, append(flags, "-v", "us_password=wrong "+secret)...)
	wantMention(t, fmt.Sprint(err), "password authentication failed")
	_, err = psql(t, client, text, flags[:2]...)
	wantMention(t, fmt.Sprint(err), "give -v us_url")
	awaitTidy(t, eu, us)
}

// The oldest and the newest psql each run a plan between the oldest and the newest server, over TLS.
func TestScriptAcrossVersions(t *testing.T) {
	servers, urls := map[string]*server{}, map[string]string{}
	for name, version := range map[string]int{"eu": pgtest.Oldest, "us": pgtest.Newest} {
		started, err := pgtest.StartWith(pgtest.Options{Version: version, TLS: true})
		check(t, err)
		defer started.Stop()
		s := &server{started, name}
		_, err = s.admin("postgres", "create user app password $pw$"+password+"$pw$")
		check(t, cmp.Or(err, s.createDatabase("shop", "", tables[name]+"create table tag (id int primary key); insert into tag values (1), (2);"+
			"create view low as select id from tag where id < 2;")))
		servers[name], urls[name] = s, s.url("shop")+"?"+url.Values{"sslmode": {"verify-full"}, "sslrootcert": {s.RootCert()}}.Encode()
	}
	const query = "select r.name, count(*) from region r, orders o, low l where o.customer_id = r.id and l.id = r.id group by 1 order by 1"
	planned := scriptOf(t, imported(t, urls, "--replicated", "tag"), query, "A")
	for _, s := range servers {
		t.Setenv("PATH", filepath.Dir(s.Program("psql"))+string(os.PathListSeparator)+os.Getenv("PATH"))
		wantPrinted(t, planned, urls, strings.Replace(query, "low l", "(select 1 id) l", 1))
		if got, want := tlsOfLink(t, servers["eu"], urls), "sslmode=verify-full sslrootcert="+servers["us"].RootCert(); got != want {
			t.Errorf("the foreign server has %q, want %q", got, want)
		}
	}
}

// tlsOfLink looks at a script's foreign server while a stage waits. The stage itself cannot, as its snapshot is older than the server.
func tlsOfLink(t *testing.T, reader *server, urls map[string]string) string {
	release, text := reader.block(t, "tag"), handWritten(t, shipped("select", "table tag"))
	finished := make(chan error)
	go func() {
		_, err := runScript(t, text, urls)
		finished <- err
	}()
	reader.awaitBlocked(t, 1)
	options := reader.query(t, "select string_agg(o, ' ' order by o) from pg_foreign_server, unnest(srvoptions) o where o ~ '^ssl'")
	release()
	check(t, <-finished)
	return options
}
