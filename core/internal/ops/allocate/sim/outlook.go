package sim

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// trialLimit is the work, in fault-free runs, after which a trial is given up.
const trialLimit = 50

// exposure is the time in which a node's crash disturbs a run.
type exposure struct {
	node grid.Node
	rate float64
	// A crash before fatal loses data for good, and one after until does no harm.
	fatal, until float64
}

// risk is the chance of a crash that the query may recover from.
func (e *exposure) risk() float64 { return -math.Expm1(-e.rate * (e.until - e.fatal)) }

// EstimateReliability returns how a layout fares when nodes crash at their rates, and
// the client does not. It ignores the Failures of the options.
//
// Crashes are rare, so plain sampling would spend its trials on runs without
// any. The chances of no crash and of losing a sole replica are worked out
// exactly from a fault-free run, and the trials sample only what remains.
func EstimateReliability(ctx context.Context, layout *grid.Layout, options Options, trials int, seed uint64) (api.GridOdds, error) {
	options.Failures, options.Trace = nil, true
	faultFree, err := Simulate(ctx, layout, options)
	if err != nil {
		return api.GridOdds{}, err
	}
	exposures, dataKept, undisturbed := exposuresOf(layout, faultFree), 1.0, 1.0
	for _, e := range exposures {
		dataKept, undisturbed = dataKept*math.Exp(-e.rate*e.fatal), undisturbed*(1-e.risk())
	}
	if options.Recovery == GiveUp || undisturbed == 1 {
		return api.GridOdds{Chance: dataKept * undisturbed, ExpectedLatency: faultFree.Seconds}, nil
	}
	random, weight := rand.New(rand.NewPCG(seed, 0)), (1-undisturbed)/float64(trials)
	finished, delay := undisturbed, 0.0
	options.Trace, options.workLimit = false, trialLimit*faultFree.Work
	for trial := range trials {
		options.Failures = disturbance(exposures, weight*(float64(trial)+random.Float64()), random)
		run, err := Simulate(ctx, layout, options)
		if err != nil {
			return api.GridOdds{}, err
		}
		if run.Stop == nil {
			finished, delay = finished+weight, delay+weight*(run.Seconds-faultFree.Seconds)
		}
	}
	if finished > 0 {
		delay /= finished
	}
	return api.GridOdds{Chance: dataKept * min(finished, 1), ExpectedLatency: faultFree.Seconds + delay, Resolution: dataKept * weight}, nil
}

// exposuresOf returns those of the nodes that may crash.
func exposuresOf(layout *grid.Layout, faultFree *Run) []exposure {
	all := make([]exposure, len(layout.Sites))
	for _, span := range faultFree.Spans {
		e := &all[span.Node]
		e.until = max(e.until, span.End)
		if len(layout.Job[span.Pipeline].Replicas) == 1 {
			e.fatal = max(e.fatal, span.End)
		}
	}
	var exposures []exposure
	for n, e := range all {
		e.node, e.rate = grid.Node(n), layout.FailuresPerSecond[n]
		if e.rate > 0 && e.node != layout.Client {
			exposures = append(exposures, e)
		}
	}
	return exposures
}

// disturbance draws every node's crash, given that none is fatal and at least
// one disturbs the run. The quantile, below the chance of that, picks the first node to do so.
func disturbance(exposures []exposure, quantile float64, random *rand.Rand) []Failure {
	failures, noneYet := make([]Failure, len(exposures)), 1.0
	for i, e := range exposures {
		first := noneYet * e.risk()
		at := e.fatal + random.ExpFloat64()/e.rate
		switch {
		case quantile >= first:
			at += e.until - e.fatal
		case quantile >= 0:
			at = e.fatal - math.Log1p(-e.risk()*quantile/first)/e.rate
		}
		failures[i], quantile, noneYet = Failure{Node: e.node, At: at}, quantile-first, noneYet-first
	}
	return failures
}
