// Package wire holds what the Documents view and its worker say to each other.
// Large parts travel after a line of JSON, so that the page decodes only what it shows.
package wire

import (
	"bytes"
	"encoding/json"

	"github.com/planfront/planfront/core/api"
)

// Ask encodes a request.
func Ask(request api.PathRequest) ([]byte, error) {
	document := request.XML
	request.XML = ""
	head, err := json.Marshal(request)
	return append(append(head, '\n'), document...), err
}

// Asked decodes a request.
func Asked(body []byte) (request api.PathRequest, err error) {
	head, document, _ := bytes.Cut(body, []byte("\n"))
	err = json.Unmarshal(head, &request)
	request.XML = string(document)
	return request, err
}

// Comparison is a result with warp edges, beside each query's steps without them.
type Comparison struct {
	With    api.PathResult
	Without []int64

	// details holds the JSON of each whole answer, until Load decodes it.
	details [][]byte
}

// Pack encodes a comparison.
func Pack(with, without *api.PathResult) ([]byte, error) {
	var details bytes.Buffer
	c, encoder := Comparison{With: *with}, json.NewEncoder(&details)
	c.With.Results = nil
	for i, answer := range with.Results {
		if err := encoder.Encode(answer); err != nil {
			return nil, err
		}
		c.With.Results = append(c.With.Results, api.PathAnswer{Visited: answer.Visited})
		c.Without = append(c.Without, without.Results[i].Visited)
	}
	head, err := json.Marshal(c)
	return append(append(head, '\n'), details.Bytes()...), err
}

// Unpack decodes a comparison, whose answers hold only Visited so far.
func Unpack(body []byte) (*Comparison, error) {
	lines := bytes.Split(body, []byte("\n"))
	c := &Comparison{details: lines[1:]}
	return c, json.Unmarshal(lines[0], c)
}

// Load completes the answers from one index up to another.
func (c *Comparison) Load(from, to int) error {
	for i := from; i < to; i++ {
		if c.details[i] == nil {
			continue
		}
		if err := json.Unmarshal(c.details[i], &c.With.Results[i]); err != nil {
			return err
		}
		c.details[i] = nil
	}
	return nil
}
