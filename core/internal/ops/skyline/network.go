package skyline

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/planfront/planfront/core/api"
)

// network is the coordinator's only way to the sites, and counts all that passes.
type network struct {
	dims     int
	sessions []api.SkylineSession
	reports  []api.SkylineSiteReport
	traffic  api.SkylineTraffic
	// remote says that some site waits for another process, so each needs a goroutine of its own.
	remote bool
	// outbox holds each site's message for the next round, and replies its reply from the last.
	outbox  []api.SkylineMessage
	replies []api.SkylineReply
	asked   []int
}

func (n *network) open(ctx context.Context, sites []api.SkylineSite, query api.SkylineQuery, m *meter) error {
	count := len(sites)
	n.dims = len(query.Minimize) + len(query.Maximize)
	n.sessions, n.reports = make([]api.SkylineSession, count), make([]api.SkylineSiteReport, count)
	n.outbox, n.replies = make([]api.SkylineMessage, count), make([]api.SkylineReply, count)
	for k, site := range sites {
		_, isTable := site.Source.(*Table)
		n.remote = n.remote || site.Source != nil && !isTable
		n.reports[k].Name, n.asked = site.Name, append(n.asked, k)
	}
	return n.each(ctx, func(ctx context.Context, k int) error {
		source := sites[k].Source
		if source == nil {
			// It is parsed only here, so that the sites are parsed concurrently.
			table, err := ReadTable(sites[k].CSV)
			if err != nil {
				return err
			}
			source = table
		}
		opened, err := source.Open(ctx, query)
		if err != nil {
			return err
		}
		if local, ok := opened.(*session); ok {
			local.work.meter = m
		}
		n.sessions[k], n.reports[k].Rows = opened, opened.Rows()
		return nil
	})
}

func (n *network) close() {
	for _, s := range n.sessions {
		if s != nil {
			s.Close()
		}
	}
}

// round sends the outbox and waits for all replies. It reports whether there was anything to send.
func (n *network) round(ctx context.Context) (bool, error) {
	clear(n.replies)
	n.asked = n.asked[:0]
	for k := range n.outbox {
		if m := &n.outbox[k]; len(m.Probes)+len(m.Corners)+m.Contenders+m.Candidates > 0 || m.Count || m.Low {
			n.asked = append(n.asked, k)
		}
	}
	if len(n.asked) == 0 {
		return false, nil
	}
	err := n.each(ctx, func(ctx context.Context, k int) (err error) {
		if n.replies[k], err = n.sessions[k].Exchange(ctx, n.outbox[k]); err != nil {
			return err
		}
		return n.checkReply(&n.outbox[k], &n.replies[k])
	})
	n.traffic.Rounds++
	for _, k := range n.asked {
		n.count(k, &n.outbox[k], &n.replies[k])
	}
	clear(n.outbox)
	return true, err
}

func (n *network) count(k int, message *api.SkylineMessage, reply *api.SkylineReply) {
	// Weights are no tuple, but they are as long as a corner and are counted as one.
	received := len(message.Probes) + len(message.Corners) + min(1, len(message.Weights))
	sent := len(reply.Tuples) + min(1, len(reply.Low))
	n.reports[k].Received += received
	n.reports[k].Sent += sent
	n.traffic.Tuples += received + sent
	n.traffic.Messages += 2
	n.traffic.Numbers += (received+sent)*n.dims + len(message.Probes) + len(reply.None) + 2*len(reply.Tuples) + min(1, message.Contenders+message.Candidates)
	if message.Count {
		n.traffic.Numbers += 2
	}
}

// checkReply keeps a faulty Source from causing a panic or a wrong answer that could be seen coming.
func (n *network) checkReply(message *api.SkylineMessage, reply *api.SkylineReply) error {
	// A product that is computed by logarithms may pass 1 by a rounding error.
	improbable := func(p float64) bool { return !(p >= 0 && p <= 1+1e-12) }
	malformed := func(t api.SkylineTuple) bool {
		return len(t.Point) != n.dims || improbable(t.Probability) || improbable(t.None)
	}
	if len(reply.None) != len(message.Probes) || slices.ContainsFunc(reply.None, improbable) ||
		len(reply.Tuples) > message.Contenders+message.Candidates || slices.ContainsFunc(reply.Tuples, malformed) ||
		reply.Low != nil && len(reply.Low) != n.dims {
		return errors.New("its reply does not fit the message")
	}
	return nil
}

// each runs work for the asked sites at once. Sites in this process all finish,
// so the error is always that of the first faulty one; remote ones are cancelled.
func (n *network) each(ctx context.Context, work func(context.Context, int) error) error {
	workers, shared, cancel := min(len(n.asked), runtime.GOMAXPROCS(0)), ctx, func() {}
	if n.remote {
		workers = len(n.asked)
		shared, cancel = context.WithCancel(ctx)
	}
	defer cancel()
	errs := make([]error, len(n.asked))
	var taken atomic.Int64
	drain := func() {
		for i := int(taken.Add(1)) - 1; i < len(errs) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
			if err := recovering(shared, n.asked[i], work); err != nil && (shared.Err() == nil || !errors.Is(err, context.Canceled)) {
				errs[i] = err
				cancel()
			}
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 && ctx.Err() == nil {
		return n.siteError(n.asked[i], errs[i])
	}
	return ctx.Err()
}

// recovering turns a panic into an error, because no host could recover it on a site's goroutine.
func recovering(ctx context.Context, k int, work func(context.Context, int) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &api.Error{Code: api.Internal, Message: fmt.Sprint(cause)}
		}
	}()
	return work(ctx, k)
}

// siteError names the site in its error.
func (n *network) siteError(k int, err error) error {
	cause, ok := errors.AsType[*api.Error](err)
	if !ok {
		return fmt.Errorf("site %q: %w", n.reports[k].Name, err)
	}
	if cause.Code == api.BudgetExceeded {
		return cause
	}
	named := *cause
	named.Path, named.Message = fmt.Sprintf("sites[%d]", k), fmt.Sprintf("site %q: %s", n.reports[k].Name, cause.Message)
	if cause.Source == api.InCSV {
		named.Path += ".csv"
		named.Message = fmt.Sprintf("site %q, row %d: %s", n.reports[k].Name, cause.Line, cause.Message)
	}
	return &named
}
