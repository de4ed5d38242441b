package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// maxStageChoices caps the plans that are tried in place of one whose readers disagree.
const maxStageChoices = 4

// pin leaves a stage only one of its plans, so that its readers must agree.
type pin struct {
	group int32
	// chosen is that plan's number, among the count that the last pass made.
	chosen, count int
}

// pinStages closes the gap that disagreeing readers left between the bound and
// the order's factor. It repeats the pass for each combination of the stages' plans.
func (s *searcher) pinStages(pass *pass, order pareto.Order, pruner *pruner) error {
	if !pareto.Less(order.Allowed(), s.bound) {
		return nil
	}
	for id := int32(nothing + 1); id <= pass.root(); id++ {
		if pass.groups[id].node.Shared {
			pass.pins = append(pass.pins, pin{group: id})
		}
	}
	for first, more := true, true; more; first, more = false, advance(pass.pins) {
		before := s.meter.steps
		if _, err := s.learn(pass, order, pruner); err != nil {
			return err
		}
		if first && combinations(pass.pins)*float64(s.meter.steps-before) > float64(s.meter.left()) {
			return ErrBudget
		}
	}
	s.bound = order.Allowed()
	return nil
}

// combinations estimates the passes to come from the counts of one.
func combinations(pins []pin) float64 {
	product := 1.0
	for _, pin := range pins {
		product *= float64(max(1, pin.count))
	}
	return product
}

// advance moves to the next combination, if there is one. A stage's plans depend
// on the pins of earlier stages, so the last pin turns fastest.
func advance(pins []pin) bool {
	for i := range slices.Backward(pins) {
		if pins[i].chosen++; pins[i].chosen < pins[i].count {
			return true
		}
		pins[i].chosen = 0
	}
	return false
}

// applyPin drops all but the chosen one of the plans just made for a stage.
func (p *pass) applyPin(id int32) {
	i := slices.IndexFunc(p.pins, func(pin pin) bool { return pin.group == id })
	if i < 0 {
		return
	}
	pin := &p.pins[i]
	pin.count = 0
	for _, site := range p.hosts {
		made, at := p.made[site], pin.chosen-pin.count
		pin.count, p.made[site] = pin.count+len(made), made[:0]
		if 0 <= at && at < len(made) {
			p.made[site] = append(made[:0], made[at])
		}
	}
}

// withSingleStages returns real plans for the outcome of a pass.
//
// A pass lets each reader of a stage choose its own plan for it and pay a share,
// which is the true cost when they agree. When they do not, each reader's choice
// is tried for all of them.
func withSingleStages(root *Path) []*Path {
	choices := stageChoices(root)
	most := 1
	for _, plans := range choices {
		most = max(most, len(plans))
	}
	if most == 1 {
		return []*Path{root}
	}
	roots := make([]*Path, min(most, maxStageChoices))
	for turn := range roots {
		u := unifier{choices: choices, turn: turn, stages: map[int]*Path{}}
		roots[turn] = u.rebuild(root)
	}
	return roots
}

// stageChoices returns the different plans of each stage, by operator.
func stageChoices(root *Path) map[int][]*Path {
	choices := map[int][]*Path{}
	var visit func(*Path)
	visit = func(n *Path) {
		if n.Shared {
			if slices.Contains(choices[n.Operator], n) {
				return
			}
			choices[n.Operator] = append(choices[n.Operator], n)
		}
		for _, input := range n.Inputs {
			visit(input)
		}
	}
	visit(root)
	return choices
}

type unifier struct {
	choices map[int][]*Path
	turn    int
	stages  map[int]*Path
}

func (u *unifier) rebuild(n *Path) *Path {
	rebuilt := *n
	rebuilt.Inputs = slices.Clone(n.Inputs)
	for i, input := range n.Inputs {
		if !input.Shared {
			rebuilt.Inputs[i] = u.rebuild(input)
			continue
		}
		if choices := u.choices[input.Operator]; u.stages[input.Operator] == nil {
			u.stages[input.Operator] = u.rebuild(choices[u.turn%len(choices)])
		}
		rebuilt.Inputs[i] = u.stages[input.Operator]
		rebuilt.Site = rebuilt.Inputs[i].Site
	}
	return &rebuilt
}
