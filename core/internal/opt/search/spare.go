package search

// spareBytes caps a buffer that outlives its pass, since the meter does not count it then.
const spareBytes = 8 << 20

// spares hands a pass's buffers on to the next one. A linearized search makes
// dozens of passes, one at a time, and these would be half of its garbage.
type spares struct {
	store      spare[point]
	deliveries spare[delivery]
}

type spare[T any] []T

// take returns an empty buffer with room for so many elements. It may be the one that was taken last.
func (s *spare[T]) take(capacity int) []T {
	if capacity <= cap(*s) {
		return *s
	}
	buffer := make([]T, 0, capacity)
	if bytesOf[T](capacity) <= spareBytes {
		*s = buffer
	}
	return buffer
}
