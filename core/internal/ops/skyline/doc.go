// Package skyline finds the probable skyline of a table whose rows are uncertain
// and spread over sites.
//
// Less is better in every coordinate, and s << t says that s dominates t. With q the threshold:
//
//	none(X) = product over X of (1 - p)
//	F(t)    = none({s: s << t})      F_k(t) is the same over the rows of site k
//	G(t)    = p(t) * F(t)            t is an answer if G(t) >= q
//
// A contender is a row whose F is not known to be below q, and a candidate one
// whose G is not. Every method rests on one fact: if s << t then F(t) <= F(s).
// So all dominators of an answer are contenders, and a row with a dominator that
// is no contender is ruled out by the contenders alone. A product may therefore
// leave out any row that is no contender: the result is exact, or else below q.
//
// An MPBR is a group of rows with none < q. Its upper corner rules out all that
// it dominates, and the space that such corners dominate is the MPCS.
//
//	session (a site)  ◀── network ──▶  dsud, adsud, oneRound, auto (the coordinator)
//
// The coordinator reaches sites only through network.round, which counts all traffic.
package skyline
