package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/planfront/planfront/core/pgimport"
)

// placementFlags say what several sites' tables of one name are.
type placementFlags struct{ replicated, sharded nameList }

func (f *placementFlags) register(set *pflag.FlagSet) {
	set.Var(&f.replicated, "replicated", "comma-separated `list` of tables whose sites hold the same rows")
	set.Var(&f.sharded, "sharded", "comma-separated `list` of tables whose sites each hold a part")
}

func (f *placementFlags) given() bool { return len(f.replicated)+len(f.sharded) > 0 }

func (f *placementFlags) options() pgimport.Options {
	return pgimport.Options{Replicated: f.replicated, Sharded: f.sharded}
}

// nameList is a repeatable flag of SQL names. Unlike pflag's lists, it keeps their quotes.
type nameList []string

func (l *nameList) Set(list string) error {
	*l = append(*l, pgimport.SplitList(list)...)
	return nil
}

func (l *nameList) String() string { return strings.Join(*l, ",") }

func (*nameList) Type() string { return "list" }
