package sim

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// Run is what happened in a simulation.
type Run struct {
	// Seconds is when the client had the whole result, or the query stopped.
	Seconds float64
	// Stop is nil if the query finished.
	Stop *Stop
	// Rows are the result, given Data.
	Rows   []Row
	Counts Counts
	// Bytes crossed the network, in batches and checkpoints.
	Bytes float64
	// Work measures the effort of simulating, in events.
	Work int

	// The rest is set by Options.Trace.

	// Final is where each task ended up, and Epochs at which epoch.
	Final  grid.Allocation
	Epochs [][]int
	Spans  []Span
	Flows  []Flow
	Events []Event
}

// Counts are messages between nodes.
type Counts struct {
	Batches, Heartbeats, Checkpoints, Acknowledgements int
	// Orders start an attempt, appoint a standby or ask for a replay.
	Orders int
	// Repeated and Stale are the batches that consumers dropped, for their number and for their epoch.
	Repeated, Stale int
}

// Stop is why a query did not finish.
type Stop struct {
	Cause    api.GridStopCause
	Node     grid.Node
	Pipeline int
}

// Sending is the Phase of a Span in which a task sends its output.
const Sending = -1

// Span is a time in which an attempt reads one phase, or sends to one.
type Span struct {
	Pipeline, Worker, Epoch, Phase int
	Node                           grid.Node
	Start, End                     float64
	// to tells one time of sending from the next.
	to *grid.Edge
}

// Flow is the batches, or one checkpoint, that a node sends another for a pipeline.
type Flow struct {
	From, To          grid.Node
	Pipeline          int
	Checkpoint        bool
	Start, End, Bytes float64
}

// Event is a moment in the protocol.
type Event struct {
	Kind        EventKind
	At          float64
	Node, Other grid.Node
	Pipeline    int
	// Resumed is set on a takeover from a checkpoint.
	Resumed bool
}

// EventKind says what Node did.
type EventKind uint8

// The kinds of event.
const (
	// Missed is the client's missing Node's heartbeat.
	Missed EventKind = iota
	// Checkpointed is the standby Other's receiving Node's checkpoint.
	Checkpointed
	// TookOver, Recomputed and Reread start an attempt at Node, in place of one at Other.
	TookOver
	Recomputed
	Reread
	// StoodBy makes Node the new standby of Other.
	StoodBy
	// Restarted starts the query again, for the loss of Node.
	Restarted
)
