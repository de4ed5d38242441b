// Package form shows forms that are described as data. One template then
// serves them all, where each of its own would add kilobytes to the page.
package form
