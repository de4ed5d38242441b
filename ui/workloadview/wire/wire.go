// Package wire holds what the Workload view and its worker say to each other.
package wire

import "github.com/planfront/planfront/core/api"

// Answer is the worker's reply to a request whose SQL is a script of all the queries.
type Answer struct {
	Result *api.WorkloadResult `json:"result"`
	// Titles holds the opening words of each query.
	Titles []string `json:"titles"`
}
