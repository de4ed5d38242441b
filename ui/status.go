package ui

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/protocol"
)

type status struct {
	phase kit.Phase
	// share of the work that is done; zero when unknown.
	share    float64
	progress api.Progress
	// current holds once the result on view answers the current draft.
	current bool
}

// hear takes the engine's reply to the current request.
func (a *App) hear(message protocol.Message) {
	var err error
	switch message.Kind {
	case protocol.Loading:
		a.status = status{phase: kit.Loading}
		err = json.Unmarshal(message.Body, &a.status.share)
	case protocol.Ready:
		a.engineSearching(api.Progress{})
	case protocol.Searching:
		err = hearProgress(message, a.engineSearching)
	case protocol.Evolved:
		err = hearProgress(message, a.engineEvolved)
	case protocol.Failed:
		err = protocol.Failure(message)
	case protocol.Catalog:
		a.catalog, a.catalogJSON = api.Catalog{}, string(message.Body)
		err = json.Unmarshal(message.Body, &a.catalog)
	case protocol.Early, protocol.Done:
		var answer *protocol.Answer
		if len(message.Body) == 0 {
			a.finish(status{phase: kit.Idle}, nil)
		} else if answer, err = protocol.Unpack(message.Body); err == nil {
			a.engineAnswered(answer, message.Kind == protocol.Done)
		}
	}
	if err != nil {
		a.engineFailed(err)
	}
}

func hearProgress(message protocol.Message, use func(api.Progress)) error {
	var progress api.Progress
	err := json.Unmarshal(message.Body, &progress)
	if err == nil {
		use(progress)
	}
	return err
}

// engineSearching reports a search's progress.
func (a *App) engineSearching(progress api.Progress) {
	if a.status.progress.Population != nil {
		return // generations are the better measure
	}
	a.status.phase, a.status.progress = kit.Working, progress
	a.status.share = float64(progress.Steps) / float64(max(progress.Budget, 1))
}

// engineAnswered shows a front, which the search may still improve unless it is final.
func (a *App) engineAnswered(answer *protocol.Answer, final bool) {
	a.show(answer)
	a.searches.current = searchName(a.scenario.Search)
	next := a.status
	next.current = true
	if final {
		next.phase = kit.Done
		a.searches.finished(answer.Result)
	}
	a.finish(next, nil)
}

// engineFailed shows why the draft has no plan. The last good result stays on view.
func (a *App) engineFailed(err error) {
	p := draftProblem(&a.draft, err)
	if p.Code == api.AmbiguousTable && !a.embedded {
		p.Message = kit.Advise(p.Message, a.ambiguityAdvice())
	}
	a.finish(status{phase: kit.Failed, current: a.status.phase.Busy() && a.status.current}, p)
}

func (a *App) finish(next status, p *kit.Problem) {
	a.status = next
	if p != nil || a.problem == nil || !a.problem.Lasting {
		a.problem = p
	}
}

func (a *App) stop() {
	a.engine.Cancel()
	a.status.phase = kit.Stopped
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
	case kit.Working:
		return searchingText(s)
	case kit.Done:
		return reportText(a.view.answer.Result)
	case kit.Stopped:
		if s.current {
			return "Stopped. Showing the best front found so far."
		}
		return "Stopped." + lastGood
	case kit.Idle:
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
