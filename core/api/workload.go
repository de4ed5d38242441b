package api

// WorkloadRequest is the input of workload.
type WorkloadRequest struct {
	Scenario
}

// WorkloadResult is the output of workload.
type WorkloadResult struct{}

// WorkloadProgress is a report from a running workload.
type WorkloadProgress struct{}
