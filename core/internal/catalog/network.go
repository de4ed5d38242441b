package catalog

import (
	"slices"
	"strings"
)

// SiteID indexes Network.Sites.
type SiteID int

// Site is a server, in base units.
type Site struct {
	Name string
	// Database, Encoding, Locale and Collation are as in api.Site, and empty when unknown.
	Database, Encoding, Locale, Collation string
	// Speed is CPU speed relative to the cost model's reference machine.
	Speed              float64
	MemoryBytes        float64
	DiskBytesPerSecond float64
	USDPerSecond       float64
	// CostPerByte is dqpg's cost of processing.
	CostPerByte float64
}

// Route is the way from one site to another, over one link or several.
type Route struct {
	// Connected is false when no chain of links leads there.
	Connected        bool
	BytesPerSecond   float64
	RoundTripSeconds float64
	USDPerByte       float64
	// CostPerByte is dqpg's cost of communication.
	CostPerByte float64
	// Via lists, in order, the sites between the two ends.
	Via []SiteID
	// Forbidden is set when the scenario forbids the direct link.
	Forbidden bool
}

// Network is the sites and the routes between them.
type Network struct {
	Sites  []Site
	Client SiteID
	// Routes is indexed by origin, then destination. The diagonal is unused.
	Routes [][]Route
	// Objects are those that not every site has alike.
	Objects Objects
	// ViaClient is set when every transfer passes through the client. A route between two
	// other sites then has two legs, and a route's round trip is that to its origin.
	ViaClient bool
}

// SiteNamed returns the site that SQL means by a name. SQL folds names to lower case, so failing that one, any case will do.
func (n *Network) SiteNamed(name string) (SiteID, bool) {
	i := slices.IndexFunc(n.Sites, func(site Site) bool { return site.Name == name })
	if i < 0 {
		i = slices.IndexFunc(n.Sites, func(site Site) bool { return strings.EqualFold(site.Name, name) })
	}
	return SiteID(i), i >= 0
}
