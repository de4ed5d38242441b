package search

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/evolve"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/warp"
)

const (
	// DefaultBudget is the steps of Auto and Greedy: about a second.
	DefaultBudget = 50_000_000
	// DefaultStrictBudget is the steps of Exact and Approximate, which fail when it runs out.
	DefaultStrictBudget = 2_000_000_000
	// DefaultBound is the factor of Approximate.
	DefaultBound = 1.05
	// MaxPlans is the size to which Auto and Greedy thin a front.
	MaxPlans = 100

	// earlySteps is the work after which a search counts as long, and reports fronts as it finds them.
	earlySteps = 1_000_000
	// roughTables is the size from which a block may take that long to enumerate.
	roughTables = 12
	// resultBytes is what one operator of one plan takes once it is written out,
	// as a tree, as SQL and as JSON. It keeps a front that is never thinned within the memory limit.
	resultBytes = 2000
	// prunerPlans caps the known plans that each partial plan is compared with.
	prunerPlans = 32
)

// Options say what to search for, and how hard.
type Options struct {
	Objectives []api.Objective
	// Max leaves out the plans that cost more.
	Max    api.Max
	Method api.Method
	// Reducers adds semijoins and the problem's alternatives to what Method searches.
	Reducers bool
	// LeftDeep keeps to the orders in which each join adds one table.
	LeftDeep bool
	// Bound is the factor of Approximate.
	Bound    float64
	Budget   int64
	MaxBytes int64
	// Evolution holds the parameters of NSGA2.
	Evolution evolve.Settings
	// Baselines asks, for each of these sites, for the quickest plan that runs all but its scans there.
	Baselines []catalog.SiteID
	// Progress, if set, hears of the work every few milliseconds, and of early fronts.
	Progress func(report api.Progress, early *Result)
	// Store, if set, keeps work for later searches and supplies that of earlier ones. NSGA2 does not use it.
	Store *warp.Store
}

// Strict reports whether the method fails rather than settle for less than it promises.
func Strict(method api.Method) bool { return method == api.Exact || method == api.Approximate }

// Result is a front of plans.
type Result struct {
	// Plans are sorted by the objectives in turn. There are none when every plan breaks a restriction or Max.
	Plans []*Path
	// Baselines has nil for one that breaks a restriction.
	Baselines []*Path
	// Least is the least cost found on each objective, Max apart. It is infinite when there is no plan at all.
	Least cost.Vector
	// Exhaustive is set when no join order or site was left out, so that a lack of plans is proven.
	Exhaustive bool
	// SitesLeftOut counts the sites at which the search could afford to try nothing but scans.
	SitesLeftOut int
	Report       api.SearchReport
}

type searcher struct {
	Options
	problem   *Problem
	operators []operator
	shared    bool
	// fetching is set while reducers are searched.
	fetching bool
	meter    meter
	spares   *spares
	// recall is nil without a store.
	recall *recall
	// order also has the objectives that only Max names, and wanted does not.
	order, wanted pareto.Order
	// orderings has an entry for each operator that is a block, once it is needed.
	orderings []*ordering
	// spreading is set while a front is followed into the orders near it.
	spreading bool
	// earlier is the front that was known before this search.
	earlier pareto.Front[*Path]
	// leads are plans of Root from an earlier search, whose orders linearize starts from.
	leads pareto.Front[*Path]
	// effort is the steps that linearize may spend on each objective.
	effort int64

	// known is the front of all plans found so far, and bound what is proven of it, or zero.
	known pareto.Front[*Path]
	bound float64
	// running is the method under way, and unproven the one to report while there is no bound.
	running, unproven api.Method
	// hosts counts the sites that could run operators in the widest pass so far.
	hosts int
	// unreported is set while Progress has not seen known, which it may from nextEarly steps on.
	unreported bool
	nextEarly  int64
}

