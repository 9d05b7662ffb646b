package layout

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/fault"
)

// within returns a place from the problem's folder, which is ".".
func within(dir string, place any) string {
	name, _ := filepath.Rel(dir, fmt.Sprint(place))
	return name
}

func TestPlacesOfSettings(t *testing.T) {
	const toml = `input = """
n: 1..9
m: 1..9"""
[[groups]]
tests = ["*"]
name = "a"
score = 1
[[groups]]
name = "b"
tests = ["*"]
score = 1
[checker]
absolute = 0.5
[limits]
# time = "2s"
time = "1s"`
	// These are of the settings, the time limit, line 2 of the input spec, the group b and the tolerance.
	for want, f := range map[string]files{
		". . . . .": ownFiles,
		"problem.toml problem.toml:16 problem.toml:3 problem.toml:9 problem.toml": ownFiles.with(files{
			"problem.toml": toml,
		}),
		"problem.toml problem.toml:2 problem.toml:1 problem.toml .": ownFiles.with(files{
			"problem.toml": `input = "n: 1..9\nm: 1..9"` + "\nlimits = {time = '1s'}",
		}),
		"problem.yaml problem.yaml:2 problem.yaml problem.yaml problem.yaml": icpcFiles.with(files{
			"problem.yaml": "limits:\n  time_limit: 2\nvalidator_flags: float_tolerance 1",
		}),
		"problem.yaml .timelimit problem.yaml problem.yaml data/secret/1.yaml": icpcFiles.with(files{
			".timelimit": "2", "data/secret/1.yaml": "output_validator_args: [float_absolute_tolerance, 1]",
		}),
		"problem.xml problem.xml:2 problem.xml problem.xml .": polygonFiles,
		"config.yaml config.yaml:2 config.yaml config.yaml .": plainFiles.with(files{
			"config.yaml": "memory: 64m\ntime: 2s",
		}),
	} {
		entry := Folder(f.write(t), settings)
		check(t, entry.Err)
		places := entry.Problem.Places
		var got []string
		for _, place := range []any{
			places.Settings(), places.TimeLimit(), places.InputSpec(2), places.Group("b"),
			places.Tolerance(entry.Problem.Tests[0].Name, "absolute"),
		} {
			got = append(got, within(entry.Dir, place))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPlacesOfFaults(t *testing.T) {
	unclosed := strings.Replace(polygonFiles["problem.xml"], "</tests>", "", 1)
	for want, f := range map[string]files{
		".":                {},
		"tests/2.in":       ownFiles.with(files{"tests/2.in": ""}),
		"problem.toml:1":   ownFiles.with(files{"problem.toml": "x = " + strings.Repeat("[", 99)}),
		"problem.toml:2":   ownFiles.with(files{"problem.toml": "[limits]\ntime = 1"}),
		"problem.toml:3":   ownFiles.with(files{"problem.toml": "input = \"\"\"\nn: 1..9\n?\"\"\""}),
		"problem.yaml:2":   icpcFiles.with(files{"problem.yaml": "limits:\n  memory: -1"}),
		"problem.yaml:3":   icpcFiles.with(files{"problem.yaml": "\n\nname: a: b"}),
		"data/secret/2.in": icpcFiles.with(files{"data/secret/2.in": ""}),
		"config.yaml":      plainFiles.with(files{"config.yaml": "type: objective"}),
		"config.yaml:2":    plainFiles.with(files{"config.yaml": "time: 1s\nsubtasks: [{score: '5'}]"}),
		"problem.xml:4":    polygonFiles.with(files{"problem.xml": unclosed}),
	} {
		entry := Folder(f.write(t), settings)
		if place, _ := fault.PlaceOf(entry.Err); within(entry.Dir, place) != want {
			t.Errorf("%v has the place %s, want %s", entry.Err, place, want)
		}
	}
}
