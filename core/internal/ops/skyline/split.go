package skyline

import "math"

// keyed is a row with the coordinate by which it is being split.
type keyed struct {
	key float64
	row int
}

// split moves about half of the keys, the lowest, to the front, and returns how
// many. It is a quickselect that stops near the middle. The split only shapes
// the tree, so on hostile keys it gives up rather than take quadratic time.
func split(part []keyed) int {
	const mostPasses = 30
	middle, slack := len(part)/2, len(part)/10
	for low, high, passes := 0, len(part), 0; high-low > 1 && passes < mostPasses; passes++ {
		rest := part[low:high]
		a, b, c := rest[0].key, rest[len(rest)/2].key, rest[len(rest)-1].key
		pivot := max(min(a, b), min(max(a, b), c))
		cut := low + moveBelow(rest, pivot)
		if cut == low {
			// The pivot is the least key. A cut among its equals is as good as any.
			cut = min(low+moveBelow(rest, math.Nextafter(pivot, math.Inf(1))), middle)
		}
		switch {
		case cut < middle-slack:
			low = cut
		case cut > middle+slack:
			high = cut
		default:
			return cut
		}
	}
	return middle
}

// moveBelow moves the keys below the pivot to the front, and counts them. It
// swaps every time, because a branch on the keys would be mispredicted half of the time.
func moveBelow(part []keyed, pivot float64) int {
	count := 0
	for i, k := range part {
		part[i], part[count] = part[count], k
		below := 0
		if k.key < pivot {
			below = 1
		}
		count += below
	}
	return count
}
