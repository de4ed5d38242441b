// Package rewrite changes a query's tree without changing its answer.
package rewrite
