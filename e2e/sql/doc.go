// Package sql checks on real PostgreSQL that every plan's SQL gives its query's answer.
//
// TestCases runs the queries in testdata, and TestGenerated random ones:
//
//	go test ./e2e/sql -run Generated -timeout 0 -queries 20000 -seed 1
//
// A failure is shrunk, and printed with the flags that repeat it.
package sql
