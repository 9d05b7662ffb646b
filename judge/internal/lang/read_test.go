package lang

import "testing"

func TestATextStaysInTheProgramsFolder(t *testing.T) {
	for name, isInside := range map[string]bool{"params.h": true, "../params.h": false, "/params.h": false} {
		s := &Source{code: Code{Texts: map[string]string{name: ""}}, files: map[string][]byte{}}
		if err := s.addBeside(); (err == nil) != isInside {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
