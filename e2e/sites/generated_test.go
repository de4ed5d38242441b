package sites_test

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/e2e/sql/generate"
)

var (
	worldCount = flag.Uint64("worlds", 6, "number of generated fleets")
	firstSeed  = flag.Uint64("seed", 1, "seed of the first fleet; each further one takes the next")
	queryCount = flag.Uint64("queries", 30, "number of generated queries for each fleet")
	onlyQuery  = flag.String("query", "", "a query to run in place of the generated ones")
)

var usualServers = [3]string{"usual", "usual", "usual"}

// serversOf puts every third fleet on several versions, with the oldest and the newest as the client in turn.
func serversOf(seed uint64) [3]string {
	switch seed % 6 {
	case 3:
		return [3]string{"oldest", "newest", "usual"}
	case 0:
		return [3]string{"newest", "oldest", "oldest"}
	}
	return usualServers
}

func TestGenerated(t *testing.T) {
	t.Parallel()
	count := &tally{refusals: map[string]int{}}
	t.Cleanup(func() { count.report(t) })
	for seed := *firstSeed; seed < *firstSeed+*worldCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed, serversOf(seed))
			for i := range *queryCount {
				w.try(seed<<20+i, count)
			}
			if t.Failed() {
				t.Logf("-run Generated -seed %d -worlds 1 has:\n%s", seed, strings.Join(w.story, "\n"))
			}
		})
	}
}

// try runs the query of a seed, with the work drawn to some site.
func (w *world) try(seed uint64, count *tally) {
	d := newDice(seed, 1)
	var query generate.Query
	kind := d.IntN(20)
	switch {
	case *onlyQuery != "":
		query = generate.Query{SQL: *onlyQuery, Ordered: ordersItsRows(*onlyQuery)}
	case kind == 0:
		query.SQL = ledgerQuery(d)
		defer w.keepTransferring()()
	case kind < 8:
		query = generate.New(seed)
	default:
		query.SQL, query.Ordered = verseQuery(d)
	}
	want, err := w.answer(query.SQL, query.Ordered)
	if err != nil {
		count.add(&count.invalid)
		return
	}
	want.rounded = kind < 8
	scenario := w.saved
	if d.chance(80) {
		scenario = inflated(scenario, d.oneOf(w.sites...))
	}
	got := w.run(w.forSites(query.SQL), slices.Concat(w.save(scenario), w.transport, []string{"--pick", d.oneOf("latency", "work", "network")})...)
	fault := "failed"
	if cause := fairRefusal.FindString(got.reason()); got.failed && cause != "" && got.printed == "" {
		count.refuse(cause)
		w.t.Logf("refused: %s\n%s", query.SQL, got.reason())
		return
	} else if !got.failed {
		fault = want.difference(got.printed)
	}
	if fault == "" {
		count.add(&count.right)
		return
	}
	count.add(&count.wrong)
	w.t.Errorf("%s\n%s\n%s", query.SQL, fault, got.messages)
}

// fairRefusal has the causes for which a query of these fleets may have no plan.
var fairRefusal = regexp.MustCompile(`needs the (collation of site|collations of sites|encoding of the client)|lacks or defines otherwise|` +
	`is a time or a text|would cross the network for each row|whole rows of|can only run as written`)

// keepTransferring moves money between the tables of the ledger until it is stopped.
func (w *world) keepTransferring() (stop func()) {
	purse, vault := w.table("purse"), w.table("vault")
	home := w.databases[purse.sites[0]]
	conn, err := pgconn.Connect(w.t.Context(), home.server.URL(home.name))
	check(w.t, err)
	running, cancel := context.WithCancel(w.t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 0; running.Err() == nil && err == nil; n++ {
			err = conn.Exec(w.t.Context(), transfer(purse.fullName(), vault.fullName(), n)).Close()
			time.Sleep(2 * time.Millisecond)
		}
	})
	return func() {
		cancel()
		writer.Wait()
		check(w.t, err)
		check(w.t, conn.Close(w.t.Context()))
	}
}

// tally counts what came of the queries. The invalid ones fail on one database too.
type tally struct {
	sync.Mutex
	right, wrong, refused, invalid int
	refusals                       map[string]int
}

func (c *tally) add(counter *int) {
	c.Lock()
	defer c.Unlock()
	*counter++
}

func (c *tally) refuse(cause string) {
	c.Lock()
	defer c.Unlock()
	c.refused++
	c.refusals[cause]++
}

func (c *tally) report(t *testing.T) {
	t.Logf("%d right, %d wrong, %d refused %v, %d invalid", c.right, c.wrong, c.refused, c.refusals, c.invalid)
	const mostRefused, mostInvalid = 0.1, 0.3
	if all := float64(c.right + c.wrong + c.refused); float64(c.refused) > mostRefused*all+3 || float64(c.invalid) > mostInvalid*all+3 {
		t.Error("too many queries are refused or invalid")
	}
}
