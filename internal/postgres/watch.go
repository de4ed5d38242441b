package postgres

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// heartbeat is how often a site is asked for a sign of life.
const heartbeat = time.Second

// watch gives a site up when it stops answering. A query may take any time, so
// the test is whether the site answers a trivial one, and says there that it is
// still at work on ours. TCP alone cannot tell: a frozen server or proxy keeps
// acknowledging.
func (h *host) watch() {
	w := watcher{host: h, spare: &session{site: h.Site, alive: h.alive}}
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-h.alive.Done():
			return
		case <-ticker.C:
			w.check()
		}
	}
}

// patience is how long the site may be silent.
func (h *host) patience() time.Duration { return cmp.Or(h.config.ConnectTimeout, 10*time.Second) }

// withinPatience gives the site up unless the function that it returns is called in time.
func (h *host) withinPatience() (done func() bool) {
	return time.AfterFunc(h.patience(), func() { h.silent("it has not answered") }).Stop
}

func (h *host) silent(what string) {
	h.giveUp(&DownError{Site: h.Name, Cause: fmt.Sprintf("%s for %v, its connect_timeout", what, h.patience())})
}

type watcher struct {
	*host
	// spare asks while the anchor cannot.
	spare *session
	// unheard are the reads that the server was not working for at the last check.
	unheard []*wait
}

func (w *watcher) check() {
	overdue := map[string]*wait{}
	for _, s := range w.allSessions() {
		// Behind a pooler, the session's process is unknown.
		if read := s.reading.Load(); read != nil && time.Since(read.since) > w.patience() && !w.pooled {
			overdue[strconv.FormatUint(uint64(s.pid.Load()), 10)] = read
		}
	}
	working, answered := w.ask(workingAmong(overdue))
	earlier := w.unheard
	w.unheard = nil
	for pid, read := range overdue {
		if !answered || slices.Contains(working, pid) {
			continue
		}
		// The first time, the answer may just be on its way.
		if slices.Contains(earlier, read) {
			w.silent("a connection to it has been dead")
		}
		w.unheard = append(w.unheard, read)
	}
}

// workingAmong returns a query for those of the processes that do not wait for their client.
func workingAmong(pids map[string]*wait) string {
	if len(pids) == 0 {
		return "select ''"
	}
	return "select pg_stat_clear_snapshot(); select pid from pg_stat_activity " +
		"where pid in (" + strings.Join(slices.Collect(maps.Keys(pids)), ",") + ") and wait_event_type is distinct from 'Client'"
}

// ask prefers the anchor, which is then never idle for long, as some servers forbid.
// Any answer is a sign of life, even a refusal.
func (w *watcher) ask(query string) (values []string, answered bool) {
	defer w.withinPatience()()
	if w.anchor.turn.TryLock() {
		defer w.anchor.turn.Unlock()
		if !w.anchor.conn.IsClosed() {
			return lastValues(w.anchor.execInTurn(w.alive, query))
		}
	}
	if w.spare.conn == nil || w.spare.conn.IsClosed() {
		if err := w.spare.open(w.alive); err != nil {
			return nil, false
		}
	}
	if w.pooled {
		// The pooler may have no second connection to lend, so the login must do.
		w.spare.close()
		return nil, false
	}
	return lastValues(w.spare.exec(w.alive, query))
}

func lastValues(results []*pgconn.Result, err error) (values []string, answered bool) {
	if err != nil {
		return nil, false
	}
	return firstColumn(results[len(results)-1]), true
}
