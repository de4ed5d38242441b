package exec

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/planfront/planfront/internal/parallel"
)

// federation is the open sites of one attempt.
type federation struct {
	// up names them in the order given. The first is the client.
	up    []string
	sites map[string]*openSite
	// down has those that could not be opened.
	down outage
}

type openSite struct {
	Site
	// close may be called again, and then waits for the first call.
	close func()
}

// open fails only if ctx ends, or a site answers but not as it should. The caller must close the result.
func open(ctx context.Context, connector Connector, names []string) (*federation, error) {
	f := &federation{sites: map[string]*openSite{}}
	var mu sync.Mutex
	err := parallel.Each(names, func(name string) error {
		site, err := connector.Open(ctx, name)
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			f.sites[name] = &openSite{site, sync.OnceFunc(site.Close)}
		}
		return err
	})
	f.up = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return f.sites[name] == nil })
	f.down = DownSites(err)
	if len(f.up)+len(f.down) < len(names) {
		f.close()
		return nil, orInterrupted(ctx, err)
	}
	return f, nil
}

func (f *federation) close() {
	var group sync.WaitGroup
	for _, site := range f.sites {
		group.Go(site.close)
	}
	group.Wait()
}

func (f *federation) client() Site { return f.sites[f.up[0]] }

// find returns a site that a plan needs, as its transport opened it.
func (f *federation) find(name string) (Site, error) {
	if site := f.sites[name]; site != nil {
		return site.Site, nil
	}
	if down := f.down.of(name); down != nil {
		return nil, down
	}
	return nil, notGiven(name)
}

// ask is Site.Ask at all sites. It returns the values of each by its name.
func (f *federation) ask(ctx context.Context, queries ...string) (map[string][]string, error) {
	var mu sync.Mutex
	answers := map[string][]string{}
	err := parallel.Each(f.up, func(name string) error {
		values, err := f.sites[name].Ask(ctx, queries...)
		mu.Lock()
		defer mu.Unlock()
		answers[name] = values
		return err
	})
	return answers, orInterrupted(ctx, err)
}

// ReadCatalogs is Site.Ask at all of a connector's sites, whose values it returns by their names. It fails if any is down.
func ReadCatalogs(ctx context.Context, connector Connector, queries ...string) (map[string][]string, error) {
	f, err := open(ctx, connector, connector.Names())
	if err != nil {
		return nil, err
	}
	defer f.close()
	if len(f.down) > 0 {
		return nil, f.down.failure()
	}
	answers, err := f.ask(ctx, queries...)
	if err != nil {
		return nil, fmt.Errorf("cannot read the catalogs: %w", err)
	}
	return answers, nil
}
