package kit

import (
	"fmt"
	"strconv"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/draw"
)

// Canvas shows a picture as live SVG elements.
type Canvas struct {
	Picture draw.Picture
	// Pick gets the index of the plan or node that is clicked.
	Pick func(index int)
}

// Build implements vugu.Builder. A template would need a component per shape.
func (c *Canvas) Build(*vugu.BuildIn) *vugu.BuildOut {
	svg := c.element(c.Picture.Root())
	// Styles shrink a picture only so far, and need its size for that. A strict
	// content policy allows the property where it forbids the attribute.
	size := fmt.Sprintf("--width:%.0fpx;--height:%.0fpx", c.Picture.Width, c.Picture.Height)
	svg.Prop = []vugu.VGProperty{{Key: "style", JSONVal: []byte(strconv.Quote(size))}}
	return &vugu.BuildOut{Out: []*vugu.VGNode{svg}}
}

func (c *Canvas) element(shape draw.Shape) *vugu.VGNode {
	n := &vugu.VGNode{Type: vugu.ElementNode, Namespace: "svg", Data: shape.Tag}
	for _, attr := range shape.Attributes(draw.Paint.Themed) {
		n.Attr = append(n.Attr, vugu.VGAttribute{Key: attr.Name, Val: attr.Value})
	}
	if pick := shape.Pick; pick != nil && c.Pick != nil {
		n.DOMEventHandlerSpecList = []vugu.DOMEventHandlerSpec{{EventType: "click", Func: func(vugu.DOMEvent) { c.Pick(*pick) }}}
	}
	if shape.Text != "" {
		n.AppendChild(&vugu.VGNode{Type: vugu.TextNode, Data: shape.Text})
	}
	for _, child := range shape.Children {
		n.AppendChild(c.element(child))
	}
	return n
}
