package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/exec/fdw"
	"github.com/planfront/planfront/internal/exec/relay"
	"github.com/planfront/planfront/internal/postgres"
)

// transportFlags say how to reach the sites, and how rows get from one to another.
type transportFlags struct {
	via                   string
	sites, peers, servers []string
	sessionPooled         []string
	sendPasswords         bool
}

func (f *transportFlags) register(set *pflag.FlagSet) {
	set.StringArrayVar(&f.sites, "site", nil, "a server, as `NAME=URL`; may be repeated")
	set.StringVar(&f.via, "via", "", "`transport` of the rows: client or fdw (default: the scenario's, or else client)")
	set.StringArrayVar(&f.servers, "server", nil, "your own foreign server by which the other sites read from a site, as `NAME=SERVER`")
	set.BoolVar(&f.sendPasswords, "send-passwords", false, "store a site's password at the sites that read from it, while the query runs")
	set.StringArrayVar(&f.peers, "peer", nil, "where the other sites reach a site, as `NAME=HOST[:PORT]`; by default as in its URL")
	set.StringSliceVar(&f.sessionPooled, "session-pooled", nil, "`sites` that are behind a connection pooler in session mode")
}

// parse checks the flags, and returns the sites.
func (f *transportFlags) parse() (postgres.Sites, error) {
	if !slices.Contains([]api.Transport{"", api.ViaClient, api.ViaFDW}, api.Transport(f.via)) {
		return nil, usageError("--via takes client or fdw")
	}
	sites, err := postgres.ParseSites(f.sites)
	if err != nil {
		return nil, usageError(err.Error())
	}
	for _, peer := range f.peers {
		name, address, _ := strings.Cut(peer, "=")
		site := sites.Named(name)
		if site == nil || address == "" || strings.Contains(address, "://") {
			return nil, usageError("--peer takes NAME=HOST or NAME=HOST:PORT, with the name of a --site")
		}
		*site = site.ReachedAt(address)
	}
	for _, value := range f.servers {
		name, server, _ := strings.Cut(value, "=")
		if sites.Named(name) == nil || server == "" || strings.Contains(server, "://") {
			return nil, usageError("--server takes NAME=SERVER, with the name of a --site and that of a foreign server which leads to it")
		}
	}
	for _, name := range f.sessionPooled {
		site := sites.Named(name)
		if site == nil {
			return nil, usageError("--session-pooled takes names of a --site")
		}
		site.SessionPooled = true
	}
	return sites, nil
}

// choose takes --via, or else what only makes sense with postgres_fdw, or else the scenario's word.
func (f *transportFlags) choose(sites postgres.Sites, r *request) exec.Transport {
	via, fdwFlags := api.Transport(f.via), f.sendPasswords || len(f.servers)+len(f.peers) > 0
	unaddressed := slices.ContainsFunc(r.scenario.Sites, func(s api.Site) bool { return sites.Named(s.Name) == nil })
	switch {
	case via == api.ViaClient && fdwFlags:
		r.warnings = append(r.warnings, "--server, --send-passwords and --peer are ignored with --via client")
	case via != "":
	// A read-only plan can reach a site through the client's foreign tables.
	case fdwFlags, r.scenario.Search.ReadOnly && unaddressed && len(sites) == 1:
		via = api.ViaFDW
	default:
		via = r.scenario.Via
	}
	if via != api.ViaFDW {
		return relay.Transport{Sites: sites}
	}
	servers := map[string]string{}
	for _, value := range f.servers {
		name, server, _ := strings.Cut(value, "=")
		servers[name] = server
	}
	return fdw.Transport{Sites: sites, Servers: servers, SendPasswords: f.sendPasswords}
}
