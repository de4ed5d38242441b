package skyline

import (
	"cmp"
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// session is a site whose rows are in this process. Every method uses the same one.
type session struct {
	*lusq
	// label returns the ID of the row with a tag.
	label func(tag int) string
	notes []string
	// ready holds rows that the walk has yielded and that are not sent yet, in the order of sending.
	ready []contender
	// ranked takes the place of the walk once candidates are asked for.
	ranked *ranking
}

func (s *session) Rows() int { return s.tree.len() }

func (s *session) Close() {}

func (s *session) Exchange(ctx context.Context, message api.SkylineMessage) (reply api.SkylineReply, err error) {
	for _, probe := range message.Probes {
		reply.None = append(reply.None, s.tree.none(probe.Point, 1, s.floor, s.work))
		s.prune(probe.Point, probe.Probability)
		if err := s.work.check(ctx); err != nil {
			return reply, err
		}
	}
	for _, corner := range message.Corners {
		s.prune(corner, 1)
	}
	if message.Weights != nil {
		s.reorder(message.Weights)
		slices.SortStableFunc(s.ready, func(a, b contender) int { return s.order.compare(s.tree.point(a.row), s.tree.point(b.row)) })
	}
	if message.Count {
		if reply.Contenders, reply.Candidates, err = s.count(ctx); err != nil {
			return reply, err
		}
	}
	if message.Low && s.Rows() > 0 {
		reply.Low = s.tree.low(0)
	}
	if message.Candidates > 0 && s.ranked == nil {
		if err := s.rankCandidates(ctx); err != nil {
			return reply, err
		}
	}
	if reply.Tuples, err = s.take(ctx, message.Contenders+message.Candidates); err != nil {
		return reply, err
	}
	return reply, s.work.flush(ctx)
}

// prune takes in a row of another site. A corner is a row that surely exists.
func (s *session) prune(point []float64, p float64) {
	if s.ranked != nil {
		s.ranked.prune(point, p, s.work)
	} else {
		s.feedback.add(point, p, 0)
	}
}

// finishWalk makes all remaining rows ready.
func (s *session) finishWalk(ctx context.Context) error {
	for {
		c, ok, err := s.next(ctx)
		if !ok {
			return err
		}
		s.ready = append(s.ready, c)
	}
}

func (s *session) count(ctx context.Context) (contenders, candidates int, err error) {
	err = s.finishWalk(ctx)
	for _, c := range s.ready {
		bound := s.feedback.none(s.tree.point(c.row), c.none, s.floor, s.work)
		if bound >= s.floor {
			contenders++
		}
		if s.tree.p[c.row]*bound >= s.floor {
			candidates++
		}
	}
	return contenders, candidates, err
}

func (s *session) rankCandidates(ctx context.Context) error {
	s.candidatesOnly = true
	if err := s.finishWalk(ctx); err != nil {
		return err
	}
	slices.SortStableFunc(s.ready, func(a, b contender) int { return cmp.Compare(s.tree.p[b.row]*b.none, s.tree.p[a.row]*a.none) })
	s.ranked = &ranking{}
	var points [][]float64
	for _, c := range s.ready {
		point := s.tree.point(c.row)
		if bound := s.feedback.none(point, s.tree.p[c.row]*c.none, s.floor, s.work); bound >= s.floor {
			s.ranked.candidates, s.ranked.bounds, points = append(s.ranked.candidates, c), append(s.ranked.bounds, bound), append(points, point)
		}
	}
	s.ranked.index, s.ready = newReverseIndex(points, s.tree.dims), nil
	return nil
}

func (s *session) take(ctx context.Context, wanted int) ([]api.SkylineTuple, error) {
	var tuples []api.SkylineTuple
	for len(tuples) < wanted {
		c, ok, err := s.nextToSend(ctx)
		if !ok {
			return tuples, err
		}
		tuples = append(tuples, api.SkylineTuple{
			ID: s.label(int(s.tree.tags[c.row])), Point: s.tree.point(c.row), Probability: s.tree.p[c.row], None: c.none,
		})
	}
	return tuples, nil
}

// nextToSend prunes a ready row only when its turn comes, with all the feedback received by then.
func (s *session) nextToSend(ctx context.Context) (contender, bool, error) {
	if s.ranked != nil {
		c, ok := s.ranked.next(s.floor)
		return c, ok, nil
	}
	for len(s.ready) > 0 {
		c := s.ready[0]
		s.ready = s.ready[1:]
		if s.feedback.none(s.tree.point(c.row), c.none, s.floor, s.work) >= s.floor {
			return c, true, nil
		}
		if err := s.work.check(ctx); err != nil {
			return contender{}, false, err
		}
	}
	return s.next(ctx)
}

// ranking is a site's candidates by falling L, each with a bound on its G.
type ranking struct {
	candidates []contender
	bounds     []float64
	index      *reverseIndex
	// passed counts the candidates that were sent or dropped.
	passed  int
	scratch []int32
}

func (r *ranking) prune(point []float64, p float64, work *worker) {
	if r.passed == len(r.candidates) {
		return
	}
	r.scratch = r.index.dominated(r.scratch[:0], point, work)
	for _, i := range r.scratch {
		r.bounds[i] *= 1 - p
	}
}

func (r *ranking) next(floor float64) (contender, bool) {
	for r.passed < len(r.candidates) {
		r.passed++
		if r.bounds[r.passed-1] >= floor {
			return r.candidates[r.passed-1], true
		}
	}
	return contender{}, false
}
