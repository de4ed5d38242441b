package http_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	clients      = 8
	loadRequests = 2000
)

func TestMixedLoad(t *testing.T) {
	onBothHosts(t, token, func(t *testing.T, h *host) { runLoad(t, h, mix(t, h, loadRequests), clients) })
}

// BenchmarkLoad reports the latency of the mixed load, and of each example and
// the health route alone.
func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"serve", "workerd"} {
		h := starters[name](b, token)
		measure := func(label string, load []exchange, callers int) {
			b.Run(name+"/"+label, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					times = append(times, runLoad(b, h, load, callers)...)
				}
				slices.Sort(times)
				b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "requests/s")
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
				b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
			})
		}
		measure("mixed", mix(b, h, loadRequests), clients)
		scenarios := examples(b)
		for _, e := range goodExchanges(b) {
			if scenarios[e.name] != "" || e.name == "health" {
				measure(e.name, slices.Repeat([]exchange{e}, 100), 1)
			}
		}
	}
}

// mix returns every exchange about equally often, in a seeded order.
func mix(t testing.TB, h *host, count int) []exchange {
	kinds := append(goodExchanges(t), badExchanges(t, h.limits)...)
	load := slices.Repeat(kinds, count/len(kinds)+1)[:count]
	rand.New(rand.NewPCG(1, 2)).Shuffle(count, func(i, j int) { load[i], load[j] = load[j], load[i] })
	return load
}

// runLoad sends the load from several callers at once, judges every response,
// and returns the time that each took.
func runLoad(t testing.TB, h *host, load []exchange, callers int) []time.Duration {
	type seen struct {
		name, body string
		status     int
	}
	var judged sync.Map // A response equal to an earlier one needs no second comparison.
	times := make([]time.Duration, len(load))
	var calls sync.WaitGroup
	for caller := range callers {
		calls.Go(func() {
			for i := caller; i < len(load) && !t.Failed(); i += callers {
				start := time.Now()
				got, err := h.send(load[i].request)
				times[i] = time.Since(start)
				if err != nil {
					t.Errorf("%s: %v", load[i].name, err)
				} else if _, again := judged.LoadOrStore(seen{load[i].name, got.body, got.status}, true); !again {
					if err := load[i].judge(got); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	calls.Wait()
	return times
}
