package cost

// These are the parts of a transfer and of a join, for a caller that spreads one operator over several sites.

// The round trips before a transfer's first byte arrives.
const (
	TransferRoundTrips = stageRoundTrips
	DeliveryRoundTrips = resultRoundTrips
)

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
