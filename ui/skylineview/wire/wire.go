// Package wire holds what the Skyline view and its worker say to each other. A
// body is a line of JSON, followed by the bytes that are too many for JSON.
package wire

import (
	"bytes"
	"encoding/json"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Data says which rows to work on: generated ones, or files.
type Data struct {
	// Distribution is empty for files.
	Distribution string `json:"distribution"`
	Rows         int    `json:"rows"`
	Sites        int    `json:"sites"`
	Columns      int    `json:"columns"`
	// Seed tells one generated table, or one set of files, from the next.
	Seed int `json:"seed"`
}

// Request asks for a skyline. The files follow it only after the worker has said that it lacks them.
type Request struct {
	Data  Data
	Files []File
	// Query has no sites. If Guess is set, the worker picks its columns.
	Query api.SkylineRequest
	Guess bool
	// X and Y are the columns to plot, and Painted is the plot that the view has already.
	X, Y    string
	Painted Painted
}

// File is a name, with the length of its text among the bytes that follow.
type File struct {
	Name  string
	Bytes int
}

// Painted identifies the pixels of a plot.
type Painted struct {
	Data Data
	X, Y string
}

// Report is news from the worker. One of its fields is set.
type Report struct {
	// NeedsFiles ends a request that came without them.
	NeedsFiles bool
	Table      *Table
	// Plot is followed by the pixels of all rows, unless the view has them.
	Plot    *draw.SkylinePlot
	Answers []api.SkylineAnswer
	// Result ends the answers, and comes without them.
	Result *api.SkylineResult
	Curve  *draw.SkylineCurve
}

// Table describes the data, once it is read.
type Table struct {
	Sites, Columns []string
	// Query is the request's, with any guesses.
	Query api.SkylineRequest
}

// Encode returns a body.
func Encode[T Request | Report](head T, tail []byte) []byte {
	line, _ := json.Marshal(head) // All numbers in it are finite.
	return append(append(line, '\n'), tail...)
}

// Decode splits a body.
func Decode[T Request | Report](body []byte) (head T, tail []byte, err error) {
	line, tail, _ := bytes.Cut(body, []byte{'\n'})
	err = json.Unmarshal(line, &head)
	return head, tail, err
}
