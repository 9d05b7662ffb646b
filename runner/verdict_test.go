package runner

import "testing"

func TestVerdictText(t *testing.T) {
	for name, verdict := range map[string]Verdict{
		"JE":  0,
		"AC":  AC,
		"WA":  WA,
		"TLE": TLE,
		"MLE": MLE,
		"OLE": OLE,
		"RE":  RE,
		"CE":  CE,
	} {
		back := CE + 1
		text, err := verdict.MarshalText()
		if err != nil || string(text) != name || verdict.String() != name || back.UnmarshalText(text) != nil ||
			back != verdict {
			t.Errorf("%s became %q (%v), then %s", name, text, err, back)
		}
	}
	for _, text := range []string{"", "ac", "OK", "Verdict(8)"} {
		if verdict := WA; verdict.UnmarshalText([]byte(text)) == nil || verdict != WA {
			t.Errorf("%q was read as %s", text, verdict)
		}
	}
	if text, err := (CE + 1).MarshalText(); err == nil {
		t.Errorf("wrote %q, which cannot be read back", text)
	}
}
