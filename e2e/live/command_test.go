package live_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func shop() api.Scenario {
	return api.Scenario{
		Schema: `create table region (id int primary key, name text);
			create table customer (id int primary key, name text, region_id int);
			create table orders (id int primary key, customer_id int, total numeric(10, 3), placed timestamptz)`,
		Sites: []api.Site{{Name: "eu"}, {Name: "us"}, {Name: "ap"}},
		Tables: []api.Table{
			{Name: "region", Rows: new(5.0), Sites: []string{"eu"}},
			{Name: "orders", Rows: new(20000.0), Sites: []string{"us"}},
			{Name: "customer", Rows: new(600.0), Sites: []string{"ap"}},
		},
	}
}

func saved(t *testing.T, scenario api.Scenario) string {
	text, err := json.Marshal(scenario)
	check(t, err)
	path := filepath.Join(t.TempDir(), "shop.json")
	check(t, os.WriteFile(path, text, 0o600))
	return path
}

// siteFlags lets the sites read from each other.
func siteFlags(servers ...*server) []string { return append(addresses(servers...), "--send-passwords") }

func addresses(servers ...*server) (flags []string) {
	for _, s := range servers {
		flags = append(flags, "--site", s.name+"="+s.url("shop"))
	}
	return flags
}

// call is the program at work.
type call struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

func command(t *testing.T, stdin string, args ...string) *call {
	c := &call{Cmd: exec.CommandContext(t.Context(), program, args...)}
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(stdin), &c.stdout, &c.stderr
	return c
}

func runCommand(t *testing.T, scenario, query string, flags ...string) *call {
	return command(t, query, append([]string{"run", "--scenario", scenario, "-"}, flags...)...)
}

func (v via) startRun(t *testing.T, scenario api.Scenario, query string, servers ...*server) *call {
	c := runCommand(t, saved(t, scenario), query, v.flags(servers...)...)
	check(t, c.Start())
	return c
}

// exits runs the call to its end, and checks its status and what it said on standard error.
func (c *call) exits(t *testing.T, status int, mentions ...string) (stdout string) {
	t.Helper()
	if c.Process == nil {
		check(t, c.Start())
	}
	_ = c.Wait() // The status says it all.
	if got := c.ProcessState.ExitCode(); got != status {
		t.Fatalf("exit status %d, want %d:\n%s", got, status, c.stderr.String())
	}
	wantMention(t, c.stderr.String(), mentions...)
	return c.stdout.String()
}

func TestEveryPlanRuns(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		costed := shop()
		costed.Via = api.Transport(v)
		scenario := saved(t, costed)
		var result api.Result
		check(t, json.Unmarshal([]byte(command(t, totalsQuery, "optimize", "--json", scenario, "-").exits(t, 0)), &result))
		picks := []string{"network", "A", "B"}
		for i := range min(len(result.Plans), 6) {
			picks = append(picks, fmt.Sprint(i+1))
		}
		for _, pick := range picks {
			run := runCommand(t, scenario, totalsQuery, append(v.flags(eu, us, ap), "--pick", pick)...)
			wantRowsOf(t, totalsQuery, run.exits(t, 0, "[1/", "Ran in"))
		}
	})
}

func TestRunWithoutAScenario(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		wantRowsOf(t, totalsQuery, command(t, totalsQuery, append([]string{"run", "-"}, v.flags(eu, us, ap)...)...).exits(t, 0))
	})
}

func TestOnlyQueriesRun(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		for _, statement := range []string{
			"delete from orders", "select 1; drop table orders", "select * into copied from orders",
			"with gone as (delete from orders returning id) table gone",
		} {
			run := runCommand(t, saved(t, shop()), statement, v.flags(eu, us, ap)...)
			if run.exits(t, 1, "<stdin>:1:") != "" {
				t.Errorf("%s printed rows", statement)
			}
		}
		runCommand(t, saved(t, shop()), "select * from region for update", v.flags(eu, us, ap)...).exits(t, 1)
	})
}

func TestMistakesNeverShowThePassword(t *testing.T) {
	scenario := saved(t, shop())
	for mention, flags := range map[string][]string{
		"name each server": {},
		"NAME=URL":         {"--site", "postgres://app:" + secret + "@127.0.0.1/shop?sslmode=disable"},
		"behind a flag":    {"postgres://app:" + secret + "@127.0.0.1/shop"},
		"sslmode must be":  {"--site", "eu=" + eu.url("shop") + "?sslmode=" + secret},
		"twice":            siteFlags(eu, eu),
		"no site \"uk\"":   {"--site", "uk=" + eu.url("shop")},
		"--peer takes":     append(siteFlags(eu), "--peer", "eu="+eu.url("shop")),
	} {
		runCommand(t, scenario, totalsQuery, flags...).exits(t, 2, mention)
	}
	wrong := append(siteFlags(eu, ap), "--site", "us="+us.LoopbackURL("app", secret, "shop"))
	runCommand(t, scenario, totalsQuery, wrong...).exits(t, 1, `table "orders"`, `site "us"`, "password authentication failed")
	runCommand(t, scenario, totalsQuery, siteFlags(eu, ap)...).exits(t, 1, `table "orders"`, "--site us=URL")
}

