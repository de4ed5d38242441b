package api

// GridSite is a node of a grid. Its fields are those of its Site, with defaults filled in.
type GridSite struct {
	Name            string  `json:"name"`
	Speed           float64 `json:"speed"`
	MemoryMB        float64 `json:"memory_mb"`
	FailuresPerHour float64 `json:"failures_per_hour"`
	// Stores is set when the node holds data that the query reads.
	Stores bool `json:"stores,omitzero"`
}

// GridLink joins two nodes. Its fields are those of a Link.
type GridLink struct {
	From      string  `json:"from"`
	To        string  `json:"to"`
	Mbps      float64 `json:"mbps"`
	LatencyMS float64 `json:"latency_ms"`
}

// GridSpan is a time in which a node worked on a task. Start and End are seconds since the query started.
type GridSpan struct {
	// Task indexes the result's tasks.
	Task int `json:"task"`
	// Site is the node, which need not be the task's last.
	Site     string       `json:"site"`
	Activity GridActivity `json:"activity"`
	// Epoch is the attempt's.
	Epoch int     `json:"epoch"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// GridActivity is what a node does in a span.
type GridActivity string

// The activities.
const (
	// GridScan reads stored rows and sends them on.
	GridScan GridActivity = "scan"
	// GridBuild and GridProbe receive and process the two inputs of a join.
	GridBuild GridActivity = "build"
	GridProbe GridActivity = "probe"
	// GridRun receives and processes the input of any other operator.
	GridRun GridActivity = "run"
	// GridSend sends an operator's output on.
	GridSend GridActivity = "send"
)

// GridFlow is the rows, or one checkpoint, that a node sends another. Its times are as in a GridSpan.
type GridFlow struct {
	From       string  `json:"from"`
	To         string  `json:"to"`
	Checkpoint bool    `json:"checkpoint,omitzero"`
	Bytes      float64 `json:"bytes"`
	Start      float64 `json:"start"`
	End        float64 `json:"end"`
}

// GridEvent is a moment of a simulated run.
type GridEvent struct {
	// At is the seconds since the query started.
	At   float64       `json:"at"`
	Kind GridEventKind `json:"kind"`
	// Site is the node that acts, or that something happens to.
	Site string `json:"site"`
	// Other is the node whose task Site takes on or stands by for, or the standby that gets Site's checkpoint.
	Other string `json:"other,omitzero"`
	// Message tells the event in one sentence.
	Message string `json:"message"`
}

// GridEventKind classifies a GridEvent.
type GridEventKind string

// The kinds of event.
const (
	// GridCrash and GridSuspicion are the request's failures.
	GridCrash     GridEventKind = "crash"
	GridSuspicion GridEventKind = "suspicion"
	// GridDetection is the client's missing a heartbeat.
	GridDetection GridEventKind = "detection"
	// GridCheckpoint is a checkpoint's arrival at the standby.
	GridCheckpoint GridEventKind = "checkpoint"
	// GridTakeover moves a task to its standby, or a scan to another replica.
	GridTakeover GridEventKind = "takeover"
	// GridRecompute starts a task from nothing, as no copy of its work is left.
	GridRecompute GridEventKind = "recompute"
	// GridNewStandby appoints a standby in place of one that is lost or has taken over.
	GridNewStandby GridEventKind = "standby"
	// GridRestart starts the whole query again.
	GridRestart GridEventKind = "restart"
)
