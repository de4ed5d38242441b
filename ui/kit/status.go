package kit

// Status is the line above a view's results, with a progress bar and a Stop button while it works.
type Status struct {
	Phase Phase
	// Share is zero where the length of the work is not known.
	Share float64
	Text  string
	Stop  func()
}

func (c *Status) text() string {
	if c.Phase == Loading {
		return "Loading the planner…"
	}
	return c.Text
}

func (c *Status) share() *float64 {
	if c.Share == 0 {
		return nil
	}
	return &c.Share
}
