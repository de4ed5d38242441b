// Package ui is the page: its state, in App, and the vugu components that show
// it. App is also the Plans view; each other view is a package of its own. They
// reach the browser and the engine only through Host, so
// they also build and run natively.
//
// Each .vugu file is a component's template, and the .go file of the same name
// is its logic. vugu matches elements by position, so an element that holds
// state of its own, such as an editor, is hidden and never removed.
package ui

//go:generate go tool vugugen -s -skip-go-mod -skip-main .
//go:generate gofmt -w 0_components_gen.go
