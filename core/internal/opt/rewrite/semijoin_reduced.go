package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// semijoinReduced returns those rows of part that its join with the other inputs keeps, each once, or nil.
// It takes a semijoin with a second read of the others, except where a foreign key shows that none is lost.
func (r *rewriter) semijoinReduced(part *algebra.Node, others []*algebra.Node, conditions []*algebra.Expr) *algebra.Node {
	for len(others) > 0 {
		var linked []*algebra.Node
		linked, others = connected(others, movables(conditions))
		partner, rest := joinAll(linked, conditions)
		var on []*algebra.Expr
		on, conditions = partition(rest, reading(partner.Output()))
		if r.followsForeignKey(part, partner, on) {
			continue
		}
		if !Repeatable(partner) {
			return nil
		}
		again, renamed := r.secondRead(partner)
		twins := map[algebra.ColumnID]*algebra.Expr{}
		for id, twin := range renamed {
			twins[id] = r.q.Read(twin)
		}
		part = join(algebra.Semi, part, again, substituteAll(on, twins)...)
	}
	return algebra.Where(part, conditions...)
}

// connected splits off the first input, with all those that a chain of conditions ties to it.
func connected(inputs []*algebra.Node, conditions []movable) (linked, rest []*algebra.Node) {
	linked, rest = inputs[:1:1], inputs[1:]
	for i := 0; i < len(linked); i++ {
		_, touching := partition(conditions, avoiding(linked[i].Output()))
		var next []*algebra.Node
		next, rest = partition(rest, func(input *algebra.Node) bool { return !all(touching, avoiding(input.Output())) })
		linked = slices.Concat(linked, next)
	}
	return linked, rest
}