func TestInterruptCleansUp(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		us.block(t, "orders")
		run := v.startRun(t, shop(), totalsQuery, eu, us, ap)
		us.awaitBlocked(t, 1)
		check(t, run.Process.Signal(os.Interrupt))
		run.exits(t, 130, "interrupted")
		us.awaitBlocked(t, 0)
	})
}

func TestAReaderThatLeavesCleansUp(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		run := runCommand(t, saved(t, shop()), "select * from orders o join customer c on c.id = o.customer_id", v.flags(eu, us, ap)...)
		run.Stdout = nil
		rows, err := run.StdoutPipe()
		check(t, err)
		check(t, run.Start())
		_, err = bufio.NewReader(rows).ReadString('\n')
		check(t, err)
		check(t, rows.Close())
		run.exits(t, 1, "incomplete")
	})
}

func TestPartOfAResultIsAFailure(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		run := runCommand(t, saved(t, shop()), "select placed, 1 / (id - 20000) from orders", v.flags(us, eu, ap)...)
		run.exits(t, 1, "the output is incomplete", "division by zero")
		run = runCommand(t, saved(t, shop()), "select 1 / (id - 20) from orders", v.flags(us, eu, ap)...)
		if printed := run.exits(t, 1, "division by zero"); printed != "" {
			t.Errorf("an early failure printed %q", printed)
		}
	})
}

// killedRun leaves its workspaces behind.
func killedRun(t *testing.T) {
	release := us.block(t, "orders")
	run := viaFDW.startRun(t, shop(), totalsQuery, eu, us, ap)
	us.awaitBlocked(t, 1)
	check(t, run.Process.Kill())
	run.exits(t, -1)
	release()
	for _, s := range []*server{eu, us, ap} {
		s.await(t, "count(*) = 0 from pg_stat_activity where usename = 'app'")
	}
}

func TestCleanRemovesOnlyWhatKilledRunsLeft(t *testing.T) {
	us.query(t, "create schema planfront_run_0123456789abcdef authorization app")
	t.Cleanup(us.change(t, "shop", "drop schema planfront_run_0123456789abcdef"))
	leaveNoTrace(t)
	killedRun(t)
	clean := append([]string{"clean"}, addresses(eu, us, ap)...)
	wantMention(t, command(t, "", clean...).exits(t, 0), "us: removed planfront_run_", "ap: removed planfront_run_")

	release := us.block(t, "orders")
	first, second := viaFDW.startRun(t, shop(), totalsQuery, eu, us, ap), viaFDW.startRun(t, shop(), totalsQuery, eu, us, ap)
	us.awaitBlocked(t, 2)
	if said := command(t, "", clean...).exits(t, 0); strings.Count(said, "us: kept") != 2 || strings.Contains(said, "removed") {
		t.Errorf("beside two live runs, clean said:\n%s", said)
	}
	release()
	wantRowsOf(t, totalsQuery, first.exits(t, 0))
	wantRowsOf(t, totalsQuery, second.exits(t, 0))
}

func TestALaterRunCleansUp(t *testing.T) {
	leaveNoTrace(t)
	killedRun(t)
	wantRowsOf(t, totalsQuery, viaFDW.startRun(t, shop(), totalsQuery, eu, us, ap).exits(t, 0, "removed planfront_run_"))
}

