package draw

import (
	"math"
	"slices"
)

const (
	cardWidth  = 176.0
	cardGap    = 14.0
	lineHeight = 14.0
	treeMargin = 12.0

	// Levels stand further apart where edges bend or carry a label.
	straightGap = 16.0
	bentGap     = 30.0
	transferGap = 46.0
)

// arrange gives every card its place, and returns the cards and the size of the whole.
func arrange(root *card) (cards []*card, width, height float64) {
	left, right := 0.0, 0.0
	for _, level := range root.pack() {
		left, right = min(left, level.left), max(right, level.right)
	}
	root.top.x = treeMargin + cardWidth/2 - left
	y := treeMargin
	for _, level := range root.levels() {
		tallest := 0.0
		for _, c := range level {
			c.top.y = y
			tallest = max(tallest, c.height())
			for _, input := range c.inputs {
				input.top.x = c.top.x + input.offset
			}
		}
		y += tallest + gapBelow(level)
		cards = append(cards, level...)
	}
	return cards, right - left + cardWidth + 2*treeMargin, y + treeMargin
}

// extent spans the centres of one level's cards.
type extent struct{ left, right float64 }

// pack pushes the card's subtrees as close together as their outlines allow,
// as Reingold and Tilford do, and returns the outline around the card's centre.
func (c *card) pack() []extent {
	var outline []extent
	for _, input := range c.inputs {
		next := input.pack()
		input.offset = clearance(outline, next)
		for depth, e := range next {
			if depth == len(outline) {
				outline = append(outline, extent{left: e.left + input.offset})
			}
			outline[depth].right = e.right + input.offset
		}
	}
	if len(outline) > 0 {
		centre := outline[0].right / 2
		for _, input := range c.inputs {
			input.offset -= centre
		}
		for depth, e := range outline {
			outline[depth] = extent{e.left - centre, e.right - centre}
		}
	}
	return slices.Insert(outline, 0, extent{})
}

// clearance returns how far right next must move to stay clear of placed.
func clearance(placed, next []extent) float64 {
	shift := 0.0
	for depth := range min(len(placed), len(next)) {
		shift = math.Max(shift, placed[depth].right-next[depth].left+cardWidth+cardGap)
	}
	return shift
}

func gapBelow(level []*card) float64 {
	gap := 0.0
	for _, c := range level {
		switch {
		case slices.ContainsFunc(c.inputs, (*card).transfer):
			return transferGap
		case len(c.inputs) > 1:
			gap = bentGap
		case len(c.inputs) == 1:
			gap = max(gap, straightGap)
		}
	}
	return gap
}

func (c *card) height() float64 {
	height := 12 + lineHeight*float64(1+len(c.notes()))
	if c.node != nil {
		height += 3 // the site's tag reaches into the card
	}
	return height
}
