package main

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

// cluster is one server with a database for each site, each behind its own relay.
type cluster struct {
	*workload
	server *pgtest.Server
	relays map[string]*relay
}

func startCluster(w *workload, l link) (*cluster, error) {
	server, err := pgtest.Start()
	if err != nil {
		return nil, err
	}
	c := &cluster{w, server, map[string]*relay{}}
	config, err := pgconn.ParseConfig(server.URL("postgres"))
	for _, s := range w.Sites {
		if err == nil {
			_, socket := pgconn.NetworkAddress(config.Host, config.Port)
			c.relays[s.name], err = startRelay(socket, l)
		}
	}
	if err != nil {
		server.Stop()
		return nil, err
	}
	return c, nil
}

func (c *cluster) stop() {
	for _, r := range c.relays {
		r.stop()
	}
	c.server.Stop()
}

// bytes counts all that has crossed the network so far.
func (c *cluster) bytes() (total int64) {
	for _, r := range c.relays {
		total += r.bytes.Load()
	}
	return total
}

// url is how the client reaches a site. It sits beside the first one, with no network between them.
func (c *cluster) url(site string) string {
	if site == c.Sites[0].name {
		return c.server.URL(site)
	}
	return fmt.Sprintf("postgres://postgres@%s/%s?sslmode=disable", c.relays[site].listener.Addr(), site)
}

func (c *cluster) liveSites() ([]postgres.Site, error) {
	var sites []postgres.Site
	for _, s := range c.Sites {
		live, err := postgres.NewSite(s.name, c.url(s.name))
		if err != nil {
			return nil, err
		}
		sites = append(sites, live.ReachedAt(c.relays[s.name].listener.Addr().String()))
	}
	return sites, nil
}

func (c *cluster) psql(ctx context.Context, database string, args ...string) error {
	args = append([]string{"-Xq", "-v", "ON_ERROR_STOP=1", "-d", c.server.URL(database)}, args...)
	if output, err := exec.CommandContext(ctx, "psql", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("psql at %s: %w\n%s", database, err, output)
	}
	return nil
}

// load creates the sites' databases, and returns what planfront import makes of them.
func (c *cluster) load(ctx context.Context, sites ...site) (api.Scenario, error) {
	described := make([]pgimport.Site, len(sites))
	var tables []string // every site that has one loads the same file
	for i, s := range sites {
		tables = append(tables, s.tables...)
		log.Printf("loading %s", s.name)
		args := []string{"-c", "create extension postgres_fdw"}
		for _, table := range s.tables {
			args = append(args, "-f", filepath.Join(c.folder, "tables", table+".sql"))
		}
		if err := c.psql(ctx, "postgres", "-c", "create database "+identifier(s.name)); err != nil {
			return api.Scenario{}, err
		}
		if err := c.psql(ctx, s.name, append(args, "-c", "vacuum analyze")...); err != nil {
			return api.Scenario{}, err
		}
		described[i].Name = s.name
		if err := connected(ctx, c.server.URL(s.name), func(conn *pgx.Conn) error {
			return conn.QueryRow(ctx, pgimport.Query(), pgx.QueryExecModeExec).Scan(&described[i].Output)
		}); err != nil {
			return api.Scenario{}, err
		}
	}
	scenario, _, err := pgimport.Scenario(described, pgimport.Options{Replicated: tables})
	return scenario, err
}

// foreignSchema holds a coordinator's foreign tables, out of the way of Planfront's plans.
const foreignSchema = "elsewhere"

// federate gives a coordinator every table that it lacks as a foreign table, tuned as a careful
// user would. Remote estimates cost round trips, and pay only where most of the work is remote.
func (c *cluster) federate(ctx context.Context, coordinator site) error {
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
				sslmode 'disable', fetch_size '10000', use_remote_estimate '%t')`, server, c.relays[s.name].port(), s.name, coordinator.name == c.Sites[0].name),
			"create user mapping for current_user server "+server,
			fmt.Sprintf("import foreign schema public limit to (%s) from server %s into %s", tables, server, foreignSchema),
			"set search_path = "+foreignSchema, "analyze "+tables)
	}
	log.Printf("analyzing the foreign tables of %s", coordinator.name)
	return c.psql(ctx, coordinator.name, "-c", strings.Join(script, "; "))
}

func identifier(name string) string { return pgx.Identifier{name}.Sanitize() }

func connected(ctx context.Context, url string, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx)) //nolint:errcheck // the work is done
	return use(conn)
}
