package results

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// plot is how the front is drawn.
type plot struct {
	x, y draw.Axis
	// axesChosen keeps the reader's axes across edits.
	axesChosen bool
	// close zooms in on the front.
	close bool
	// aspect and parallelWidth are the room that the plot and the parallel coordinates have.
	aspect, parallelWidth float64
}

// ForgetAxes leaves the axes to the next answer, whatever the reader has chosen.
func (r *Results) ForgetAxes() { r.plot.axesChosen = false }

// overlay returns the front to draw behind the result's: the one before a what-if, or else another search's.
func (r *Results) overlay() namedFront {
	if r.whatIf() {
		return namedFront{"Before the edit", r.pin.front}
	}
	return r.searches.compared()
}

func (r *Results) frontView() draw.FrontView {
	other := r.overlay()
	view := draw.FrontView{
		X: r.plot.x, Y: r.plot.y, Selected: r.plan.index, Limit: plansInPlot, Close: r.plot.close,
		Other: other.costs, OtherName: other.name, Limits: r.limits, Aspect: r.plot.aspect,
	}
	if r.pin != nil {
		view.Pinned = &r.pin.Cost
	}
	return view
}

// plotKey changes whenever frontView does.
type plotKey struct {
	result   *api.Result
	x, y     draw.Axis
	selected int
	close    bool
	other    *api.Cost
	limits   api.Max
	pinned   *api.Cost
	aspect   float64
}

func (r *Results) plotKey() plotKey {
	view := r.frontView()
	return plotKey{r.Result(), view.X, view.Y, view.Selected, view.Close, r.overlay().identity(), view.Limits, view.Pinned, view.Aspect}
}
