package exec

import (
	"context"
	"slices"
	"sync"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
)

// scheduler starts each stage and transfer of a run as soon as what it reads is there.
type scheduler struct {
	*run
	execution Execution
	out       Sink
	// ready is closed when a stage's rows can be read at a site.
	ready map[location]chan struct{}
}

type location struct {
	stage, site string
}

// schedule returns the first failure, once that has stopped all other work.
func (r *run) schedule(ctx context.Context, execution Execution, out Sink) error {
	s := &scheduler{run: r, execution: execution, out: out, ready: map[location]chan struct{}{}}
	work := map[location]func(context.Context) error{}
	for i, stage := range r.Stages {
		work[location{stage.Name, stage.Site}] = func(ctx context.Context) error { return s.stage(ctx, i) }
	}
	for _, t := range r.Transfers {
		work[location{t.Stage, t.To}] = func(ctx context.Context) error { return s.transfer(ctx, t) }
	}
	for target := range work {
		s.ready[target] = make(chan struct{})
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var group sync.WaitGroup
	for target, perform := range work {
		group.Go(func() {
			// A site that is lost fails the run at once, even if its work is still waiting.
			alive := r.At[target.site].Alive()
			defer context.AfterFunc(alive, func() { fail(context.Cause(alive)) })()
			if err := perform(ctx); err != nil {
				fail(stageError(target.stage, err))
				return
			}
			close(s.ready[target])
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// await returns a stage's rows as the input of the site to, once they are ready at the site at.
func (s *scheduler) await(ctx context.Context, stage, at, to string) (*Input, error) {
	select {
	case <-s.ready[location{stage, at}]:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	i := slices.IndexFunc(s.Stages, func(other api.Stage) bool { return other.Name == stage })
	return &Input{Transfer: layout.Transfer{Stage: stage, From: s.Stages[i].Site, To: to}, Rows: s.report.Stages[i].Rows}, nil
}

func (s *scheduler) transfer(ctx context.Context, t layout.Transfer) error {
	input, err := s.await(ctx, t.Stage, t.From, t.To)
	if err != nil {
		return err
	}
	return s.execution.Transfer(ctx, input)
}

func (s *scheduler) stage(ctx context.Context, index int) error {
	stage := s.Stages[index]
	task := Task{Stage: stage, Index: index, Settings: s.settingsOf(stage)}
	for _, name := range stage.Inputs {
		input, err := s.await(ctx, name, stage.Site, stage.Site)
		if err != nil {
			return err
		}
		task.Reads = append(task.Reads, input)
	}
	if !s.analyze {
		task.Counts = nil
	}
	if index == len(s.Stages)-1 {
		task.Out = checkedSink{s.out, task.Reads}
	}
	s.tell(StageStarted{stage})
	measured, err := s.execution.Stage(ctx, task)
	if err == nil && measured.Rows != Uncounted {
		err = allChecked(task.Reads)
	}
	if err != nil {
		return err
	}
	s.report.Stages[index] = measured
	s.tell(StageDone{stage, measured})
	return nil
}
