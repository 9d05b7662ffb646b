package compare

import (
	"bytes"
	"testing"
	"time"
)

// BenchmarkCompare also reports x-memcmp: the time as a multiple of what
// bytes.Equal takes on data of the same size in the same run.
func BenchmarkCompare(b *testing.B) {
	for _, tt := range []struct {
		name           string
		mode           Mode
		output, answer string
		lines          int
	}{
		{"tiny", Tokens, "Win\n", "Win\n", 1},
		{"identical/tokens", Tokens, "123456 789\n", "123456 789\n", 1 << 20},
		{"identical/floats", Floats, "0.123456789\n", "0.123456789\n", 1 << 20},
		{"crlf/tokens", Tokens, "123456 789\r\n", "123456 789\n", 1 << 20},
		{"crlf/lines", Lines, "123456 789\r\n", "123456 789\n", 1 << 20},
		{"rounded/floats", Floats, "0.1234568\n", "0.123456789\n", 1 << 20},
		{"prompted/numbers", Numbers, "Sum: 123456.0\n", "123456\n", 1 << 20},
		{"prompted/contains", Contains, "Sum: 123456\n", "123456\n", 1 << 20},
		{"boundary/floats", Floats, "0.123457\n", "0.123456\n", 1 << 14},
	} {
		b.Run(tt.name, func(b *testing.B) {
			output, answer := bytes.Repeat([]byte(tt.output), tt.lines), bytes.Repeat([]byte(tt.answer), tt.lines)
			rule := Rule{Mode: tt.mode, Absolute: 1e-6}
			b.SetBytes(int64(len(answer)))
			b.ReportAllocs()
			for b.Loop() {
				if m, err := rule.Compare(bytes.NewReader(output), bytes.NewReader(answer)); m != nil || err != nil {
					b.Fatal(m, err)
				}
			}
			twin, start := bytes.Clone(answer), time.Now()
			for range b.N {
				if !bytes.Equal(answer, twin) {
					b.Fatal("a copy differs")
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(time.Since(start)), "x-memcmp")
		})
	}
}
