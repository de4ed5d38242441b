package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/bench/harness"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

const (
	// whole is the database that has every table.
	whole = "whole"
	// The owner has made the tables, and the reader may only read them.
	owner, reader = "postgres", "reader"
)

// cluster is one server with a database for each site, each behind its own proxy.
type cluster struct {
	*workload
	link
	server  *pgtest.Server
	proxies map[string]*proxy
	// local leads to the server with no delay.
	local *proxy
}

func withCluster(ctx context.Context, w *workload, l link, use func(*cluster)) {
	c := &cluster{workload: w, link: l, server: harness.Must(pgtest.Start()), proxies: map[string]*proxy{}}
	defer c.server.Stop()
	config := harness.Must(pgconn.ParseConfig(c.server.URL("postgres")))
	_, socket := pgconn.NetworkAddress(config.Host, config.Port)
	c.local = harness.Must(startProxy(socket, link{mbps: math.Inf(1)}))
	defer c.local.stop()
	for _, s := range w.Sites {
		c.proxies[s.name] = harness.Must(startProxy(socket, l))
		defer c.proxies[s.name].stop()
	}
	psql(ctx, c.server.URL("postgres"), "-c", "create role "+reader+" login in role pg_read_all_data")
	for _, s := range slices.Concat(w.Sites, []site{{whole, w.allTables()}}) {
		log.Printf("loading %s", s.name)
		args := []string{"-c", "create extension postgres_fdw"}
		for _, table := range s.tables {
			args = append(args, "-f", filepath.Join(c.folder, "tables", table+".sql"))
		}
		psql(ctx, c.server.URL("postgres"), "-c", "create database "+identifier(s.name))
		psql(ctx, c.server.URL(s.name), append(args, "-c", "vacuum analyze")...)
	}
	use(c)
}

// bytes counts all that has crossed the network so far.
func (c *cluster) bytes() (total int64) {
	for _, p := range c.proxies {
		total += p.bytes.Load()
	}
	return total
}

// address is how the client reaches a site. It sits beside the first one, with no network between them.
func (c *cluster) address(site string) string {
	if site == c.Sites[0].name {
		return c.local.listener.Addr().String()
	}
	return c.proxies[site].listener.Addr().String()
}

func (c *cluster) url(user, site, database string) string {
	return fmt.Sprintf("postgres://%s@%s/%s?sslmode=disable", user, c.address(site), database)
}

// imported returns what planfront import makes of some databases, with the true links.
func (c *cluster) imported(ctx context.Context, sites ...site) api.Scenario {
	described := make([]pgimport.Site, len(sites))
	for i, s := range sites {
		described[i] = pgimport.Site{Name: s.name, Output: string(psql(ctx, c.server.URL(s.name), "-At", "-c", pgimport.Query()))}
	}
	// Every site that has a table loads the same file.
	scenario, _, err := pgimport.Scenario(described, pgimport.Options{Replicated: c.allTables()})
	harness.Check(err)
	scenario.DefaultLink.LinkQuality = api.LinkQuality{Mbps: &c.mbps, LatencyMS: new(c.roundTrip.Seconds() * 1e3)}
	return scenario
}

// foreignSchema holds a coordinator's foreign tables, out of the way of Planfront's plans.
const foreignSchema = "elsewhere"

// federate gives a coordinator every table that it lacks as a foreign table, tuned as a careful
// user would. Remote estimates cost round trips, and pay only where most of the work is remote.
func (c *cluster) federate(ctx context.Context, coordinator site) {
	script, present := []string{"create schema " + foreignSchema}, coordinator.tables
	for _, s := range c.Sites {
		missing := lacking(s.tables, present)
		if len(missing) == 0 {
			continue
		}
		present = slices.Concat(present, missing)
		server, tables := identifier(s.name), strings.Join(missing, ", ")
		script = append(script,
			fmt.Sprintf(`create server %s foreign data wrapper postgres_fdw options (host '127.0.0.1', port '%d', dbname '%s',
				sslmode 'disable', fetch_size '10000', use_remote_estimate '%t')`, server, c.proxies[s.name].port(), s.name, coordinator.name == c.Sites[0].name),
			"create user mapping for current_user server "+server,
			fmt.Sprintf("import foreign schema public limit to (%s) from server %s into %s", tables, server, foreignSchema),
			"set search_path = "+foreignSchema, "analyze "+tables)
	}
	log.Printf("analyzing the foreign tables of %s", coordinator.name)
	psql(ctx, c.server.URL(coordinator.name), "-c", strings.Join(script, "; "))
}

func identifier(name string) string { return pgx.Identifier{name}.Sanitize() }

func psql(ctx context.Context, url string, args ...string) []byte {
	return output(exec.CommandContext(ctx, "psql", append([]string{"-Xq", "-v", "ON_ERROR_STOP=1", "-d", url}, args...)...))
}

func output(command *exec.Cmd) []byte {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	printed, err := command.Output()
	harness.Require(err == nil, "%s: %v\n%s", filepath.Base(command.Path), err, &stderr)
	return printed
}
