package testset

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"
	"unicode"
)

// smallData is the most that is held in memory. Below it, a file in the cache
// would cost more than a run.
const smallData = 4 << 10

// Data is an input or an answer, which nothing can change until the command ends.
type Data struct {
	Hash string // SHA-256 of the content, in hexadecimal; "" if there is no data
	Size int64
	// File is where the cache has it. A small test file has no copy there.
	File string

	small string // the content, if that is small
	doubt string // see [Test.Doubt]
}

// DataOf returns content as Data.
func DataOf(content string) Data {
	hash := sha256.Sum256([]byte(content))
	return Data{Hash: hex.EncodeToString(hash[:]), Size: int64(len(content)), small: content}
}

// DataIn returns the Data of a file in the cache, whose hash is known.
func DataIn(file, hash string) (Data, error) {
	info, err := os.Stat(file)
	if err != nil {
		return Data{}, err
	}
	var small []byte
	if info.Size() <= smallData {
		small, err = os.ReadFile(file)
	}
	return Data{Hash: hash, Size: info.Size(), File: file, small: string(small)}, err
}

// Open is the data's [runner.Source].
func (d Data) Open() (io.ReadCloser, error) {
	if int64(len(d.small)) == d.Size {
		return io.NopCloser(strings.NewReader(d.small)), nil
	}
	return os.Open(d.File)
}

// Bytes returns all of the data.
func (d Data) Bytes() ([]byte, error) { return d.Start(d.Size) }

// Start returns the data's first bytes.
func (d Data) Start(most int64) ([]byte, error) {
	content, err := d.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start := make([]byte, min(most, d.Size))
	_, err = io.ReadFull(content, start)
	return start, err
}

// Last returns the data's last byte, or else io.EOF.
func (d Data) Last() (byte, error) {
	if d.small != "" {
		return d.small[len(d.small)-1], nil
	} else if d.Size == 0 {
		return 0, io.EOF
	}
	file, err := os.Open(d.File)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var last [1]byte
	_, err = file.ReadAt(last[:], d.Size-1)
	return last[0], err
}

// IsBlank reports whether the data holds nothing but white space.
func (d Data) IsBlank() bool {
	content, err := d.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	for reader := bufio.NewReaderSize(content, 64); ; {
		if r, _, err := reader.ReadRune(); err != nil || !unicode.IsSpace(r) {
			return err == io.EOF
		}
	}
}
