package exec

import (
	"bytes"
	"io"
)

// CSV is a Sink that prints as psql --csv does. encoding/csv quotes other
// values than psql, and so would not.
type CSV struct {
	// W gets one write for each record.
	W io.Writer

	record []byte
}

// Columns writes the header.
func (c *CSV) Columns(columns []Column) error {
	names := make([][]byte, len(columns))
	for i, column := range columns {
		names[i] = []byte(column.Name)
	}
	return c.write(names)
}

// Row writes a record, in which NULL is an empty value.
func (c *CSV) Row(values [][]byte) error {
	if len(values) == 0 {
		return nil
	}
	return c.write(values)
}

func (c *CSV) write(values [][]byte) error {
	c.record = c.record[:0]
	for i, value := range values {
		if i > 0 {
			c.record = append(c.record, ',')
		}
		// A line of \. would end the data of a COPY.
		if bytes.ContainsAny(value, ",\"\r\n") || string(value) == `\.` {
			c.record = append(append(append(c.record, '"'), bytes.ReplaceAll(value, []byte(`"`), []byte(`""`))...), '"')
		} else {
			c.record = append(c.record, value...)
		}
	}
	c.record = append(c.record, '\n')
	_, err := c.W.Write(c.record)
	return err
}
