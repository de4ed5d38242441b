//go:build !js

package pgimport_test

import (
	"reflect"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

func TestTypesThatDifferAreListed(t *testing.T) {
	t.Parallel()
	server := startServer(t, pgtest.Options{})
	const alike = "create type size as enum ('s', 'm');"
	a := newSite(t, server, "a", alike+"create type rank as enum ('low', 'high'); create type unused as enum ()")
	b := newSite(t, server, "b", alike+`create type rank as enum ('high', 'low'); create type "Spot (x)" as (x float8);
		create table kit (size size, rank rank, spots "Spot (x)"[])`)
	s, _, err := pgimport.Scenario(outputs(t, pgimport.Query(), a, b), pgimport.Options{})
	check(t, err)
	want := []api.Object{
		{Kind: api.TypeObject, Schema: "public", Name: "Spot (x)", Sites: []string{"b"}, Lossy: true},
		{Kind: api.TypeObject, Schema: "public", Name: "rank", Sites: []string{"a"}},
		{Kind: api.TypeObject, Schema: "public", Name: "rank", Sites: []string{"b"}},
	}
	if !reflect.DeepEqual(s.Objects, want) {
		t.Errorf("got %+v", s.Objects)
	}
}
