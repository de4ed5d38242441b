package sim

import (
	"math"
	"reflect"
	"testing"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

func TestWorkedExample(t *testing.T) {
	// Node 2 scans 160 MB for the client, two hops away, at 10 MB/s and then 5 MB/s.
	hop := func(from, to grid.Node, bytesPerSecond float64) routing.Link {
		return routing.Link{From: from, To: to, Route: catalog.Route{Connected: true, BytesPerSecond: bytesPerSecond, RoundTripSeconds: 0.1}}
	}
	site := catalog.Site{Speed: 2, MemoryBytes: 1e9, DiskBytesPerSecond: 1e8}
	g := &grid.Grid{Network: catalog.Network{Sites: []catalog.Site{site, site, site}}, Graph: routing.New(3, []routing.Link{hop(2, 1, 1e7), hop(1, 0, 5e6)}, catalog.Route{})}
	job := grid.Job{
		{Planned: 2, Replicas: []grid.Node{2}},
		{Phases: []grid.Phase{{RoundTrips: 1, Edges: []grid.Edge{{Bytes: 1.6e8, CPU: 3.2, Disk: 1.6e8}}}}},
	}
	run, err := Simulate(t.Context(), grid.NewLayout(g, job), Options{})
	// The first round is computed, read and shipped; the slow link carries all; the last round travels and is received.
	const want = (0.1 + 0.1 + 0.15) + 32 + (0.2 + 0.15)
	if err != nil || math.Abs(run.Seconds-want) > 1e-9 || run.Counts.Batches != grid.Rounds || run.Bytes != 1.6e8 {
		t.Errorf("got %+v, %v; want %v seconds", run, err, want)
	}
}

func TestRowsDoNotChangeTimes(t *testing.T) {
	w := newWorld(4, 2)
	options := w.options(TakeOver, Failure{Node: w.layout.Allocation[len(w.job)-2][0].Node, At: 5})
	with := w.check(t, options)
	options.Data, with.Rows = nil, nil
	if without, err := Simulate(t.Context(), w.layout, options); err != nil || !reflect.DeepEqual(with, without) {
		t.Errorf("the runs differ: %v", err)
	}
}

func TestCheckpointsFollowYoungsInterval(t *testing.T) {
	w := newWorld(0, 2)
	count := func(rate float64) int {
		for n := range w.layout.FailuresPerSecond {
			w.layout.FailuresPerSecond[n] = rate
		}
		return w.check(t, Options{Recovery: TakeOver, Data: &w.data}).Counts.Checkpoints
	}
	if never, rare, often := count(0), count(0.1), count(1.6); never != 0 || rare == 0 || often < 2*rare || often > 6*rare {
		t.Errorf("no crashes gave %d checkpoints, some gave %d, and 16 times as many gave %d", never, rare, often)
	}
}

// TestForecastMatchesPlainSampling allows four standard errors of the two estimates together.
func TestForecastMatchesPlainSampling(t *testing.T) {
	samples := 600
	if testing.Short() {
		samples = 100
	}
	for replicas := 1; replicas <= 2; replicas++ {
		for _, recovery := range []Recovery{GiveUp, Restart, TakeOver} {
			w := newWorld(1, replicas)
			for n := range w.layout.FailuresPerSecond {
				w.layout.FailuresPerSecond[n] *= 5
			}
			options := Options{Recovery: recovery, Heartbeat: 0.25}
			got, err := EstimateReliability(t.Context(), w.layout, options, samples/2, 1)
			if err != nil {
				t.Fatal(err)
			}
			finished, sum, squares := w.sample(t, options, samples)
			chance, mean := finished/float64(samples), sum/finished
			chanceError := math.Sqrt(2 * max(got.Chance*(1-got.Chance), 1/float64(samples)) / float64(samples))
			meanError := math.Sqrt(2 * max(squares/finished-mean*mean, 1e-12) / finished)
			t.Logf("%d replicas, recovery %d: forecast %+v, sampled %v and %v", replicas, recovery, got, chance, mean)
			if math.Abs(got.Chance-chance) > 4*chanceError || math.Abs(got.ExpectedLatency-mean) > 4*meanError {
				t.Errorf("the forecast is off by more than chance allows")
			}
		}
	}
}

func (w *world) sample(t *testing.T, options Options, samples int) (finished, sum, squares float64) {
	for range samples {
		options.Failures = nil
		for n := grid.Node(1); n < worldNodes; n++ {
			options.Failures = append(options.Failures, Failure{Node: n, At: w.ExpFloat64() / w.layout.FailuresPerSecond[n]})
		}
		run, err := Simulate(t.Context(), w.layout, options)
		if err != nil {
			t.Fatal(err)
		}
		if run.Stop == nil {
			finished, sum, squares = finished+1, sum+run.Seconds, squares+run.Seconds*run.Seconds
		}
	}
	return finished, sum, squares
}
