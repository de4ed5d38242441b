package kit

import (
	"hash/fnv"
	"strconv"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/js"

	"github.com/planfront/planfront/core/draw"
)

// Still is a Canvas for a large picture. vugu visits every element on every
// event, so Still hides its shapes from vugu and replaces them all at once when
// they change. That would lose a click on a picture that keeps moving.
//
// It costs nothing to redraw while it is given the very same slice of shapes.
type Still struct {
	Picture draw.Picture
	// Pick gets the index of the plan or node that is clicked.
	Pick func(index int)

	// markup was made from shapes, and digest stands for it.
	shapes         []draw.Shape
	markup, digest string
}

// Build implements vugu.Builder.
func (c *Still) Build(in *vugu.BuildIn) *vugu.BuildOut {
	if shapes := c.Picture.Shapes; len(shapes) == 0 || len(shapes) != len(c.shapes) || &shapes[0] != &c.shapes[0] {
		c.shapes, c.markup = shapes, draw.Markup(c.Picture)
		hash := fnv.New64a()
		hash.Write([]byte(c.markup))
		c.digest = strconv.FormatUint(hash.Sum64(), 36)
	}
	frame := Canvas{Picture: c.Picture}
	frame.Picture.Shapes = nil
	out := frame.Build(in)
	out.Out[0].JSCreateHandler = vugu.JSValueFunc(c.fill)
	if c.Pick != nil {
		out.Out[0].DOMEventHandlerSpecList = []vugu.DOMEventHandlerSpec{{EventType: "click", Capture: true, Func: c.click}}
	}
	return out
}

// fill asks the element what it shows, as vugu may have put it to another use since.
func (c *Still) fill(svg js.Value) {
	if last := svg.Get("lastChild"); last.IsNull() || last.Get("nodeValue").String() != c.digest {
		svg.Set("innerHTML", c.markup+"<!--"+c.digest+"-->")
	}
}

func (c *Still) click(event vugu.DOMEvent) {
	if shape := event.JSEventTarget().Call("closest", "[data-pick]"); !shape.IsNull() {
		if index, err := strconv.Atoi(shape.Call("getAttribute", "data-pick").String()); err == nil {
			c.Pick(index)
		}
	}
}
