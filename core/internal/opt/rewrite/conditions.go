package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// conditionSet holds conditions, among which "a = b" is also "b = a".
type conditionSet struct {
	list  []*algebra.Expr
	index algebra.Index
}

func setOf(conditions []*algebra.Expr) *conditionSet {
	s := &conditionSet{}
	for _, e := range conditions {
		s.add(e)
	}
	return s
}

func (s *conditionSet) has(e *algebra.Expr) bool {
	return s.index.Find(conditionHash(e), func(i int) bool { return sameCondition(s.list[i], e) }) >= 0
}

func (s *conditionSet) add(e *algebra.Expr) {
	if !s.has(e) {
		s.index.Add(conditionHash(e), len(s.list))
		s.list = append(s.list, e)
	}
}

func conditionHash(e *algebra.Expr) algebra.Hash {
	if !isEquality(e) {
		return e.Hash()
	}
	a, b := e.Args[0].Hash(), e.Args[1].Hash()
	return min(a, b).With(uint64(max(a, b)))
}

func sameCondition(a, b *algebra.Expr) bool {
	return algebra.Equal(a, b) || isEquality(a) && isEquality(b) && algebra.Equal(a.Args[0], b.Args[1]) && algebra.Equal(a.Args[1], b.Args[0])
}
