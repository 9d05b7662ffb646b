package runner

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"cairn/runner/compare"
)

func TestAnOutputInPiecesIsComparedAsAWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	answer := bytes.Repeat([]byte("12 345\n"), smallOutput/2)
	for round := range 60 {
		output := bytes.Clone(answer)
		switch at := random.IntN(len(output)); round % 4 {
		case 1:
			output[at] = 'x'
		case 2:
			output = output[:at]
		case 3:
			output = append(output, '6')
		}
		c := comparison{answer: bytes.NewReader(answer)}
		for rest, buffer := output, make([]byte, 100<<10); len(rest) > 0; {
			n := copy(buffer[:random.IntN(len(buffer))>>random.IntN(20)], rest)
			c.Write(buffer[:n])
			clear(buffer[:n])
			rest = rest[n:]
		}
		got, err := c.finish()
		want, _ := compare.Rule{}.Compare(bytes.NewReader(output), bytes.NewReader(answer))
		if err != nil || !reflect.DeepEqual(got, want) || (got == nil) != (round%4 == 0) {
			t.Fatalf("round %d: got %+v, %v; want %+v", round, got, err, want)
		}
	}
}
