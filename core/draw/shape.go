package draw

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Picture is a drawing with its origin at the top left.
type Picture struct {
	// Title says what the picture shows, for readers who cannot see it.
	Title         string
	Width, Height float64
	// Stretches holds when the shapes are placed across in percent, so that a page may give them any width.
	Stretches bool
	Shapes    []Shape
}

// Shape is an SVG element. Its strings are not escaped yet.
type Shape struct {
	Tag          string
	Attrs        []Attr
	Fill, Stroke Paint
	Text         string
	Children     []Shape
	// Pick, when not nil, is the index of the plan or node that the shape stands for.
	Pick *int
}

// Attr is an attribute of a Shape.
type Attr struct{ Name, Value string }

// Attributes returns all of the shape's attributes, with paints written by colour.
func (s Shape) Attributes(colour func(Paint) string) []Attr {
	s.Attrs = slices.Clip(s.Attrs)
	if s.Fill != (Paint{}) {
		s = s.with("fill", colour(s.Fill))
	}
	if s.Stroke != (Paint{}) {
		s = s.with("stroke", colour(s.Stroke))
	}
	return s.Attrs
}

// Root returns the picture as an svg element.
func (p Picture) Root() Shape {
	width, height := number(p.Width), number(p.Height)
	root := Shape{Tag: "svg", Children: p.Shapes}.with("width", width, "height", height)
	if !p.Stretches {
		root = root.with("viewBox", "0 0 "+width+" "+height, "preserveAspectRatio", "xMidYMin")
	}
	return root.with("role", "img", "aria-label", p.Title, "font-family", sansFont, "font-size", "12", "fill", "none")
}

const (
	sansFont = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
	monoFont = "ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace"

	// letterWidth is a generous average, as a share of the font's size.
	letterWidth = 0.58
)

type point struct{ x, y float64 }

func (p point) plus(x, y float64) point { return point{p.x + x, p.y + y} }

func (p point) String() string { return number(p.x) + " " + number(p.y) }

// number rounds to a tenth, which also hides last-bit differences between hosts.
func number(value float64) string {
	tenths := math.Round(value * 10)
	if !(tenths > 0 && tenths < 1e9) {
		return strconv.FormatFloat(tenths/10, 'f', -1, 64)
	}
	// A picture has thousands of numbers, and whole ones are several times quicker to write.
	digits := strconv.AppendInt(make([]byte, 0, 12), int64(tenths)/10, 10)
	if last := int64(tenths) % 10; last > 0 {
		digits = append(digits, '.', '0'+byte(last))
	}
	return string(digits)
}

// with adds attributes, given as names and values in turn.
func (s Shape) with(pairs ...string) Shape {
	for i := 0; i < len(pairs); i += 2 {
		s.Attrs = append(s.Attrs, Attr{pairs[i], pairs[i+1]})
	}
	return s
}

func (s Shape) filled(paint Paint) Shape {
	s.Fill = paint
	return s
}

func (s Shape) stroked(paint Paint, width float64) Shape {
	s.Stroke = paint
	return s.with("stroke-width", number(width))
}

func (s Shape) bold() Shape { return s.with("font-weight", "600") }

func (s Shape) anchored(anchor string) Shape { return s.with("text-anchor", anchor) }

// picks makes the shape stand for a plan or node, with a tooltip.
func (s Shape) picks(index int, tooltip ...string) Shape {
	s.Pick = &index
	return s.explained(tooltip...)
}

func (s Shape) explained(tooltip ...string) Shape {
	const longestLine = 400
	lines := nonEmpty(tooltip...)
	for i, line := range lines {
		lines[i] = clip(line, longestLine)
	}
	s.Children = append(s.Children, Shape{Tag: "title", Text: strings.Join(lines, "\n")})
	return s
}

func group(at point, children ...Shape) Shape {
	return Shape{Tag: "g", Children: children}.with("transform", "translate("+at.String()+")")
}

func box(corner point, width, height, radius float64) Shape {
	return Shape{Tag: "rect"}.with("x", number(corner.x), "y", number(corner.y),
		"width", number(width), "height", number(height), "rx", number(radius))
}

func circle(centre point, radius float64) Shape {
	return Shape{Tag: "circle"}.with("cx", number(centre.x), "cy", number(centre.y), "r", number(radius))
}

func path(commands ...string) Shape {
	return Shape{Tag: "path"}.with("d", strings.Join(commands, " "))
}

func line(from, to point) Shape { return path("M", from.String(), "L", to.String()) }

// curve leaves and arrives vertically.
func curve(from, to point) Shape {
	middle := (from.y + to.y) / 2
	return path("M", from.String(), "C", point{from.x, middle}.String(), point{to.x, middle}.String(), to.String())
}

func text(at point, size float64, paint Paint, content string) Shape {
	return Shape{Tag: "text", Fill: paint, Text: content}.with("x", number(at.x), "y", number(at.y), "font-size", number(size))
}

func textWidth(content string, size float64) float64 {
	return float64(columns(content)) * size * letterWidth
}
