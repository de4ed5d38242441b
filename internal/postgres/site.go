// Package postgres works with live PostgreSQL servers: it runs a plan's stages
// across them, and removes what a killed run left.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
)

const (
	connectTimeout = 10 * time.Second
	// cancelGrace is how long a server has to act on a cancel request.
	cancelGrace = 5 * time.Second
)

// Site is a server by its name in the scenario.
type Site struct {
	Name   string
	config *pgx.ConnConfig
	// peerHost and peerPort are where the other sites reach it.
	peerHost, peerPort string
}

// NewSite reads a connection URL or a list of keywords, as libpq does. No error
// quotes the text, because it may hold a password.
func NewSite(name, url string) (Site, error) {
	config, err := pgx.ParseConfig(url)
	// A password that was cut at an "@" or a "/" leaves its end where messages would show it.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return Site{}, fmt.Errorf("the address of site %q is not valid: write postgres://user:password@host:port/database, "+
			"percent-encode any of / ? # @ %% in the password, and check the files that it names", name)
	}
	if slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.Host != config.Host || f.Port != config.Port }) {
		return Site{}, fmt.Errorf("the address of site %q names several servers; name one", name)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "planfront")
	config.RuntimeParams["client_encoding"] = "UTF8"
	// By default pgx only hangs up, and the server would go on with the query.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
	return Site{Name: name, config: config, peerHost: config.Host, peerPort: strconv.Itoa(int(config.Port))}, nil
}

// ParseSites reads the values of --site, each NAME=URL.
func ParseSites(values []string) ([]Site, error) {
	if len(values) == 0 {
		return nil, errors.New("name each server, as in --site eu=postgres://user@host/database")
	}
	var sites []Site
	for _, value := range values {
		name, url, _ := strings.Cut(value, "=")
		if name == "" || url == "" || strings.Contains(name, "://") {
			return nil, errors.New("--site takes NAME=URL, as in --site eu=postgres://user@host/database")
		}
		if slices.ContainsFunc(sites, func(s Site) bool { return s.Name == name }) {
			return nil, fmt.Errorf("--site names %q twice", name)
		}
		site, err := NewSite(name, url)
		if err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, nil
}

// Connect opens a connection on which a cancelled context cancels the query.
func (s Site) Connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.config)
	if ctx.Err() == nil && err != nil {
		// pgx lists each attempt, with and without TLS; the last says enough.
		attempts := strings.Split(err.Error(), "\n")
		return nil, &DownError{Site: s.Name, Cause: strings.TrimSpace(attempts[len(attempts)-1])}
	}
	return conn, err
}

// DownError says that a site accepts no connection.
type DownError struct {
	Site, Cause string
}

func (e *DownError) Error() string { return fmt.Sprintf("cannot reach site %q: %s", e.Site, e.Cause) }
