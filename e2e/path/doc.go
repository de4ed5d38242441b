// Package path checks core.Path against xmllint, on random documents and queries
// and on documents as people write them. For a longer run:
//
//	go test ./e2e/path -run Generated -documents 2000 -seed 1
package path
