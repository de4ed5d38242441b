package results

// Panels shows an answer: the front, the selected plan, and the details below them.
type Panels struct{ *Results }
