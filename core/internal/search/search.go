package search

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/cost"
	"github.com/planfront/planfront/core/internal/pareto"
	"github.com/planfront/planfront/core/internal/plan"
	"github.com/planfront/planfront/core/internal/search/joins"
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
	earlySteps = 2_000_000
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
	// Bound is the factor of Approximate.
	Bound    float64
	Budget   int64
	MaxBytes int64
	// Baselines asks, for each of these sites, for the quickest plan that runs all but its scans there.
	Baselines []catalog.SiteID
	// Progress, if set, hears of the work every few milliseconds, and of early fronts.
	Progress func(report api.Progress, early *Result)
}

// Strict reports whether the method fails rather than settle for less than it promises.
func Strict(method api.Method) bool { return method == api.Exact || method == api.Approximate }

// Result is a front of plans.
type Result struct {
	// Plans are sorted by the objectives in turn. There are none when every plan breaks a restriction or Max.
	Plans []*plan.Node
	// Baselines has nil for one that breaks a restriction.
	Baselines []*plan.Node
	// Least is the least cost found on each objective, Max apart. It is infinite when there is no plan at all.
	Least  cost.Vector
	Report api.SearchReport
}

type searcher struct {
	Options
	problem   *Problem
	operators []operator
	shared    bool
	// fetching is set while reducers are searched.
	fetching bool
	meter    meter
	// order also has the objectives that only Max names, and wanted does not.
	order, wanted pareto.Order
	// greedy holds the greedy orders of each operator that is a block, once they are needed.
	greedy [][]joins.Order

	// known is the front of all plans found so far, and bound what is proven of it, or zero.
	known pareto.Front[*plan.Node]
	bound float64
	// running is the method under way. Unreported is set while Progress has not seen known.
	running    api.Method
	unreported bool
}

func newSearcher(ctx context.Context, problem *Problem, options Options) *searcher {
	s := &searcher{Options: options, problem: problem, operators: flatten(problem.Root), wanted: cost.Order(options.Objectives...)}
	for _, objective := range api.Objectives() {
		if s.Max.Of(objective) != nil && !slices.Contains(s.Objectives, objective) {
			s.Objectives = append(slices.Clip(s.Objectives), objective)
		}
	}
	s.order = cost.Order(s.Objectives...)
	if !Strict(options.Method) {
		// Memory steers these methods. Taking a byte per step, not all that the
		// host allows, gives the same plans on every host that allows that much.
		options.MaxBytes = min(options.MaxBytes, max(options.Budget, DefaultBudget))
	}
	s.meter = meter{ctx: ctx, tick: s.tick, limit: options.Budget, maxBytes: options.MaxBytes}
	s.greedy = make([][]joins.Order, len(s.operators))
	s.shared = slices.ContainsFunc(s.operators, func(op operator) bool { return op.Shared })
	return s
}