func TestAServerKilledMidRun(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		leaveNoTrace(t)
		near, err := startServer("near", tables["us"])
		check(t, err)
		defer near.Stop()
		replicated, alone := shop(), shop()
		replicated.Sites = append(replicated.Sites, api.Site{Name: "near"})
		for _, other := range []string{"eu", "ap"} {
			replicated.Links = append(replicated.Links, api.Link{From: "us", To: other, LinkQuality: api.LinkQuality{Mbps: new(0.1), LatencyMS: new(900.0)}})
		}
		replicated.Tables[1].Sites = []string{"near", "us"}
		alone.Sites, alone.Tables[1].Sites = replicated.Sites, []string{"near"}

		near.block(t, "orders")
		survivor, doomed := v.startRun(t, replicated, totalsQuery, eu, us, ap, near), v.startRun(t, alone, totalsQuery, eu, ap, near)
		near.awaitBlocked(t, 2)
		near.Stop()
		wantRowsOf(t, totalsQuery, survivor.exits(t, 0, `cannot reach site "near"`, "planning without it"))
		if printed := doomed.exits(t, 1, `table "orders" has no replica`, `cannot reach site "near"`); printed != "" {
			t.Errorf("it printed %q", printed)
		}

		// From here on it is down at the start: as a site that the query does not need, and as the client.
		const customers = "select count(*) from customer"
		wantRowsOf(t, customers, v.startRun(t, alone, customers, eu, us, ap, near).exits(t, 0))
		wantRowsOf(t, totalsQuery, v.startRun(t, replicated, totalsQuery, near, eu, us, ap).exits(t, 0, "planning without it"))
		replicated.Tables[0].StayIn = []string{"eu", "near"}
		v.startRun(t, replicated, customers, near, eu, us, ap).exits(t, 1, "no other site can stand in")
	})
}

func TestAnalyzeSavesTheTruth(t *testing.T) {
	bothWays(t, func(t *testing.T, v via) {
		const query = "select count(*) from orders o join customer c on c.id = o.customer_id where c.region_id = 1"
		path := saved(t, shop())
		flags := append(v.flags(eu, us, ap), "--analyze", "--pick", "A")
		original, err := os.ReadFile(path)
		check(t, err)
		analyzed := runCommand(t, path, query, flags...)
		analyzed.exits(t, 0, "predicted", "measured")
		size, err := psql(t, us.url("shop"), "select round(sum(length(customer_id::text) + 1) / 1000.0, 1) from orders", "-t")
		check(t, err)
		if !regexp.MustCompile(`20000 +20000 +80 kB +` + strings.TrimSpace(size) + ` kB +[\d.]+ m?s +[\d.]+ m?s +stage_. at us`).MatchString(analyzed.stderr.String()) {
			t.Errorf("the orders' keys take %s kB:\n%s", size, &analyzed.stderr)
		}
		if text, err := os.ReadFile(path); err != nil || !bytes.Equal(text, original) {
			t.Errorf("without --save, the scenario became %s, %v", text, err)
		}
		flags = append(flags, "--save", path)
		wantRowsOf(t, query, runCommand(t, path, query, flags...).exits(t, 0, "predicted", "measured", "known_rows"))

		text, err := os.ReadFile(path)
		check(t, err)
		scenario, err := api.DecodeScenario(text)
		check(t, err)
		wantMention(t, string(text), query)
		i := slices.IndexFunc(scenario.KnownRows, func(k api.KnownRows) bool { return len(k.Tables) == 2 })
		if i < 0 {
			t.Fatalf("the join is not in %v", scenario.KnownRows)
		}
		truth := scenario.KnownRows[i].Rows
		wantRowsOf(t, query, fmt.Sprintf("count\n%.0f\n", truth))

		var result api.Result
		check(t, json.Unmarshal([]byte(command(t, "", "optimize", "--json", path).exits(t, 0)), &result))
		if rows := result.Baselines[0].Cost.Rows; rows != truth {
			t.Errorf("the next plan's join has %v rows, want %v", rows, truth)
		}
		runCommand(t, path, totalsQuery, flags...).exits(t, 2, "holds another query", "--save")
	})
}

func TestSaveReplacesNoOtherFile(t *testing.T) {
	for _, content := range []string{"notes", `{"name": "some package"}`, `{"sites": [{"name": "eu"}]}`} {
		path := filepath.Join(t.TempDir(), "other.json")
		check(t, os.WriteFile(path, []byte(content), 0o600))
		runCommand(t, saved(t, shop()), totalsQuery, append(siteFlags(eu, us, ap), "--analyze", "--save", path)...).exits(t, 2, "would replace it")
		if text, err := os.ReadFile(path); err != nil || string(text) != content {
			t.Errorf("%s became %s, %v", content, text, err)
		}
	}
}

func TestSaveKeepsNoPersonalValues(t *testing.T) {
	for flag, want := range map[string]bool{"--quiet": false, "--values": true} {
		path := filepath.Join(t.TempDir(), "measured.json")
		command(t, totalsQuery, append([]string{"run", "-", "--analyze", "--save", path, flag}, siteFlags(eu, us, ap)...)...).exits(t, 0)
		text, err := os.ReadFile(path)
		check(t, err)
		if strings.Contains(string(text), `"name 1"`) != want {
			t.Errorf("with %s, a customer's name is in the file: %t", flag, !want)
		}
		command(t, "", "optimize", path).exits(t, 0)
	}
}
