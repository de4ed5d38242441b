// Package inputs is the left of the Plans view: the editors, and the forms for
// tables, sites, the search and an import. All of them edit the document.
//
// Panel is the root. forms holds the user's place among the forms and the fault
// of the last control used, and tableEditor what Placement and Network share.
package inputs
