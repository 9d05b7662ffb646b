package grade

import (
	"encoding/json"
	"unicode/utf8"
)

// MarshalJSON adds the bytes of an output that is not UTF-8, which a JSON string cannot hold.
func (e Evidence) MarshalJSON() ([]byte, error) {
	type fields Evidence
	bytesOf := func(text string) []byte {
		if utf8.ValidString(text) {
			return nil
		}
		return []byte(text)
	}
	return json.Marshal(struct {
		fields
		OutputBytes []byte `json:"output_base64,omitempty"`
		StderrBytes []byte `json:"stderr_base64,omitempty"`
	}{fields(e), bytesOf(e.Output), bytesOf(e.Stderr)})
}
