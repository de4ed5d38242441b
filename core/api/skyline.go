package api

// SkylineRequest is the input of skyline.
type SkylineRequest struct{}

// SkylineResult is the output of skyline.
type SkylineResult struct{}

// SkylineProgress is a report from a running skyline.
type SkylineProgress struct{}
