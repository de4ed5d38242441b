// Package workloadview is the page's view of the workload operation.
package workloadview

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/kit"
)

//go:embed example.json
var example string

// workload is what the user edits. The draft's SQL is a script of all the queries.
type workload struct {
	draft.Draft
	Advice api.AdviceOptions `json:"advice,omitzero"`
}

// View plans several queries together.
type View struct {
	kit.NoToolbar
	frame     *kit.Frame
	workload  workload
	inputs    kit.Inputs[workload]
	assembler draft.Assembler
	// editor is the one that is open below the queries.
	editor  draft.Part
	results *Results
}

// New opens the view on the user's last workload, or else on the example.
func New(frame *kit.Frame) kit.View {
	c := &View{frame: frame, editor: draft.Setup}
	c.inputs = kit.Inputs[workload]{Frame: frame, Value: &c.workload, Run: c.plan, Usable: func(w workload) bool { return len(w.Objectives) > 0 }}
	c.results = &Results{frame: frame, inputs: &c.inputs, selected: -1, tab: queriesTab}
	if !c.inputs.Restore() {
		c.workload = exampleWorkload()
	}
	c.plan()
	return c
}

func exampleWorkload() workload {
	in, _ := readWorkload(example) // a test plans it
	return in
}

func (c *View) change(edit func(*workload)) {
	edit(&c.workload)
	c.inputs.Commit()
}

func (c *View) plan() {
	s, err := c.assembler.Scenario(c.workload.Draft)
	if err != nil {
		c.frame.Fail(c.locate(kit.AsAPIError(err)))
		return
	}
	// A workload is planned for any values.
	s.Parameters = nil
	// The Plans view's other methods order joins, which a workload always leaves to auto.
	if s.Search.Method != api.Exact {
		s.Search.Method = api.GA
	}
	request, _ := json.Marshal(api.WorkloadRequest{Scenario: s, Advice: c.workload.Advice})
	c.results.running = nil
	c.frame.Run(request, kit.Replies{Report: c.results.report, Done: c.results.show, Failed: c.locate})
}

// Status implements kit.View.
func (c *View) Status() string {
	switch running := c.results.running; {
	case c.frame.Phase.Busy() && len(running) > 0:
		return "Choosing plans: generation " + strconv.Itoa(running[len(running)-1].Generation) + "…"
	case c.frame.Phase.Busy():
		return "Looking for common work…"
	case c.frame.Phase == kit.Stopped:
		return "Stopped."
	case c.frame.Phase == kit.Done:
		return draw.WorkloadVerdict(c.results.Result)
	}
	return ""
}

func editorName(part draft.Part) string { return "workload-" + string(part) }

func (c *View) locate(failure api.Error) *kit.Problem {
	if failure.Code == api.AmbiguousTable {
		failure.Message = kit.Advise(failure.Message, ". If they are copies or parts of one table, say so under Import in the Plans view, and press “Tables of Plans”.")
	}
	part, known := map[api.Source]draft.Part{api.InSQL: draft.SQL, api.InSchema: draft.Schema}[failure.Source]
	if !known {
		part = draft.Setup
		failure.Locate([]byte(c.workload.Setup))
		if failure.Line == 0 || failure.Source == api.InCSV {
			return kit.NewProblem(&failure)
		}
	}
	return kit.ProblemIn(editorName(part), partTitle(part), *c.workload.Text(part), failure)
}

func partTitle(part draft.Part) string {
	if part == draft.SQL {
		return "Queries"
	}
	return part.Title()
}

func lowerParts() []draft.Part { return []draft.Part{draft.Setup, draft.Schema} }

func language(part draft.Part) string {
	if part == draft.Setup {
		return "json"
	}
	return "sql"
}

func (c *View) editing(part draft.Part) func(string) {
	return func(text string) { c.change(func(in *workload) { *in.Text(part) = text }) }
}

func (c *View) showEditor(name string) {
	if i := slices.IndexFunc(lowerParts(), func(part draft.Part) bool { return editorName(part) == name }); i >= 0 {
		c.editor = lowerParts()[i]
	}
}

func (c *View) minimize(objective api.Objective) {
	c.change(func(in *workload) { in.Objectives = []api.Objective{objective} })
}

func (c *View) description() string { return draw.Printable(c.workload.Description) }

func (c *View) openExample() { c.change(func(in *workload) { *in = exampleWorkload() }) }
