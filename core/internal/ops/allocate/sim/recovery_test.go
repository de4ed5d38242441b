package sim

import (
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// rounds returns a crash just after each round, round sent and checkpoint of each worker.
func (w *world) rounds() (crashes []Failure) {
	s, seen := newSimulation(w.layout, w.options(TakeOver)), map[*task][3]int{}
	for !s.over {
		s.next()
		for t := range s.tasks {
			state := [3]int{t.current.round, 0, 0}
			for _, box := range t.current.outboxes {
				state[1] += box.sent
			}
			if t.saved != nil {
				state[2] = t.saved.round
			}
			if t != s.client() && state != seen[t] {
				seen[t], crashes = state, append(crashes, Failure{Node: t.Node, At: s.now + 1e-9})
			}
		}
	}
	return crashes
}

func TestCrashOfEachWorkerAtEachStep(t *testing.T) {
	for seed := range uint64(shapes) {
		w := newWorld(seed, 2)
		if len(slices.CompactFunc(slices.Clone(w.want), slices.Equal)) == len(w.want) {
			t.Fatal("the answer has no equal rows, so dropping repeats by value would pass")
		}
		crashes := w.rounds()
		if len(crashes) < 3*2*grid.Rounds {
			t.Fatalf("only %d rounds were found", len(crashes))
		}
		for i, crash := range crashes {
			if (!testing.Short() || i%8 == 0) && w.check(t, w.options(TakeOver, crash)).Stop != nil {
				t.Fatalf("with %+v: data with two replicas was lost", crash)
			}
		}
	}
}

// misfortune picks failures from what a run does after some time. It may find none.
type misfortune func(w *world, run *Run, after float64) []Failure

func (w *world) busy(run *Run, after float64) (span Span, at float64, found bool) {
	spans := slices.DeleteFunc(slices.Clone(run.Spans), func(s Span) bool { return s.End <= after || s.Node == 0 })
	if len(spans) == 0 {
		return span, 0, false
	}
	span = spans[w.IntN(len(spans))]
	start := max(span.Start, after)
	return span, start + w.Float64()*(span.End-start), true
}

func misfortunes() []misfortune {
	ofWorker := func(pick func(w *world, worker, standby grid.Node, at float64) []Failure) misfortune {
		return func(w *world, run *Run, after float64) []Failure {
			span, at, found := w.busy(run, after)
			if standby := run.Final[span.Pipeline][span.Worker].Standby; found && standby > 0 {
				return pick(w, span.Node, standby, at)
			} else if found {
				return []Failure{{Node: span.Node, At: at}}
			}
			return nil
		}
	}
	return []misfortune{
		ofWorker(func(_ *world, worker, _ grid.Node, at float64) []Failure { return []Failure{{Node: worker, At: at}} }),
		ofWorker(func(_ *world, _, standby grid.Node, at float64) []Failure { return []Failure{{Node: standby, At: at}} }),
		ofWorker(func(w *world, worker, standby grid.Node, at float64) []Failure {
			return []Failure{{Node: worker, At: at}, {Node: standby, At: at + 0.5*w.Float64()}}
		}),
		ofWorker(func(_ *world, worker, _ grid.Node, at float64) []Failure {
			return []Failure{{Node: worker, At: at, Suspected: true}}
		}),
		duringCheckpoint,
	}
}

// duringCheckpoint crashes either end of a checkpoint that is on its way.
func duringCheckpoint(w *world, run *Run, after float64) []Failure {
	flows := slices.DeleteFunc(slices.Clone(run.Flows), func(f Flow) bool { return !f.Checkpoint || f.Start < after || f.To == 0 || f.From == 0 })
	if len(flows) == 0 {
		return nil
	}
	flow := flows[w.IntN(len(flows))]
	return []Failure{{Node: []grid.Node{flow.From, flow.To}[w.IntN(2)], At: flow.Start + w.Float64()*(flow.End-flow.Start)}}
}

func TestSeveralFailures(t *testing.T) {
	runs, kinds, seen := uint64(1000), misfortunes(), map[string]int{}
	if testing.Short() {
		runs = 100
	}
	for seed := range runs {
		w := newWorld(seed, []int{4, 3, 4, 2, 4, 3, 1}[seed%7])
		options := w.options(TakeOver)
		options.CheckpointEvery = []float64{0.2, 0.5, 1.5, 0}[w.IntN(4)]
		run, after := w.check(t, options), 0.0
		for i := 0; i < 3 && run.Stop == nil; i++ {
			if more := kinds[(int(seed)+i*(1+w.IntN(4)))%len(kinds)](w, run, after); more != nil {
				options.Failures, after = append(options.Failures, more...), more[0].At
				run = w.check(t, options)
			}
		}
		tally(seen, run)
	}
	t.Log(seen)
	for _, path := range []string{"finished", "data lost", "repeat dropped", "old epoch dropped", "resumed", "replayed", "reread", "both lost", "rewound", "new standby"} {
		if seen[path] == 0 {
			t.Errorf("no run had this: %s", path)
		}
	}
}

func tally(seen map[string]int, run *Run) {
	has := func(kind EventKind, resumed, inPlace bool) bool {
		return slices.ContainsFunc(run.Events, func(e Event) bool { return e.Kind == kind && e.Resumed == resumed && (e.Node == e.Other) == inPlace })
	}
	for path, taken := range map[string]bool{
		"finished": run.Stop == nil, "data lost": run.Stop != nil, "repeat dropped": run.Counts.Repeated > 0, "old epoch dropped": run.Counts.Stale > 0,
		"resumed": has(TookOver, true, false), "replayed": has(TookOver, false, false), "reread": has(Reread, false, false),
		"both lost": has(Recomputed, false, false), "rewound": has(Recomputed, false, true), "new standby": has(StoodBy, false, false),
	} {
		if taken {
			seen[path]++
		}
	}
}

func TestSoleReplicaIsLostUnderEveryRecovery(t *testing.T) {
	w := newWorld(0, 1)
	for _, recovery := range []Recovery{GiveUp, Restart, TakeOver} {
		if w.check(t, w.options(recovery, Failure{Node: w.job[0].Planned})).Stop == nil {
			t.Errorf("recovery %d finished without a fragment", recovery)
		}
	}
}

func TestRestartAndGivingUp(t *testing.T) {
	for seed := range uint64(30) {
		w := newWorld(seed, 3)
		faultFree := w.check(t, w.options(GiveUp))
		span, at, _ := w.busy(faultFree, 0)
		crash := Failure{Node: span.Node, At: at}
		if run, _ := Simulate(t.Context(), w.layout, w.options(GiveUp, crash)); run.Stop == nil || run.Stop.Cause != api.WorkerLost || run.Stop.Node != span.Node {
			t.Fatalf("seed %d: without recovery, %+v gave %+v", seed, crash, run.Stop)
		}
		run := w.check(t, w.options(Restart, crash, Failure{Node: w.nodes(1)[0], At: at + 3}))
		if run.Stop != nil || run.Seconds < at+faultFree.Seconds/3 {
			t.Fatalf("seed %d: a restart at %v ended at %v, for %+v", seed, at, run.Seconds, run.Stop)
		}
	}
}

func TestLateFailureChangesNothing(t *testing.T) {
	w := newWorld(1, 1)
	faultFree := w.check(t, w.options(GiveUp))
	last := map[grid.Node]float64{}
	for _, span := range faultFree.Spans {
		last[span.Node] = max(last[span.Node], span.End)
	}
	for n := range grid.Node(worldNodes) {
		if run := w.check(t, w.options(GiveUp, Failure{Node: n, At: last[n] + 1e-6})); run.Stop != nil || run.Seconds != faultFree.Seconds {
			t.Errorf("node %d had done its work, yet its crash gave %v and %+v", n, run.Seconds, run.Stop)
		}
	}
}
