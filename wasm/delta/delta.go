// Package delta ships the engine's module as its difference from the page's.
// Both hold Go's runtime, so this is a third smaller than gzip, which is the
// only compression that a browser undoes without the server's help.
//
// A delta is a Zstandard frame whose dictionary is the other module.
package delta

import "github.com/klauspost/compress/zstd"

const (
	dictionaryID = 1
	// window spans both modules, so that the end of one can refer to the start of the other.
	window = 64 << 20
)

// Pack returns what Unpack needs, besides base, to restore module.
func Pack(module, base []byte) ([]byte, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderDictRaw(dictionaryID, base), zstd.WithWindowSize(window),
		zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(module, nil), encoder.Close()
}

// Unpack restores a module. A checksum refuses the base of another release.
func Unpack(delta, base []byte) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDictRaw(dictionaryID, base), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(delta, nil)
}
