package relay

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"
)

// store holds a run's rows: the first in memory, and the rest in a file that only this process can reach.
type store struct {
	mu sync.Mutex
	// free is the memory that is left.
	free int64
	file *os.File
	// named is set while the file has a name, which Windows cannot take from an open one.
	named bool
	size  int64
}

// keep copies data.
func (s *store) keep(data []byte) (*io.SectionReader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := int64(len(data))
	if size <= s.free {
		s.free -= size
		return io.NewSectionReader(bytes.NewReader(bytes.Clone(data)), 0, size), nil
	}
	if err := s.spill(data); err != nil {
		return nil, fmt.Errorf("cannot hold its rows in a temporary file: %w; set TMPDIR to a folder with room, or use --via fdw", err)
	}
	s.size += size
	return io.NewSectionReader(s.file, s.size-size, size), nil
}

func (s *store) spill(data []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "planfront"); err != nil {
			return err
		}
		// Not even a killed run leaves it behind.
		s.named = os.Remove(s.file.Name()) != nil
	}
	_, err = s.file.WriteAt(data, s.size)
	return err
}

func (s *store) close() {
	if s.file != nil {
		_ = s.file.Close() // Its content is no longer wanted.
	}
	if s.named {
		_ = os.Remove(s.file.Name())
	}
}
