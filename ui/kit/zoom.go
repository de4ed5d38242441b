package kit

// Zoom has the buttons that scale the picture in ".tree .pane".
type Zoom struct {
	Host Host
	// Factor is how much one click enlarges it.
	Factor float64
	Hidden bool
}
