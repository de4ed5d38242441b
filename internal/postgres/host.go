package postgres

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/planfront/planfront/core/sitesql"
)

// host is a site with its connections.
type host struct {
	Site
	// alive ends, with the reason, when the site is given up on.
	alive  context.Context
	giveUp context.CancelCauseFunc
	// anchor holds the snapshot, in a read-only transaction. It also runs a plan of one stage.
	anchor *session
	survey

	// mu guards sessions.
	mu sync.Mutex
	// sessions has the anchor, and those that a run added.
	sessions []*session
}

// survey is what a site says of itself, before anything is changed.
type survey struct {
	snapshot, user string
	// pooled is set when a pooler lends the connection, and readOnly when the login can make no table.
	pooled, readOnly bool
	// grantees is the value of sitesql.Grantees.
	grantees string
	// settings has the site's own values of sitesql.Settings.
	settings map[string]string
}

func newHost(site Site) *host {
	h := &host{Site: site}
	h.alive, h.giveUp = context.WithCancelCause(context.Background())
	h.anchor = h.addSession()
	return h
}

func (h *host) addSession() *session {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := &session{site: h.Site, alive: h.alive}
	h.sessions = append(h.sessions, s)
	return s
}

func (h *host) allSessions() []*session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.sessions)
}

func (h *host) open(ctx context.Context) error {
	if err := h.anchor.open(ctx); err != nil {
		h.giveUp(err)
		return err
	}
	// Nothing below can be slow, unless the site is silent or a pooler has no connection to lend.
	defer h.withinPatience()()
	results, err := h.anchor.exec(ctx,
		"begin isolation level repeatable read read only",
		"select pg_export_snapshot() s, current_user u, pg_backend_pid() p, "+
			"pg_is_in_recovery() or current_setting('default_transaction_read_only')::bool r, "+sitesql.Grantees+" g",
		"select current_setting(unnest('{"+strings.Join(sitesql.Settings(), ",")+"}'::text[])) s",
		sitesql.Set([]sitesql.Setting{h.anchor.name(), {Name: "standard_conforming_strings", Value: "on"}}, true))
	if err != nil {
		return err
	}
	row := results[1].Rows[0]
	h.survey = survey{
		snapshot: string(row[0]), user: string(row[1]), readOnly: string(row[3]) == "t", grantees: string(row[4]), settings: map[string]string{},
		// A pooler makes up the process that it names at the login.
		pooled: string(row[2]) != strconv.FormatUint(uint64(h.anchor.pid.Load()), 10),
	}
	for i, value := range firstColumn(results[2]) {
		h.settings[sitesql.Settings()[i]] = value
	}
	go h.watch()
	return nil
}

// ask returns the first value of each query, which is "" for NULL.
func (h *host) ask(ctx context.Context, queries ...string) ([]string, error) {
	h.anchor.turn.Lock()
	defer h.anchor.turn.Unlock()
	results, err := h.anchor.execInTurn(ctx, slices.Concat([]string{"savepoint ask"}, queries, []string{"rollback to ask"})...)
	if err != nil {
		_, _ = h.anchor.execInTurn(ctx, "rollback to ask") // If the session is lost, its next use says so.
		return nil, err
	}
	values := make([]string, len(queries))
	for i, result := range results[1 : 1+len(queries)] {
		if len(result.Rows) > 0 && len(result.Rows[0]) > 0 {
			values[i] = string(result.Rows[0][0])
		}
	}
	return values, nil
}

// release ends the snapshot, which keeps the site from removing dead rows.
func (h *host) release() {
	if h.pooled {
		// A pooler throws away a connection that comes back within a transaction.
		_, _ = h.anchor.exec(h.alive, "rollback")
	}
	h.anchor.close()
}

func (h *host) close() {
	// A site that has just fallen silent is not worth the wait.
	defer time.AfterFunc(cancelGrace, func() { h.giveUp(nil) }).Stop()
	h.release()
	for _, s := range h.allSessions() {
		s.close()
	}
	h.giveUp(nil)
}
