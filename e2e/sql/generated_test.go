package sql

import (
	"flag"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"

	"github.com/planfront/planfront/e2e/sql/generate"
)

var (
	queryCount = flag.Int("queries", 400, "number of generated queries that must return rows; those that return none are compared on top")
	firstSeed  = flag.Uint64("seed", 1, "seed of the first generated query; each further query takes the next")
	mostShrunk = flag.Int("shrink", 3, "number of failures of each kind to shrink and print")
)

// campaign hands out seeds until enough queries are compared, and counts what came of them.
type campaign struct {
	sync.Mutex
	next                                       uint64
	started, rejected, empty, flat, statements int
	// failures counts queries by kind of failure, and rules by rewrite rule.
	failures, rules map[string]int
}

func TestGenerated(t *testing.T) {
	c := &campaign{next: *firstSeed, failures: map[string]int{}, rules: map[string]int{}}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		databases := connect(t)
		workers.Go(func() {
			for seed, ok := c.take(); ok; seed, ok = c.take() {
				c.try(t, databases, seed)
			}
		})
	}
	workers.Wait()

	compared := c.started - c.rejected
	t.Logf("seeds %d to %d: %d queries compared, with %d plan statements; %d return no rows, %d have no apply left; PostgreSQL rejected %d more",
		*firstSeed, c.next-1, compared, c.statements, c.empty, c.flat, c.rejected)
	t.Logf("queries by rewrite rule: %v", c.rules)
	if len(c.failures) > 0 {
		t.Errorf("failures by kind: %v", c.failures)
	}
	// The rarest rule applies to about one query in a hundred.
	const enoughForEveryRule = 400
	for _, rule := range ruleNames(t) {
		if *queryCount >= enoughForEveryRule && c.rules[rule] == 0 {
			t.Errorf("no generated query makes the rule %s apply", rule)
		}
	}
	if c.wasteful() {
		t.Error("too many queries are invalid or return nothing for the comparison to mean much")
	}
}

// ruleNames reads the rules' declarations, so that a new rule cannot go untested.
func ruleNames(t *testing.T) (names []string) {
	declaration := regexp.MustCompile(`(?m)^var \w+ = \w+\{"([a-z-]+)",`)
	files, _ := filepath.Glob("../../core/internal/rewrite/*.go")
	for _, file := range files {
		for _, match := range declaration.FindAllStringSubmatch(readFile(t, file), -1) {
			names = append(names, match[1])
		}
	}
	if len(names) == 0 {
		t.Fatal("found no rewrite rules")
	}
	return names
}

func (c *campaign) wasteful() bool { return c.rejected+c.empty > 2**queryCount+100 }

func (c *campaign) take() (seed uint64, ok bool) {
	c.Lock()
	defer c.Unlock()
	if c.started-c.rejected-c.empty >= *queryCount || c.wasteful() {
		return 0, false
	}
	c.started++
	c.next++
	return c.next - 1, true
}

func (c *campaign) try(t *testing.T, databases []database, seed uint64) {
	run := func(q generate.Query) verdict { return check(t.Context(), databases, q.SQL, q.Ordered, seed) }
	query := generate.New(seed)
	v := run(query)
	if !c.record(v) {
		return
	}
	smallest := v.failure
	query = query.Shrink(func(q generate.Query) bool {
		f := run(q).failure
		if f == nil || f.kind != smallest.kind {
			return false
		}
		smallest = f
		return true
	})
	t.Errorf("-seed %d -queries 1 -data %d\nquery: %s\n%v\n", seed, *dataSeed, query.SQL, smallest)
}

// record reports whether v is a failure to print.
func (c *campaign) record(v verdict) bool {
	c.Lock()
	defer c.Unlock()
	switch {
	case v.rejected != nil:
		c.rejected++
		return false
	case v.failure != nil:
		c.failures[v.failure.kind]++
		return c.failures[v.failure.kind] <= *mostShrunk
	}
	c.statements += v.statements
	for rule := range v.rules {
		c.rules[rule]++
	}
	if !v.hasRows {
		c.empty++
	}
	if !anyNode(v.plans, isApply) {
		c.flat++
	}
	return false
}
