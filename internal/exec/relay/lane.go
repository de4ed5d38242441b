package relay

import (
	"context"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/postgres"
)

// lane is a session in a site's snapshot. The site runs a lane's stages one after another.
type lane struct {
	host    *postgres.Host
	session *postgres.Session
	// opened is closed when the session can be used.
	opened chan struct{}
	// abandon returns once the session is no longer being opened.
	abandon func()
}

const (
	mostLanes = 4
	// longStage is the predicted seconds for which waiting costs more than another connection: three round trips, and cold caches.
	longStage = 0.2
)

// SetUp gives each stage a lane where it neither waits long nor keeps another waiting. It waits for no site.
func (e *execution) SetUp(ctx context.Context) error {
	if err := e.dropLost(); err != nil {
		return err
	}
	e.laneOf = map[string]*lane{}
	upstream := map[string]map[string]bool{}
	for i, stage := range e.Stages {
		upstream[stage.Name] = map[string]bool{}
		for _, input := range stage.Inputs {
			upstream[stage.Name][input] = true
			for name := range upstream[input] {
				upstream[stage.Name][name] = true
			}
		}
		if e.table(stage.Name) != nil {
			continue
		}
		e.laneOf[stage.Name] = e.freeLane(ctx, e.host(stage.Site), func(l *lane) bool {
			return !slices.ContainsFunc(e.Stages[:i], func(other api.Stage) bool {
				return e.laneOf[other.Name] == l && !upstream[stage.Name][other.Name] && max(stage.Seconds, other.Seconds) > longStage
			})
		})
	}
	return nil
}

// dropLost leaves out the lanes that did not survive the stopping of a stage. A plan cannot do without its sites' leaders.
func (e *execution) dropLost() error {
	for site, lanes := range e.lanes {
		if e.At[site] != nil && lanes[0].session.Lost() {
			return fmt.Errorf("site %q: %w", site, exec.ErrSnapshotLost)
		}
		e.lanes[site] = append(lanes[:1], slices.DeleteFunc(lanes[1:], func(l *lane) bool {
			l.abandon()
			return l.session.Lost()
		})...)
	}
	return nil
}

func (e *execution) freeLane(ctx context.Context, h *postgres.Host, free func(*lane) bool) *lane {
	if e.lanes[h.Name] == nil {
		e.lanes[h.Name] = []*lane{{host: h, session: h.Leader, opened: make(chan struct{}), abandon: func() {}}}
		close(e.lanes[h.Name][0].opened)
	}
	lanes := e.lanes[h.Name]
	switch i := slices.IndexFunc(lanes, free); {
	case i >= 0:
		return lanes[i]
	// A pooler may have no second connection to lend while the first is held.
	case h.Pooled || len(lanes) == mostLanes:
		return lanes[0]
	}
	e.lanes[h.Name] = append(lanes, openLane(ctx, h))
	return e.lanes[h.Name][len(lanes)]
}

// openLane connects in the background. If the site allows no further connection, the lane shares the leader's.
func openLane(ctx context.Context, h *postgres.Host) *lane {
	ctx, cancel := context.WithCancel(ctx)
	l := &lane{host: h, session: h.Leader, opened: make(chan struct{})}
	l.abandon = func() { cancel(); <-l.opened }
	go func() {
		defer close(l.opened)
		if s, err := h.Join(ctx); err == nil {
			l.session = s
		}
	}()
	return l
}

// await returns the session once it can be used.
func (l *lane) await(ctx context.Context) (*postgres.Session, error) {
	select {
	case <-l.opened:
		return l.session, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
