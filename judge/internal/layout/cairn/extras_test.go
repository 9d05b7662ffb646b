package cairn

import (
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestExtrasThatAreMisnamedOrMiswritten(t *testing.T) {
	const unused, command = "looks like a test's arguments or data", "as a whole command would"
	for file, want := range map[string]string{
		"tests/1.arg": unused, "tests/args1.txt": unused, "tests/1.cmd": unused,
		"tests/1.file/a.csv": unused, "tests/1_files/a.csv": unused, "tests/files/a.csv": unused,
		"tests/1.args: -n < in.txt": command, "tests/1.args: ./prog 3": command,
		"tests/1.args: 3 > 2.5":               `["3" ">" "2.5"] map[]`,
		"tests/1.args: ./a.txt 'b > c.txt d'": `["./a.txt" "b > c.txt d"] map[]`,
		"tests/large.png":                     "[] map[]",
		"Files/a.csv":                         "[] map[a.csv:p/Files/a.csv]",
	} {
		write(t, "tests/1.in: 1", "tests/1.ans: 1", file)
		p, err := load("p", config.Default())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%q %v", p.Tests[0].Args, p.Tests[0].Files)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}
