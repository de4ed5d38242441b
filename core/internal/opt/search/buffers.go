package search

// mostBufferBytes caps a buffer that outlives its pass, since the budget does not count it then.
const mostBufferBytes = 8 << 20

// buffers hands a pass's buffers on to the next one. A linearized search makes
// dozens of passes, one at a time, and these would be half of its garbage.
type buffers struct {
	points  buffer[point]
	winners buffer[winnerSet]
}

type buffer[T any] []T

// take returns an empty buffer with room for so many elements. It may be the one that was taken last.
func (b *buffer[T]) take(capacity int) []T {
	if capacity <= cap(*b) {
		return *b
	}
	buffer := make([]T, 0, capacity)
	if bytesOf[T](capacity) <= mostBufferBytes {
		*b = buffer
	}
	return buffer
}
