package stage

import (
	"cmp"
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// fitter rewrites a plan's parts so that each means at its own site what it
// would mean at the client, on one database that holds every table.
type fitter struct {
	*derivation
	network *catalog.Network
	session session
	// alone is set for a plan of one part.
	alone bool
	// err is the first reason why a part cannot be made to.
	err error
}

func newFitter(q *algebra.Query, root *algebra.Node, network *catalog.Network, alone bool) *fitter {
	d := derive(q, root)
	return &fitter{derivation: d, network: network, session: session{derivation: d}, alone: alone}
}

// elsewhere is the remedy for what the client could run, were it not bound to something that the client lacks.
const elsewhere = "give the client the types and functions that are used along with it"

// fitted is a tree as its site must run it.
type fitted struct {
	tree     *algebra.Node
	session  []api.SessionValue
	collates bool
}

func (f *fitter) fit(tree *algebra.Node, site catalog.SiteID) fitted {
	for n := range tree.Walk() {
		for _, root := range n.Exprs() {
			for e := range root.Walk() {
				f.err = cmp.Or(f.err, f.encodingFault(e, f.network, site))
			}
		}
	}
	c := &collator{derivation: f.derivation, network: f.network, site: site}
	tree = c.tree(tree)
	f.session.used, f.session.atClient = nil, site == f.network.Client
	// The client's own session runs a plan that has nothing else.
	if !f.alone || !f.session.atClient {
		tree = f.session.tree(tree)
	}
	f.err = cmp.Or(f.err, c.err, f.session.err)
	return fitted{tree, f.session.used, c.collates}
}

// asWritten checks that a tree needs no fitting, as SQL that is not written from it cannot have any.
func (f *fitter) asWritten(tree *algebra.Node, site catalog.SiteID) error {
	fit := f.fit(tree, site)
	if f.err == nil && (namesSiteCollation(fit.tree) || fit.session != nil) {
		return fmt.Errorf("the query can only run as written, and at site %q it would not have the client's session values or collation; make that site the client",
			f.network.Sites[site].Name)
	}
	return f.err
}
