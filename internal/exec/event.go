package exec

import (
	"sync"

	"github.com/planfront/planfront/core/api"
)

// Event is one of the types below. A host shows those that it cares for.
type Event interface{ event() }

type (
	// Warning does not touch the result. It may come again with each attempt.
	Warning struct{ Message string }
	// PassedOver says that the picked plan cannot run, and that another will.
	PassedOver struct {
		Name   string
		Reason error
	}
	// PlanStarted comes once in each attempt that gets as far as a plan.
	PlanStarted struct {
		Name string
		Plan api.Plan
	}
	// StageStarted says that a stage's inputs are there.
	StageStarted struct{ Stage api.Stage }
	// StageDone has a stage's true size.
	StageDone struct {
		Stage api.Stage
		Measured
	}
	// Replanned says that a stage's true size has led to another plan, of whose stages Kept have finished.
	Replanned struct {
		Cause StageDone
		Plan  api.Plan
		Kept  int
	}
	// Retrying says why the plan that was started has been given up.
	Retrying struct{ Reason error }
)

func (Warning) event()      {}
func (PassedOver) event()   {}
func (PlanStarted) event()  {}
func (StageStarted) event() {}
func (StageDone) event()    {}
func (Replanned) event()    {}
func (Retrying) event()     {}

// observer passes events on, one at a time.
type observer struct {
	mu      sync.Mutex
	observe func(Event)
}

func (o *observer) tell(event Event) {
	if o.observe != nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.observe(event)
	}
}

func (o *observer) warn(message string) { o.tell(Warning{message}) }

func (o *observer) warnOf(messages []string) {
	for _, message := range messages {
		o.warn(message)
	}
}
