package cost

// These are parts of a transfer and of a join, for callers that schedule the parts themselves.

// Shipping returns the CPU seconds at each end of a transfer, on the reference machine.
func Shipping(bytes float64) float64 { return bytes * shipByte }

// Copying returns the CPU seconds to copy memory as it is, on the reference machine.
func Copying(bytes float64) float64 { return bytes * copyByte }

// Building returns the part of a join's CPU seconds that goes into holding its first input.
func Building(held Flow, method Method) float64 {
	if method == Hash {
		return held.TotalRows() * (passRow + hashInsert)
	}
	return held.TotalRows() * passRow
}

// Storing returns the seconds to put rows into a table and read them back, on the reference machine.
func Storing(rows Flow) float64 { return rows.TotalBytes() * shipByte }
