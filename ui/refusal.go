package ui

import "github.com/planfront/planfront/core/draw"

// refusal says why the selected plan has no stages, and so no script. It is empty if it has them.
func (a *App) refusal() string {
	if a.view.plan.Refusal == "" {
		return ""
	}
	return "This plan cannot run across the sites: " + draw.Printable(a.view.plan.Refusal)
}

func (c *Exports) refused(e export) bool { return e.name == "Script" && c.refusal() != "" }
