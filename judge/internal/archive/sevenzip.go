package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"sync"

	"github.com/bodgit/sevenzip"
	"github.com/ulikunitz/xz/lzma"
)

// The library's decoders take as much memory as an archive asks for, so they are replaced.
// It has one set of them for all archives, which are therefore read one at a time.
var decoders struct {
	sync.Mutex
	registered sync.Once
	left       uint64 // how much they may yet put out
	tooMuch    error
}

func registerDecoders() {
	for method, err := range map[string]error{
		"\x06\xf1\x07\x01": errEncrypted, "\x03\x04\x01": unsupported("PPMd"), "\x04\x02\x02": unsupported("bzip2"),
		"\x04\x01\x08": unsupported("Deflate"), "\x04\xf7\x11\x01": unsupported("Zstandard"),
		"\x04\xf7\x11\x02": unsupported("Brotli"), "\x04\xf7\x11\x04": unsupported("LZ4"),
	} {
		sevenzip.RegisterDecompressor([]byte(method), func([]byte, uint64, []io.ReadCloser) (io.ReadCloser, error) {
			return nil, err
		})
	}
	sevenzip.RegisterDecompressor([]byte("\x03\x01\x01"), newLZMA)
	sevenzip.RegisterDecompressor([]byte("\x21"), newLZMA)
}

func unsupported(method string) error {
	return refuse("it is compressed with %s, which is not supported in a 7z: pack it again with LZMA2", method)
}

// newLZMA returns a decoder of LZMA, which has five bytes of properties, or of LZMA2, which has one.
func newLZMA(properties []byte, size uint64, from []io.ReadCloser) (io.ReadCloser, error) {
	var dictionary uint64
	switch {
	case len(from) == 1 && len(properties) == 5:
		dictionary = uint64(binary.LittleEndian.Uint32(properties[1:]))
	case len(from) == 1 && len(properties) == 1 && properties[0] <= 40:
		dictionary = uint64(2|properties[0]&1) << (properties[0]/2 + 11)
	default:
		return nil, errDamaged
	}
	if size > decoders.left {
		return nil, decoders.tooMuch
	}
	decoders.left -= size
	dictionary = max(lzma.MinDictCap, min(dictionary, size))
	if dictionary > uint64(largestDictionary) {
		return nil, errDictionary
	}
	if len(properties) == 1 {
		r, err := lzma.Reader2Config{DictCap: int(dictionary)}.NewReader2(from[0])
		return io.NopCloser(r), err
	}
	header := binary.LittleEndian.AppendUint32([]byte{properties[0]}, uint32(dictionary))
	header = binary.LittleEndian.AppendUint64(header, size)
	r, err := lzma.NewReader(bufio.NewReader(io.MultiReader(bytes.NewReader(header), from[0])))
	return io.NopCloser(r), err
}

func walk7z(r *io.SectionReader, to *copier) error {
	const largestDirectory = 2 << 20 // about 10,000 entries with long paths
	decoders.Lock()
	defer decoders.Unlock()
	decoders.registered.Do(registerDecoders)

	decoders.left = largestDirectory
	decoders.tooMuch = refuse("it holds too many entries for a 7z: pack only the files that are needed")
	metered := &meter{r, largestDirectory}
	archive, err := sevenzip.NewReader(metered, r.Size())
	if metered.left < 0 {
		return decoders.tooMuch
	} else if err != nil {
		return err
	}
	for _, file := range archive.File {
		if err := to.reserve(int64(file.UncompressedSize)); err != nil {
			return err
		}
	}
	// A filter for executables may feed on several decoders, which put out a little more.
	metered.left, decoders.left, decoders.tooMuch = math.MaxInt64, 2*uint64(to.total)+largestDirectory, errDamaged
	for _, file := range archive.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		sum := crc32.NewIEEE()
		err = to.add(file.Name, file.Mode(), int64(file.UncompressedSize), io.TeeReader(content, sum))
		// Closing leaves the decoder where the next file starts.
		if err := cmp.Or(err, content.Close()); err != nil {
			return err
		} else if file.CRC32 != 0 && file.CRC32 != sum.Sum32() {
			return errDamaged
		}
	}
	return nil
}
