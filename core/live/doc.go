// Package live holds a query against what its servers say today, just before it
// runs. It opens no connection: the caller asks the sites what a Survey wants to know.
//
// A saved scenario is trusted for its statistics, and for the promises that no
// catalog can show. Everything else is read anew: which sites have which tables,
// their columns, keys and partitions, and the views, functions, types and
// collations that the query names.
package live
