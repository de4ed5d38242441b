package postgres

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/layout"
	"github.com/planfront/planfront/core/sitesql"
)

// execution is the stages and transfers of a run, each starting as soon as what it reads is there.
type execution struct {
	*run
	ctx context.Context
	out Output
	// present is closed when a stage's table is at a site.
	present map[location]chan struct{}
	// shapes are written before their stages become present.
	shapes map[string]*shape
}

type location struct {
	stage, site string
}

// task is a stage or a transfer.
type task struct {
	perform func() error
	// sites are those that it cannot do without.
	sites []string
}

func (r *run) execute(ctx context.Context, out Output) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	e := &execution{run: r, ctx: ctx, out: out, present: map[location]chan struct{}{}, shapes: map[string]*shape{}}
	tasks := e.tasks()
	for made := range tasks {
		e.present[made] = make(chan struct{})
	}
	var group sync.WaitGroup
	for made, t := range tasks {
		group.Go(func() {
			for _, site := range t.sites {
				alive := r.member(site).alive
				defer context.AfterFunc(alive, func() { fail(context.Cause(alive)) })()
			}
			if err := t.perform(); err != nil {
				fail(fmt.Errorf("stage %s: %w", made.stage, adviseStage(err)))
				return
			}
			close(e.present[made])
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

func (e *execution) tasks() map[location]task {
	tasks := map[location]task{}
	for _, t := range e.Transfers {
		tasks[location{t.Stage, t.To}] = task{func() error { return e.transfer(t) }, []string{t.From, t.To}}
	}
	for i, stage := range e.Stages {
		sites := []string{stage.Site}
		if t, ok := e.ownPull(stage); ok {
			delete(tasks, location{t.Stage, t.To})
			sites = append(sites, t.From)
		}
		tasks[location{stage.Name, stage.Site}], e.shapes[stage.Name] = task{func() error { return e.stage(i) }, sites}, new(shape)
	}
	return tasks
}

// ownPull returns a stage's only transfer if no other stage needs it. The two then share a round trip.
func (e *execution) ownPull(stage api.Stage) (layout.Transfer, bool) {
	if pulls := e.Pulls(stage); len(pulls) == 1 && e.Readers(pulls[0].Stage, stage.Site) == 1 {
		return pulls[0], true
	}
	return layout.Transfer{}, false
}

func (e *execution) await(stage, site string) error {
	select {
	case <-e.present[location{stage, site}]:
		return nil
	case <-e.ctx.Done():
		return e.ctx.Err()
	}
}

func (e *execution) transfer(t layout.Transfer) error {
	if err := e.await(t.Stage, t.From); err != nil {
		return err
	}
	var b script
	if err := e.pull(&b, t, e.id.workspace().Table(t.Stage)); err != nil {
		return err
	}
	return b.run(e.ctx, e.member(t.To).links[e.Number(t.From)])
}

// gather waits for a stage's inputs, and returns the start of its transaction, which makes a copy of each.
func (e *execution) gather(index int) (*script, error) {
	stage, workspace := e.Stages[index], e.id.workspace()
	m := e.member(stage.Site)
	own, pulls := e.ownPull(stage)
	var before, within script
	within.add(sitesql.Join(sitesql.Literal(m.snapshot))...)
	for i, input := range stage.Inputs {
		table, site := workspace.Copy(index, i), stage.Site
		if pulls && input == own.Stage {
			site = own.From
		}
		if err := e.await(input, site); err != nil {
			return nil, err
		}
		if site == stage.Site {
			before.add(workspace.Hold(input)...)
			within.expect(input, e.shapes[input].rows, workspace.Carry(input, table)...)
			within.add(m.private("table " + table)...)
		} else if err := e.pull(&within, own, table); err != nil {
			return nil, err
		}
		within.add(sitesql.Analyze(table))
	}
	before.steps = slices.Concat(before.steps, within.steps)
	return &before, nil
}

func (e *execution) stage(index int) (err error) {
	stage, b := e.Stages[index], new(script)
	if !e.Single() {
		if b, err = e.gather(index); err != nil {
			return err
		}
	}
	b.add(e.settingsOf(stage))
	var measured measurement
	if index == len(e.Stages)-1 {
		e.releaseOthers(stage.Site)
		err = e.stream(b, index, &measured)
	} else {
		err = e.fill(b, index, &measured)
	}
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.report.Rows[stage.Name], e.report.Counts[stage.Name] = measured.rows, measured.counts
	if e.Done != nil {
		e.Done(stage, measured.rows)
	}
	return nil
}

// releaseOthers ends the snapshots that no stage will join any more, however slowly the result is read.
func (e *execution) releaseOthers(last string) {
	for _, m := range e.members {
		pending := func(stage api.Stage) bool {
			select {
			case <-e.present[location{stage.Name, stage.Site}]:
				return false
			default:
				return stage.Site == m.Name
			}
		}
		if m.Name != last && !slices.ContainsFunc(e.Stages, pending) {
			go m.release()
		}
	}
}
