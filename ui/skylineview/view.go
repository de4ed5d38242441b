// Package skylineview is the page's view of the skyline operation. It holds
// only settings, pixels and answers: the rows stay in its worker, package skywork.
package skylineview

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/protocol"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// View is the Skyline view.
type View struct {
	kit.NoToolbar
	frame *kit.Frame
	settings
	inputs kit.Inputs[settings]
	// files are the sites, unless there are none and the rows are generated. opened counts the changes to them.
	files  []draft.File
	opened int
	// query holds the columns' roles, unless the worker is still to guess them.
	query api.SkylineRequest
	guess bool
	x, y  string

	table   wire.Table
	answers answers
	curves  []draw.SkylineCurve
}

// settings are kept across reloads.
type settings struct {
	Generate  wire.Data         `json:"generate"`
	Threshold float64           `json:"threshold"`
	Method    api.SkylineMethod `json:"method"`
}

// New opens the view on generated rows.
func New(frame *kit.Frame) kit.View {
	c := &View{frame: frame, guess: true, answers: answers{frame: frame, marked: -1}, settings: settings{
		Generate:  wire.Data{Distribution: "anticorrelated", Rows: 20_000, Sites: 8, Columns: 2, Seed: 1},
		Threshold: api.DefaultSkylineThreshold, Method: api.SkylineADSUD,
	}}
	c.inputs = kit.Inputs[settings]{Frame: frame, Value: &c.settings, Run: func() { c.send(nil) }, Usable: func(s settings) bool { return s.Method != "" }}
	c.inputs.Restore()
	c.inputs.Commit()
	return c
}

// Open adds each CSV file as a site, in place of any of the same name. A JSON request replaces them all.
func (c *View) Open(files ...draft.File) *draft.Refusal {
	if i := slices.IndexFunc(files, isRequest); i >= 0 {
		c.files, files = nil, files[i:i+1]
	} else if slices.ContainsFunc(c.files, isRequest) {
		c.files = nil
	}
	c.guess = c.guess || len(c.files) == 0
	for _, file := range files {
		c.files = append(slices.DeleteFunc(c.files, func(old draft.File) bool { return old.Name == file.Name }), file)
	}
	c.opened++
	c.inputs.Commit()
	return nil
}

func isRequest(file draft.File) bool { return strings.HasSuffix(strings.ToLower(file.Name), ".json") }

func (c *View) remove(index int) {
	c.files, c.opened = slices.Delete(c.files, index, index+1), c.opened+1
	c.guess = c.guess || len(c.files) == 0
	c.inputs.Commit()
}

func (c *View) data() wire.Data {
	if len(c.files) > 0 {
		return wire.Data{Seed: c.opened}
	}
	return c.Generate
}

// send asks the worker, with the files if it lacks them.
func (c *View) send(files []draft.File) {
	request := wire.Request{Data: c.data(), Query: c.query, Guess: c.guess, X: c.x, Y: c.y, Painted: c.answers.plot.painted}
	request.Query.Threshold, request.Query.Method = &c.Threshold, c.Method
	var texts []byte
	for _, file := range files {
		request.Files, texts = append(request.Files, wire.File{Name: file.Name, Bytes: len(file.Text)}), append(texts, file.Text...)
	}
	c.answers.stale = true
	c.frame.Run(wire.Encode(request, texts), kit.Replies{Report: c.hear, Failed: c.locate})
}

func (c *View) hear(message protocol.Message) error {
	report, pixels, err := wire.Decode[wire.Report](message.Body)
	switch {
	case err != nil:
	case report.NeedsFiles:
		c.send(c.files)
	case report.Table != nil:
		c.table, c.query, c.guess = *report.Table, report.Table.Query, false
		c.Threshold, c.Method = *c.query.Threshold, c.query.Method
	case report.Plot != nil:
		c.start(report.Plot, pixels)
	case report.Result != nil:
		report.Result.Answers = c.answers.result.Answers
		c.answers.result = *report.Result
	case report.Curve != nil:
		c.curves = append(slices.DeleteFunc(c.curves, func(old draw.SkylineCurve) bool { return old.Method == report.Curve.Method }), *report.Curve)
	default:
		c.answers.result.Answers = append(c.answers.result.Answers, report.Answers...)
		c.answers.plot.shown = len(c.answers.result.Answers)
	}
	return err
}

// start clears the last request's answers for those to come.
func (c *View) start(frame *draw.SkylinePlot, pixels []byte) {
	c.x, c.y = frame.X.Column, frame.Y.Column
	c.answers.plot.reset(frame, c.table.Sites, pixels, wire.Painted{Data: c.data(), X: c.x, Y: c.y})
	c.answers.result = api.SkylineResult{Columns: slices.Concat(c.query.Minimize, c.query.Maximize)}
	c.curves, c.answers.stale, c.answers.firstListed, c.answers.marked = nil, false, 0, -1
	c.frame.Resolve()
}

// locate points a fault into its file.
func (c *View) locate(failure api.Error) *kit.Problem {
	k, atSite := draft.IndexIn(failure.Path, "sites")
	switch {
	case len(c.files) > 0 && failure.Source == api.InRequest:
		k = 0
	case !atSite || k >= len(c.files) || isRequest(c.files[k]):
		return kit.NewProblem(&api.Error{Code: failure.Code, Message: failure.Message})
	}
	return kit.ProblemIn("", draw.Printable(c.files[k].Name), c.files[k].Text, failure)
}

// Status implements kit.View.
func (c *View) Status() string {
	result := &c.answers.result
	found := draw.Counted(float64(len(result.Answers)), "answer")
	switch {
	case c.answers.complete():
		return found + " among " + draw.Counted(float64(result.Rows), "row") + " at " + draw.Counted(float64(len(result.Sites)), "site") + ". " +
			methodName(result.Method) + " sent " + draw.Counted(float64(result.Traffic.Tuples), "tuple") + " in " + draw.Counted(float64(result.Traffic.Rounds), "round") + "."
	case c.frame.Phase == kit.Failed:
		return "There is no skyline for these inputs."
	case c.frame.Phase == kit.Stopped:
		return "Stopped: the answers shown are incomplete."
	case c.answers.stale:
		return "Reading the rows…"
	}
	return found + " so far…"
}
