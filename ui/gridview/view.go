// Package gridview is the page's view of the allocate operation.
package gridview

import (
	"encoding/json"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/gridview/wire"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/protocol"
)

// View shows a plan spread over a grid, and lets the user fail its nodes.
type View struct {
	kit.NoToolbar
	frame   *kit.Frame
	request api.AllocateRequest
	inputs  kit.Inputs[api.AllocateRequest]
	// scene and outlook are nil until the worker has sent them.
	scene   *wire.Scene
	outlook *api.GridOutlook
	// fresh is set while the scene is that of the request.
	fresh bool
	// shown is called when that scene arrives.
	shown    func()
	playback playback
}

func generated() api.AllocateRequest {
	return api.AllocateRequest{Generate: &api.GridSpec{Nodes: 40, Joins: 2, Seed: 4}, Standby: true}
}

// New opens the view on what the user last had there, or on a generated grid.
func New(frame *kit.Frame) kit.View {
	c := &View{frame: frame, request: generated(), playback: playback{host: frame.Host}}
	c.inputs = kit.Inputs[api.AllocateRequest]{Frame: frame, Value: &c.request, Run: c.run}
	c.inputs.Restore()
	c.reallocate()
	return c
}

// Open implements kit.View.
func (c *View) Open(files ...draft.File) *draft.Refusal {
	request, err := api.Decode[api.AllocateRequest]([]byte(files[0].Text))
	if err != nil {
		return &draft.Refusal{File: files[0], Cause: err}
	}
	c.request = request
	c.reallocate()
	return nil
}

// reallocate follows a change that gives other workers, or another outlook.
func (c *View) reallocate() {
	c.outlook = nil
	c.frame.Later(c.frame.ResetFields)
	c.simulate(c.playback.open)
}

// simulate follows any change of the request, and calls back when its run is on show.
func (c *View) simulate(shown func()) {
	c.shown = shown
	c.inputs.Commit()
}

func (c *View) run() {
	c.fresh = false
	c.playback.player.Pause()
	asked := c.request
	if c.outlook != nil {
		asked.Trials = new(0)
	}
	c.frame.Run([]byte(encoded(asked)), kit.Replies{Report: c.showScene, Done: c.showOutlook})
}

func (c *View) showScene(report protocol.Message) error {
	var scene wire.Scene
	if err := json.Unmarshal(report.Body, &scene); err != nil {
		return err
	}
	c.scene, c.fresh = &scene, true
	c.playback.show(scene)
	c.shown()
	return nil
}

func (c *View) showOutlook(body []byte) error {
	if c.outlook != nil {
		return nil
	}
	return json.Unmarshal(body, &c.outlook)
}

func encoded(request api.AllocateRequest) string {
	text, _ := json.Marshal(request) // its numbers are all finite
	return string(text)
}

func (c *View) download() {
	c.frame.Download("allocate.json", "application/json", encoded(c.request)+"\n")
}

// Status implements kit.View.
func (c *View) Status() string {
	switch {
	case c.fresh:
		return draw.Printable(draw.GridOutcome(c.scene.Result))
	case c.frame.Phase.Busy():
		return "Simulating…"
	case c.frame.Phase == kit.Stopped:
		return "Stopped."
	}
	return ""
}

func (c *View) odds() []draw.OutlookRow {
	if c.outlook == nil {
		return []draw.OutlookRow{{Name: "No recovery", Chance: "…"}, {Name: "Restart", Chance: "…"}, {Name: "Standbys", Chance: "…"}}
	}
	return draw.OutlookRows(c.outlook)
}

func (c *View) sql() string {
	if c.scene == nil {
		return ""
	}
	return c.scene.SQL
}

func (c *View) warnings() []string {
	const most = 5
	warnings := []string{draw.GridMessages(c.scene.Result)}
	for _, warning := range c.scene.Result.Warnings[:min(most, len(c.scene.Result.Warnings))] {
		warnings = append(warnings, draw.Capitalized(draw.Printable(warning))+".")
	}
	return warnings
}

func (c *View) title() string {
	if c.scene.Nodes == 1 {
		return "Grid of 1 node"
	}
	return "Grid of " + strconv.Itoa(c.scene.Nodes) + " nodes"
}
