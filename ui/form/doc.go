// Package form shows forms that are described as data. One template then
// serves them all, where each of its own would add kilobytes to the page.
package form

//go:generate go tool vugugen -s -skip-go-mod -skip-main .
//go:generate gofmt -w 0_components_gen.go
