package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/plan"
)

// maxStageChoices caps the plans that are tried in place of one whose readers disagree.
const maxStageChoices = 4

// withSingleStages returns real plans for the outcome of a pass.
//
// A pass lets each reader of a stage choose its own plan for it and pay a share,
// which is the true cost when they agree. When they do not, each reader's choice
// is tried for all of them.
func withSingleStages(root *plan.Node) []*plan.Node {
	choices := stageChoices(root)
	most := 1
	for _, plans := range choices {
		most = max(most, len(plans))
	}
	if most == 1 {
		return []*plan.Node{root}
	}
	roots := make([]*plan.Node, min(most, maxStageChoices))
	for turn := range roots {
		u := unifier{choices: choices, turn: turn, stages: map[int]*plan.Node{}}
		roots[turn] = u.rebuild(root)
	}
	return roots
}

// stageChoices returns the different plans of each stage, by operator.
func stageChoices(root *plan.Node) map[int][]*plan.Node {
	choices := map[int][]*plan.Node{}
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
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
	choices map[int][]*plan.Node
	turn    int
	stages  map[int]*plan.Node
}

func (u *unifier) rebuild(n *plan.Node) *plan.Node {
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
