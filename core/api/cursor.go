package api

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// cursor walks a JSON text that is known to be valid. It knows where each name
// and value starts, which errors need, and takes half the time of json.Decoder's tokens.
type cursor struct {
	text string
	pos  int
}

// peek moves to the next name or value, or to a closing bracket, and returns its first byte.
func (c *cursor) peek() byte {
	for {
		switch b := c.text[c.pos]; b {
		case ' ', '\t', '\r', '\n', ',', ':':
			c.pos++
		default:
			return b
		}
	}
}

// items stops at each element of the array, or each name of the object, at the
// cursor. The loop's body must consume the element, or the name and its value.
func (c *cursor) items() iter.Seq[int] {
	return func(yield func(int) bool) {
		c.pos++
		for i := 0; c.peek() != ']' && c.peek() != '}'; i++ {
			if !yield(i) {
				return
			}
		}
		c.pos++
	}
}

// raw consumes a value and returns its text.
func (c *cursor) raw() string {
	c.peek()
	start := c.pos
	for depth := 0; ; {
		switch c.peek() {
		case '{', '[':
			depth++
			c.pos++
		case '}', ']':
			depth--
			c.pos++
		case '"':
			c.skipString()
		default:
			c.skipBareWord()
		}
		if depth == 0 {
			return c.text[start:c.pos]
		}
	}
}

func (c *cursor) skipString() {
	for c.pos++; c.text[c.pos] != '"'; c.pos++ {
		if c.text[c.pos] == '\\' {
			c.pos++
		}
	}
	c.pos++
}

func (c *cursor) skipBareWord() {
	for c.pos < len(c.text) && strings.IndexByte(" \t\r\n,]}", c.text[c.pos]) < 0 {
		c.pos++
	}
}

// string consumes a string and returns its value.
func (c *cursor) string() string {
	quoted := c.raw()
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var value string
	_ = json.Unmarshal([]byte(quoted), &value) // cannot fail on a valid string
	return value
}

// enter moves to the value of an object's field, or to an array's element by its index, if there is one.
func (c *cursor) enter(key string) bool {
	bracket := c.peek()
	if bracket != '{' && bracket != '[' {
		return false
	}
	for i := range c.items() {
		if bracket == '{' && c.string() == key || bracket == '[' && strconv.Itoa(i) == key {
			c.peek()
			return true
		}
		c.raw()
	}
	return false
}
