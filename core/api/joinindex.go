package api

// JoinIndex is a table of the keys of the rows that a join matches.
type JoinIndex struct{}
