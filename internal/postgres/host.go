package postgres

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/exec"
)

// Host is an exec.Site: a server with its snapshot and its connections.
type Host struct {
	Site
	// Leader holds the snapshot, in a read-only transaction. It changes nothing on its connection beyond the end of that.
	Leader *Session
	// Snapshot is the name under which other sessions can join it.
	Snapshot string
	// Pooled is set when a pooler lends the connection, and ReadOnly when the login can make no table.
	Pooled, ReadOnly bool
	// Grantees is the value of sitesql.Grantees.
	Grantees string

	login exec.Login
	// alive ends, with the reason, when the site is given up on.
	alive  context.Context
	giveUp context.CancelCauseFunc

	// mu guards sessions, which has the leader and those that were added.
	mu       sync.Mutex
	sessions []*Session
}

// interruptGrace is how long a site has to clean up once the caller has lost interest.
const interruptGrace = 1700 * time.Millisecond

// Open returns a *Host.
func (all Sites) Open(ctx context.Context, name string) (exec.Site, error) {
	h := &Host{Site: *all.Named(name)}
	h.alive, h.giveUp = context.WithCancelCause(context.Background())
	h.Leader = h.AddSession()
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(interruptGrace, func() { h.giveUp(context.Canceled) })
	})
	context.AfterFunc(h.alive, func() { stop() })
	if err := h.takeSnapshot(ctx); err != nil {
		h.Close()
		return nil, err
	}
	go h.watch()
	return h, nil
}

// Login describes the leader's session.
func (h *Host) Login() exec.Login { return h.login }

// Alive ends when the site is given up on, or closed.
func (h *Host) Alive() context.Context { return h.alive }

// WhileAlive runs work that needs the site though it talks to another, and stops it if the site is given up on.
func (h *Host) WhileAlive(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.alive, cancel)()
	if err := work(ctx); err != nil {
		return cmp.Or(context.Cause(h.alive), err)
	}
	return nil
}

// AddSession returns one that is watched and closed with the host. It is not yet open.
func (h *Host) AddSession() *Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.Session(h.alive)
	h.sessions = append(h.sessions, s)
	return s
}

func (h *Host) allSessions() []*Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.sessions)
}

func (h *Host) takeSnapshot(ctx context.Context) error {
	if err := h.Leader.Open(ctx); err != nil {
		return err
	}
	// Nothing below can be slow, unless the site is silent or a pooler has no connection to lend.
	defer h.withinTimeout()()
	results, err := h.Leader.Exec(ctx,
		"begin isolation level repeatable read read only",
		"select pg_export_snapshot() s, current_user u, pg_backend_pid() p, "+
			"pg_is_in_recovery() or current_setting('default_transaction_read_only')::bool r, "+sitesql.Grantees+" g",
		"select current_setting(unnest('{"+strings.Join(sitesql.Settings(), ",")+"}'::text[])) s",
		sitesql.Set([]sitesql.Setting{h.Leader.Name(), {Name: "standard_conforming_strings", Value: "on"}}, true))
	if err != nil {
		return err
	}
	row := results[1].Rows[0]
	h.Snapshot, h.ReadOnly, h.Grantees = string(row[0]), string(row[3]) == "t", string(row[4])
	// A pooler makes up the process that it names at the login.
	h.Pooled = string(row[2]) != strconv.FormatUint(uint64(h.Leader.pid.Load()), 10)
	h.login = exec.Login{User: string(row[1]), Settings: map[string]string{}, Shared: h.Pooled && !h.SessionPooled}
	for i, value := range FirstColumn(results[2]) {
		h.login.Settings[sitesql.Settings()[i]] = value
	}
	return nil
}

// Ask returns the first value of each query, which is "" for NULL.
func (h *Host) Ask(ctx context.Context, queries ...string) ([]string, error) {
	h.Leader.turn.Lock()
	defer h.Leader.turn.Unlock()
	results, err := h.Leader.execInTurn(ctx, slices.Concat([]string{"savepoint ask"}, queries, []string{"rollback to ask"})...)
	if err != nil {
		_, _ = h.Leader.execInTurn(ctx, "rollback to ask") // If the session is lost, its next use says so.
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

// Release ends the snapshot, which keeps the site from removing dead rows.
func (h *Host) Release() {
	if h.Pooled {
		// A pooler throws away a connection that comes back within a transaction.
		_, _ = h.Leader.Exec(h.alive, "rollback")
	}
	h.Leader.Close()
}

// Close ends the snapshot and the connections.
func (h *Host) Close() {
	// A site that has just fallen silent is not worth the wait.
	defer time.AfterFunc(cancelGrace, func() { h.giveUp(nil) }).Stop()
	h.Release()
	for _, s := range h.allSessions() {
		s.Close()
	}
	h.giveUp(nil)
}
