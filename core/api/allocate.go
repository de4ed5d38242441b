package api

// AllocateRequest is the input of allocate.
type AllocateRequest struct {
	Scenario
}

// AllocateResult is the output of allocate.
type AllocateResult struct{}
