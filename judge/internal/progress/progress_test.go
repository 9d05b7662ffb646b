package progress

import (
	"strings"
	"sync"
	"testing"
)

func TestBarOffATerminalTakesAnyUseAndDrawsNothing(t *testing.T) {
	var output strings.Builder
	for _, bar := range []*Bar{nil, New(&output, 80)} {
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() {
				defer bar.Doing("the same thing")()
				bar.Expect(1)
				bar.Advance(2)
			})
		}
		group.Wait()
		bar.Close()
		bar.Close()
	}
	if output.Len() > 0 {
		t.Errorf("got %q", &output)
	}
}
