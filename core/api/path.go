package api

// PathRequest is the input of path.
type PathRequest struct{}

// PathResult is the output of path.
type PathResult struct{}
