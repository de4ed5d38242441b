package draft

import "github.com/planfront/planfront/core/api"

// Selection is a reader's place in a scenario's result. Links hold it, so every
// release must read it. Plans count from zero: the front, then the baselines.
type Selection struct {
	// Plan is the selected plan.
	Plan int `json:"plan,omitzero"`
	// Compared is the plan that is pinned beside it, if any.
	Compared *int `json:"compared,omitzero"`
	// X and Y are the plot's axes, if the reader chose them.
	X Axis `json:"x,omitzero"`
	Y Axis `json:"y,omitzero"`
	// Limits dim the plans that cost more. Unlike a scenario's Max, they leave the search alone.
	Limits api.Max `json:"limits,omitzero"`
}

// Axis is one direction of the plot.
type Axis struct {
	Objective api.Objective `json:"objective"`
	Log       bool          `json:"log,omitzero"`
}
