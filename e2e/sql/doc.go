// Package sql checks Planfront against a throwaway PostgreSQL.
//
// Every plan's SQL must give its query's column names, types and rows, on tables
// with NULLs, duplicates and no rows, and nest its joins as the plan's tree does.
// TestCases checks the queries in testdata, and TestGenerated random ones:
//
//	go test ./e2e/sql -v -run Generated -timeout 0 -queries 20000 -seed 1 -data 1
//
// TestAcrossSites runs the plans' stages on three databases through postgres_fdw;
// its count is the flag -across. A failure is shrunk, and printed with the flags that repeat it.
//
// One more test compares the estimates with PostgreSQL's and with the true counts.
package sql
