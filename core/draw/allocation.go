package draw
import "github.com/planfront/planfront/core/api"
func AllocationSVG(result *api.AllocateResult) string { return "" }
