package httpapi

import "github.com/planfront/planfront/core/api"

// Limits caps what a request may ask for. The host sets them; a request cannot
// raise them.
type Limits struct {
	// BodyBytes caps the request's body.
	BodyBytes int `json:"body_bytes"`
	// ResponseBytes caps the answer's body.
	ResponseBytes int `json:"response_bytes"`
	// MemoryBytes caps all the memory that a request takes. Only the Worker has it.
	MemoryBytes int `json:"memory_bytes,omitzero"`
	api.Limits
}

// ServeLimits returns the limits of planfront serve. They are the command
// line's, except that many bodies may be in memory at once.
func ServeLimits() Limits {
	limits := Limits{BodyBytes: 16 << 20, ResponseBytes: 64 << 20, Limits: api.DefaultLimits()}
	limits.SchemaBytes, limits.DataBytes = limits.BodyBytes, limits.BodyBytes
	return limits
}

// EdgeLimits returns the limits of the Worker, which has 128 MB of memory.
// wasm/edge/worker.mjs enforces MemoryBytes; the rest is for a body and a response.
func EdgeLimits() Limits {
	return Limits{
		BodyBytes:     2 << 20,
		ResponseBytes: 8 << 20,
		MemoryBytes:   104 << 20,
		Limits: api.Limits{
			SQLBytes:    64 << 10,
			SchemaBytes: 1 << 20,
			Nesting:     200,
			Tables:      200,
			Sites:       64,
			GridSites:   1000,
			Queries:     50,
			DataBytes:   2 << 20,
			Budget:      2e8,
			SearchBytes: 48 << 20,
		},
	}
}
