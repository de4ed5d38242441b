package sites_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgtest"
)

// whole names the database that holds every table.
const whole = "whole"

// database is a site's, or the whole one.
type database struct {
	server *pgtest.Server
	name   string
	login  string
	// options are those of its URL, such as "-c timezone=UTC".
	options string
	// front, unless nil, is the standby or the pooler that its login goes to.
	front interface {
		LoopbackURL(user, password, database string) string
	}
}

func (d *database) url() string {
	options := strings.ReplaceAll(url.QueryEscape(strings.TrimSpace(d.options)), "+", "%20")
	address := d.server.LoopbackURL(d.login, password, d.name)
	if d.front != nil {
		address = d.front.LoopbackURL(d.login, password, d.name)
	}
	return address + "?client_encoding=UTF8&options=" + options
}

// fleet is the databases of one test.
type fleet struct {
	t         *testing.T
	databases map[string]*database
	// sites has the client first.
	sites []string
}

func newFleet(t *testing.T) *fleet { return &fleet{t: t, databases: map[string]*database{}} }

var databaseCount atomic.Int64

// create makes a site's database with the options of CREATE DATABASE. The logins may read whatever is made in it.
func (f *fleet) create(site, server, options string) {
	d := &database{server: servers.get(f.t, server), name: fmt.Sprint("db", databaseCount.Add(1)), login: "app"}
	_, err := execute(d.server.URL("postgres"), "create database "+d.name+" template template0 "+options)
	check(f.t, err)
	f.t.Cleanup(func() {
		// A database that takes part in replication cannot be dropped, and goes with its server.
		_, _ = execute(d.server.URL("postgres"), "drop database "+d.name+" with (force)")
	})
	f.add(site, d)
	f.admin(site, `create extension postgres_fdw; grant usage on foreign data wrapper postgres_fdw to public; grant create on database :db to public;
		alter default privileges grant select on tables to app, guest; alter default privileges grant usage on schemas to app, guest`)
}

func (f *fleet) add(site string, d *database) {
	f.databases[site] = d
	if site != whole {
		f.sites = append(f.sites, site)
	}
}

// expand fills in :db_SITE and :port_SITE.
func (f *fleet) expand(sql string) string {
	for site, d := range f.databases {
		_, port, _ := net.SplitHostPort(d.server.Addr())
		sql = strings.NewReplacer(":db_"+site, d.name, ":port_"+site, port).Replace(sql)
	}
	return sql
}

// admin runs statements as the superuser, and returns the first column of the last. In them, :db is the site's own database.
func (f *fleet) admin(site, sql string) (values []string) {
	f.t.Helper()
	d := f.databases[site]
	const plainSession = "&client_encoding=UTF8&search_path=public&datestyle=ISO&timezone=UTC&intervalstyle=postgres&array_nulls=on&standard_conforming_strings=on&quote_all_identifiers=off"
	result, err := execute(d.server.URL(d.name)+plainSession, strings.ReplaceAll(f.expand(sql), ":db", d.name))
	if err != nil {
		f.t.Fatalf("at %s: %v\n%.500s", site, err, sql)
	}
	for _, row := range result.Rows {
		values = append(values, string(row[0]))
	}
	return values
}

// analyze spares the catalogs, which would take most of the time.
const analyze = `;do $$ declare t regclass; begin
	for t in select oid from pg_class where oid > 16383 and relkind in ('r', 'p', 'm') loop execute 'analyze ' || t; end loop; end $$`

func (f *fleet) siteFlags() (flags []string) {
	for _, site := range f.sites {
		flags = append(flags, "--site", site+"="+f.databases[site].url())
	}
	return flags
}

func (f *fleet) imported(flags []string) api.Scenario {
	f.t.Helper()
	printed, messages, err := planfront(f.t.Context(), "", slices.Concat([]string{"import"}, f.siteFlags(), flags)...)
	if err != nil {
		f.t.Fatalf("import: %v\n%s", err, messages)
	}
	var scenario api.Scenario
	check(f.t, json.Unmarshal([]byte(printed), &scenario))
	return scenario
}

// save returns the flags for running with a scenario.
func (f *fleet) save(scenario api.Scenario) []string {
	text, err := json.Marshal(scenario)
	check(f.t, err)
	file := filepath.Join(f.t.TempDir(), "scenario.json")
	check(f.t, os.WriteFile(file, text, 0o600))
	return []string{"--scenario", file}
}

// inflated returns the scenario with many more rows at a site, which draws the work there.
func inflated(scenario api.Scenario, site string) api.Scenario {
	size := func(sites []string) *float64 {
		if slices.Contains(sites, site) {
			return new(5e7)
		}
		return new(20.0)
	}
	scenario.Tables = slices.Clone(scenario.Tables)
	for i := range scenario.Tables {
		table := &scenario.Tables[i]
		table.Rows, table.Fragments = size(table.Sites), slices.Clone(table.Fragments)
		for j, fragment := range table.Fragments {
			table.Rows, table.Fragments[j].Rows = nil, size(fragment.Sites)
		}
	}
	return scenario
}

// transports has the flags of each.
var transports = map[string][]string{"client": {"--via", "client"}, "fdw": {"--via", "fdw", "--send-passwords"}}

// outcome is what came of a run.
type outcome struct {
	printed, messages string
	failed            bool
}

func (f *fleet) run(query string, flags ...string) outcome {
	args := slices.Concat([]string{"run"}, f.siteFlags(), flags, []string{"-"})
	printed, messages, err := planfront(f.t.Context(), query, args...)
	return outcome{printed, messages, err != nil}
}

// reason returns the error of a failed run, without the progress before it.
func (o outcome) reason() string {
	_, reason, _ := strings.Cut("\n"+o.messages, "\nerror: ")
	return reason
}