func newSearcher(ctx context.Context, problem *Problem, options Options) *searcher {
	if !Strict(options.Method) {
		// Memory steers these methods. Taking a byte per step, not all that the
		// host allows, gives the same plans on every host that allows that much.
		options.MaxBytes = min(options.MaxBytes, max(options.Budget, DefaultBudget))
	}
	s := &searcher{Options: options, problem: problem, spares: &spares{}, operators: flatten(problem.Root), wanted: cost.Order(options.Objectives...)}
	for _, objective := range api.Objectives() {
		if s.Max.Of(objective) != nil && !slices.Contains(s.Objectives, objective) {
			s.Objectives = append(slices.Clip(s.Objectives), objective)
		}
	}
	s.order = cost.Order(s.Objectives...)
	s.meter = meter{ctx: ctx, tick: s.tick, limit: options.Budget, maxBytes: options.MaxBytes}
	s.orderings, s.effort = make([]*ordering, len(s.operators)), effortOf(options)
	s.unproven, s.nextEarly = api.Greedy, earlySteps
	s.shared = slices.ContainsFunc(s.operators, func(op operator) bool { return op.Shared })
	return s
}

// Run searches a problem. It fails with the context's error or, if the method is
// Strict, with ErrBudget or ErrMemory.
func Run(ctx context.Context, problem *Problem, options Options) (*Result, error) {
	switch {
	case options.Method == api.NSGA2:
		return runNSGA2(ctx, problem, options)
	case options.Store != nil:
		return runWarm(ctx, problem, options)
	}
	return run(ctx, problem, options, nil)
}

func run(ctx context.Context, problem *Problem, options Options, r *recall) (*Result, error) {
	s := newSearcher(ctx, withoutTwins(problem), options)
	s.recall = r
	rough, err := s.roughSpace()
	if err != nil {
		return nil, err
	}
	space, err := s.widen(rough)
	if err != nil {
		return nil, err
	}
	baselines, err := s.baselines(space)
	if err != nil {
		return nil, err
	}
	if err := s.explore(space); err != nil {
		return nil, err
	}
	if err := s.rescue(); err != nil {
		return nil, err
	}
	if s.Reducers {
		if err := s.tryReducers(); err != nil {
			return nil, err
		}
	}
	if Strict(s.Method) && int64(len(s.known))*int64(len(s.operators))*resultBytes > s.MaxBytes {
		return nil, ErrMemory
	}
	result := s.result()
	result.SitesLeftOut = len(s.problem.Sites) - s.hosts
	if result.Baselines = baselines; len(problem.Sites) == 1 {
		result.Baselines = slices.Repeat([]*Path{quickest(s.known)}, len(baselines))
	}
	return result, nil
}

// roughSpace returns the greedy space after finding the ends of its front: to
// show early, to prune against, and to fall back on. It is nil where that is of no use.
func (s *searcher) roughSpace() (*space, error) {
	large := slices.ContainsFunc(s.operators, func(op operator) bool { return op.Block != nil && len(op.inputs) >= roughTables })
	// Greedy orders may be bushier than the least that LeftDeep allows.
	useless := !large && len(s.Objectives) == 1 || s.LeftDeep || s.Method == api.Linearized
	if s.running = api.Greedy; useless && s.Method != api.Greedy {
		return nil, nil
	}
	space, err := s.greedySpace()
	if err != nil {
		return nil, err
	}
	return space, s.extremes(space, s.effort/fewestRounds)
}

// widen returns the space that the method searches.
func (s *searcher) widen(rough *space) (*space, error) {
	switch {
	case s.Method == api.Greedy:
		return rough, nil
	case s.Method == api.Linearized:
		return s.linearize()
	case Strict(s.Method):
		s.running = s.Method
		return s.completeSpace()
	}
	s.running = api.Exact
	whole, err := s.affordableSpace()
	if err != nil {
		return nil, err
	} else if whole != nil {
		return whole, s.scout(whole)
	}
	s.nextEarly = s.meter.steps
	s.tick()
	return s.linearize()
}

// scout finds a good front before the passes over a large space: to prune them, and to stand if they do not finish.
func (s *searcher) scout(whole *space) error {
	const share, leastEffort = 32, 2000
	effort, running, full := s.effort, s.running, s.effort
	if s.safe(whole) {
		if effort = min(effort, int64(len(whole.steps)*len(s.problem.Sites)/share)); effort < leastEffort || len(s.Objectives) == 1 {
			return nil
		}
	}
	s.effort = effort
	linear, err := s.linearize()
	if err == nil && !linear.complete {
		err = s.explore(linear)
	}
	s.effort, s.running = full, running
	return err
}

