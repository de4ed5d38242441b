package relay

import (
	"bytes"
	"io"
	"strings"

	"github.com/planfront/planfront/core/live"
)

// table is a finished stage's rows.
type table struct {
	columns []column
	// needs are the types and collations among the columns that not every site has alike.
	needs  live.Names
	chunks chunks
}

// chunk is some rows in a row. It has a list for each column: the text of an array, without its braces.
type chunk struct {
	rows  int64
	lists []*io.SectionReader
}

type chunks []chunk

func (all chunks) rows() (rows int64) {
	for _, c := range all {
		rows += c.rows
	}
	return rows
}

func (all chunks) bytes() (size int64) {
	for _, c := range all {
		for _, list := range c.lists {
			size += list.Size() + 1
		}
	}
	return size
}

// valueBytes is what a server needs for each value beside its text, when it reads an array.
const valueBytes = 8

// weight is the size that counts against a message's limit.
func (all chunks) weight() int64 {
	if len(all) == 0 {
		return 0
	}
	return all.bytes() + all.rows()*int64(len(all[0].lists))*valueBytes
}

// split returns parts of at most the given weight, but of one chunk at least.
func (all chunks) split(most int64) (parts []chunks) {
	start, weight := 0, int64(0)
	for i := range all {
		own := all[i : i+1].weight()
		if i > start && weight+own > most {
			parts, start, weight = append(parts, all[start:i]), i, 0
		}
		weight += own
	}
	return append(parts, all[start:])
}

// array is a postgres.Argument.
type array struct {
	io.Reader
	size int64
}

func (a array) Size() int64 { return a.size }

// array returns the text of a column's.
func (all chunks) array(column int) array {
	readers, size := []io.Reader{strings.NewReader("{")}, int64(len("{}"))
	for i, c := range all {
		if i > 0 {
			readers, size = append(readers, strings.NewReader(",")), size+1
		}
		list := c.lists[column]
		readers, size = append(readers, io.NewSectionReader(list, 0, list.Size())), size+list.Size()
	}
	return array{io.MultiReader(append(readers, strings.NewReader("}"))...), size}
}

// appendElement writes a value as PostgreSQL writes an array's element.
func appendElement(list, value []byte) []byte {
	if value == nil {
		return append(list, "NULL"...)
	}
	if len(value) > 0 && !bytes.ContainsAny(value, "{},\"\\ \t\n\r\v\f") && !bytes.EqualFold(value, []byte("NULL")) {
		return append(list, value...)
	}
	list = append(list, '"')
	for i := bytes.IndexAny(value, `"\`); i >= 0; i = bytes.IndexAny(value, `"\`) {
		list, value = append(append(list, value[:i]...), '\\', value[i]), value[i+1:]
	}
	return append(append(list, value...), '"')
}
