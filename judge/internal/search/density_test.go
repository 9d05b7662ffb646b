package search

import (
	"bytes"
	"testing"

	"cairn/judge/internal/inputspec"
)

// distance searches breadth first from corner to corner, with the given moves.
func distance(grid [][]byte, moves [][2]int) int {
	steps := map[[2]int]int{{0, 0}: 1}
	for queue := [][2]int{{0, 0}}; len(queue) > 0 && grid[0][0] == '.'; queue = queue[1:] {
		for _, move := range moves {
			y, x := queue[0][0]+move[0], queue[0][1]+move[1]
			if next := [2]int{y, x}; y >= 0 && y < len(grid) && x >= 0 && x < len(grid[0]) && grid[y][x] == '.' && steps[next] == 0 {
				steps[next], queue = steps[queue[0]]+1, append(queue, next)
			}
		}
	}
	return steps[[2]int{len(grid) - 1, len(grid[0]) - 1}]
}

// A search that never goes up is wrong only where a way through must wind, which needs a mostly open grid.
func TestGridsExposeASearchThatLacksAMove(t *testing.T) {
	spec, err := inputspec.Parse("n, m: 1..30; g[n][m]: [.#]")
	if err != nil {
		t.Fatal(err)
	}
	moves := [][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}
	in, exposed := &Inputs{Spec: spec, MaxSize: inputspec.MaxSize}, []uint64{}
	for seed := range uint64(3000) {
		input, err := in.Generate(t.Context(), in.Origin(seed))
		if err != nil {
			t.Fatal(err)
		}
		if grid := bytes.Fields(input)[2:]; distance(grid, moves) != distance(grid, moves[:3]) {
			exposed = append(exposed, seed)
		}
	}
	if len(exposed) < 10 || exposed[0] > SizeCycle {
		t.Errorf("only the seeds %v expose it", exposed)
	}
}
