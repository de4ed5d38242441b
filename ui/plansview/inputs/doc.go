// Package inputs is the left of the Plans view: the editors, and the forms for
// tables, sites, the search and an import. All of them edit the document.
//
// Panel is the root. forms holds the user's place among the forms and the fault
// of the last control used, and tableEditor what Placement and Network share.
package inputs

//go:generate go tool vugugen -s -skip-go-mod -skip-main .
//go:generate gofmt -w 0_components_gen.go
