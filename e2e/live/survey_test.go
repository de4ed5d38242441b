package live_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestARunAfterAnImportAsksOnceAndSaysNothing(t *testing.T) {
	scenario := filepath.Join(t.TempDir(), "shop.json")
	check(t, os.WriteFile(scenario, []byte(command(t, "", append([]string{"import"}, addresses(eu, us, ap)...)...).exits(t, 0)), 0o600))
	address, relay := relayed(t, us, "shop")
	var surveyed, together, long atomic.Bool
	relay.OnText("planfront_catalog", func() { surveyed.Store(true) })
	// That is the server's first answer after the login.
	relay.OnText("BEGIN", func() { together.Store(surveyed.Load()) })
	relay.OnText("pg_get_viewdef", func() { long.Store(true) })
	run := runCommand(t, scenario, totalsQuery, append(addresses(eu, ap), "--site", "us="+address, "--quiet")...)
	wantRowsOf(t, totalsQuery, run.exits(t, 0))
	if !together.Load() || long.Load() || run.stderr.Len() > 0 {
		t.Errorf("survey with the snapshot: %t; long survey: %t; said: %s", together.Load(), long.Load(), run.stderr.String())
	}
}
