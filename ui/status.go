package ui

import (
	"math"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/wasm/protocol"
)

// phase is how far the current draft has come. The page carries it as data-phase.
type phase string

const (
	loading   phase = "loading"
	searching phase = "searching"
	done      phase = "done"
	stopped   phase = "stopped"
	failed    phase = "failed"
	noQuery   phase = "empty"
)

type status struct {
	phase phase
	// share of the work that is done; zero when unknown.
	share    float64
	progress api.Progress
	// current holds once the result on view answers the current draft.
	current bool
}

func (s status) busy() bool { return s.phase == loading || s.phase == searching }

// EngineLoading reports the share of the engine that has been downloaded.
func (a *App) EngineLoading(share float64) {
	if a.status.busy() {
		a.status = status{phase: loading, share: share}
	}
}

// EngineSearching reports a search's progress.
func (a *App) EngineSearching(progress api.Progress) {
	if a.status.progress.Population != nil {
		return // generations are the better measure
	}
	a.status.phase, a.status.progress = searching, progress
	a.status.share = float64(progress.Steps) / float64(max(progress.Budget, 1))
}

// EngineAnswered shows a front, which the search may still improve unless it is final.
func (a *App) EngineAnswered(answer *protocol.Answer, final bool) {
	a.show(answer)
	a.searches.current = searchName(a.scenario.Search)
	next := a.status
	next.current = true
	if final {
		next.phase = done
		a.searches.finished(answer.Result)
	}
	a.finish(next, nil)
}

// EngineFailed shows why the draft has no plan. The last good result stays on view.
func (a *App) EngineFailed(err error) {
	a.finish(status{phase: failed, current: a.status.busy() && a.status.current}, draftProblem(&a.draft, err))
}

func (a *App) finish(next status, p *problem) {
	a.status = next
	if p != nil || a.problem == nil || !a.problem.lasting {
		a.problem = p
	}
}

func (a *App) stop() {
	a.engine.Cancel()
	a.status.phase = stopped
}

// stale reports whether the result on view answers an earlier draft.
func (a *App) stale() bool { return a.view.answer != nil && !a.status.current }

// Progress returns the status line, and the share of the work that is done.
func (a *App) Progress() (text string, share float64) { return a.statusText(), a.status.share }

func (a *App) statusText() string {
	s, lastGood := a.status, ""
	if a.stale() {
		lastGood = " Showing the last good result."
	}
	switch s.phase {
	case loading:
		return "Loading the planner…"
	case searching:
		return searchingText(s)
	case done:
		return reportText(a.view.answer.Result)
	case stopped:
		if s.current {
			return "Stopped. Showing the best front found so far."
		}
		return "Stopped." + lastGood
	case noQuery:
		return "Write a query to plan." + lastGood
	}
	if s.current {
		return "The search did not finish. Showing the best front found so far."
	}
	return "No plan." + lastGood
}

func searchingText(s status) string {
	if s.progress.Population != nil {
		return "Evolving a population of plans…"
	}
	if s.progress.Steps == 0 {
		return "Planning…"
	}
	text := "Searching: " + string(s.progress.Method) + " method."
	if s.current {
		text += " This front may still improve."
	}
	return text
}

func reportText(result *api.Result) string {
	text := draw.Counted(float64(len(result.Plans)), "plan") + " from " + string(result.Search.Method) + " search. "
	if result.Search.Method == api.NSGA2 {
		text = draw.Counted(float64(len(result.Plans)), "plan") + " after " + draw.Counted(float64(result.Search.Generations), "generation") + " of NSGA-II. "
	}
	switch bound := result.Search.Bound; bound {
	case 0:
		return text + "Better plans may exist."
	case 1:
		return text + "No join order or placement does better."
	default:
		// Rounding up keeps the guarantee true.
		return text + "Within " + strconv.FormatFloat(math.Ceil(bound*100-1e-9)/100, 'f', -1, 64) + "× of the best join order and placement."
	}
}
