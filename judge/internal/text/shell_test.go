package text

import (
	"os/exec"
	"testing"
)

func TestShellWordComesBackUnchanged(t *testing.T) {
	for _, word := range []string{"plain/a.cpp", "", "a b", "it's", "$(id) `id` *", "~", "小明", "a=b", "\x1b[2J'\\\n\xff"} {
		quoted := ShellWord(word)
		got, err := exec.Command("bash", "-c", "set -- "+quoted+`; printf '%d %s' $# "$1"`).Output()
		if err != nil || string(got) != "1 "+word || Safe(quoted) != quoted {
			t.Errorf("%q became %s, and then %q (%v)", word, quoted, got, err)
		}
	}
}
