package rewrite

import "github.com/planfront/planfront/core/internal/opt/algebra"

// unnestLateral makes an ordinary join of a LATERAL one.
//
// Identity: A join lateral filter(p, B) = A join B on p.
// Precondition: flatten can lift every use of A's columns into p.
//
//	a, lateral (select * from b where b.k = a.k order by x limit 3) s   -- numbers b's rows within each k
//	a, lateral unnest(a.list)                                           -- stays
var unnestLateral = unnesting{"unnest-lateral", func(r *rewriter, n *algebra.Node) *algebra.Node {
	if !n.Lateral() {
		return n
	}
	rows := reachOf(n.Inputs[1])
	if rows != allRows && r.risky.Intersects(n.Inputs[1].Output()) {
		return n
	}
	joined, items := r.flatten(n.Inputs[0], *n.Op.(*algebra.Join), n.Inputs[1], rows)
	if joined == nil {
		return n
	}
	r.because("The lateral input reads %s, which a join can match for all rows at once.", r.q.Read(n.Inputs[1].Free().FirstShared(n.Inputs[0].Output())))
	return algebra.Compute(joined, items...)
}}
