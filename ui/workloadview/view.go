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
	"github.com/planfront/planfront/ui/workloadview/wire"
)

//go:generate go tool vugugen -s -skip-go-mod -skip-main .
//go:generate gofmt -w 0_components_gen.go

//go:embed example.json
var example string

// inputs are what the user edits, and what is kept across reloads. The draft's SQL is a script of all the queries.
type inputs struct {
	draft.Draft
	Advice api.AdviceOptions `json:"advice,omitzero"`
}

// View plans several queries together.
type View struct {
	*kit.Frame
	inputs    inputs
	assembler draft.Assembler
	// editor is the one that is open below the queries.
	editor draft.Part

	wire.Answer
	// running holds the generations reported so far of the request under way.
	running []api.WorkloadProgress
	// order lists the queries as they are drawn, and selected is the position of one, or -1.
	order    []int
	selected int
	tab      tab
}

// New opens the view on the user's last workload, or else on the example.
func New(frame *kit.Frame) kit.View {
	v := &View{Frame: frame, editor: draft.Setup, selected: -1, tab: queriesTab}
	if json.Unmarshal([]byte(frame.Kept()), &v.inputs) != nil || len(v.inputs.Objectives) == 0 {
		v.inputs = exampleInputs()
	}
	v.plan()
	return v
}

func exampleInputs() inputs {
	in, _ := inputsOf(example) // a test plans it
	return in
}

func (c *View) change(edit func(*inputs)) {
	edit(&c.inputs)
	kept, _ := json.Marshal(c.inputs) // its numbers are finite
	c.Keep(string(kept))
	c.plan()
}

func (c *View) plan() {
	s, err := c.assembler.Scenario(c.inputs.Draft)
	if err != nil {
		c.Fail(c.locate(kit.AsAPIError(err)))
		return
	}
	// The Plans view's other methods order joins, which a workload always leaves to auto.
	if s.Search.Method != api.Exact {
		s.Search.Method = api.GA
	}
	request, _ := json.Marshal(api.WorkloadRequest{Scenario: s, Advice: c.inputs.Advice})
	c.running = nil
	c.Run(request, kit.Replies{Report: c.report, Done: c.show, Failed: c.locate})
}

func (c *View) report(body []byte) error {
	var progress api.Progress
	err := json.Unmarshal(body, &progress)
	if c.Share = float64(progress.Steps) / float64(max(1, progress.Budget)); progress.Workload != nil {
		c.running = append(c.running, *progress.Workload)
	}
	return err
}

func (c *View) show(body []byte) error {
	var answer wire.Answer
	if err := json.Unmarshal(body, &answer); err != nil {
		return err
	}
	if c.Answer, c.running, c.order = answer, nil, draw.QueriesByReads(answer.Result); c.selected >= len(c.order) {
		c.selected = -1
	}
	return nil
}

func editorName(part draft.Part) string { return "workload-" + string(part) }

func (c *View) locate(failure api.Error) *kit.Problem {
	if failure.Code == api.AmbiguousTable {
		failure.Message = kit.Advise(failure.Message, ". If they are copies or parts of one table, say so under Import in the Plans view, and press “Tables of Plans”.")
	}
	part, known := map[api.Source]draft.Part{api.InSQL: draft.SQL, api.InSchema: draft.Schema}[failure.Source]
	if !known {
		part = draft.Setup
		if failure.Locate([]byte(c.inputs.Setup)); failure.Line == 0 || failure.Source == api.InCSV {
			return kit.NewProblem(&failure)
		}
	}
	return kit.ProblemIn(editorName(part), partTitle(part), *c.inputs.Text(part), failure)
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
	return func(text string) { c.change(func(in *inputs) { *in.Text(part) = text }) }
}

func (c *View) showEditor(name string) {
	if i := slices.IndexFunc(lowerParts(), func(part draft.Part) bool { return editorName(part) == name }); i >= 0 {
		c.editor = lowerParts()[i]
	}
}

func (c *View) minimize(objective api.Objective) {
	c.change(func(in *inputs) { in.Objectives = []api.Objective{objective} })
}

func (c *View) storage() string {
	if c.inputs.Advice.StorageMB == nil {
		return ""
	}
	return strconv.FormatFloat(*c.inputs.Advice.StorageMB, 'f', -1, 64)
}

func (c *View) limitStorage(text string) {
	c.change(func(in *inputs) {
		in.Advice.StorageMB = nil
		if megabytes, err := strconv.ParseFloat(text, 64); err == nil {
			in.Advice.StorageMB = &megabytes
		}
	})
}

func (c *View) description() string { return draw.Printable(c.inputs.Description) }

func (c *View) openExample() { c.change(func(in *inputs) { *in = exampleInputs() }) }