// safe reports whether a first pass over a space will finish, at all sites.
func (s *searcher) safe(space *space) bool {
	// A first pass with its bounds takes up to this much per step and host.
	const passSteps = 8
	hosts := s.refiningHosts(space)
	return len(hosts) == len(s.problem.Sites) && (len(s.Objectives) == 1 || passSteps*int64(len(space.steps)*len(hosts)) < s.meter.left())
}

// explore refines a space as far as the method's limits allow.
func (s *searcher) explore(space *space) (err error) {
	if space.complete || s.Method == api.Greedy {
		err = s.refine(space)
	} else {
		err = s.spread(space)
	}
	if Strict(s.Method) || !exhausted(err) {
		return err
	}
	return nil
}

// extremes finds the best plan of a space on each objective alone, in about so many steps.
func (s *searcher) extremes(space *space, steps int64) error {
	_, err := s.solve(space, s.affordableHosts(space, steps), s.Objectives...)
	return err
}

// solve returns the best plans of a space on each of some objectives alone, whatever the limits. They also become known.
func (s *searcher) solve(space *space, hosts []catalog.SiteID, objectives ...api.Objective) ([]pareto.Front[*Path], error) {
	defer s.meter.unlimited()()
	pass, err := newPass(s.place(space, hosts), &s.meter, s.spares)
	if err != nil {
		return nil, err
	}
	s.hosts = max(s.hosts, len(hosts))
	best := make([]pareto.Front[*Path], len(objectives))
	for i, objective := range objectives {
		order := cost.Order(objective)
		points, err := pass.solve(order, nil)
		if err != nil {
			return nil, err
		}
		s.realize(pass, points, func(root *Path, c *cost.Vector) {
			best[i].Keep(&order, c, root)
			s.known.Keep(&s.order, c, root)
		})
		s.unreported = true
	}
	return best, nil
}

func (s *searcher) place(space *space, hosts []catalog.SiteID) placement {
	return placement{space: space, model: s.problem.Model, hosts: hosts, coordinated: s.problem.Coordinated, recall: s.recall}
}

// baselines returns the plans that Options.Baselines asks for. With a single site
// there is nothing to compare, and they are left nil.
func (s *searcher) baselines(space *space) ([]*Path, error) {
	plans := make([]*Path, len(s.Baselines))
	if len(s.problem.Sites) == 1 {
		return plans, nil
	}
	for i, site := range s.Baselines {
		if earlier := slices.Index(s.Baselines, site); earlier < i {
			plans[i] = plans[earlier]
			continue
		}
		found, err := s.solve(space, []catalog.SiteID{site}, api.Latency)
		if err != nil {
			return nil, err
		}
		plans[i] = quickest(found[0])
	}
	return plans, nil
}

func quickest(plans pareto.Front[*Path]) *Path {
	if len(plans) == 0 {
		return nil
	}
	order := cost.Order(api.Latency)
	return slices.MinFunc(plans, func(a, b pareto.Point[*Path]) int { return order.Compare(&a.Cost, &b.Cost) }).Value
}

// realize yields the plans of a pass's points, with their true costs.
func (s *searcher) realize(pass *pass, points front, yield func(*Path, *cost.Vector)) {
	x := extractor{pass: pass, built: map[choice]*Path{}}
	for i := range points {
		root := x.plan(points[i].Value)
		if !s.shared {
			yield(root, &points[i].Cost)
			continue
		}
		for _, single := range withSingleStages(root) {
			c := single.Cost(s.problem.Model)
			yield(single, &c)
		}
	}
}

// learn runs a pass and adds its plans to the known ones.
func (s *searcher) learn(pass *pass, order pareto.Order, pruner *pruner) (front, error) {
	points, err := pass.solve(order, pruner)
	if err != nil {
		return nil, err
	}
	s.realize(pass, points, func(root *Path, c *cost.Vector) { s.known.Keep(&s.order, c, root) })
	s.unreported = true
	return points, s.meter.spend(int64(len(points) * len(s.operators)))
}
