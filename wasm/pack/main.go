// Command pack compresses WebAssembly modules for file servers that do not:
// pack FILE... writes FILE.pack for each.
//
// The modules go through one Zstandard stream, which is cut where each ends. A
// later module thus refers back to the code that it shares with earlier ones,
// and a browser downloads only as far as it needs. A pack is the module's size,
// as four little-endian bytes, and its part of the stream. public/worker.js unpacks it.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log"
	"os"

	"github.com/klauspost/compress/zstd"
)

// window is the most that the browser's decoder can refer back.
const window = 32 << 20

func main() {
	if err := pack(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func pack(paths []string) error {
	var part bytes.Buffer
	// The stream never ends, so it could not carry a checksum.
	encoder, err := zstd.NewWriter(&part, zstd.WithWindowSize(window), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	for _, path := range paths {
		module, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		part.Reset()
		part.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(module))))
		_, err = encoder.Write(module)
		if err := errors.Join(err, encoder.Flush()); err != nil {
			return err
		}
		if err := os.WriteFile(path+".pack", part.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
