package live_test

import (
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/exec"
	"github.com/planfront/planfront/internal/exec/fdw"
	"github.com/planfront/planfront/internal/exec/relay"
	"github.com/planfront/planfront/internal/postgres"
)

// via is a transport.
type via api.Transport

const viaClient, viaFDW = via(api.ViaClient), via(api.ViaFDW)

var transports = []via{viaClient, viaFDW}

func bothWays(t *testing.T, test func(*testing.T, via)) {
	for _, v := range transports {
		t.Run(string(v), func(t *testing.T) { test(t, v) })
	}
}

// flags has no --via, since the client is the default and --send-passwords implies the other.
func (v via) flags(servers ...*server) []string {
	if v == viaFDW {
		return siteFlags(servers...)
	}
	return addresses(servers...)
}

func (v via) runStages(t *testing.T, sites []postgres.Site, stages []api.Stage) (string, error) {
	if v == viaFDW {
		return runOn(t, fdw.Transport{Sites: sites, SendPasswords: true}, stages)
	}
	return runOn(t, relay.Transport{Sites: sites}, stages)
}

func runOn(t *testing.T, transport exec.Transport, stages []api.Stage) (string, error) {
	var printed strings.Builder
	_, err := exec.Runner{Transport: transport}.Stages(t.Context(), stages, &exec.CSV{W: &printed})
	return printed.String(), err
}

// declared gives a stage the planner's word on its rows, and on its columns, each "NAME TYPE".
func declared(s api.Stage, rows float64, columns ...string) api.Stage {
	s.Rows, s.Bytes = rows, rows*8*float64(len(columns))
	for _, column := range columns {
		name, kind, _ := strings.Cut(column, " ")
		s.Columns = append(s.Columns, api.StageColumn{Name: name, Type: kind})
	}
	return s
}

func TestTheChoiceOfTransport(t *testing.T) {
	for _, c := range []struct {
		scenario api.Transport
		flags    []string
		want     via
	}{
		{"", nil, viaClient},
		{"", []string{"--session-pooled", "us"}, viaClient},
		{api.ViaFDW, nil, viaFDW},
		{api.ViaFDW, []string{"--via", "client", "--send-passwords"}, viaClient},
		{api.ViaClient, []string{"--via", "fdw"}, viaFDW},
		{api.ViaClient, []string{"--peer", "us=" + us.Addr()}, viaFDW},
	} {
		scenario := shop()
		scenario.Via = c.scenario
		run := runCommand(t, saved(t, scenario), totalsQuery, append(addresses(eu, us, ap), c.flags...)...)
		if c.want == viaFDW {
			run.exits(t, 1, "needs a password")
		} else {
			wantRowsOf(t, totalsQuery, run.exits(t, 0))
		}
	}
	runCommand(t, saved(t, shop()), totalsQuery, append(addresses(eu), "--via", "mail")...).exits(t, 2, "client or fdw")
	wantMention(t, command(t, "", append([]string{"import"}, addresses(eu, us, ap)...)...).exits(t, 0), `"via": "client"`)
}

// The scenario makes the orders look few, so the plan passes for cheap.
func TestMaxNetworkStopsARun(t *testing.T) {
	stale := shop()
	stale.Tables[1].Rows = new(10.0)
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		for _, query := range []string{"select * from orders", "select count(distinct o.total) from orders o, region r where o.id > r.id"} {
			flags := append(v.flags(eu, us, ap), "--pick", "A", "--max")
			runCommand(t, saved(t, stale), query, append(flags, "network=50kB")...).exits(t, 1, "passed the limit of 50 kB")
			runCommand(t, saved(t, stale), query, append(flags, "network=5MB")...).exits(t, 0)
		}
	})
}