// Run searches a problem. It fails with the context's error or, if the method is
// Strict, with ErrBudget or ErrMemory.
func Run(ctx context.Context, problem *Problem, options Options) (*Result, error) {
	s := newSearcher(ctx, problem, options)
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
	if err := s.insure(rough, space); err != nil {
		return nil, err
	}
	if err := s.refine(space); err != nil && (Strict(s.Method) || !exhausted(err)) {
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
	if result.Baselines = baselines; len(problem.Sites) == 1 {
		result.Baselines = slices.Repeat([]*plan.Node{quickest(s.known)}, len(baselines))
	}
	return result, nil
}

// roughSpace returns the greedy space after finding the ends of its front: to
// show early, to prune against, and to fall back on. It is nil where that is of no use.
func (s *searcher) roughSpace() (*space, error) {
	large := slices.ContainsFunc(s.operators, func(op operator) bool { return op.Block != nil && len(op.inputs) >= roughTables })
	if s.running = api.Greedy; !large && len(s.Objectives) == 1 && s.Method != api.Greedy {
		return nil, nil
	}
	space, err := s.greedySpace()
	if err != nil {
		return nil, err
	}
	return space, s.extremes(space, 8)
}

// widen returns the space that the method searches.
func (s *searcher) widen(rough *space) (*space, error) {
	switch {
	case s.Method == api.Greedy:
		return rough, nil
	case Strict(s.Method):
		s.running = s.Method
		return s.completeSpace()
	}
	s.running = api.Exact
	return s.affordableSpace()
}

// insure finds a good front cheaply when the passes over a wide space may not
// finish: the rough space's whole front, and the ends of the wide one's.
func (s *searcher) insure(rough, wide *space) error {
	// A first pass with its bounds takes up to this much per step and host.
	const passSteps = 16
	safe := wide.complete && passSteps*int64(len(wide.steps))*int64(len(s.problem.Sites)) < s.meter.left()
	if safe || s.Method != api.Auto || len(s.Objectives) == 1 {
		return nil
	}
	if err := s.extremes(wide, 2); err != nil {
		return err
	}
	limit, running := s.meter.limit, s.running
	s.meter.limit = s.meter.steps + s.meter.left()/4
	err := s.refine(rough)
	if s.meter.limit, s.running = limit, running; exhausted(err) {
		return nil
	}
	return err
}

// extremes finds the best plan of a space on each objective alone, with one of
// a number of shares of the remaining steps.
func (s *searcher) extremes(space *space, shares int) error {
	p := s.place(space, s.affordableHosts(space, len(s.Objectives)*shares))
	defer s.meter.unlimited()()
	pass, err := newPass(p, &s.meter)
	for _, objective := range s.Objectives {
		if err == nil {
			_, err = s.learn(pass, cost.Order(objective), nil)
		}
	}
	return err
}

func (s *searcher) place(space *space, hosts []catalog.SiteID) placement {
	return placement{space: space, model: s.problem.Model, hosts: hosts, coordinated: s.problem.Coordinated}
}

// affordableHosts returns the sites that leave steps for the given number of
// simple passes, and memory for one with bounds. There is always at least one.
func (s *searcher) affordableHosts(space *space, passes int) []catalog.SiteID {
	groups, steps := int64(len(space.groups)), int64(len(space.steps))
	hosts := int64(len(s.problem.Sites))
	for hosts > 1 && (int64(passes)*hosts*(steps+groups*hosts) > s.meter.left() || space.bytes()+groups*hosts*slotBytes > s.meter.maxBytes) {
		hosts--
	}
	return s.problem.Sites[:hosts]
}

// baselines returns the plans that Options.Baselines asks for. With a single site
// there is nothing to compare, and they are left nil.
func (s *searcher) baselines(space *space) ([]*plan.Node, error) {
	plans := make([]*plan.Node, len(s.Baselines))
	if len(s.problem.Sites) == 1 {
		return plans, nil
	}
	defer s.meter.unlimited()()
	for i, site := range s.Baselines {
		if earlier := slices.Index(s.Baselines, site); earlier < i {
			plans[i] = plans[earlier]
			continue
		}
		pass, err := newPass(s.place(space, []catalog.SiteID{site}), &s.meter)
		if err != nil {
			return nil, err
		}
		order := cost.Order(api.Latency)
		points, err := pass.solve(order, nil)
		if err != nil {
			return nil, err
		}
		var found pareto.Front[*plan.Node]
		s.realize(pass, points, func(root *plan.Node, c *cost.Vector) {
			found.Keep(&order, c, root)
			s.known.Keep(&s.order, c, root)
		})
		plans[i] = quickest(found)
	}
	return plans, nil
}

func quickest(plans pareto.Front[*plan.Node]) *plan.Node {
	if len(plans) == 0 {
		return nil
	}
	order := cost.Order(api.Latency)
	return slices.MinFunc(plans, func(a, b pareto.Point[*plan.Node]) int { return order.Compare(&a.Cost, &b.Cost) }).Value
}

// realize yields the plans of a pass's points, with their true costs.
func (s *searcher) realize(pass *pass, points front, yield func(*plan.Node, *cost.Vector)) {
	x := extractor{pass: pass, built: map[choice]*plan.Node{}}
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
	s.realize(pass, points, func(root *plan.Node, c *cost.Vector) { s.known.Keep(&s.order, c, root) })
	s.unreported = true
	return points, s.meter.spend(int64(len(points) * len(s.operators)))
}
