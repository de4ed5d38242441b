package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/planfront/planfront/core/live"
)

// Federation is some sites, each held at one moment. What Ask finds in a site's
// catalogs, and what Run reads of its tables, is in the same snapshot.
//
// It changes nothing on a connection beyond the end of a transaction, until a
// plan of several stages is run.
type Federation struct {
	// Down has the sites that could not be reached.
	Down []*DownError
	// hosts are the others, in the order given. The first is the client.
	hosts []*host
	// stopTimer releases what hangs up after an interruption.
	stopTimer func() bool
}

// interruptGrace is how long the sites have to clean up once the caller has lost interest.
const interruptGrace = 1700 * time.Millisecond

// Open connects to the sites and takes their snapshots. It fails only if ctx
// ends, or a site answers but not as PostgreSQL would. The caller must Close the result.
func Open(ctx context.Context, sites []Site) (*Federation, error) {
	f := &Federation{}
	for _, site := range sites {
		f.hosts = append(f.hosts, newHost(site))
	}
	all := slices.Clone(f.hosts)
	f.stopTimer = context.AfterFunc(ctx, func() {
		time.AfterFunc(interruptGrace, func() {
			for _, h := range all {
				h.giveUp(context.Canceled)
			}
		})
	})
	err := each(all, func(h *host) error { return h.open(ctx) })
	f.Down = DownSites(err)
	f.hosts = slices.DeleteFunc(f.hosts, func(h *host) bool {
		return slices.ContainsFunc(f.Down, func(down *DownError) bool { return down.Site == h.Name })
	})
	if slices.ContainsFunc(f.hosts, func(h *host) bool { return h.snapshot == "" }) {
		f.Close()
		return nil, orInterrupted(ctx, err)
	}
	return f, nil
}

// Close ends the snapshots and the connections.
func (f *Federation) Close() {
	_ = each(f.hosts, func(h *host) error { h.close(); return nil })
	f.stopTimer()
}

// Sites names those that are up, the client first.
func (f *Federation) Sites() []string {
	names := make([]string, len(f.hosts))
	for i, h := range f.hosts {
		names[i] = h.Name
	}
	return names
}

// Survey returns the way to hold a query against Sites, of which there must be one.
func (f *Federation) Survey(ctx context.Context) live.Survey {
	return live.Survey{
		Up: f.Sites(), SearchPath: f.hosts[0].settings["search_path"],
		Ask: func(queries ...string) (map[string][]string, error) { return f.Ask(ctx, queries...) },
	}
}

// Ask runs queries of one value each at all of Sites. It returns the values of
// each site by its name. What the queries set is undone.
func (f *Federation) Ask(ctx context.Context, queries ...string) (map[string][]string, error) {
	var mu sync.Mutex
	answers := map[string][]string{}
	err := each(f.hosts, func(h *host) error {
		values, err := h.ask(ctx, queries...)
		mu.Lock()
		defer mu.Unlock()
		answers[h.Name] = values
		return err
	})
	return answers, orInterrupted(ctx, err)
}

func (f *Federation) host(name string) *host {
	if i := slices.IndexFunc(f.hosts, func(h *host) bool { return h.Name == name }); i >= 0 {
		return f.hosts[i]
	}
	return nil
}

// find is host for a site that a plan needs.
func (f *Federation) find(name string) (*host, error) {
	if h := f.host(name); h != nil {
		return h, nil
	}
	if i := slices.IndexFunc(f.Down, func(down *DownError) bool { return down.Site == name }); i >= 0 {
		return nil, f.Down[i]
	}
	return nil, NotGiven(name)
}

// NotGiven is the error for a site whose address is unknown.
func NotGiven(site string) *DownError {
	return &DownError{Site: site, Cause: fmt.Sprintf("give its address with --site %s=URL", site)}
}

// orInterrupted prefers ctx's error to the failures that it caused.
func orInterrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// DownSites returns every *DownError that an error holds, one for each site.
func DownSites(err error) []*DownError {
	var all []*DownError
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			for _, down := range DownSites(part) {
				if !slices.ContainsFunc(all, func(other *DownError) bool { return other.Site == down.Site }) {
					all = append(all, down)
				}
			}
		}
	} else if down, ok := errors.AsType[*DownError](err); ok {
		all = append(all, down)
	}
	return all
}
