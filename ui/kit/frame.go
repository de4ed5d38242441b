package kit

import (
	"cmp"
	"encoding/json"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/ui/protocol"
)

// View is one of the page's screens. Its root element is a <main>.
type View interface {
	vugu.Builder
	// Open takes the files that the user picked or dropped.
	Open(files ...draft.File)
}

// Phase is how far a view's request has come. The page carries it as data-phase.
type Phase string

// The phases.
const (
	Idle    Phase = "empty"
	Loading Phase = "loading"
	Working Phase = "searching"
	Done    Phase = "done"
	Stopped Phase = "stopped"
	Failed  Phase = "failed"
)

// Busy reports whether an answer is still to come.
func (p Phase) Busy() bool { return p == Loading || p == Working }

// Page is what a view needs from the page around it.
type Page interface {
	// Scenario returns the scenario of the Plans view, or tells the user why there is none.
	Scenario() (api.Scenario, bool)
	// Notify shows a passing message.
	Notify(notice string)
}

// Frame ties a view to the page, and follows the view's current request.
type Frame struct {
	Host
	Page

	Phase Phase
	// Share is how much of the work is done, or zero where that is not known.
	Share float64
	// Problem is shown by an Alert, until it is replaced or a request succeeds.
	Problem *Problem

	operation protocol.Kind
	engine    Engine
	replies   Replies
}

// Replies hear the answers to a request. Each may be nil.
type Replies struct {
	// Report hears what the operation sends while it runs, and Done its result.
	Report, Done func(body []byte) error
	// Failed finds an error's place among the view's inputs.
	Failed func(api.Error) *Problem
}

// NewFrame returns the frame of the view that shows an operation.
func NewFrame(host Host, page Page, operation protocol.Kind) *Frame {
	f := &Frame{Host: host, Page: page, Phase: Idle, operation: operation}
	f.engine = host.Engine(operation, f.hear)
	return f
}

// Run sends a request to the view's worker, giving up any earlier one.
func (f *Frame) Run(request []byte, replies Replies) {
	f.Phase, f.Share, f.replies = Working, 0, replies
	f.engine.Ask(request)
}

// Stop gives up the running request.
func (f *Frame) Stop() {
	if f.Phase.Busy() {
		f.engine.Cancel()
		f.Phase = Stopped
	}
}

// Fail shows why the view's inputs give no request.
func (f *Frame) Fail(problem *Problem) {
	f.engine.Cancel()
	f.Phase, f.Problem = Failed, problem
}

// Dismiss clears the problem.
func (f *Frame) Dismiss() { f.Problem = nil }

// Keep saves the view's inputs for a reload and for the next new tab. Every later release must read them.
func (f *Frame) Keep(inputs string) {
	tab, shared := f.Storages()
	if tab.Set(f.storageKey(), inputs) != nil {
		tab.Remove(f.storageKey()) // older inputs must not hide newer shared ones
	}
	if shared.Set(f.storageKey(), inputs) != nil {
		f.Notify("The browser’s storage is full or off, so these inputs last only as long as this page")
	}
}

// Kept returns what Keep saved, or nothing.
func (f *Frame) Kept() string {
	tab, shared := f.Storages()
	return cmp.Or(tab.Get(f.storageKey()), shared.Get(f.storageKey()))
}

func (f *Frame) storageKey() string { return "planfront." + string(f.operation) + ".v1" }

func (f *Frame) hear(message protocol.Message) {
	var err error
	switch message.Kind {
	case protocol.Loading:
		f.Phase, err = Loading, json.Unmarshal(message.Body, &f.Share)
	case protocol.Ready:
		f.Phase, f.Share = Working, 0
	case protocol.Report:
		err = pass(message.Body, f.replies.Report)
	case protocol.Done:
		if f.Phase = Done; f.Problem != nil && !f.Problem.Lasting {
			f.Problem = nil
		}
		err = pass(message.Body, f.replies.Done)
	case protocol.Failed:
		err = protocol.Failure(message)
	}
	if err != nil && f.replies.Failed != nil {
		f.Fail(f.replies.Failed(AsAPIError(err)))
	} else if err != nil {
		f.Fail(NewProblem(err))
	}
}

func pass(body []byte, to func([]byte) error) error {
	if to == nil {
		return nil
	}
	return to(body)
}
