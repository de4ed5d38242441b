package kit

import "strconv"

// Pager steps through Count items. At may lie outside them, when none is current.
type Pager struct {
	Noun      string
	At, Count int
	// Stride is how far a button moves; zero means one item.
	Stride int
	Go     func(index int)
}

func (c *Pager) step(direction int) {
	c.Go(max(0, min(c.At+direction*max(c.Stride, 1), c.Count-1)))
}

func (c *Pager) position() string {
	if c.At < 0 || c.At >= c.Count {
		return "– / " + strconv.Itoa(c.Count)
	}
	return strconv.Itoa(c.At+1) + " / " + strconv.Itoa(c.Count)
}
